#!/usr/bin/env bats
# gate-chain prove and check-proof.
load checkpoint

prove() {
	gate-chain prove --checkpoint note "$@"
}

@test "a proof holds for its own event, and for no other" {
	for line in 1 2 3 4 5 6 7; do
		prove --line $line l >proof
		pick l $line >event
		run -0 check_proof proof event
		[[ $output == *"holds: this is event $line of 7 in the checkpoint of $ORIGIN" ]]
		check_proof proof <event
		disproves proof-mismatch proof <(pick l $((line % 7 + 1)))
	done
}

@test "the event's hash is recomputed" {
	prove --line 2 l >proof
	disproves hash-mismatch proof <(pick l 2 | sed s/paid/owed/)
	disproves proof-mismatch proof <(rival l 2)
	disproves unsealed proof <(echo '{"n":2}')
	pick l 2 | sed 's/,/,\r\n  /g' | check_proof proof
	refuses 2 'no event' check_proof proof /dev/null
	refuses 2 'a second record' check_proof proof <(pick l 2 3)
	refuses 2 "cut short" check_proof proof <<<'{"n":'
}

@test "an edited proof fails" {
	prove --line 3 l >proof
	pick l 3 >event
	for edit in 3d 5d 5p '3{h;d};4G' 's/^index 2/index 3/' 's/^index 2/index 10/'; do
		disproves proof-mismatch <(sed "$edit" proof) event
	done
	disproves checkpoint-untrusted <(sed 's/^7$/8/' proof) event
	disproves checkpoint-untrusted --origin other proof event
	new_key log
	disproves checkpoint-untrusted proof event
}

@test "a proof may have extra data or CRLF, and a malformed one is refused" {
	prove --line 3 l >proof
	pick l 3 >event
	check_proof <(sed '1a extra aGk=' proof) event
	check_proof <(printf '\xef\xbb\xbf' && sed 's/$/\r/' proof) event
	refuses 2 "note:1: expected a proof's first line" check_proof note event
	refuses 2 ":2: expected 'index'" check_proof <(sed 's/^index /&0/' proof) event
	refuses 2 ":2: expected 'index'" check_proof <(sed 's/^index //' proof) event
	refuses 2 ':6: expected a hash' check_proof <(sed 6d proof) event
	refuses 2 "expected a checkpoint's origin" check_proof <(sed 5q proof) event
	refuses 2 'over 64 hashes' check_proof <(head -n 2 proof && yes "$(pick proof 3)" | head -n 65) event
}

@test "nothing is proven of a broken ledger, or of one that is not the checkpoint's" {
	refuses 1 'edited event' prove --line 1 <(sed 7s/paid/owed/ l)
	refuses 1 'cut ledger' prove --line 1 <(sed 7d l)
	refuses 1 resealed prove --line 1 <(ledger s 7)
	new_key other
	refuses 1 'did not sign' prove --line 1 --checkpoint-key other.pem l
}

@test "a grown ledger gives the same proof, and none past the checkpoint" {
	ledger r 12 >grown
	prove --line 7 grown | cmp - <(prove --line 7 l)
	refuses 2 'get a newer checkpoint' prove --line 8 grown
	refuses 2 'no event starts on line 13' prove --line 13 grown
	refuses 2 'only 12 events' prove --event 13 grown
	refuses 2 'either --line or --event' prove l
}

@test "--line counts every line through all the files, as sed does" {
	other=$TOP/examples/evidence-chain/evidence/decision.jsonl
	{ pick l 1 && echo && cat "$other" && pick l 2 && echo; } >a
	: >b
	printf %s "$(pick l 3 4 && cat "$other")" >c
	pick l 5 6 7 >d
	for line in 1 4 6 7 9 11; do
		prove --mixed --line $line a b c d >proof
		sed -n ${line}p a b c d | check_proof proof
	done
	for line in 2 3 5 8; do
		refuses 2 "no event starts on line $line" prove --mixed --line $line a b c d
	done
}

@test "lines are counted across chunks and threads" {
	ledger r 6000 >big
	checkpoint -j 1 big >note
	head -n 4000 big >a
	tail -n 2000 big >b
	prove -j 3 --line 5432 a b | cmp - <(prove -j 1 --event 5432 big)
}

@test "--event picks among the events of one line" {
	echo "[$(paste -sd , l)]" >array
	refuses 2 '7 events start on line 1' prove --line 1 array
	prove --event 5 array | cmp - <(prove --line 5 l)
}

@test "the frozen checkpoint and proof hold" {
	frozen=$TOP/t/frozen
	key=(--checkpoint-key "$frozen/checkpoint.pem")
	holds --checkpoint "$frozen/ledger.checkpoint" "${key[@]}" --covered "$frozen/ledger.jsonl"
	pick "$frozen/ledger.jsonl" 2 | gate-chain check-proof "${key[@]}" "$frozen/ledger.tlog-proof"
	gate-chain prove --line 2 --checkpoint "$frozen/ledger.checkpoint" "$frozen/ledger.jsonl" |
		cmp - "$frozen/ledger.tlog-proof"
}
