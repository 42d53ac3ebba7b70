#!/usr/bin/env bats
# shellcheck disable=SC2094 # ledger takes the name of a run, and reads no file
# Sealed events among the input of agent-gate-policy-result, which need not be whole ledgers.
load common
load chain

# reports 'FAULT@FILE:LINE...' FILE...: the policy result holds exactly these broken links.
reports() {
	local found
	echo '{"severity":"INFO","action":"allowed"}' >runtime
	for file in "${@:2}"; do cat runtime >>"$file"; done
	agent-gate-policy-result "${@:2}" >result
	found=$(jq -r '[.policy_violations[] | (.policy | ltrimstr("gate.chain.")) + "@" +
		(.message | split(": ")[0])] | join(" ")' result)
	[ "$found" = "$1" ] || { echo "wanted '$1', got '$found'" && false; }
}

@test "files may start mid-chain, overlap, be unrelated and come in any order" {
	need jq
	ledger a 6 >a && ledger b 3 >b
	pick a 4 5 6 >late && pick a 2 3 4 >early
	reports '' late b early a
}

@test "interleaved chains may each start mid-way" {
	need jq
	ledger a 5 >a && ledger b 5 >b
	paste -d '\n' a b >both
	for first in 2 3 6 8 9; do
		tail -n +$first both >l
		reports '' l
	done
}

@test "signatures are passed over, and so is a hash_chain of some other meaning" {
	need jq
	ledger a 2 | sed 's/"signature":""/"signature":"AAAA"/' >l
	echo '{"severity":"LOW","hash_chain":"off"}' >>l
	reports '' l
}

@test "an edit, a gap and a swap are reported, mid-chain too" {
	need jq
	ledger a 6 | sed 1d >a
	sed 2s/paid/owed/ a >l && reports hash-mismatch@l:2 l
	sed 2d a >l && reports missing@l:2 l
	pick a 1 3 2 4 >l && reports reordered@l:3 l
	ledger b 5 | paste -d '\n' a - | sed 5d >l && reports missing@l:6 l
}

@test "a gap between two runs of one chain is reported" {
	need jq
	printf '{"run_id":"%s"}\n' a a b b | gate-chain seal | sed 3d >l
	reports missing@l:3 l
}

@test "a GATE ledger event without a sound hash_chain is reported" {
	need jq
	echo '{"event_type":"gate.ledger.event"}' >l && reports unsealed@l:1 l
	echo '{"event_type":"gate.ledger.event","hash_chain":{}}' >l && reports damaged@l:1 l
}
