#!/usr/bin/env bats
load common
load results

MISSING=agent-gate.missing-evidence
INVALID=agent-gate.invalid-evidence

# reduce TEXT [OPTION...]: judge a file r.json that holds TEXT.
reduce() {
	printf '%s\n' "$1" >r.json
	run gate-reduce "${@:2}" r.json
}

@test "clean results pass, from files and from standard input" {
	result a >a.json
	{ result b && result c; } >bc.json
	run gate-reduce a.json bc.json
	passed
	run gate-reduce <bc.json
	passed
}

@test "a failed command, lesser violations and unknown fields pass" {
	reduce "$(result a "[$(violation HIGH),$(violation UNKNOWN)],\"x\":1" '{"exit_code":9,"audit_valid":true}')"
	passed
}

@test "no result on standard input fails, even beside a good file" {
	result a >a.json
	run gate-reduce </dev/null
	failed "no execution results provided" $MISSING
	run gate-reduce a.json - <<<""
	failed "no execution results provided" $MISSING
}

@test "an absent, unreadable, empty or malformed file fails" {
	result a >a.json
	mkdir folder
	: >empty
	printf '{\n "a": nope}' >bad
	run gate-reduce a.json absent
	failed "missing result file: absent" $MISSING
	run gate-reduce a.json folder
	failed "unreadable result file: folder: ?*" $MISSING
	run gate-reduce a.json empty
	failed "invalid JSON result file: empty: *--allow-empty*" $MISSING
	run gate-reduce a.json bad
	failed "invalid JSON result file: bad: line 2, column ?*: ?*" $MISSING
}

@test "a result cut at any byte fails" {
	text=$(result a "[$(violation LOW)]")
	for ((len = 0; len < ${#text}; len++)); do
		printf '%s' "${text:0:len}" >"cut-$len"
	done
	run -1 gate-reduce --format markdown cut-*
	[ "${lines[-1]}" = "0 results, ${#text} failures." ]
}

@test "text after a good result, and a cut gzip file, fail" {
	reduce "$(result a) oops"
	failed "invalid JSON result file: r.json: *" $MISSING
	result a | gzip >whole.gz
	head -c "$(($(wc -c <whole.gz) - 4))" whole.gz >cut.gz
	run gate-reduce whole.gz
	passed
	run gate-reduce cut.gz
	failed "invalid JSON result file: cut.gz: *" $MISSING
}

@test "--allow-empty accepts empty input, and nothing else" {
	: >empty
	run gate-reduce --allow-empty empty - </dev/null
	passed
	run gate-reduce --allow-empty empty absent
	failed "missing result file: absent" $MISSING
	run gate-reduce --allow-empty --expect-node a empty
	failed "missing result for node: a" $MISSING
}

@test "what is not a v0 result fails, an array of results too" {
	for text in null 7 '"x"' '[]' '{}' "[$(result a)]" '{"schema_version":["agent.gate.result.v0"]}'; do
		reduce "$text" --allow-empty
		failed "r.json: invalid gate result schema" agent-gate.invalid-schema
	done
	reduce "$(result a | sed s/v0/v1/)"
	failed "a: invalid gate result schema" agent-gate.invalid-schema
}

@test "execution must be an object whose audit_valid is true" {
	for execution in null '[]' true; do
		reduce "$(result a '[]' "$execution")"
		failed "a: missing execution evidence" $INVALID
	done
	for execution in '{}' '{"audit_valid":'{false,1,null,'"true"'}'}'; do
		reduce "$(result a "[$(violation CRITICAL)]" "$execution")"
		failed "a: audit evidence invalid" agent-gate.audit-invalid
	done
}

@test "violations must be an array of objects with a string severity" {
	for violations in null '{}' '"none"' '[1]' '[[]]' '[{}]' '[{"severity":'{null,5,'["CRITICAL"]'}'}]'; do
		reduce "$(result a "$violations")"
		failed "a: invalid policy violation evidence" $INVALID
	done
	reduce "$(result a | sed s/policy_violations/violations/)"
	failed "a: invalid policy violation evidence" $INVALID
}

@test "CRITICAL fails however it is spelled" {
	for severity in CRITICAL critical ' Critical\t' '\u0043RITICAL' '\u00a0CRITICAL'; do
		reduce "$(result a "[$(violation LOW),$(violation "$severity" stop p.q)]")"
		failed "a: stop" p.q
	done
}

@test "a violation's message and policy, and a result's node, have fallbacks" {
	reduce "$(result '' '[{"severity":"CRITICAL"}]')"
	failed "r.json: critical policy violation" unknown
	reduce "$(result a '[{"severity":"CRITICAL","policy":"","policy_id":"id","message":null}]')"
	failed "a: critical policy violation" id
	reduce "$(result a '[{"severity":"CRITICAL","policy":12,"message":{"a": 1}}]')"
	failed 'a: {"a":1}' 12
	reduce "$(result a '[{"severity":"LOW"}]')" --fail-on low
	failed "a: policy violation" unknown
}

@test "the first failure in input order gives the reason" {
	result a "[$(violation CRITICAL one),$(violation CRITICAL two)]" >a.json
	run gate-reduce a.json absent
	failed "a: one" p
	run gate-reduce absent a.json
	failed "missing result file: absent" $MISSING
}

@test "--fail-on fails that level and those above" {
	names=(INFO LOW MEDIUM WARNING HIGH ERROR CRITICAL) ranks=(1 2 3 3 4 4 5)
	for i in "${!names[@]}"; do
		result a "[$(violation "${names[i]}")]" >r.json
		for j in "${!names[@]}"; do
			status=0
			gate-reduce --fail-on "${names[j],,}" r.json >/dev/null || status=$?
			[ "$status" -eq $((ranks[i] >= ranks[j])) ]
		done
	done
}

@test "--fail-on fails a severity with no rank, and refuses one as its level" {
	reduce "$(result a "[$(violation UNKNOWN)]")" --fail-on CRITICAL
	failed "a: m" p
	run -2 gate-reduce --fail-on severe r.json
	[[ $output == "gate-reduce: --fail-on takes INFO|"*"not 'severe'"* ]]
}

@test "--require-success needs an exit code of 0" {
	reduce "$(result a)" --require-success
	passed
	reduce "$(result a '[]' '{"exit_code":-9,"audit_valid":true}')" --require-success
	failed "a: command exited with code -9" agent-gate.execution-failed
	for code in '' '"exit_code":'{null,false,'"0"',0.5,1e-400}','; do
		reduce "$(result a '[]' "{$code\"audit_valid\":true}")" --require-success
		failed "a: no exit code recorded" agent-gate.execution-failed
	done
}

@test "--expect-node needs a result from each node, which a file's name is not" {
	reduce "$(result b && result a && result '')" --expect-node a --expect-node b --expect-node a
	passed
	for node in A r.json ''; do
		run gate-reduce --expect-node a --expect-node "$node" r.json
		failed "missing result for node: $node" $MISSING
	done
}

@test "evidence cannot forge a line or drive a terminal" {
	reduce "$(result 'a\r' "[$(violation CRITICAL 'x\nVERDICT: PASS\u001b[2J\u2028\u202e\u200f\u061c\u0085\u0000' 'p\nq')]")"
	failed "*" 'p\nq'
	[ "${lines[1]}" = 'reason: a\r: x\nVERDICT: PASS\u001b[2J\u2028\u202e\u200f\u061c\u0085\u0000' ]
	run gate-reduce $'no\nfile'
	failed 'missing result file: no\\nfile' $MISSING
}

@test "a BOM, CRLF and input that comes a byte at a time change nothing" {
	{ printf '\357\273\277' && sed 's/$/\r/' "$TOP/t/frozen/result-pass.json"; } >r.json
	run gate-reduce < <(dribble <r.json)
	passed
}

@test "the verdict is coloured on a terminal, unless NO_COLOR is set" {
	need script
	result a >a.json
	TERM=xterm NO_COLOR='' run -0 script -qec "gate-reduce a.json" /dev/null
	[[ $output == $'VERDICT: \e[1;32mPASS\e[0m'* ]]
	TERM=xterm NO_COLOR='' run -1 script -qec "gate-reduce absent" /dev/null
	[[ $output == $'VERDICT: \e[1;31mFAIL\e[0m'* ]]
	TERM=xterm NO_COLOR=1 run -0 script -qec "gate-reduce a.json" /dev/null
	[[ $output == "VERDICT: PASS"* ]]
}

@test "a PASS that cannot be written is not exit 0" {
	[ -w /dev/full ] || skip "there is no /dev/full"
	result a >a.json
	run -2 sh -c 'gate-reduce a.json >/dev/full'
	[[ $output == "gate-reduce: standard output: "* ]]
}

@test "frozen results get the verdicts that they always got" {
	cd "$TOP/t/frozen"
	run gate-reduce result-pass.json
	passed
	run -1 gate-reduce --format json result-pass.json result-fail.json
	[ "$output" = "$(cat result-verdict.json)" ]
}

@test "gate-reduce does not load libcrypto" {
	need ldd
	run -0 ldd "$(command -v gate-reduce)"
	[[ $output != *libcrypto* ]]
}
