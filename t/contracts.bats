#!/usr/bin/env bats
# The schemas of share/schemas, on the samples of t/contracts and on mutants of them.
# t/contracts/refused sums up which mutants ajv refuses under GATE's own schemas. After a change to
# the samples or to mutate.jq, the test that runs ajv prints the lines that it should then hold.
# shellcheck disable=SC2016 # the dollars are jq's
load common

SAMPLES=$TOP/t/contracts
OURS=$TOP/share/schemas
THEIRS=$SHARED/reference/gate/schemas

enums() {
	jq -cs '[.. | .enum? | arrays | sort] | unique' "$1"/*.json
}

setup_file() {
	local sample words
	words=$(enums "$OURS")
	for sample in "$SAMPLES"/*.jsonl; do
		jq -c --argjson enums "$words" -f "$SAMPLES/mutate.jq" "$sample" \
			>"$BATS_FILE_TMPDIR/${sample##*/}"
	done
}

need_ajv() {
	need node
	node -e 'require.resolve("ajv/dist/2020"), require.resolve("ajv-formats")' 2>/dev/null ||
		skip "ajv and ajv-formats are not on NODE_PATH; .ci/run installs them"
}

link_mutants() {
	ln -s "$BATS_FILE_TMPDIR"/*.jsonl .
}

# Turn violations into the FILE:LINE of each record that has any.
places() {
	jq -r '"\(.source.file):\(.source.line)"' | uniq
}

# Turn FILE:LINE into a line for each file: its name, how many places it has, and their checksum.
sum_up() {
	local file
	for file in *.jsonl; do
		echo "$file $(grep -c "^$file:" "$1") $(grep "^$file:" "$1" | cksum | cut -d ' ' -f 1)"
	done | LC_ALL=C sort
}

refused_as_by_gate() {
	sum_up "$1" | diff "$SAMPLES/refused" -
}

# Run gate-validate on each file of mutants, with its schema from this folder named.
refused_under() {
	local file status
	for file in *.jsonl; do
		status=0
		gate-validate --schema "$1/${file%.jsonl}.schema.json" "$file" || status=$?
		[ "$status" -eq 1 ] || return
	done >violations
	places <violations
}

meets() {
	gate-validate --schema "$OURS/$1.schema.json" "${@:2}"
}

@test "each of the 21 contracts has samples, which hold every member that its schema names" {
	set -- "$SAMPLES"/*.jsonl
	[ $# -eq 21 ]
	for sample; do
		jq -rs --slurpfile schema "$OURS/$(basename "$sample" .jsonl).schema.json" \
			'[$schema | .. | .properties? | objects | keys[]] - [paths[-1]] | .[]' "$sample"
	done >lacking
	diff /dev/null lacking
}

@test "the samples are recognised and valid" {
	run -0 --separate-stderr gate-validate "$SAMPLES"/*.jsonl
	[ -z "$output" ]
}

@test "with no --schema, gate-validate refuses the mutants that GATE's schemas do" {
	link_mutants
	gate-validate -- *.jsonl >violations || [ $? -eq 1 ]
	places <violations >found
	refused_as_by_gate found
}

@test "with our schema named, gate-validate refuses the mutants that GATE's schemas do" {
	link_mutants
	refused_under "$OURS" >found
	refused_as_by_gate found
}

@test "no contract takes a record that is no object" {
	for schema in "$SAMPLES"/*.jsonl adversarial_outcome; do
		run -1 meets "$(basename "$schema" .jsonl)" <<<7
		[[ $output == *object* ]]
	done
}

@test "an adversarial outcome needs what all of GATE's events have" {
	record='{"schema_version":"v1","event_type":"gate.assurance.adversarial_outcome","time":"2026-03-01T10:00:00Z"}'
	meets adversarial_outcome <<<"$record"
	jq -c 'delpaths(keys[] | [[.]]), .tenant_id = 7,
		setpath([keys[], "environment", "ledger_event_id"][] | [.]; "x")' <<<"$record" >mutants
	run -1 --separate-stderr meets adversarial_outcome mutants
	diff <(seq -f mutants:%g 9) <(places <<<"$output")
}

@test "with GATE's schema named, gate-validate refuses the same mutants" {
	need_shared
	link_mutants
	refused_under "$THEIRS" >found
	refused_as_by_gate found
}

@test "ajv refuses those mutants under GATE's schemas" {
	need_shared
	need_ajv
	link_mutants
	node "$SAMPLES/ajv.js" "$THEIRS" [a-z]*.jsonl >found
	refused_as_by_gate found
}

@test "ajv loads our schemas offline with no warning, and refuses the same mutants" {
	need_ajv
	link_mutants
	node "$SAMPLES/ajv.js" "$OURS" [a-z]*.jsonl >found 2>warnings
	diff /dev/null warnings
	refused_as_by_gate found
}

@test "our schemas have GATE's member names, enums and patterns, and no others" {
	need_shared
	facts='[.. | objects | (.properties | objects | keys[]), (.pattern | strings)] | unique[]'
	for schema in "$THEIRS"/*.json; do
		set -- "$@" "$OURS/${schema##*/}"
	done
	diff <(jq -rs "$facts" "$THEIRS"/*.json) <(jq -rs "$facts" "$OURS/common.schema.json" "$@")
	diff <(enums "$THEIRS") <(enums "$OURS")
}

@test "GATE's fixtures and gate-python's records are valid" {
	need_shared
	run -0 --separate-stderr gate-validate "$SHARED"/reference/gate/fixtures/*.json \
		"$SHARED"/samples/gate-python/*.jsonl
	[ -z "$output" ]
}

@test "violations, policy results and results, failed ones too, meet our own schemas" {
	echo '{"action":"denied"}' >events
	gate-normalize events >violations
	gate-validate events >>violations || [ $? -eq 1 ]
	[ "$(wc -l <violations)" -eq 2 ]
	meets violation violations

	agent-gate-policy-result events >policy.json
	gate-validate --collect "$SAMPLES/abom.jsonl" >clean.json
	meets policy_result policy.json clean.json

	set -- agent-gate-run --node ci --tool sh --audit-bin gate-audit --policy-result
	"$@" policy.json true >result.json
	run ! sh -c '"$@" >unstarted.json' sh "$@" absent.json ./absent
	meets result result.json unstarted.json
}

@test "our own schemas refuse a document that lacks what it is for" {
	run -1 meets violation <<<'{"policy":"p","message":"m"}'
	[[ $output == *severity* ]]
	run -1 meets policy_result <<<'{"policy_violations":[{"policy":"p","severity":1,"message":""}]}'
	[[ $output == */policy_violations/0/severity* ]]
	run -1 meets result <<<'{"schema_version":"agent.gate.result.v0","execution":{},"policy_violations":[]}'
	[[ $output == *audit_valid* ]]
}

@test "a ledger event meets its contract after gate-chain seals it" {
	jq -c 'del(.hash_chain, .signatures, .sequence_number) | ., .' \
		"$SAMPLES/audit_ledger_event.jsonl" | gate-chain seal >ledger
	[ "$(wc -l <ledger)" -eq 2 ]
	meets audit_ledger_event ledger
}
