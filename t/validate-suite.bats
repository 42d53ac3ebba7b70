#!/usr/bin/env bats
# The JSON Schema Test Suite, where ../shared has it.
load common

# Write each group of these files as N.schema and N.data, and print "N LINES-THAT-ARE-INVALID".
# Python keeps every number's value, which jq would round.
split_suite() {
	python3 - "$@" <<'END'
import json, sys
groups = [group for name in sys.argv[1:] for group in json.load(open(name, encoding="utf-8"))]
for n, group in enumerate(groups):
    with open(f"{n}.schema", "w") as schema, open(f"{n}.data", "w") as data:
        json.dump(group["schema"], schema)
        data.writelines(json.dumps(test["data"]) + "\n" for test in group["tests"])
    print(n, *(line for line, test in enumerate(group["tests"], 1) if not test["valid"]))
END
}

# Print the same from gate-validate's findings, given these options.
judge_suite() {
	local n _ finding status last
	while read -r n _; do
		status=0 last=''
		gate-validate --schema "$n.schema" "$@" "$n.data" >found || status=$?
		printf %s "$n"
		while read -r finding; do
			[[ $finding != *'does not meet the schema'* ]] || printf ' unexplained'
			finding=${finding##*:}
			[ "$finding" = "$last" ] || printf ' %s' "${finding%%\}*}"
			last=$finding
		done <found
		[ "$status" -eq $((${#last} > 0)) ] || printf ' status %s' "$status"
		echo
	done <expected
}

@test "all required tests pass" {
	need_shared
	need python3
	local suite=$SHARED/reference/json-schema
	split_suite "$suite"/tests/*.json >expected
	[ "$(cat ./*.data | wc -l)" -eq 1299 ]
	judge_suite --no-format --ref "http://localhost:1234/=$suite/remotes" >got
	diff expected got
}

@test "the format tests pass" {
	need_shared
	need python3
	split_suite "$SHARED"/reference/json-schema/optional/format-*.json >expected
	[ -s expected ]
	judge_suite >got
	diff expected got
}

@test "honest GATE evidence is valid, under our contracts and under GATE's own" {
	need_shared
	run -0 gate-validate "$SHARED"/samples/gate-python/run-{clean,denied}.jsonl
	[ -z "$output" ]
	grep '"gate.ledger.event"' "$SHARED/samples/gate-python/run-clean.jsonl" >ledger
	run -0 gate-validate --schema "$SHARED/reference/gate/schemas/audit_ledger_event.schema.json" ledger
	for schema in "$SHARED"/reference/gate/schemas/*.json; do
		run -1 gate-validate --schema "$schema" <<<'{}'
	done
}
