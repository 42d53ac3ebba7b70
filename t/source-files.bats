#!/usr/bin/env bats
# The format of a source file, and what the engine does with one, whatever the source.
# shellcheck disable=SC2016,SC2154 # dollars are jq's, and run sets stderr
load common

# own LINE...: write a source of records that have the key "mine".
own() {
	printf '%s\n' 'name: own' 'recognise: {.mine: {exists: true}}' "$@" >own.yaml
}

# Standard input's violations, as "line severity policy message".
found() {
	gate-normalize --source own.yaml "$@" >out || return
	jq -r '"\(.source.line) \(.severity) \(.policy) \(.message)"' out
}

# meets TEST YES NO: the values, one a word, that meet the test and that do not.
meets() {
	own "suspect: {.mine: $1}" 'map: "{class: \"GAP\", policy: \"p\", message: (.mine | tojson)}"'
	[ "$(tr ' ' '\n' <<<"$2 $3" | sed 's/.*/{"mine":&}/' | found | cut -d ' ' -f 4 | xargs -d '\n')" = "$2" ]
}

# refused MESSAGE: own.yaml is, whatever the input.
refused() {
	run -2 --separate-stderr gate-normalize --collect --allow-empty --source own.yaml /dev/null
	[ -z "$output" ]
	[[ $stderr == "gate-normalize: own.yaml:$1"* ]]
}

@test "each kind of test" {
	meets deny '"deny" "DENY"' '"denyx" "den" ["deny"] null "\u0064eni"'
	meets '[1, true, null]' '1 true null' '"1" false 2 "true"'
	meets '{type: [boolean, array]}' 'true false []' '{} 0 null'
	meets '{starts: ab, ends: [c, d]}' '"abc" "ABxD"' '"ab" "xabc" 1'
	meets '{contains: "no\"t"}' '"xNO\"Ty" "no\"t"' '"no" "nnot" ["no\"t"]'
	meets '{empty: true}' '"" [] {}' '"a" [0] 0 null'
	meets '{.a: {empty: false}}' '{"a":[0]} {"a":0}' '{"a":[]} {} 1'
	meets '{not: {.a.b: ok}}' '{} {"a":{"b":1}} 1' '{"a":{"b":"ok"}}'
	meets '{".[]": {.k: a, .v: 1}}' '[{"k":"a","v":1}] {"x":{"k":"a","v":1}}' '[{"k":"a"},{"v":1}] []'
	meets '{".[]": {key: {starts: x.}}}' '{"x.y":1}' '{"y":"x.y"} ["x.y"]'
	meets '{all: [{type: string}, {any: [a, b]}]}' '"a" "b"' '"c"'
}

@test "a word is compared with just the text, and only a member has a key" {
	meets '"a\"b"' '"a\"b"' '"a\"bc"'
	meets '{starts: "ab\""}' '"ab\"c"' '"ab"'
	meets '""' '""' '1 null {}'
	meets '{".[]": {key: {type: string}}}' '{"a":1}' '[1]'
}

@test "a source is found by any key that it needs, or by none" {
	for test in '{not: {.other: 1}}' '[{.a: 1}, {.mine: 1}]' '{.a: {exists: false}}' '{".[]": 1}'; do
		printf '%s\n' 'name: own' "recognise: $test" \
			'map: "{class: \"GAP\", policy: \"p\", message: \"m\"}"' >own.yaml
		[ "$(found <<<'{"m\u0069ne":1}')" = "1 HIGH p m" ]
	done
}

@test "an escape in a key or a word hides no record from its source" {
	printf '%s\n' 'name: own' 'recognise: {.sort: [ab, cde]}' \
		'map: "{class: \"GAP\", policy: \"p\", message: \"m\"}"' >own.yaml
	[ "$(found <<<'{"sort":"AB"} {"s\u006frt":"cd\u0065"} {"sort":"abc"}' 2>/dev/null | wc -l)" -eq 2 ]
}

@test "classes, stated severities and --denied" {
	own 'map: ".mine + {policy: \"p\", message: \"m\"}"'
	printf '{"mine":{"class":"%s"}}\n' DENIED UNDECIDED CUT SUSPECTED GAP FLAGGED >in
	echo '{"mine":{"class":"DENIED","severity":"info"}}' >>in
	[ "$(found in | cut -d ' ' -f 2 | xargs)" = "CRITICAL CRITICAL CRITICAL HIGH HIGH MEDIUM INFO" ]
	[ "$(found --denied low in | cut -d ' ' -f 2 | xargs)" = "LOW CRITICAL CRITICAL HIGH HIGH MEDIUM INFO" ]
}

@test "one id counts once, and a provisional report only if it stays alone" {
	own 'map: ".mine + {policy: \"p\", message: \"m\"}"'
	printf '{"mine":{"class":"%s","id":"%s","provisional":%s}}\n' SUSPECTED a true SUSPECTED b true \
		DENIED a false DENIED a false SUSPECTED a true FLAGGED c false DENIED c false \
		DENIED '' false DENIED '' false >in
	[ "$(found in | cut -d ' ' -f 1,2 | xargs)" = "3 CRITICAL 6 MEDIUM 7 CRITICAL 8 CRITICAL 9 CRITICAL 2 HIGH" ]
}

@test "each provisional report with no id counts" {
	own 'map: "{class: \"GAP\", policy: \"p\", message: \"m\", provisional: true}"'
	[ "$(found <<<$'{"mine":1}\n{"mine":2}')" = $'1 HIGH p m\n2 HIGH p m' ]
}

@test "an event's violations count once for each policy and part, and name it" {
	own 'event: {label: call, id: [.a, .b], with: [.at]}' 'fields: [.mine]' \
		'map: ".mine[] | {class: \"GAP\", policy: .[:1], part: .[1:], message: .}"'
	run -0 found <<-'END'
		{"mine":["p1","p2","q1"],"a":"x","at":1}
		{"mine":["p1","p3"],"b":"x","at":1}
		{"mine":["p1"],"a":"x","at":2}
		{"mine":["p1"],"a":7,"at":2}
		{"mine":["p1","p1"]}
	END
	[ "$(cut -d ' ' -f 1,4- <<<"$output" | paste -sd ,)" = \
		"1 p1 (call x),1 p2 (call x),1 q1 (call x),2 p3 (call x),3 p1 (call x),4 p1 (call 7),5 p1,5 p1" ]
}

@test "a mapping that fails is a CRITICAL violation, never silence" {
	for map in 'error("x")' halt '.mine + {}' 1 '{class: "NO", policy: "p", message: "m"}' \
		'{severity: "NO", class: "GAP", policy: "p", message: "m"}' '{class: "GAP", policy: "p"}' \
		'{class: "GAP", message: "m"}' '{class: "GAP", policy: "p", message: "m", '{id,part}': []}'; do
		own 'map: |' "  $map"
		[[ $(found <<<'{"mine":1}') == "1 CRITICAL gate.source.mapping-failed the mapping of own"* ]]
	done
}

@test "a mapping sees only its fields, and a long message is cut" {
	own 'fields: [.a.b, .c, .c.d, .e.f]' 'map: "{class: \"GAP\", policy: \"p\", message: tojson}"'
	[ "$(found <<<'{"mine":1,"a":{"b":1,"x":2},"c":{"x":1},"e":3}')" = '1 HIGH p {"a":{"b":1},"c":{"x":1},"e":3}' ]
	[ "$(printf '{"mine":1,"c":"%01000d"}' 0 | found | wc -c)" -eq 413 ]
}

@test "envelopes hold objects, strings and AnyValues, of any kind of record" {
	own 'envelopes:' '- {when: {.batch: {type: array}}, records: ".batch[]"}' \
		'- {when: {.any: {exists: true}}, records: .any, decode: otlp}' \
		'map: "{class: \"GAP\", policy: \"p\", message: (.mine | tojson)}"'
	run -0 found <<-'END'
		{"batch":[{"mine":1},"{\"batch\":[{\"mine\":2}]}","text",{"action":"denied"},"{\"cut"]}
		{"any":{"kvlistValue":{"values":[{"key":"mine","value":{"arrayValue":{"values":[{"intValue":"-3"},{"boolValue":true},{}]}}}]}}}
	END
	[[ ${lines[0]} == *"skipped 1 record of no known kind"* ]]
	[ "${lines[1]}; ${lines[2]}" = "1 HIGH p 1; 1 HIGH p 2" ]
	[ "${lines[3]}" = "1 UNKNOWN unknown policy violation" ]
	[[ ${lines[4]} == "1 CRITICAL gate.source.bad-envelope "* ]]
	[ "${lines[5]}" = "2 HIGH p [-3,true,null]" ]
	run -2 found <<<'{"batch":[]}'
	[[ $(found <<<'{"resourceLogs":[{"scopeLogs":[{"logRecords":"oops"}]}]}') == *bad-envelope* ]]
	gate-normalize --strict >out <<-'END'
		{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"body":{"stringValue":"{\"app\":1}"}}]}]}]}
	END
	[ ! -s out ]
	run -2 found <<<'{"batch":["{\"severity\":[]}"]}'
	own 'envelopes: [{when: {.mine: 1}, records: .}]'
	[[ $(found <<<'{"mine":1}') == "1 CRITICAL gate.source.bad-envelope "* ]]
}

@test "a severity that is no string is malformed, in a source's record and in any envelope" {
	own 'runtime: {type: object}' 'envelopes: [{when: {.box: {exists: true}}, records: ".box[]"}]'
	for record in '{"mine":1,"severity":[]}' '{"box":[[{"action":"allowed"},{"severity":[]}]]}'; do
		run -2 gate-normalize --source own.yaml <<<"$record"
		[[ $output == 'gate-normalize: -:1:'*' severity is an array, and must be a string' ]]
	done
}

@test "text that starts with a brace is a malformed record, even inside a known one" {
	own 'envelopes: [{when: {.mine: 1}, records: .box}]'
	[[ $(found <<<'{"mine":1,"box":"{action: denied}"}') == \
		"1 CRITICAL gate.source.bad-envelope a record inside this one is malformed: "* ]]
}

@test "a record may be 16 envelopes at once, and no more" {
	own 'envelopes:' "$(seq -f '- {when: {.mine: 1}, records: .box%g}' 16)"
	[ "$(found <<<'{"mine":1,"box16":{"action":"denied"}}')" = "1 UNKNOWN unknown policy violation" ]
	echo '- {when: {.mine: 1}, records: .box17}' >>own.yaml
	[ "$(found <<<'{"mine":1}')" = \
		"1 CRITICAL gate.source.bad-envelope a record is more than 16 envelopes at once" ]
}

@test "a stream that is not closed is cut, in each file and under each key" {
	own 'stream: {key: .k, begins: {.mine: b}, opens: {.mine: o}, closes: {.mine: c}, policy: cut}'
	cuts() {
		tr ' ' '\n' <<<"$1" | sed -E 's/(.)(.?)/{"mine":"\1","k":"\2"}/' >in
		[ "$(found in | cut -d ' ' -f 1 | xargs)" = "$2" ]
	}
	cuts 'b o c x b c' ''
	cuts 'b o x' 3
	cuts 'b o b c' 2
	cuts 'b c o' 3
	cuts 'x x' 2
	cuts 'b1 b2 b3 c2 o1' '5 3'
	echo '{"mine":"c","k":"1"}' >end
	[ "$(found in end | wc -l)" -eq 2 ]
}

@test "a mistake in a source is refused with its line" {
	own 'suspekt:' '  .a: 1'
	refused '3: unknown key "suspekt"'
	own 'map: .' 'suspect:' '  .a: {type: text}'
	refused '5: a type is'
	own 'map: .' 'suspect: .a == 1'
	refused '4: a test of a record is a mapping'
	own 'map: .' 'suspect: {".a b": 1}'
	refused "4: '.a b' is no path"
	own 'map: .' 'fields: [".a[]"]'
	refused '4: this path may not hold []'
	own 'suspect: {.a: 1}'
	refused '3: "suspect" needs "map"'
	own 'stream: {closes: {.a: 1}}'
	refused '3: a stream needs the key "policy"'
	own 'map: |' '  .a' '  | nonesuch'
	refused '5: '
	own 'name: twice'
	refused '3: two equal keys'
	own 'map: ['
	refused '4:'
	: >own.yaml
	refused ' the file is empty'
}

@test "each key of a source is checked" {
	local line message mapping='a test of a record is a mapping'
	while IFS='|' read -r line message; do
		own "$line"
		refused "3: $message"
	done <<-END
		summary: 1|"summary" must be text
		runtime: 1|$mapping
		attributes: json|"attributes" can only be otlp
		map: 1|"map" must be text
		envelopes: []|"envelopes" must be a list, and not empty
		envelopes: [{records: .a}]|an envelope needs the key "when"
		envelopes: [{when: 1, records: .a}]|$mapping
		envelopes: [{when: {.a: 1}, records: a}]|'a' is no path
		envelopes: [{when: {.a: 1}, records: .a, as: 1}]|"as" must be text
		event: {id: [.a]}|an event needs the key "label"
		event: {label: 1, id: [.a]}|"label" must be text
		event: {label: call, id: .a}|"id" must be a list
		stream: {closes: {.a: 1}, policy: p, key: a}|'a' is no path
		stream: {closes: {.a: 1}, policy: p, begins: 1}|$mapping
		stream: {closes: {.a: 1}, policy: p, opens: 1}|$mapping
		stream: {closes: {.a: 1}, policy: p, aside: 1}|$mapping
		stream: {closes: 1, policy: p}|$mapping
		stream: {closes: {.a: 1}, policy: 1}|"policy" must be text
		runtime: {}|a test is empty
		runtime: []|a list of tests is empty
		runtime: {.a: {starts: [b, 1]}}|expected text, not a number
		runtime: {.a: {exists: yes}}|expected true or false
	END
	own 'runtime:' "  ? $(printf '.a%.0s' {1..513})" '  : 1'
	refused '5: the path is too long'
	printf '%s\n' 'name: 1' 'recognise: {.a: 1}' >own.yaml
	refused '1: "name" must be text'
	printf '%s\n' 'name: own' 'recognise: 1' >own.yaml
	refused "2: $mapping"
	echo 'name: own' >own.yaml
	refused '1: a source needs "recognise" or "envelopes"'
}

@test "--list-sources shows the user's first, and one of ours can be replaced" {
	own 'summary: our own'
	run -0 gate-normalize --source own.yaml --list-sources
	[ "${lines[0]}" = "own           our own" ]
	[[ $output == *$'\nfalco '* ]]
	sed -i 's/own$/falco/' own.yaml
	[ "$(gate-normalize --source own.yaml --list-sources | grep -c '^falco')" -eq 1 ]
	run -2 gate-normalize --source own.yaml --source own.yaml --list-sources
}

@test "plain text is malformed, and the message names --skip-text" {
	printf '%s\n' '{"action":"allowed"}' 'starting up' >in
	run -2 gate-normalize --collect in
	[[ $output == "gate-normalize: in:2:1: "*--skip-text ]]
	run -2 gate-normalize --skip-text <<<'12:00 {"action":"denied"}'
	[[ $output == *'a line with a brace may hold a record, and is never skipped' ]]
}

@test "--skip-text skips and counts text, and never what may be a record" {
	printf '%s\r\n' '[INFO] up' '2026-01-02 ok' '12 apples' '"a" b' $'caf\xe9' '[' '' true \
		'{"action":"denied"}' >in
	run -0 --separate-stderr gate-normalize --skip-text in
	[[ $output == *'"line":9}'* && $stderr == "gate-normalize: in: skipped 7 lines of plain text" ]]
	for line in '12:00 {"action":"denied"}' '{"action":"den' 'tion":"denied"}' 'a\0\0' '1 {}' \
		'{"action":"allowed"} 2' '[1, {"action":"denied"}]'; do
		printf '%b\n' '{"action":"allowed"}' "$line" '{"action":"allowed"}' >in
		run -2 gate-normalize --skip-text in
		[[ $output == "gate-normalize: in:2:"* ]]
	done
	run -2 gate-normalize --skip-text <<<'only text'
	[[ $output == *--allow-empty ]]
}

@test "agent-gate-run passes on --source and --skip-text" {
	own 'map: "{class: \"DENIED\", policy: \"own/rule\", message: \"m\"}"'
	agent-gate-run --node ci --tool t --source own.yaml --skip-text --stdout log --events log \
		-- printf 'hello\n{"mine":1}\n' >result.json
	run -1 agent-gate-decide result.json
	[ "${lines[2]}" = "policy: own/rule" ]
}

@test "mapped violations come in the same order for any threads, and while input is open" {
	own 'suspect: {.mine: {ends: "00"}}' 'map: "{class: \"GAP\", policy: \"p\", message: .mine}"'
	seq -f '{"mine":"%.0f"}' 60000 >in
	found -j 1 in >expected
	[ "$(wc -l <expected)" -eq 600 ]
	found -j 8 in | cmp - expected
	mkfifo pipe results
	gate-normalize -j 4 --source own.yaml <pipe >results 3>&- &
	exec {writer}>pipe {reader}<results
	cat in >&"$writer" 3>&- &
	[ "$(timeout 20 head -n 600 <&"$reader" | wc -l)" -eq 600 ]
	exec {writer}>&-
	wait
}

@test "the samples of each source give what is expected, however they are laid out" {
	need_shared
	cd "$SHARED/samples/sources"
	sed 1d expected.tsv | sort >"$BATS_TEST_TMPDIR/expected"
	cd "$BATS_TEST_TMPDIR"
	cp "$SHARED"/samples/sources/*.jsonl .
	table() {
		gate-normalize "$@" 2>/dev/null | jq -r '[.source.file, .source.line, .severity, .policy] | @tsv'
	}
	table -- *.jsonl | sort | diff - expected
	cut -f 3,4 expected | sort >kinds
	for file in *.jsonl; do
		jq -s . "$file" >"$file.array"
		gzip -k "$file"
		gate-canon --dialect python "$file" >"$file.sorted"
	done
	paste -d '\n' -- *.jsonl >all.mixed
	for form in array gz sorted mixed; do
		table -- *."$form" | cut -f 3,4 | sort | diff - kinds
	done
}

@test "a number in quotes, an old envelope or a second decision hides no refusal" {
	decisions='{"key":"decision","value":{"stringValue":"accept"}},{"key":"decision","value":{"stringValue":"reject"}}'
	record='{"eventName":"tool_decision","attributes":[{"key":"decision","value":{"stringValue":"reject"}}]}'
	gate-normalize >out <<-END
		{"auditID":"a","stage":"ResponseComplete","verb":"get","responseStatus":{"code":"403"}}
		{"class_uid":4001,"severity_id":1,"metadata":{},"action_id":"2"}
		{"class_uid":4001,"severity_id":1,"metadata":{},"disposition_id":"2"}
		{"resourceLogs":[{"instrumentationLibraryLogs":[{"logRecords":[$record]}]}]}
		{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"eventName":"tool_decision","attributes":[$decisions]}]}]}]}
	END
	[ "$(jq -r 'select(.severity == "CRITICAL").source.line' out | xargs)" = "1 2 3 4 5" ]
}
