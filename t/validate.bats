#!/usr/bin/env bats
# shellcheck disable=SC2016 # JSON Schema's keywords start with a dollar
load common

valid() {
	printf '%s\n' "$1" >s.json
	run -0 gate-validate --schema s.json <<<"$2"
	[ -z "$output" ]
}

# SCHEMA VALUE MESSAGE: there is one finding, with this message as JSON spells it.
invalid() {
	printf '%s\n' "$1" >s.json
	run -1 gate-validate --schema s.json <<<"$2"
	[[ ${#lines[@]} -eq 1 && $output == "{\"message\":\"$3"*'"gate.schema.invalid"'* ]]
}

refused() {
	printf '%s\n' "$1" >s.json
	run -2 gate-validate --schema s.json <<<"${3-1}"
	[[ $output == "gate-validate: "*"$2"* ]]
}

# Definitions d0 to d$LEVELS, each with two ways to the next under this keyword, and then the last.
doubling() {
	local i levels=${LEVELS-60}
	printf '{%s"$ref":"#/$defs/d0","$defs":{' "${3-}"
	for ((i = 1; i <= levels; i++)); do
		printf '"d%d":{"%s":[{"$ref":"#/$defs/d%d"},{"$ref":"#/$defs/d%d"}]},' $((i - 1)) "$1" $i $i
	done
	printf '"d%d":%s}}' "$levels" "$2"
}

@test "numbers are exact" {
	valid '{"multipleOf":0.1}' '0.3 1e400 -0 0.70'
	valid '{"multipleOf":123456789012345678901}' 246913578024691357802000
	invalid '{"multipleOf":123456789012345678901}' 246913578024691357803 'expected a multiple'
	invalid '{"multipleOf":3}' 1e400 'expected a multiple of 3, found 1e400'
	invalid '{"maximum":9007199254740992}' 9007199254740993 'expected at most'
	invalid '{"type":"integer"}' 1.00000000000000000001 'expected an integer'
	valid '{"const":{"a":[100],"b":"x"}}' '{"b":"\u0078","a":[1.0e2]}'
	valid '{"uniqueItems":true}' '[9007199254740992,9007199254740993,"\ud800","\ud801"]'
	invalid '{"uniqueItems":true}' '[1,2,1.0]' 'expected unique elements, but 0 and 2'
}

@test "patterns are ECMA-262's, and formats are checked unless --no-format" {
	invalid '{"pattern":"^a$"}' '"a\n"' 'expected a string matching ^a$'
	invalid '{"pattern":"^.$"}' '"\r"' expected
	invalid '{"pattern":"^.$"}' '"\u2028"' expected
	invalid '{"pattern":"^\\d$"}' '"\u0660"' expected
	invalid '{"format":"date-time"}' '"2026-02-30T00:00:00Z"' expected
	run -0 gate-validate --schema s.json --no-format <<<'"2026-02-30T00:00:00Z"'
	refused '{"not":{"pattern":"^(a+)+\\1$"}}' 'match limit' "\"$(printf 'a%.0s' {1..60})bc\""
}

@test "a finding has the pointer and the line, and no long value" {
	invalid '{"properties":{"a/b":{"items":{"type":"null"}}}}' \
		"$(printf '{"a/b":\n[null,\n"%0200d"]}' 0)" '/a~1b/1: expected null, found a string of 200 bytes'
	[[ $output == *'"file":"-","line":3}}' ]]
	invalid '{"propertyNames":{"maxLength":1}}' '{"ab":1}' '/ab: as a name, expected at most 1 character'
	invalid '{"dependencies":{"a":["b"]}}' '{"a":1}' 'lacks the member \"b\"'
	invalid '{"allOf":[{"properties":{"a":true}}],"unevaluatedProperties":false}' '{"a":1,"b":2}' \
		'/b: unexpected member'
}

@test "a long schema under not is not quoted" {
	invalid "{\"not\":{\"title\":\"$(printf %0120d 0)\"}}" 1 'matches the schema under \"not\""'
}

@test "under oneOf the branch that was meant is reported" {
	local schema='{"oneOf":[{"properties":{"k":{"const":1}},"required":["a"]},
		{"properties":{"k":{"const":2}},"required":["b"]}]}'
	invalid "$schema" '{"k":2,"a":0}' 'lacks the required member \"b\"'
	invalid "$schema" '{"k":3}' '/k: expected 1 or 2, found 3'
	invalid '{"anyOf":[{"type":"string"},{"type":"null"}]}' 1 'expected a string or null'
}

@test "a bad schema is refused with its cause" {
	refused '{"minLength":"3"}' 's.json:1: malformed schema: /minLength: expected an integer'
	refused '{"$schema":"http://json-schema.org/draft-07/schema#"}' 'unknown dialect'
	refused '{"pattern":"("}' '/pattern: '
	refused '{"$ref":"urn:x:y"}' 'cannot resolve urn:x:y'
	refused '{"$ref":"#/nothing"}' 'leads to no schema'
	refused '{"$ref":"absent.json"}' 'absent.json: No such file'
	refused '{"$ref":"#/x","x":{"allOf":3}}' 'malformed schema'
	refused '{"anyOf":[true,{"$ref":"#"}]}' 'refers to itself without end'
	refused '{"$dynamicAnchor":"a","not":{"$dynamicRef":"#a"}}' 'without end'
	refused '{"$defs":{"a":{"$id":"urn:x:y"},"b":{"$id":"urn:x:y","not":{}}}}' 'two schemas have the URI urn:x:y'
	refused '{"$defs":{"a":{"$anchor":"x"},"b":{"$anchor":"x"}}}' 'this anchor is defined twice'
}

@test "a fault in a schema that is referred to names both files" {
	echo '{"minLength":"3"}' >part.json
	refused '{"$ref":"part.json"}' 'part.json:1: malformed schema'
	[[ $output == 'gate-validate: s.json: '* ]]
}

@test "what a dialect demands is checked, or the schema is refused" {
	local schema="{\"\$schema\":\"file://$PWD/dialect.json\",\"format\":\"postcode\"}"
	echo '{"$vocabulary":{"urn:x:y":false}}' >dialect.json
	valid "$schema" 1
	echo '{"$vocabulary":{"urn:x:y":true}}' >dialect.json
	refused "$schema" 'this vocabulary is required, and unknown'
	echo '{"$vocabulary":{"https://json-schema.org/draft/2020-12/vocab/format-assertion":true}}' >dialect.json
	refused "$schema" 'this format is unknown, and the dialect demands that it be checked'
}

@test "a member does not stand for another whose name has the same hash" {
	# Under name_hash, these collide: with another length, first word and tail.
	for pair in approved:approved6WCHsHMG approved:GMdJWryT xxeyijs:jcijdqm; do
		invalid "{\"required\":[\"${pair%:*}\"]}" "{\"${pair#*:}\":1}" 'lacks the required member'
	done
}

@test "references reach files beside the schema, mapped folders and the metaschema" {
	mkdir parts
	echo '{"type":"string"}' >'parts/a b.json'
	invalid '{"$ref":"parts/a%20b.json"}' 1 'expected a string'
	echo '{"$ref":"https://example.com/a%20b.json"}' >s.json
	run -0 gate-validate --schema s.json --ref https://example.com=parts <<<'"x"'
	run -2 gate-validate --schema s.json --ref parts </dev/null
	[[ $output == *URI=PATH* ]]
	valid '{"$ref":"https://json-schema.org/draft/2020-12/schema"}' \
		"$(cat "$TOP"/share/schemas/*.json "$TOP"/share/metaschema/{,meta/}*.json)"
}

@test "branches that multiply get an answer or a refusal, and large values an answer" {
	valid "$(doubling allOf '{"type":"number"}')" 1
	invalid "$(doubling anyOf '{"type":"string"}')" 1 'expected a string'
	refused "$(doubling allOf '{"type":"number"}' '"$dynamicAnchor":"a",')" 'too many steps'
	valid '{"items":{"$ref":"#"}}' "$(printf '[%.0s' {1..512})$(printf ']%.0s' {1..512})"
	valid '{"uniqueItems":true}' "[$(seq -s , 100000)]"
}

@test "a value that fails is a finding, though the steps run out before the reason is found" {
	invalid "$(LEVELS=20 doubling anyOf '{"type":"string"}' '"$dynamicAnchor":"a",')" 1 'does not meet the schema'
}

@test "records meet their own contracts, and an unknown one is a violation" {
	run -0 gate-validate "$TOP/t/frozen/policy-result.json"
	run -1 gate-validate --collect <<<'[{"event_type":"gate.nothing"},{},3]'
	[ "$(grep -c gate.schema.unknown-record <<<"$output")" -eq 3 ]
	run -0 gate-validate <<<"$output"
	yes '{"event_type":"gate.ledger.event"}' | head -n 5000 >many
	[ "$(gate-validate -j 1 many | cksum)" = "$(gate-validate -j 4 many | cksum)" ]
	run -1 gate-validate <<<'{"event_type":"gate.ledger.event","time":1}'
	[[ $output == *'ledger event: /time: expected a string, found 1'* ]]
}

# An array too long to be read at once. Each of these elements follows 1000 that hold.
long_array() {
	local element
	printf '[\n\n'
	for element; do
		yes "{\"id\":1,\"run_id\":\"r\",\"text\":\"$(printf %0300d 0)\"}," | head -n 1000
		echo "$element,"
	done
	echo '{"id":2}]'
}

@test "a long array gets the findings that it would get whole, under any kind of schema" {
	{
		long_array '{"id":"x"}' 7 $'{"text":1,\n"id":[]}' '[{}]' && echo '{"id":null} [{}]'
		long_array '{"id":3}'
	} >in
	record='{"type":"object","required":["id"],"properties":{"id":{"type":"integer"}}}'
	while read -r status count schema; do
		echo "$schema" >s.json
		echo '{"allOf":[{"$ref":"s.json"},true]}' >whole.json
		run "-$status" gate-validate --schema whole.json --run other in
		[ "${#lines[@]}" = "$count" ]
		expected=$output
		for jobs in 1 3; do
			run "-$status" gate-validate --schema s.json --run other -j "$jobs" in
			[ "$output" = "$expected" ]
		done
	done <<-END
		0 0 true
		1 4 false
		1 4 $record
		1 5 {"items":$record}
		1 6 {"type":"object","items":{"\$ref":"#/\$defs/r"},"\$defs":{"r":{"required":["id"]}},"minProperties":2,"properties":{"id":false}}
		1 41 {"items":false,"minItems":1}
		1 42 {"type":"object","items":{"required":["absent"]}}
		1 5 {"\$ref":"#/\$defs/all","\$defs":{"all":{"items":$record}}}
		1 8 {"\$ref":"#/\$defs/all","\$defs":{"all":{"items":$record}},"type":"object"}
		1 41 {"unevaluatedItems":false}
		1 2 {"minItems":2000}
		1 1 {"maxItems":2000}
		1 2 {"uniqueItems":true}
		1 2 {"contains":{"type":"number"}}
		1 3 {"prefixItems":[false]}
		1 4 {"const":[]}
		1 3 {"not":{"type":"array"}}
		1 5 {"\$ref":"#/\$defs/all","\$defs":{"all":{"\$dynamicAnchor":"a","items":$record}}}
	END
}

@test "a long array that is cut short is refused, however sound its elements" {
	echo '{"items":{"required":["id"]}}' >s.json
	long_array '{"id":1}' '{"id":2}' >in
	run -0 gate-validate --schema s.json in
	for cut in 2 11 400000; do
		run -2 sh -c "head -c -$cut in | gate-validate --schema s.json --collect"
		[[ $output == *"cut short"* ]]
	done
}

@test "an array's findings wait until it proves whole, and a limit names its element" {
	echo '{"items":{"required":["id"],"properties":{"s":{"pattern":"^(a+)+$"}}}}' >s.json
	run -2 gate-validate --schema s.json <<<'[{},{'
	[[ ${#lines[@]} -eq 1 && $output == "gate-validate: "*"cut short"* ]]
	run -2 gate-validate --schema s.json <<<$'[{},\n {"id":1,"s":"'"$(printf %060d 0 | tr 0 a)"'b"}]'
	[[ $output == "gate-validate: -:2:2: a pattern reached "*", at /s in the element that starts here" ]]
}

@test "no record is no pass, and --run skips other runs" {
	run -2 gate-validate --collect </dev/null
	[[ $output == 'gate-validate: no record to check'*--allow-empty ]]
	run -0 gate-validate --allow-empty </dev/null
	run -1 gate-validate --run a <<<$'{"run_id":"a"}\n{"run_id":"b"}\n{}'
	[[ ${#lines[@]} -eq 2 && $output != *'"line":2'* ]]
	run -2 gate-validate --run a <<<'{"run_id":"b"}'
	[[ $output == *'no record of run a'* ]]
}

@test "what the report takes for a damaged result is checked as one" {
	for record in '{"execution":{}}' '{"agent_tool":"t"}' '{"node":"n","policy_violations":[]}' \
		'{"schema_version":"v9","policy_violations":[]}' '{"schema_version":"\u0061gent.gate.result.v1"}'; do
		run -1 --separate-stderr gate-validate <<<"$record"
		[[ ${lines[0]} == *'gate result'*gate.schema.invalid* ]]
	done
}
