#!/usr/bin/env bats
# examples/scale under GNU parallel gives the verdict of one process.
load common
load scale

export ENGINE=$SCALE/on-parallel

@test "sound evidence passes against its heads, and fails once a run is cut off" {
	need parallel
	evidence allow twin
	mapfile -t heads < <(gate-chain head --mixed all | sed 's/^/--head=/')
	agrees 0 --hashes-only "${heads[@]}"
	sed -i '/"trace-3"/d' all
	agrees 1 --hashes-only "${heads[@]}"
}

@test "tampered evidence fails, at the lines of the whole file" {
	need parallel
	evidence allow twin
	sed -i '/"trace-3"/{/gate.ledger.event/s/"test"/"moon"/}' all
	agrees 1 --hashes-only
	grep -q gate.chain.hash-mismatch pieces.json
	grep -q gate.schema.invalid pieces.json
}

@test "a refusal counts once, though its records lie in several pieces" {
	need parallel
	python3 -B "$TOP/t/evidence.py" 1 deny >all
	PIECES=5 agrees 1 --hashes-only
	jq -e '.policy_violations | map(.policy) == ["gate.policy.deny"]' pieces.json
}

@test "an approval is pending only if no piece ends the wait" {
	need parallel
	python3 -B "$TOP/t/evidence.py" 1 waited >all
	PIECES=6 agrees 0 --hashes-only
	jq -e '.policy_violations == []' pieces.json
	evidence pending
	agrees 0 --hashes-only
	jq -e '.policy_violations | map(.policy) | unique == ["gate.approval.pending"]' pieces.json
}

@test "pieces may hold no event, no outcome or nothing, but not all of them" {
	need parallel
	python3 -B "$TOP/t/evidence.py" 1 allow >all
	PIECES=9 agrees 0 --hashes-only
	sed -i /gate.ledger.event/d all
	run ! agent-gate-verify --hashes-only all
	run ! "$SCALE/verify" --pieces 2 --hashes-only all
	: >all
	in_pieces 2 --hashes-only
	fails_with "no GATE record"
}

@test "a malformed line is named by its place in the whole file" {
	need parallel
	evidence allow
	echo '{"cut' >>all
	in_pieces 2 --hashes-only
	fails_with "all:$(wc -l <all):"
}

@test "two pieces that were swapped whole fail" {
	need parallel
	python3 -B "$TOP/t/evidence.py" 1 allow allow >sound
	grep gate.ledger.event sound | tac >events
	{ head -n 1 events && grep -v gate.ledger.event sound && tail -n 1 events; } >all
	PIECES=2 agrees 1 --hashes-only
	grep -q gate.chain.reordered pieces.json
}

@test "a finding that names a second line counts that in the whole file too" {
	need parallel
	evidence allow
	sed -i '/"trace-3"/{/gate.ledger.event/p}' all
	agrees 1 --hashes-only
	chain='.policy_violations[] | select(.policy == "gate.chain.repeated").message'
	jq -e "$chain" whole.json
	diff <(jq "$chain" whole.json) <(jq "$chain" pieces.json)
}
