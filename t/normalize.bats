#!/usr/bin/env bats
# gate-normalize on runtime and incident events, and what it does with any input.
# shellcheck disable=SC2154 # run sets $stderr
load common

# gives EVENT SEVERITY POLICY MESSAGE [OPTION...]
gives() {
	run -0 --separate-stderr gate-normalize "${@:5}" <<<"$1"
	[ "$output" = '{"message":"'"$4"'","policy":"'"$3"'","severity":"'"$2"'","source":{"file":"-","line":1}}' ]
	[ -z "$stderr" ]
}

benign() {
	run -0 gate-normalize --strict <<<"$1"
	[ -z "$output" ]
}

@test "each blocking severity, action and intent is a violation" {
	gives '{"severity":"critical"}' CRITICAL unknown 'policy violation'
	for action in denied dropped rate_limited; do
		gives '{"action":"'$action'","severity":"low"}' LOW unknown 'policy violation'
		gives '{"executionContext":{"action":"'$action'"}}' UNKNOWN unknown 'policy violation'
	done
	for intent in AccessDenied AccessRateLimited PacketDropped; do
		gives '{"intent":"runtime:'$intent'"}' UNKNOWN unknown "runtime:$intent"
	done
}

@test "other events are checked, and are no violations" {
	benign '{"severity":"high","action":"allowed","intent":"runtime:Observed"}'
	benign '{"severity":"critically","action":"denied_not","detail":"denied"}'
	benign '{"action":{"was":"denied","value":"allowed"},"executionContext":"denied"}'
	for field in severity action intent executionContext policy policy_id policyId; do
		benign '{"'$field'":null}'
	done
}

@test "case, escapes, padding, wrapping and a second spelling hide no refusal" {
	while read -r event; do
		gives "$event" UNKNOWN unknown 'policy violation'
	done <<-'END'
		{"ACTION":"Denied"}
		{"\u0061ction":"d\u0065nied"}
		{"action":"\tdenied\u00a0"}
		{"action":"Rate-Limited"}
		{"action":{"Value":"denied"}}
		{"action":["allowed",{"value":"dropped"}]}
		{"action":"allowed","Action":"denied"}
		{"Action":"denied","action":"allowed"}
		{"action":"denied","executionContext":{"action":"allowed"}}
		{"action":"allowed","EXECUTIONCONTEXT":{"Action":{"value":"denied"}}}
		{"executionContext":{},"executioncontext":{"action":"denied"}}
	END
	gives '{"Intent":" RUNTIME:accessdenied","intent":"runtime:Observed"}' UNKNOWN unknown RUNTIME:accessdenied
	gives '{"SEVERITY":" Cr\u0069tical\n"}' CRITICAL unknown 'policy violation'
	gives '{"severity":"crıtıcal"}' CRITICAL unknown 'policy violation'
}

@test "severity is normalised, and the worse of two counts" {
	while read -r severity members; do
		gives '{"action":"denied",'"$members"'}' "$severity" unknown 'policy violation'
	done <<-'END'
		VERY_HIGH "severity":" very-high "
		UNKNOWN "severity":null
		UNKNOWN "severity":" "
		7 "severity":7
		CRITICAL "severity":"low","Severity":"critical"
		CRITICAL "severity":"critical","Severity":"odd"
		ERROR "severity":"warning","Severity":"error"
		ODD "severity":"high","Severity":"odd"
		LOW "severity":null,"Severity":"low"
	END
}

@test "a severity that is an array or an object is malformed" {
	run -2 gate-normalize <<<'{"severity":["CRITICAL"]}'
	[[ $output == 'gate-normalize: -:1:'*'severity is an array, and must be a string' ]]
	run -2 gate-normalize <<<'{"severity":"low","Severity":{}}'
	[[ $output == *'severity is an object'* ]]
}

@test "the policy is the first that is not empty" {
	gives '{"action":"denied","policyId":"c","policy_id":"b","policy":"a"}' UNKNOWN a 'policy violation'
	gives '{"action":"denied","policyId":"c","Policy_ID":"\u0062","policy":""}' UNKNOWN b 'policy violation'
	gives '{"action":"denied","policyId":12,"policy_id":null,"policy":{"a":1}}' UNKNOWN 12 'policy violation'
}

@test "the message is intent, syscall and detail, or else message or reason" {
	gives '{"action":"denied","intent":"i ","syscall":"no","detail":" d","message":"no","executionContext":{"syscall":"s","detail":""}}' UNKNOWN unknown 'i s d'
	gives '{"action":"denied","syscall":59,"detail":[1, 2]}' UNKNOWN unknown '59 [1,2]'
	gives '{"action":"denied","reason":"r","Message":"m"}' UNKNOWN unknown m
	gives '{"action":"denied","reason":"r","message":""}' UNKNOWN unknown r
	gives '{"action":"denied","detail":"a\nb\u0000\ud800"}' UNKNOWN unknown 'a\nb\u0000�'
}

@test "incident events are CRITICAL unless they state a severity" {
	gives '{"ts":1,"kind":"policy.violation","policy":"p"}' CRITICAL p 'policy violation'
	gives '{"Kind":"Policy.Violation"}' CRITICAL unknown 'policy violation'
	gives '{"ts":1,"kind":"policy.violation","severity":"low"}' LOW unknown 'policy violation'
	gives '{"ts":1,"kind":"gate.decision","decision":"DENY","verdict":"PASS"}' CRITICAL unknown 'policy violation'
	gives '{"ts":1,"kind":"gate.decision","decision":"permit","verdict":"fail"}' CRITICAL unknown 'policy violation'
	gives '{"ts":1,"kind":"gate.decision","verdict":"ERROR"}' CRITICAL gate.normalize.unknown-outcome 'gate.decision states no known decision or verdict'
	benign '{"ts":1,"kind":"gate.decision","decision":"permit"}'
	benign '{"ts":1,"kind":"test.run","verdict":"FAIL"}'
}

@test "--denied sets only a severity that is not stated" {
	gives '{"action":"denied"}' CRITICAL unknown 'policy violation' --denied critical
	gives '{"action":"denied","severity":"low"}' LOW unknown 'policy violation' --denied critical
	gives '{"severity":"critical"}' CRITICAL unknown 'policy violation' --denied low
	gives '{"ts":1,"kind":"policy.violation"}' WARNING unknown 'policy violation' --denied=Warning
}

@test "--denied takes only a known severity" {
	run -2 gate-normalize --denied critcal </dev/null
	[[ $output == *"--denied takes INFO|"*"not 'critcal'"* ]]
}

@test "unknown records are counted, or under --strict are violations" {
	printf '%s\n' '{"action":"allowed"}' '{"kind":"Pod"}' '{"event_type":"gate.new"}' >in
	run -0 --separate-stderr gate-normalize in
	[ -z "$output" ]
	[[ $stderr == 'gate-normalize: in: skipped 2 records of no known kind; --strict'* ]]
	run -0 gate-normalize --strict in
	[ "${#lines[@]}" = 2 ]
	[ "${lines[0]}" = '{"message":"record of no known kind","policy":"gate.normalize.unknown-record","severity":"CRITICAL","source":{"file":"in","line":2}}' ]
	[[ ${lines[1]} == *'GATE event of an unknown type'*'"line":3}}' ]]
}

@test "each file needs an event, unless --allow-empty" {
	echo '{"action":"allowed"}' >good
	for content in '' ' ' '[]' '{}' '{"policy_violations":[]}'; do
		printf %s "$content" >empty
		run -2 gate-normalize good empty good
		[[ $output == *'gate-normalize: empty: no event to check'*--allow-empty ]]
		run -0 --separate-stderr gate-normalize --allow-empty good empty
		[ -z "$output" ]
	done
}

@test "a malformed record stops it, after the violations that came before" {
	for bad in '"denied"' '[[]]' null '{"action":' '{"severity":"CRITICAL","severity":"LOW"}'; do
		printf '%s\n' '{"action":"denied"}' "$bad" >in
		run -2 --separate-stderr gate-normalize --allow-empty in
		[ "${#lines[@]}" = 1 ]
		[[ $stderr == 'gate-normalize: in:'[23]:* ]]
	done
}

@test "arrays, indentation, CRLF, a BOM and gzip change nothing" {
	printf '%s\n' '{"action":"allowed"}' '{"action":"denied","detail":"x"}' >plain
	printf '\357\273\277[\r\n {"action": "allowed"},\r\n\r\n {"detail": "x",\r\n "action": "denied"}\r\n]' >saved
	gzip -c saved >zipped
	gate-normalize --collect plain >expected
	grep -q '"message": "x"' expected
	gate-normalize --collect saved | cmp - expected
	gate-normalize --collect zipped | cmp - expected
	dribble <saved | gate-normalize --collect | cmp - expected
}

@test "threads change nothing" {
	seq 40000 | awk '{ printf "{\"action\":\"%s\",\"detail\":\"%d\"}\n", $1 % 7 ? "allowed" : "denied", $1 }' >in
	gate-normalize -j 1 in >one
	gate-normalize -j 8 in | cmp - one
	[ "$(grep -c '^{"message":"\([0-9]*\)".*"line":\1}}$' one)" = 5714 ]
}

@test "a gate.decision that says denied is a violation, whatever its verdict" {
	run -0 gate-normalize <<<'{"ts":"1","kind":"gate.decision","decision":"denied","verdict":"PASS"}'
	[[ $output == *'"severity":"CRITICAL"'* ]]
}
