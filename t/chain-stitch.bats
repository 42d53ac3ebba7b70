#!/usr/bin/env bats
# shellcheck disable=SC2094,SC2154 # pick only reads, and run sets stderr
load common
load chain

DECISION='{"schema_version":"v1","event_type":"gate.policy.decision"}'

# segments FILE RANGE...: a segment for each range of lines, given the options in $with.
segments() {
	local range
	for range in "${@:2}"; do
		sed -n "${range}p" "$1" | gate-chain verify --segment ${with:+"$with"} || [ $? = 1 ]
	done
}

# breaks 'FAULT...' ARGUMENT...: stitch fails with exactly these findings, in order.
breaks() {
	run -1 --separate-stderr gate-chain stitch "${@:2}"
	echo "$output"
	[ "$(grep -o 'gate\.chain\.[a-z-]*' <<<"$output" | cut -d . -f 3 | paste -sd ' ' -)" = "$1" ]
}

# runs RUN...: one chain, with an event in each of these runs.
runs() {
	printf '{"run_id":"%s","n":"'"$*"'"}\n' "$@" | gate-chain seal
}

@test "segments join in any order, and the summary says what that leaves open" {
	ledger a 9 >l
	segments l 7,9 1,3 4,6 >s
	run -0 --separate-stderr gate-chain stitch --head "$(hash_at l 9)" --save-heads heads s
	[ -z "$output" ]
	[[ $stderr == *"9 events in 1 chain"*"not proven: the order in which the 3 pieces"* ]]
	[ "$(cat heads)" = "$(hash_at l 9)" ]
	gate-chain stitch --segments 3 --collect s >result
	gate-chain verify --collect l | cmp - result
}

@test "stitch needs an anchor, and a segment takes none" {
	ledger a 2 >l
	segments l 1,2 >s
	run -2 gate-chain stitch s
	[[ $output == *"--head or --segments"* ]]
	for option in --collect --save-heads=h "--head=$(hash_at l 2)"; do
		run -2 gate-chain verify --segment "$option" l
		[[ $output == *"no verdict"* ]]
	done
	run -2 gate-chain verify --segment --checkpoint c --checkpoint-key k l
	[[ $output == *"whole ledger"* ]]
}

@test "a lost, repeated or overlapping segment fails" {
	ledger a 9 >l
	head=--head=$(hash_at l 9)
	breaks missing "$head" <(segments l 4,6 7,9)
	breaks missing "$head" <(segments l 1,3 7,9)
	breaks 'head-mismatch head-missing' "$head" <(segments l 1,3 4,6)
	breaks segment-count --segments 3 <(segments l 1,3 4,6)
	breaks segment-count --segments 1 <(segments l 1,3 4,9)
	breaks segment-repeated --segments 3 <(segments l 1,3 4,6 4,6)
	breaks missing "$head" <(segments l 1,5 4,9)
	breaks repeated "$head" <(segments l 1,3 4,6 4,9)
	breaks repeated "$head" <(segments l 1,3 1,9)
}

@test "empty and eventless pieces count, and only once" {
	{ ledger a 2 && echo "$DECISION"; } >l
	with=--mixed segments l 1,2 3 9 9 >s
	run -0 gate-chain stitch --segments 4 s
	[[ $output == *"1 other GATE record"*"2 empty pieces"* ]]
	breaks segment-repeated --segments 3 <(pick s 1 3 3)
	breaks segment-repeated --segments 3 <(with=--mixed segments l 1,2 3 3)
	run -2 gate-chain stitch --segments 3 <(pick s 2 3 4)
	[[ $output == *--allow-empty* ]]
	gate-chain stitch --segments 3 --allow-empty <(pick s 2 3 4)
	run -2 gate-chain stitch --segments 1 /dev/null
	[[ $output == *"no segment"* ]]
	breaks segment-count --segments 1 --allow-empty /dev/null
}

@test "OpenSSL's configuration has no say in an empty piece" {
	printf '%s\n' openssl_conf=a '[a]' providers=b '[b]' null=c '[c]' activate=1 >conf
	OPENSSL_CONF=$PWD/conf gate-chain verify --segment /dev/null >s
	run -0 gate-chain stitch --segments 1 --allow-empty s
}

@test "a broken piece gives one line, whose findings stitch passes on" {
	ledger a 5 | sed '2s/paid/owed/; 4s/.$//' >l
	run -1 gate-chain verify --segment l
	[ "${#lines[@]}" = 1 ]
	echo "$output" >s
	breaks 'hash-mismatch torn' --segments 1 s
	[ "$output" = "$(gate-chain verify l)" ]
	breaks 'hash-mismatch torn' --segments 2 <(segments l 1,2 3,5)
	[[ $output == *'(piece of '*':2)","line":2}'* ]]
}

@test "a piece that cannot be read leaves no valid line" {
	ledger a 3 | sed 2s/paid/owed/ >l
	run -2 --separate-stderr gate-chain verify --segment l absent
	breaks segment-malformed --segments 1 - <<<"$output"
}

@test "a segment that lacks any member, or is something else, is malformed" {
	ledger a 3 >l
	segments l 1,3 >s
	mapfile -t keys < <(grep -o '"[a-z_]*":' s | sort -u)
	for key in "${keys[@]}"; do
		breaks segment-malformed --segments 1 <(sed "s/$key/\"x\":/" s)
	done
	for edit in 's/.$//' 's/v1/v2/' 's/"faults":0/"faults":1/' 's/"events":3/"events":0/' \
		's/"reported":false/"reported":true/' 's/.*/7/' 's/.*/{"policy_violations":[]}/'; do
		breaks segment-malformed --segments 1 <(sed "$edit" s)
	done
}

@test "no other filter takes a segment for clean evidence" {
	ledger a 3 | gate-chain verify --segment >s
	run -1 gate-reduce s
	run -1 gate-validate s
	run -1 gate-chain verify s
	run -2 gate-chain link s
	run -2 gate-normalize s
	run -2 agent-gate-policy-result s
	run ! agent-gate-run --node n --tool t --policy-result s true
	[[ $output == *CRITICAL* ]]
}

@test "a fork shows across pieces, and so does a chain out of order" {
	ledger a 4 >l
	rival l 3 >>l
	breaks forked --segments 3 <(segments l 1,2 3,4 5)
	breaks missing --segments 2 <(segments l 1,4 5)
	pick l 1 3 2 4 >swapped
	breaks 'missing reordered' --segments 2 <(segments swapped 1,2 3,4)
}

@test "a restart shows across pieces, and a run that a chain has left is free" {
	{ runs a a && runs a a a; } >l
	breaks restarted --segments 4 <(segments l 1 2 3 4,5)
	{ runs a b c && runs a d && runs b; } >l
	holds l
	for order in '1 2 3 4 5 6' '6 5 4 3 2 1' '4 6 2 1 5 3'; do
		# shellcheck disable=SC2086 # a word a piece
		segments l $order | gate-chain stitch --segments 6
	done
	# The links put the second GENESIS between the first chain's events in a.
	{ runs x a y && runs p q r && runs a z; } >all
	pick all 1 2 4 5 7 8 6 3 >l
	finds restarted@5 l
	breaks restarted --segments 3 <(segments l 7,8 4,6 1,3)
}

@test "--from roots a chain, but not a fork of an event that a piece holds" {
	ledger a 5 >l
	from=--from=$(hash_at l 2)
	run -0 gate-chain stitch "$from" --segments 2 <(segments l 5 3,4)
	[[ $output != *--from* ]]
	rival l 3 >>l
	breaks missing "$from" --segments 2 <(with=$from segments l 1,5 6)
	run -0 gate-chain stitch "$from" --segments 2 <(segments l 1,5 6)
	[[ $output == *"not proven: that no --from hash lies inside"* ]]
}

@test "signatures are checked in every piece, or in none" {
	gate-sign keygen k
	mkdir keys && mv k.pem keys
	ledger a 4 | gate-chain seal --reseal --key k.key --key-id k >l
	run -2 --separate-stderr gate-chain verify --segment l
	[ -z "$output" ]
	with=--keys=keys segments l 1,2 3,4 >checked
	with=--hashes-only segments l 1,2 3,4 >passed
	run -0 gate-chain stitch --segments 2 checked
	[[ $output == *"every hash, link and signature holds"* ]]
	run -0 gate-chain stitch --segments 2 passed
	[[ $output == *"not proven: 4 signatures"* ]]
	breaks segment-mismatch --segments 2 <(pick checked 1 && pick passed 2)
}

@test "frozen segments still join, with each other and with new ones" {
	head=--head=$(cat "$TOP/t/frozen/ledger.head")
	gate-chain stitch "$head" "$TOP/t/frozen/ledger.segments.jsonl"
	segments "$TOP/t/frozen/ledger.jsonl" 1 | cmp - <(pick "$TOP/t/frozen/ledger.segments.jsonl" 1)
}

@test "stitch agrees with verify on ledgers cut at random lines" {
	need python3
	gate-sign keygen k
	mkdir keys && mv k.pem keys
	python3 "$TOP/t/stitch-property.py" 1 150
}

@test "a search for an order that gives up is no PASS" {
	# Two chains open in z, so no order holds, and a dozen others pass through z in any order.
	for run in r{1..12}; do
		runs "$run" z "$run" >l
		segments l 1,2 3
	done >s
	runs z | gate-chain verify --segment >>s
	runs z z | gate-chain verify --segment >>s
	run -2 gate-chain stitch --segments 26 s
	[[ $output == 'gate-chain: too many orders of the pieces to try; '* ]]
}
