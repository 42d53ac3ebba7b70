load common

setup_file() {
	cd "$BATS_FILE_TMPDIR" && mkdir keys && gate-sign keygen k 2>/dev/null && mv k.pem keys
}

unsigned() {
	python3 -B "$TOP/t/assess.py" "$@" >all
}

signed() {
	unsigned "$@"
	gate-sign sign --key "$BATS_FILE_TMPDIR/k.key" --key-id k all >new 2>/dev/null
	mv new all
}

# assess STATUS [ARGUMENT...]
assess() {
	run "-$1" --separate-stderr gate-controls assess --tier "${TIER:-high_privilege}" "${@:2}"
}

with_keys() {
	assess "$1" --keys "$BATS_FILE_TMPDIR/keys" "${@:2}" all
}

# The numbers of the checks with a status are these.
are() {
	local found
	found=$(jq -rs --arg s "$1" 'map(select(.status == $s).check_id[5:]) | join(" ")' <<<"$output")
	echo "$1: $found"
	[ "$found" = "$2" ]
}

# fails EDIT CHECKS POLICY: the edit fails just these checks, the first with this finding.
fails() {
	signed "$1"
	with_keys 1
	are FAIL "$2"
	jq -es --arg policy "gate.$3" 'map(select(.status == "FAIL"))[0] | .finding_count > 0 and
	    any(.findings[]; .policy == $policy and .source.file == "all" and .source.line > 0)' <<<"$output"
}

# finds EDIT CHECK POLICY: the edit gives this check this finding, whatever else it breaks.
finds() {
	signed "$1"
	with_keys 1
	[[ ${lines[10#$2 - 1]} == *'"status":"FAIL"'*"\"gate.controls.$3\""* ]]
}

@test "whole evidence passes every check that files can decide" {
	signed
	with_keys 0
	are PASS "01 03 04 05 07 08 09 10 12 13 14 15 16 17 18 19"
	are MANUAL "02 06 11"
	[[ ${lines[4]} == *"anchored by --keys"* ]]
	jq -es 'all(keys_unsorted == ["check_id", "control", "status", "title", "counts", "findings",
	    "finding_count", "note"])' <<<"$output"
	with_keys 0 --format text
	[[ ${lines[1]} == "Check01  C05      PASS         Every"*"  tool_calls=4 requests=4" ]]
}

@test "order and split change no row" {
	signed
	with_keys 0
	local whole=$output
	grep gate.ledger.event all >ledger
	grep -v gate.ledger.event all | tac | jq -cs . >rest
	mv rest all
	with_keys 0 ledger
	[ "$output" = "$whole" ]
}

@test "each tier skips what is not due, and still fails on broken evidence" {
	signed
	TIER=bounded with_keys 0
	are SKIP "09 14"
	signed 'message["protocol"]["version"] = "2"'
	TIER=sandbox with_keys 1
	are SKIP "01 02 03 05 06 07 09 10 11 13 14 15 16 17 18 19"
	are FAIL 12
}

@test "no evidence passes nothing, and does not exit 0" {
	: >all
	assess 2 all
	are NO_EVIDENCE "01 03 04 05 07 08 09 10 12 13 14 15 16 17 18 19"
	assess 0 --allow-empty all
	signed
	assess 2 --allow-empty --run absent all
	echo '{"cut' >>all
	assess 2 all
	[ -z "$output" ]
	run -2 gate-controls assess all
	[[ $output == *"give --tier"* ]]
}

@test "a signature that no key was tried on does not pass, and none at all fails" {
	signed
	assess 0 all
	are NO_EVIDENCE "09 14 15"
	[[ ${lines[4]} == *"Nothing anchors it"* ]]
	unsigned
	assess 1 all
	are FAIL "09 14 15"
}

@test "faults in tool calls" {
	fails 'run.records.append(requests[0])' "01 12" link.missing-decision
	fails 'requests[0]["agent"]["identity"]["attested"] = False' 03 controls.unattested
	fails 'decisions[0]["result"]["reason_codes"] = ["SCHEMA_INVALID"]' 04 controls.invalid-allowed
	fails 'drop(trace)' "06 12" link.missing-step
	fails 'breaker["timestamp"] = EARLY' 07 controls.after-breaker
	fails 'requests[0]["context"]["budgets"] = {"tokens_remaining": -1}' 08 controls.over-budget
	fails 'approval["decision"]["action"] = "deny"' "07 12 14" controls.broken-call
	fails 'run.records.append(message)' 15 link.reused-nonce
	signed
	with_keys 1 --bundle "sha256:$(printf %064d 0)"
	[[ ${lines[12]} == *'"FAIL"'*gate.link.unlisted-bundle* ]]
}

@test "a decision is held to what it says of budgets, and a high-impact one needs its event" {
	fails 'decisions[0]["result"]["reason_codes"] = ["BUDGET_EXCEEDED"]' 08 controls.over-budget
	finds 'drop(of("ledger.event")[0])' 09 unsigned
}

@test "a lapse has its own finding, even beside others and beside a broken contract" {
	unsigned 'del requests[0]["bundles"], decisions[0]["bundles"], drift["baseline_hash"]
decisions[0]["subject"]["attested"] = False
decisions[0]["result"]["reason_codes"] = ["SCHEMA_INVALID"]
decisions[3]["action"]["type"], decisions[3]["time"] = "memory.write", "2026-03-01T11:00:06Z"
answer["items"][0]["tenant_id"], quality["outcome"] = "bank", "deny"'
	assess 1 all
	for policy in no-tool-schema no-bundle no-baseline unattested invalid-allowed after-breaker \
		cross-tenant denied-item; do
		[[ $output == *"\"gate.controls.$policy\""* ]]
	done
}

@test "a budget of 0 has run out where the run shows that it is kept" {
	local empty='requests[3]["context"]["budgets"] = {"tokens_remaining": 0};'
	fails "$empty"'requests[0]["context"]["budgets"] = {"tokens_remaining": 9}' 08 controls.over-budget
	signed "$empty"
	with_keys 0
	are NO_EVIDENCE 08
}

@test "a breaker has five seconds" {
	signed 'breaker["timestamp"] = LATE; of("tool.response")[-1]["time"] = "2026-03-01T11:00:05Z"'
	with_keys 0
	fails 'of("tool.response")[-1]["time"] = "2026-03-01T11:00:05.1Z"' 07 controls.after-breaker
	signed 'del breaker["timestamp"]'
	with_keys 0
	are NO_EVIDENCE 07
}

@test "faults in memory, discovery and drift" {
	fails 'run.records.append(read)' 10 controls.undecided-read
	fails 'answer["items"][0]["tenant_id"] = "bank"' 10 controls.cross-tenant
	fails 'decisions[3]["result"]["decision"] = "deny"' 10 controls.denied-read
	fails 'outcome["time"] = EARLY' 16 controls.unremediated
	fails 'drop(quality)' 17 controls.no-quality-decision
	fails 'quality["outcome"] = "deny"' 17 controls.denied-item
	fails 'drop(action)' 18 controls.no-response-action
	fails 'del drift["baseline_hash"]' "18 19" schema.invalid
	fails 'attack["ledger_event_id"] = drift["ledger_event_id"]' 19 controls.mixed-types
	fails 'del attack["time"]' 19 schema.invalid
	signed 'answer["items"] = [{}]; quality["outcome"] = "deny"'
	with_keys 0
	are MANUAL "02 06 10 11 17"
}

@test "a memory read joins only its own decisions and response" {
	fails 'read["request_hash"] = HASH' 10 controls.undecided-read
	finds 'answer["request_hash"] = HASH' 10 denied-read
	finds 'read["tenant_id"] = "bank"' 10 cross-tenant
	finds 'del answer["quality_decision_id"], quality["ledger_event_id"]' 17 no-quality-decision
}

@test "nothing passes on a broken ledger, or beside a record of no known kind" {
	signed
	sed -i 's/file:ledger/file:other/' all
	with_keys 1
	are FAIL "01 05 07 09 10 12 14"
	signed 'run.records.append({"event_type": "gate.tool.reqest"})'
	with_keys 1
	are PASS ""
}

@test "--without passes no check on records that are absent" {
	signed 'drop(requests[0])'
	with_keys 0 --without request
	are NO_EVIDENCE "03 04 12"
	signed 'drop(trace)'
	with_keys 1 --without trace
	are FAIL 06
	are NO_EVIDENCE "07 12"
}

@test "gate-python's clean run has no FAIL" {
	need_shared
	assess 0 "$SHARED/samples/gate-python/run-clean.jsonl"
	are PASS "01 03 05 12 13"
}

@test "a check that fails only on a broken record says so, and one that is refuted says that" {
	noted() {
		jq -rs --arg note "$1" 'map(select(.note | startswith($note)).check_id[5:]) | join(" ")' <<<"$output"
	}
	edit_request() {
		jq -cs "(map(.event_type) | index(\"gate.tool.request\")) as \$i | .[\$i] |= ($1) | .[]" all >new
		mv new all
		with_keys 1
	}
	signed
	edit_request '.inputs.payload.edited = true'
	[[ $(noted "Records that this check leans on are broken.") == "01 03 04"* ]]
	[ "$(noted "The findings show")" = 12 ]
	edit_request '.agent.identity.attested = false'
	[ "$(noted "The findings show")" = "03 12" ]
	signed
	edit_request '.tool.risk_tier = 7'
	[[ $(noted "Records that this check leans on are broken.") == "01 03 04"*12* ]]
	[ "$(noted "The findings show")" = "" ]
}

@test "an adversarial outcome is evidence to every checker, and its type hides no other record" {
	unsigned 'run.records = [r for r in run.records if r is attack or "hash_chain" in r]'
	run -0 gate-validate all
	run -0 gate-chain verify --mixed --hashes-only all
	run -0 gate-normalize --strict all
	[[ $output == *'"adversarial outcome: it has no contract'*'"CRITICAL"'* ]]

	unsigned 'run.records.append({**decisions[1], "event_type": attack["event_type"]})'
	run -1 gate-validate all
	[[ $output == *"policy decision: /event_type"* ]]
	assess 1 all
	[[ $output == *"policy decision: /event_type"* ]]

	unsigned 'drift["event_type"] = attack["event_type"]'
	assess 1 all
	[[ $output == *gate.controls.mixed-types* ]]
}
