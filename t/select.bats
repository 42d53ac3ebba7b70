#!/usr/bin/env bats
# gate-select, and the module gate.jq.
# shellcheck disable=SC2016,SC2154 # jq has variables too, and bats sets stderr

load common

runs() {
	printf '%s\n' '{"run_id":"a","n":1}' '{"run_id":"b","n":2}' '{"run_id":"\u0061","n":3}' \
		'{"n":4,"x":{"run_id":"a"}}' '{"run_id":["a"],"n":5}' '{"run_id":"aa","n":6}' >runs.jsonl
}

# The n of each record that is selected.
picks() {
	gate-select "$@" >picked && jq -j .n picked
}

# The condition picks these of the records in the file "in", and does so in plain jq too.
both_pick() {
	[ "$(picks "$2" in)" = "$1" ]
	[ "$(jq -j -L "$TOP/share" "include \"gate\"; select($2) | .n" in)" = "$1" ]
}

fails_with() {
	run -2 --separate-stderr gate-select "$1" <<<"$2"
	[ "$output" = "" ]
	[[ $stderr == "gate-select: -:1: the condition failed: "$3 ]]
}

@test "a selected record keeps its bytes" {
	printf '%s\n' '{ "z":9007199254740993, "a":[1.0,1E400,-0], "s":"\u00e9\/é\u0000\ud800" }' >in
	gate-select '.s == "é/é\u0000\ufffd" and .a[0] == 1 and .a[1] > 1e300' in | cmp - in
}

@test "CRLF, a BOM, blank lines, gzip and a slow pipe change nothing" {
	printf '\xef\xbb\xbf{"n":1}\r\n\r\n {"n":2} \r\n{"n":3}' >in
	printf '{"n":1}\n{"n":3}\n' >want
	gzip -k in
	gate-select '.n != 2' in | cmp - want
	gate-select '.n != 2' in.gz | cmp - want
	dribble <in | gate-select '.n != 2' | cmp - want
}

@test "an array stands for its elements, and an indented record stays so" {
	run -0 gate-select '.n > 1' <<<$'[{"n":1}, {"n":2},\n {\n  "n": 3\n }]'
	[ "$output" = $'{"n":2}\n{\n  "n": 3\n }' ]
}

@test "it exits as grep does" {
	runs
	run -1 gate-select '.n > 9' runs.jsonl
	[ "$output" = "" ]
	run -1 gate-select --run c runs.jsonl
	run -1 gate-select true /dev/null
	run -0 gate-select --run b runs.jsonl /dev/null
	run -2 gate-select --run b runs.jsonl absent
	[[ $output == *"absent: No such file"* ]]
	run -2 sh -c 'gate-select true runs.jsonl >/dev/full'
	[[ $output == *"No space left"* ]]
}

@test "a malformed record is an error, whatever its run" {
	for record in '{"run_id":"b","run_id":"a"}' '{"run_id":"b"' 7; do
		run -2 gate-select --run a <<<$'{"run_id":"a"}\n'"$record"
		[[ $output == *"gate-select: -:"[23]* ]]
	done
}

@test "--run takes the top-level string alone, and a condition sees only that run" {
	runs
	[ "$(picks --run a runs.jsonl)" = 13 ]
	[ "$(picks --run a - <runs.jsonl)" = 13 ]
	[ "$(picks --run a 'if .run_id == "a" then .n > 1 else error end' runs.jsonl)" = 3 ]
	[ "$(picks --run a '.n > 1' <runs.jsonl)" = 3 ]
}

@test "with --run, a first operand that exists is a file, and -e leaves no doubt" {
	runs
	echo '{"run_id":"a","n":9}' >true
	[ "$(picks --run a true runs.jsonl)" = 913 ]
	[ "$(picks --run a -e true runs.jsonl)" = 13 ]
	[ "$(picks true runs.jsonl)" = 123456 ]
	run -2 gate-select --run a rusn.jsonl </dev/null
	[[ $output == "gate-select: 'rusn.jsonl' names no file, and is no condition: "* ]]
}

@test "mistakes of usage are named" {
	runs
	run -2 gate-select
	[[ $output == *"give a condition, --run, or both"* ]]
	run -2 gate-select runs.jsonl </dev/null
	[[ $output == *"give a condition or --run before the file 'runs.jsonl'"* ]]
	run -2 gate-select --run '' runs.jsonl
	[[ $output == *"--run needs an id"* ]]
	run -2 gate-select $'true and\n\nnothing' /dev/null
	[ "$output" = "gate-select: line 3 of the condition: nothing/0 is not defined" ]
}

@test "an argument stays text, and a condition may have CRLF" {
	run -0 gate-select --arg a '" or true #' --arg b 1 $'.a == $a\r\nand $b == "1"\r\n' \
		<<<'{"a":"x"} {"a":"\" or true #"}'
	[ "$output" = '{"a":"\" or true #"}' ]
}

@test "many records give what jq gives, and the same first error, for every -j" {
	awk 'BEGIN { for (i = 1; i <= 20000; i++)
		printf "{\"run_id\":\"r%d\",\"k%d\":\"w%d\",\"n\":%d,\"pad\":\"%040d\"}\n",
			i % 3, i % 5000, i % 5000, i, 0 }' >in
	condition='.n % 7 == 0 and .["k\(.n % 5000)"] == "w\(.n % 5000)"'
	jq -c "select($condition)" in >want
	for jobs in 1 4; do
		gate-select -j $jobs "$condition" in | cmp - want
		gate-select -j $jobs --run r1 in | cmp - <(grep '"r1"' in)
		run -2 gate-select -j $jobs '.n >= 15000 and error("late")' in
		[ "$output" = "gate-select: in:15000: the condition failed: late" ]
	done
}

@test "a condition sees every member that it can reach" {
	echo '{"a":1,"\u0062":[2,3],"c":{"a":"b"},"unnamed":true}' >in
	while read -r condition; do
		gate-select "$condition" in | cmp - in || { echo "$condition" && false; }
	done <<-'END'
		.a == 1 and .b[.a] == 3 and .c.a == "b" and .a + 0.5 >= 1.5
		(.b | length == 2) and length == 4
		(.c | .a == ")") or length == 4
		(.c | "\(")")" == "") or length == 4
		[.a | ., 1][0] == 1 and has("unnamed")
		"\(.unnamed)" == "true"
		.[.c.a] == [2, 3]
		."unnamed"
		[..][-1]
		.a as $a | .unnamed
		(.a = 2) | .unnamed
		(.a |= 2) | .unnamed
		(.a += 2) | .unnamed
		(.x //= 2) | .unnamed
		(.x // .) | .unnamed
		[.a, .][1] | .unnamed
		{x: .a | ., unnamed} | .unnamed
		{unnamed} | .unnamed
		@json | contains("unnamed")
		any(.b[]; . == 3) and all(.b[] | . + 1; . > 2)
		any(. == true)
		[any(type | def f: . == "boolean"; f)][0]
		.b[.a | 0 : length - 2] == [2, 3]
		(.c | {a: 1} | .a == 2) or .unnamed
		if .a | . == 1 then .unnamed else false end
	END
	gate-select $'(.a | false # (\n) or .unnamed # )' in | cmp - in
}

@test "the module's functions see every member that they name" {
	grep -o '\.[a-zA-Z][a-zA-Z_]*' "$TOP/share/gate.jq" | sort -u | jq -nRc '
		[inputs[1:]] as $names | $names[] as $name | ([], ($names[] | [.])) as $inner
		| ("deny", "denied", "hitl_pending", "runtime:accessdenied", "2026-01-31")
		| (., [{step_type: "tool_deny", tool_name: .}]) as $value
		| ({}, {kind: "gate.decision"}, {tool: {status: "denied"}})
		| . * ({} | setpath([$name] + $inner; $value))' >in
	for condition in refused 'by_tool("deny")' 'tool_name == "deny"' 'record_time == "deny"' \
		'record_time == "2026-01-31" and between("2026-01-31"; "2026-02-01")'; do
		gate-select ". | $condition" in >expected
		gate-select "$condition" in | cmp - expected
	done
}

@test "an answer is remembered only for the very same values" {
	seq 3000 | awk '{ printf "{\"n\":%d,\"k\":%d}\n", $1, $1 * 7 % 1100 }' >in
	awk -F '[:}]' '$3 % 3 == 0' in >expected
	gate-select '.k % 3 == 0' in | cmp - expected
}

@test "need raises an error on a missing field, and its kin on another type" {
	echo '{"n":1,"ok":false,"s":"","a":[{"b":0}]}' >in
	both_pick 1 'need(.ok) == false and need_boolean(.ok) == false and need_string(.s) == ""
		and need_number(.a[0].b) == 0'
	fails_with 'need(.a[0].b) < 5' '{}' '.a\[0\].b is missing'
	fails_with 'need(.a[]) < 5' '{"a":[]}' 'a field is missing'
	fails_with 'need(.a[]) < 5' '{"a":[1,9]}' 'need takes one value, and got 2'
	fails_with 'need_number(.a) > 5' '{"a":"1"}' '"1" is not a number'
}

@test "of_run and by_tool" {
	cat >in <<-END
		{"n":1,"tool":{"name":"rm"},"run_id":"a"} {"n":2,"action":{"tool_name":"rm"}}
		{"n":3,"governed_action":{"tool_name":"rm"}} {"n":4,"request":{"tool_name":"rm"}}
		{"n":5,"steps":[1,{"tool_name":"ls"},{"tool_name":"rm"}]} {"n":6,"tool":"rm"}
		{"n":7,"tool":"ls","action":"rm","steps":2} {"n":8}
	END
	both_pick 123456 'by_tool("rm")'
	both_pick 58 'tool_name == null'
	both_pick 1 'of_run("a")'
}

@test "refused" {
	cat >in <<-END
		{"n":"a","result":{"decision":"deny"}} {"n":"b","policy":{"decision":"invariant_halt"}}
		{"n":"c","tool":{"status":"denied"}} {"n":"d","decision":{"action":"deny"}}
		{"n":"e","steps":[{"step_type":"tool_call"},{"step_type":"tool_deny"}]}
		{"n":"f","action":" Dropped "} {"n":"g","executionContext":{"action":{"value":"denied"}}}
		{"n":"h","intent":"runtime:AccessDenied"} {"n":"i","kind":"gate.decision","verdict":"FAIL"}
		{"n":"j","status":"denied"} {"n":"k","steps":[{"step_type":"hitl_gate","approved":false}]}
		{"n":1,"result":{"decision":"allow"},"action":{"tool_name":"denied"}}
		{"n":2,"result":"deny","policy":"p","action":"den","tool":7} {"n":3}
		{"n":4,"policy":{"decision":"hitl_pending"},"tool":{"status":"denied"}}
	END
	both_pick abcdefghijk refused
}

@test "at_least ranks severities as gate-reduce does" {
	n=0
	for level in INFO low WARNING MEDIUM Error HIGH ' critical ' UNKNOWN; do
		echo "{\"n\":$((n += 1)),\"severity\":\"$level\"}"
	done >in
	both_pick 345678 'at_least("medium")'
	both_pick 5678 'at_least("HIGH")'
	both_pick 78 'at_least("CRITICAL")'
	fails_with 'at_least("HIHG")' '{"severity":"LOW"}' '"HIHG" is not a level*'
	fails_with 'at_least("HIGH")' '{}' '.severity is missing'
	fails_with 'at_least("HIGH")' '{"severity":["LOW"]}' '* is not a severity'
}

@test "between counts fractions and offsets, in any time zone" {
	export TZ=EST5EDT
	cat >in <<-END
		{"n":1,"time":"2026-07-01T09:59:59.999999999Z"} {"n":2,"ts":"2026-07-01T10:00:00.000Z"}
		{"n":3,"timestamp":"2026-07-01T15:30:00.000000001+05:30"}
		{"n":4,"created_at":"2026-06-30t23:30:00-1100"} {"n":5,"time":"2026-07-01 11:00:00z"}
	END
	both_pick 234 'between("2026-07-01T12:00:00+02:00"; "2026-07-01T11:00:00Z")'
	both_pick 345 'between("2026-07-01T10:00:00.000000001Z"; "2026-07-02")'
	both_pick 2 '.ts != null and between(.ts; "2026-07-01"; "2026-07-02")'
	both_pick 1 '.n == 1 and ("2024-02-29T01:00:00.25+01:00" | epoch) == 1709164800.25'
	fails_with 'between("2026-01-01"; "2027-01-01")' '{}' 'the record has no time'
	for time in '"2026-02-30T00:00:00Z"' '"2026-13-01"' '"2026-02-03T00:00:00"' 1767225600; do
		fails_with 'between("2026-01-01"; "2027-01-01")' "{\"time\":$time}" "$time is not an RFC*"
	done
	fails_with 'between("2026-01-01"; "soon")' '{"time":"2020-01-01"}' '"soon" is not an RFC*'
}
