#!/usr/bin/env bats
# agent-gate-policy-result: the document, the seals, and the script itself.
# shellcheck disable=SC2154 # run sets $stderr
load common

CLEAN=$'{\n  "policy_violations": []\n}'

sealed() {
	seq 4 | sed 's/.*/{"action":"allowed","detail":"file-&"}/' | gate-chain seal
}

@test "the frozen policy result is what its events give" {
	agent-gate-policy-result "$TOP/t/frozen/policy-result.events.jsonl" >result
	cmp result "$TOP/t/frozen/policy-result.json"
}

@test "it reads standard input, and takes the filter's options" {
	run -0 agent-gate-policy-result <<<'{"action":"allowed"}'
	[ "$output" = "$CLEAN" ]
	run -0 agent-gate-policy-result --allow-empty - </dev/null
	[ "$output" = "$CLEAN" ]
	run -0 agent-gate-policy-result -j 2 --strict --denied high <<<'{"action":"denied"} {}'
	[[ $output == *'"HIGH"'*'"-:1: record of no known kind"'*'"CRITICAL"'* ]]
}

@test "a failure leaves no closed document" {
	echo '{"action":"allowed"}' >allowed
	echo '{"action":"denied"}' >denied
	printf '{"action":"allo' >torn
	echo '{"event_type":"gate.ledger.event"}' >ledger
	: >empty
	for first in allowed denied; do
		for second in torn empty absent ledger; do
			run -2 --separate-stderr agent-gate-policy-result $first $second
			[[ $stderr == "agent-gate-policy-result: $second:"* && $output != *']'* ]]
		done
	done
}

@test "a full disk is a failure" {
	[ -w /dev/full ] || skip "no /dev/full"
	run -2 sh -c 'agent-gate-policy-result >/dev/full' <<<'{"action":"allowed"}'
	[[ $output == *'No space left'* ]]
	run -2 sh -c 'agent-gate-policy-result --help >/dev/full'
}

@test "sealed events hold, from the start or from mid-chain" {
	sealed >whole
	tail -n 2 whole >later
	run -0 agent-gate-policy-result whole later
	[ "$output" = "$CLEAN" ]
}

@test "an edited, missing or reordered sealed event is CRITICAL" {
	for edit in s/file-2/file-9/ 2d '2{h;d;};3G'; do
		sealed | sed "$edit" >in
		run -0 agent-gate-policy-result --denied low in
		[[ $output == *'"message": "in:'[23]': '*'"policy": "gate.chain.'*'"severity": "CRITICAL"'* ]]
	done
}

@test "it finds its filter through links, from any folder and in any shell" {
	script=$(command -v agent-gate-policy-result)
	mkdir 'a b' c
	ln -s "$script" 'a b/first'
	ln -s '../a b/first' c/second
	echo '{"action":"allowed"}' >./--help
	for shell in sh dash bash 'busybox sh'; do
		command -v "${shell% *}" >/dev/null || continue
		# shellcheck disable=SC2086 # the shell may be two words
		run -0 env PATH=/usr/bin:/bin $shell c/second -- --help
		[ "$output" = "$CLEAN" ]
	done
	cd "${script%/*}"
	run -0 sh agent-gate-policy-result --allow-empty /dev/null
	[ "$output" = "$CLEAN" ]
}

@test "without its filter it fails, and says so" {
	cp "$(command -v agent-gate-policy-result)" alone
	run -2 ./alone --allow-empty /dev/null
	[[ $output == 'agent-gate-policy-result: ./gate-normalize is missing'* ]]
}

@test "--help and --version answer under its own name" {
	run -0 agent-gate-policy-result --help
	[[ $output == 'usage: agent-gate-policy-result '*--denied* ]]
	[[ $output != *gate-normalize* && $output != *--collect* ]]
	run -0 agent-gate-policy-result --version
	[[ $output == 'agent-gate-policy-result (agent-gate) '[0-9]* ]]
}

@test "Agent Gate's published events and gate-python's evidence" {
	need_shared
	run -0 agent-gate-policy-result "$SHARED/reference/agent-gate/events-fail.jsonl"
	[[ $output == *'"sl.ai.policy.credential-access"'*'"CRITICAL"'* ]]
	run -0 agent-gate-policy-result "$SHARED/reference/agent-gate/incident-fail.jsonl"
	[[ $output == *'"sl.ai.policy.deployment-approval"'*'"CRITICAL"'* ]]
	run -0 agent-gate-policy-result --strict "$SHARED/reference/agent-gate/incident-pass.jsonl" \
		"$SHARED/samples/gate-python/run-clean.jsonl"
	[ "$output" = "$CLEAN" ]
	run -0 agent-gate-policy-result < <(sed '4s/worm:/warm:/' "$SHARED/samples/gate-python/run-clean.jsonl")
	[[ $output == *'"gate.chain.hash-mismatch"'* ]]
}
