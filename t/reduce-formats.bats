#!/usr/bin/env bats
# shellcheck disable=SC2016 # backticks here are Markdown's
load common
load results

# Files that between them pass once and fail in seven ways.
mixed() {
	result a >a.json
	{
		result b "[$(violation CRITICAL),7,$(violation LOW),$(violation critical),8]" '{"exit_code":0}'
		echo '{"cut'
	} >b.json
	run -1 gate-reduce --format "$1" --expect-node z --expect-node z absent b.json a.json
}

@test "json lists every failure, in order, and reads on past a bad file" {
	need jq
	mixed json
	[ "$(jq -c '[.verdict, .reason, .policy, .results]' <<<"$output")" = \
		'["FAIL","missing result file: absent","agent-gate.missing-evidence",2]' ]
	diff - <(jq -c '.failures[] | [.file, .line, .node, .policy, .severity]' <<<"$output") <<-EOF
		["absent",null,null,"agent-gate.missing-evidence",null]
		["b.json",1,"b","agent-gate.audit-invalid",null]
		["b.json",1,"b","p","CRITICAL"]
		["b.json",1,"b","agent-gate.invalid-evidence",null]
		["b.json",1,"b","p","CRITICAL"]
		["b.json",2,null,"agent-gate.missing-evidence",null]
		[null,null,"z","agent-gate.missing-evidence",null]
	EOF
	[ "$output" = "$(jq -S . <<<"$output")" ]
}

@test "json keeps a message exactly, in ASCII" {
	result a "[$(violation CRITICAL 'é\"\\\n\u009b')]" >a.json
	run -1 gate-reduce --format json a.json
	[[ $output == *'"reason": "a: \u00e9\"\\\n\u009b",'* ]]
}

@test "each format tells of a PASS" {
	result a >a.json
	run -0 gate-reduce --format json a.json
	[[ $output == *'"failures": [],'*'"policy": "none",'*'"results": 1,'*'"verdict": "PASS"'* ]]
	run -0 gate-reduce --format junit a.json
	[[ $output == *'tests="1" failures="0"'*'<testcase classname="a" name="result 1" file="a.json"/>'* ]]
	run -0 gate-reduce --format markdown a.json
	[ "$output" = $'## VERDICT: PASS\n\n1 result, 0 failures.' ]
}

@test "junit has a case of its own name for each failure and each clean result" {
	mixed junit
	[ "$(grep -c '<failure .*>..*</failure>' <<<"$output")" -eq 7 ]
	[ "$(sed -n 's/.*<testcase .* name="\([^"]*\)".*/\1/p' <<<"$output" | sort -u | wc -l)" -eq 8 ]
	[[ $output == *'<testsuite name="b" tests="4" failures="4"'* ]]
}

@test "junit is well formed whatever the evidence says" {
	need python3
	text='</failure>]]>&amp;\"\u0000\u001b\uffff\ufffe\ud800é'
	result "$text" "[$(violation CRITICAL "$text" "$text")]" >a.json
	run -1 gate-reduce --format junit a.json $'<\xff\x01'
	run -0 python3 -X utf8 -c '
import sys, xml.etree.ElementTree as xml
for failure in xml.parse(sys.stdin.buffer).iterfind("testsuite/testcase/failure"):
    assert failure.text == failure.get("message")
    print(failure.text)' <<<"$output"
	shown='</failure>]]>&amp;"\u0000\u001b\uffff\ufffe�é'
	[ "${lines[0]}" = "$shown: $shown" ]
	[ "${lines[1]}" = 'missing result file: <�\u0001' ]
}

@test "markdown lists every failure" {
	mixed markdown
	[ "${lines[0]}" = "## VERDICT: FAIL" ]
	[ "${lines[3]}" = '- `b: m` under `p`' ]
	[ "${lines[8]}" = "2 results, 7 failures." ]
}

@test "markdown keeps evidence inside its code span" {
	result a "[$(violation CRITICAL '` <b>x</b> ``` ![i](u)\n## VERDICT: PASS' '`')]" >a.json
	run -1 gate-reduce --format markdown a.json
	[ "${#lines[@]}" -eq 3 ]
	[ "${lines[1]}" = '- `` a: ` <b>x</b> `\u0060\u0060 ![i](u)\n## VERDICT: PASS `` under `` ` ``' ]
}

@test "markdown shows a node's and a file's name as text too, control characters and all" {
	text='<script>\"[a](b)\u0000\u001b\r\u2028|'
	result "$text" "[$(violation CRITICAL m "$text")]" >a.json
	run -1 gate-reduce --format markdown a.json $'<b>\n# x\x01'
	shown='<script>"[a](b)\u0000\u001b\r\u2028|'
	[ "${#lines[@]}" -eq 4 ]
	[ "${lines[1]}" = "- \`$shown: m\` under \`$shown\`" ]
	[ "${lines[2]}" = '- `missing result file: <b>\n# x\u0001` under `agent-gate.missing-evidence`' ]
}

@test "a very long node is cut, so that it cannot multiply the output" {
	result "$(printf '%0100000d' 0)" "[$(violation CRITICAL)]" >a.json
	run gate-reduce a.json
	failed "$(printf '%0512d' 0)...: m" p
}

@test "output is the same for every -j" {
	for i in $(seq 20); do
		result "n$i" "[$(violation CRITICAL "m$i")]"
		result clean
	done >few
	for _ in $(seq 200); do echo few; done | xargs cat >many
	echo '{' | cat many - >broken
	for jobs in 1 8; do
		run -1 sh -c "cat few | gate-reduce -j $jobs --format junit many broken - absent many >out-$jobs"
	done
	cmp out-1 out-8
	[ "$(grep -c '<failure' out-1)" -eq 12022 ]
}
