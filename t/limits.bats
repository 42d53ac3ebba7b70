#!/usr/bin/env bats
# Each limit that the manual states is met with a refusal, in bounded memory and processor time.
# shellcheck disable=SC2016 # JSON Schema's keywords and jq's variables start with a dollar
load common

# STATUS MEBIBYTES TEXT COMMAND...: it ends so and says this, where more memory would be refused.
capped() {
	local expected=$1 mebibytes=$2 text=$3
	shift 3
	[ -z "${AGENT_GATE_SANITIZER-}" ] || [ "$AGENT_GATE_SANITIZER" = coverage ] ||
		skip "a sanitizer needs more memory"
	run "-$expected" sh -c 'ulimit -v "$0" && ulimit -t 10 && exec "$@"' $((mebibytes << 10)) "$@"
	[[ $output == *"$text"* ]]
}

repeat() {
	yes -- "$1" | head -n "$2" | tr -d '\n'
}

# START BYTE: gzip of a megabyte that inflates to START and then 1 GiB of BYTE.
bomb() {
	head -c 4194304 /dev/zero | tr '\0' "$2" | gzip >member
	printf %s "$1" | gzip
	yes member | head -n 256 | xargs cat
}

@test "a value that inflates past 256 MiB" {
	bomb '{"a":"' a >bomb.gz
	capped 2 700 'bomb.gz:1:1: a value is larger than 256 MiB' gate-canon bomb.gz
	capped 1 700 'larger than 256 MiB' agent-gate-decide bomb.gz
}

@test "an array of more than 256 MiB, though it is read in parts" {
	long_array() {
		echo '[' && yes "{\"a\":\"$(repeat a 4000)\"}," | head -n 68000 && echo '{}]'
	}
	capped 2 100 'a value is larger than 256 MiB' gate-hash -j1 < <(long_array)
	echo '{"$ref":"#/$defs/all","$defs":{"all":{"items":{"type":"object"}}}}' >s.json
	capped 2 100 'a value is larger than 256 MiB' gate-validate --schema s.json -j1 < <(long_array)
}

@test "a file that is read whole, and inflates past 256 MiB" {
	bomb '' ' ' >bomb.gz
	capped 2 700 'bomb.gz: the file is larger than 256 MiB' gate-canon --yaml bomb.gz
	# Where there is less memory than the limit allows for, that is the cause.
	capped 2 100 'out of memory' gate-validate --schema bomb.gz
}

@test "a key, checkpoint, proof, catalog, rule or source file that never ends" {
	local key=(--checkpoint-key "$TOP/t/frozen/checkpoint.pem")
	mkdir keys
	head -c 65537 /dev/zero >keys/k.pem
	capped 2 100 'larger than 65536 bytes' gate-sign sign --key /dev/zero --key-id k
	capped 2 100 'larger than 65536 bytes' gate-sign verify --keys keys
	capped 2 100 'larger than 1 MiB' gate-chain verify --checkpoint /dev/zero "${key[@]}"
	capped 2 100 'larger than 1 MiB' gate-chain check-proof "${key[@]}" /dev/zero
	capped 2 100 'larger than 16 MiB' gate-controls list --catalog /dev/zero
	capped 2 100 'larger than 16 MiB' gate-reduce --rules /dev/zero
	capped 2 100 'larger than 16 MiB' gate-normalize --source /dev/zero
}

@test "a million levels of JSON or YAML" {
	repeat '[' 1000000 >arrays
	repeat '{"a":' 1000000 >objects
	repeat '- ' 1000000 >blocks
	for command in gate-canon gate-hash gate-validate gate-normalize 'gate-select true' \
		'gate-chain seal' 'gate-chain link' 'gate-validate --schema'; do
		# shellcheck disable=SC2086 # several words
		capped 2 100 '512 levels' $command objects
	done
	capped 1 100 '512 levels' gate-chain verify objects
	capped 1 100 '512 levels' agent-gate-decide arrays
	for file in arrays objects blocks; do
		capped 2 100 '512 levels' gate-canon --yaml $file
	done
}

@test "YAML aliases that double sixty times, wherever YAML is read" {
	echo '- &a0 [x, x]' >bomb.yaml
	for level in {1..60}; do
		echo "- &a$level [*a$((level - 1)), *a$((level - 1))]"
	done >>bomb.yaml
	capped 2 100 'aliases expand' gate-canon --yaml bomb.yaml
	capped 2 100 'aliases expand' gate-reduce --rules bomb.yaml
	capped 2 100 'aliases expand' gate-normalize --source bomb.yaml
	capped 2 100 'aliases expand' gate-controls list --catalog bomb.yaml
}

@test "too many rules, controls or sources" {
	{ echo rules: && seq -f '- {id: r%g, require: .a}' 1001; } >rules.yaml
	capped 2 400 'more than 1000 rules' gate-reduce --rules rules.yaml
	{ echo controls: && seq -f '- {id: C%g}' 1001; } >catalog.yaml
	capped 2 100 '1 to 1000 controls' gate-controls list --catalog catalog.yaml
	for number in {1..65}; do
		printf 'name: s%s\nrecognise: {.s: 1}\n' "$number" >"s$number.yaml"
		set -- "$@" --source "s$number.yaml"
	done
	capped 2 100 'more than 64 sources' gate-normalize "$@"
}

# COUNT LAST: a schema in which that many references lead to the last.
references() {
	awk -v count="$1" -v last="$2" 'BEGIN {
		printf "{\"$ref\":\"#/$defs/0\",\"$defs\":{"
		for (i = 0; i < count; i++) printf "\"%d\":{\"minItems\":0,\"$ref\":\"#/$defs/%d\"},", i, i + 1
		print "\"" count "\":" last "}}" }'
}

@test "a schema that recurs without end, or more than 4,000 deep" {
	echo '{"$ref":"#"}' >s.json
	capped 2 100 'refers to itself without end' gate-validate --schema s.json
	references 20000 true >s.json
	capped 2 100 'nests its references too deeply' gate-validate --schema s.json
	references 20 '{"items":{"$ref":"#"}}' >s.json
	{ repeat '[' 500 && repeat ']' 500; } >deep
	capped 2 100 'refers to itself too deeply' gate-validate --schema s.json deep
}

@test "a schema whose branches multiply, or whose divisor is too long" {
	awk 'BEGIN {
		printf "{\"$dynamicAnchor\":\"a\",\"$ref\":\"#/$defs/0\",\"$defs\":{"
		for (i = 1; i <= 60; i++)
			printf "\"%d\":{\"allOf\":[{\"$ref\":\"#/$defs/%d\"},{\"$ref\":\"#/$defs/%d\"}]},", i - 1, i, i
		print "\"60\":{\"type\":\"number\"}}}" }' >s.json
	capped 2 100 'too many steps' gate-validate --schema s.json <<<1
	echo "{\"multipleOf\":0.$(repeat 7 101)}" >s.json
	capped 2 100 'more than 100 significant digits' gate-validate --schema s.json <<<1
}

@test "a pattern that takes too many steps, or too much memory" {
	echo '{"not":{"pattern":"^(a+)+$"}}' >s.json
	capped 2 400 'match limit' gate-validate --schema s.json <<<"\"$(repeat a 60)b\""
	echo '{"not":{"pattern":"^(?:a|ab)*$"}}' >s.json
	{ printf '"' && head -c 30000000 /dev/zero | tr '\0' a && echo '"'; } >long
	capped 2 700 'match limit' gate-validate -j 1 --schema s.json long
	capped 2 200 'match limit' gate-validate -j 1 --schema s.json long
}

@test "envelopes are opened 8 deep, and no deeper" {
	printf '%s\n' 'name: box' 'recognise: {.inner: 1}' 'envelopes:' \
		'- {when: {.box: {exists: true}}, records: .box}' >box.yaml
	boxed() { echo "$(repeat '{"box":' "$1"){\"inner\":1}$(repeat '}' "$1")"; }
	capped 0 100 '' gate-normalize --strict --source box.yaml < <(boxed 8)
	[ -z "$output" ]
	for depth in 9 500; do
		capped 0 100 'more than 8 deep' gate-normalize --source box.yaml < <(boxed $depth)
		[[ $output == *gate.source.bad-envelope*CRITICAL* ]]
	done
}

@test "a jq program that never ends, or hoards" {
	capped 2 100 'time limit of 1 second' gate-select --time-limit 1 'def f: f; f' <<<'{}'
	printf '%s\n' 'rules:' '- {id: r, require: "(\"x\" * 99999) as $x | [range(99999) | $x + \"y\"] | true"}' >rules.yaml
	capped 2 100 'ran out of memory' gate-reduce --rules rules.yaml "$TOP/t/frozen/result-pass.json"
}

@test "an auditor's summary of more than 1 MiB" {
	printf '%s\n' '#!/bin/sh' 'printf "{\"audit_session_id\":\"s\",\"exit_code\":0,\"pad\":\""' \
		'head -c 120000000 /dev/zero | tr "\0" a' 'echo "\"}"' >auditor
	chmod +x auditor
	capped 2 100 'at most 1 MiB' agent-gate-run --node n --tool t --audit-bin ./auditor --stdout /dev/null \
		--policy-result "$TOP/t/frozen/policy-result.json" true
	[[ $output == *agent-gate.missing-evidence* ]]
}
