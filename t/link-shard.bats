#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # dollars are jq's, and run sets stderr
load common

# evidence SEED RUN-ID CALL...
evidence() {
	python3 "$TOP/t/evidence.py" "$1" "${@:3}" | jq -c --arg id "$2" '.run_id = $id'
}

@test "the shards together agree with one link, on sound and broken evidence" {
	need python3
	run -0 python3 "$TOP/t/link-shards.py" 1 60
	for policy in duplicate-id malformed mismatch missing-decision reused-nonce; do
		[[ $output == *"gate.link.$policy"* ]]
	done
}

@test "a run falls to the shard that its SHA-256 names, however it is escaped" {
	need python3
	evidence 1 abc allow | sed '1s/"abc"/"\\u0061bc"/' >in
	for part in {1..7}; do
		run -0 gate-chain link --shard "$part/7" --require-ledger --run abc in
		if ((part == 1 + 0xba7816bf % 7)); then
			[ "$output" = "gate-chain: shard $part/7: 1 tool call in 5 records: every link holds" ]
		else
			[ "$output" = "gate-chain: shard $part/7: 0 tool calls in 0 records: every link holds" ]
		fi
	done
}

@test "a record with no run_id is the first shard's" {
	need python3
	evidence 1 abc message | jq -c 'select(.sender) | del(.run_id)' >in
	run -1 gate-chain link --shard 1/2 in
	[[ $output == *"run_id is missing"* ]]
	run -0 gate-chain link --shard 2/2 in
}

@test "a step that names another run's record is found, by one shard" {
	need python3
	evidence 1 abc memory >in
	evidence 1 other memory | tail -n 1 >>in
	run -1 --separate-stderr gate-chain link in
	[ "$(jq -r .message <<<"$output")" = "trace step 1 differs from the ledger event at in:2 on run_id" ]
	[ "$(for i in {1..5}; do gate-chain link --shard "$i/5" in || :; done 2>/dev/null)" = "$output" ]
}

@test "every shard refuses input that has nothing to link, no such run or no ledger" {
	need python3
	echo '{"other":1}' >empty
	evidence 1 abc message >in
	for shard in 1/2 2/2; do
		run -2 gate-chain link --shard $shard empty
		[[ $output == *"no GATE record"* ]]
		run -2 gate-chain link --shard $shard --run absent in
		[[ $output == *"no record of run absent"* ]]
		run -2 gate-chain link --shard $shard --require-ledger in
		[[ $output == *"no GATE ledger event"* ]]
	done
}

@test "--shard takes only I/N with I from 1 to N" {
	for shard in '' 1 0/2 3/2 1/0 1/ /2 -1/2 1/2x 1/2/3 1/4294967298 4294967297/2; do
		run -2 gate-chain link --allow-empty --shard="$shard" /dev/null
		[[ $output == *--shard* ]]
	done
}
