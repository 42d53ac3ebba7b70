#!/usr/bin/env bats
# shellcheck disable=SC2094,SC2154 # pick only reads, and run sets stderr
load common
load chain

DECISION='{"schema_version":"v1","event_type":"gate.policy.decision"}'

# by_hand MEMBERS PREV: an event whose members are canonical and sort after hash_chain.
by_hand() {
	local hash
	hash=$(printf '{"hash_chain":{"prev_event_hash":"%s"},%s}' "$2" "$1" | sha256sum | cut -c1-64)
	printf '{"hash_chain":{"prev_event_hash":"%s","event_hash":"sha256:%s"},%s}\n' "$2" "$hash" "$1"
}

@test "the summary counts events and chains, and says what is not proven" {
	ledger a 3 >l
	run -0 --separate-stderr gate-chain verify l
	[ -z "$output" ]
	[[ $stderr == *"3 events in 1 chain"*"not proven: a cut tail or a resealing"* ]]
	run -0 gate-chain verify --head "$(hash_at l 3)" l
	[[ $output != *"not proven"* ]]
}

@test "zero bytes, or one newline, is not a pass" {
	for text in '' '\n' '[]'; do
		printf %b "$text" >l
		run -2 --separate-stderr gate-chain verify --collect l
		[[ $stderr == *--allow-empty* && $output != *"}"* ]]
		run -2 gate-chain head l
		holds --allow-empty l
	done
	ledger a 1 >whole
	finds head-missing --allow-empty --head "$(hash_at whole 1)" l
}

@test "L2, L3 alone fail, unless --from gives L1's hash" {
	ledger a 3 >l
	pick l 2 3 >rest
	finds missing@1 rest
	grep -q -- --from findings
	holds --from "$(hash_at l 1)" rest
	finds missing@1 --from "$(hash_at l 2)" rest
}

@test "--from excuses neither a fork nor disorder" {
	ledger a 3 >l
	from=$(hash_at l 1)
	holds --from "$from" l
	{ pick l 2 && rival l 2; } >bad
	finds forked@2 --from "$from" bad
	pick l 2 1 >bad
	finds reordered@2 --from "$from" bad
}

@test "several files are one ledger, in order" {
	ledger a 3 >l
	pick l 1 >a && pick l 2 >b && pick l 3 >c
	holds a b c
	finds missing@1 a c
	grep -q '"file":"c"' findings
	finds 'missing@1 reordered@1' b a c
	grep -q 'line 1 of b' findings
}

@test "L1, L2 and another child of L1 is a fork" {
	ledger a 2 >l
	{ cat l && rival l 2; } >bad
	finds forked@3 bad
	grep -q 'same predecessor as the one at line 2' findings
}

@test "--head shows a cut, an extension and a resealing" {
	ledger a 3 >l
	head=$(hash_at l 3)
	pick l 1 2 >short
	holds short
	finds 'head-mismatch@2 head-missing' --head "$head" short
	finds 'head-mismatch@3 head-missing' --head "$(hash_at l 2)" l
	sed 1s/paid/owed/ l | gate-chain seal --reseal >forged
	finds 'head-mismatch@3 head-missing' --head "$head" forged
}

@test "every chain ends on a listed hash, and every listed hash ends a chain" {
	ledger a 2 >a && ledger b 2 >b
	paste -d '\n' a b >l
	holds --head "$(hash_at b 2)" --head "$(hash_at a 2)" l
	finds head-mismatch@4 --head "$(hash_at a 2)" l
	finds head-missing --head "$(hash_at a 2)" --head "$(hash_at b 2)" a
	holds --from "$(hash_at b 2)" --head "$(hash_at a 2)" --head "$(hash_at b 2)" a
}

@test "a hash that is misspelt is a usage error" {
	for option in --from --head; do
		run -2 gate-chain verify "$option" sha256:abc /dev/null
		[[ $output == *"$option takes sha256:"* ]]
	done
}

@test "GENESIS opens another chain, but not in the run of an open chain's last event" {
	{ ledger a 2 && ledger b 2; } >l
	holds l
	echo '{"tenant_id":"t","run_id":"\u0062"}' | gate-chain seal >again
	finds restarted@1 l again
	for other in '"tenant_id":"u"' '"tenant_id":"t","environment":"dev"' \
		'"tenant_id":"t","immutability":{"sink_uri":"s"}'; do
		echo "{\"run_id\":\"b\",$other}" | gate-chain seal | holds l -
	done
}

@test "a chain that has moved on to another run frees the first, but may not be repeated" {
	printf '{"run_id":"%s"}\n' a b | gate-chain seal >l
	echo '{"run_id":"a","n":2}' | gate-chain seal | holds l -
	finds repeated@1 l l
}

@test "sequence_number rises by one where it is present" {
	by_hand '"sequence_number":7' GENESIS >l
	by_hand '"sequence_number":8' "$(hash_at l 1)" | holds l -
	by_hand '"x":1' "$(hash_at l 1)" | holds l -
	for number in 7 9 '"8"' 8.5; do
		by_hand "\"sequence_number\":$number" "$(hash_at l 1)" | finds sequence@1 l -
	done
}

@test "a hash in the python dialect holds" {
	by_hand '"x":500.0' GENESIS | holds
}

@test "an unsealed record is a violation, and --mixed lets only other GATE records stand" {
	ledger a 2 >l
	{ pick l 1 && echo "$DECISION" && pick l 2; } >mixed
	finds unsealed@2 mixed
	grep -q -- --mixed findings
	holds --mixed mixed
	for record in '{"a":1}' 7 '{"event_type":"gate.ledger.event"}' '{"event_type":"gate.other"}'; do
		echo "$record" | finds unsealed@1 --mixed l -
	done
	run -2 gate-chain verify --mixed <<<"$DECISION"
}

@test "--mixed still checks any record that is sealed" {
	echo "$DECISION" | gate-chain seal | sed 's/"v1"/"v2"/' | finds hash-mismatch@1 --mixed
}

@test "a signed ledger needs --hashes-only" {
	ledger a 2 | sed '2s/"signature":""/"signature":"AAAA"/' >l
	run -2 --separate-stderr gate-chain verify --collect l
	[[ $stderr == "gate-chain: l:2: "*--hashes-only* && $output != *"}"* ]]
	run -0 gate-chain verify --hashes-only l
	[[ $output == *"not proven: 1 signature,"* ]]
	run -0 gate-chain head l
}

@test "gate-python's ledger holds, alone and among its run's records" {
	need_shared
	samples=$SHARED/samples/gate-python
	holds --hashes-only --head "$(hash_at "$samples/ledger.jsonl" 5)" "$samples/ledger.jsonl"
	holds --hashes-only --mixed "$samples/run-clean.jsonl"
	sed 3s/acme/acne/ "$samples/ledger.jsonl" | finds hash-mismatch@3 --hashes-only
	sed 3d "$samples/ledger.jsonl" | finds missing@3 --hashes-only
}

@test "--collect writes one policy result, with the place in each message" {
	need jq
	ledger a 2 >l
	run -0 --separate-stderr gate-chain verify --collect l
	[ "$(jq -c . <<<"$output")" = '{"policy_violations":[]}' ]
	sed 2s/paid/owed/ l >bad
	run -1 --separate-stderr gate-chain verify --collect bad
	[[ $(jq -r '.policy_violations[] | .severity + " " + .message' <<<"$output") == "CRITICAL bad:2: edited"* ]]
}

@test "a ledger holds however it was saved" {
	need jq
	ledger a 3 >l
	{ printf '\357\273\277' && sed 's/$/\r\n/' l; } | holds
	jq -S . l | holds
	jq -s . l | holds
	gzip l
	holds l.gz
}

@test "head prints each chain's last hash, and nothing for a broken ledger" {
	ledger a 3 >a && ledger b 2 >b
	paste -d '\n' a b >l
	run -0 gate-chain head l
	[ "$output" = "$(hash_at a 3 && hash_at b 2)" ]
	sed 2s/paid/owed/ a >bad
	run -1 --separate-stderr gate-chain head bad
	[[ -z $output && $stderr == "gate-chain: bad:2: edited event"* ]]
}

@test "a gap is reported while the input is still open" {
	ledger a 3 >l
	mkfifo feed found
	gate-chain verify <feed >found 2>/dev/null 3>&- &
	exec 7>feed 8<found
	pick l 1 3 >&7
	read -r -t 20 finding <&8
	exec 7>&-
	wait $! || [ $? = 1 ]
	[[ $finding == *gate.chain.missing* ]]
}

@test "--save-heads replaces earlier heads, and never a ledger" {
	ledger a 2 | tee l >copy
	run -2 gate-chain verify --save-heads l copy
	[[ $output == *'l: it holds something other than heads'* ]]
	cmp l copy
	: >heads
	ledger b 1 | holds --save-heads heads
	holds --save-heads heads l
	[ "$(<heads)" = "$(hash_at l 2)" ]
}

@test "a number that is skipped is named, with the one before it" {
	by_hand '"sequence_number":7' GENESIS >l
	by_hand '"sequence_number":9' "$(hash_at l 1)" >next
	finds sequence@1 l next
	grep -q 'sequence_number 9 follows 7 in its chain' findings
}

@test "--allow-empty does not excuse a ledger from its --head" {
	run -1 gate-chain verify --allow-empty --head "$(printf sha256:%064d 1)" /dev/null
	[[ $output == *'no chain ends on the given head'*gate.chain.head-missing* ]]
}
