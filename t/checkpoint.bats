#!/usr/bin/env bats
# gate-chain checkpoint, and verifying against one.
load checkpoint

AGAINST=(--checkpoint note --checkpoint-key log.pem)

# resign BODY: a checkpoint with this text, signed by openssl.
resign() {
	cat "$1"
	printf '\n— %s ' "$ORIGIN"
	{
		tail -n 1 note | cut -d ' ' -f 3 | base64 -d | head -c 4
		openssl pkeyutl -sign -rawin -inkey log.key -in "$1"
	} | openssl base64 -A
	echo
}

@test "a checkpoint is origin, size and root, signed as openssl signs them" {
	root=$(printf '\0%s' "$(hash_at l 1)" | openssl sha256 -binary | base64)
	printf '%s\n' "$ORIGIN" 1 "$root" >body
	head -n 1 l | checkpoint | cmp - <(resign body)
	run -0 gate-chain verify "${AGAINST[@]}" --origin "$ORIGIN" --covered l
	[ "$output" = "gate-chain: 7 events in 1 chain: every hash and link holds
gate-chain: the checkpoint of $ORIGIN covers 7 events" ]
}

@test "a cut tail fails against the checkpoint, and is never signed after it" {
	head -n 3 l | checkpoint >note
	head -n 2 l >short
	finds checkpoint-cut "${AGAINST[@]}" short
	refuses 1 'covers 3 events, and the ledger has 2' checkpoint --since note short
	finds checkpoint-cut "${AGAINST[@]}" /dev/null
	refuses 1 'the ledger has 0' checkpoint --since note --allow-empty /dev/null
}

@test "a resealed ledger fails, however long" {
	for count in 7 9; do
		ledger r "$count" | sed 2s/paid/owed/ | gate-chain seal --reseal >forged
		finds checkpoint-mismatch "${AGAINST[@]}" forged
		refuses 1 resealed checkpoint --since note forged
	done
}

@test "the order between chains is covered" {
	ledger s 2 >other
	checkpoint l other >note
	holds "${AGAINST[@]}" l other
	finds checkpoint-mismatch "${AGAINST[@]}" other l
}

@test "a grown ledger holds, and the summary counts what is not covered" {
	ledger r 10 >grown
	run -0 gate-chain verify "${AGAINST[@]}" grown
	[[ $output == *"not proven by the checkpoint: 3 events past it"* ]]
	finds checkpoint-passed@8 "${AGAINST[@]}" --covered grown
	checkpoint --since note grown | cmp - <(checkpoint grown)
	checkpoint --since note l | cmp - note
}

@test "a broken ledger is not signed" {
	sed 3s/paid/owed/ l >edited
	refuses 1 'edited:3: edited event' checkpoint edited
	refuses 1 'missing event' checkpoint <(sed 3d l)
	refuses 1 'torn line' checkpoint <(head -c -9 l)
	finds hash-mismatch@3 "${AGAINST[@]}" edited
}

@test "a checkpoint of another key or origin, or an edited one, is not trusted" {
	new_key other
	finds checkpoint-untrusted --checkpoint note --checkpoint-key other.pem l
	finds checkpoint-untrusted "${AGAINST[@]}" --origin example.com/owed l
	refuses 1 'did not sign' gate-chain checkpoint --key other.key --origin "$ORIGIN" --since note l
	refuses 1 "origin is '$ORIGIN'" gate-chain checkpoint --key log.key --origin o --since note l
	{ head -n 6 l | checkpoint | head -n 4 && tail -n 1 note; } >edited
	finds checkpoint-untrusted --checkpoint edited --checkpoint-key log.pem <(head -n 6 l)
	refuses 1 'signature does not hold' checkpoint --since edited l
}

@test "cosignatures are passed over, and extension lines are signed" {
	witness="— witness.example $(head -c 5000 /dev/zero | openssl base64 -A)"
	{ head -n 3 note && echo 'an extension'; } >body
	{ resign body | sed '$d' && yes "$witness" | head -n 16 && resign body | tail -n 1; } >rich
	holds --checkpoint rich --checkpoint-key log.pem l
	gate-chain prove --line 2 --checkpoint rich l >proof
	sed '1,/^$/d' proof | cmp - rich
	sed -n 2p l | check_proof proof
	finds checkpoint-untrusted --checkpoint <(sed 4d rich) --checkpoint-key log.pem l
	finds checkpoint-untrusted --checkpoint <(sed '$d' rich) --checkpoint-key log.pem l
	# One signature of the key that fails spoils the note, beside one that holds too.
	finds checkpoint-untrusted --checkpoint <(cat rich; tail -n 1 note) --checkpoint-key log.pem l
}

@test "CRLF, a BOM, outer empty lines and a missing last newline change nothing" {
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' note; } >windows
	{ echo && cat note && printf '\n  \n'; } >spaced
	printf %s "$(cat note)" >unended
	for saved in windows spaced unended; do
		holds --checkpoint $saved --checkpoint-key log.pem l
		gate-chain prove --line 3 --checkpoint $saved l |
			cmp - <(gate-chain prove --line 3 --checkpoint note l)
	done
}

@test "a malformed checkpoint is refused with its line and cause" {
	while IFS='|' read -r edit words; do
		sed "$edit" note >bad
		refuses 2 "$words" gate-chain verify --checkpoint bad --checkpoint-key log.pem l
	done <<-'END'
		d|bad: the file is empty
		2s/^/0/|bad:2: expected a checkpoint's number of events, and found '07'
		2s/.*/18446744073709551616/|bad:2: expected
		s/^/ /|bad:2: expected a checkpoint's number of events, and found ' 7'
		3s/^....//|bad:3: expected a checkpoint's root hash
		4d|bad:4: expected an empty line
		5d|expected a signature
		5s/—/-/|bad:5: expected a signature
		1s/^/\t/|bad:1: this is not UTF-8 text, or has a control character
	END
	refuses 2 'larger than 1 MiB' checkpoint --since <(yes | head -c 2000000) l
}

@test "an empty tree needs --allow-empty, and covers nothing" {
	refuses 2 --allow-empty checkpoint /dev/null
	checkpoint --allow-empty /dev/null >note
	[ "$(sed -n 2,3p note | paste -sd ' ')" = "0 $(openssl sha256 -binary </dev/null | base64)" ]
	run -0 gate-chain verify "${AGAINST[@]}" l
	[[ $output == *"checkpoint: 7 events past"* ]]
	finds checkpoint-passed@1 "${AGAINST[@]}" --covered l
	checkpoint --since note l | cmp - <(checkpoint l)
}

@test "rotated files are one tree, and with --from the tree starts at the first event given" {
	head -n 3 l | gzip >old.gz
	tail -n 4 l >new
	checkpoint old.gz new | cmp - note
	finds checkpoint-cut "${AGAINST[@]}" --from "$(hash_at l 3)" new
	checkpoint --from "$(hash_at l 3)" new >note
	holds "${AGAINST[@]}" --from "$(hash_at l 3)" --covered new
}

@test "the key must be Ed25519, the origin a name, and the options whole" {
	openssl genpkey -algorithm ec -pkeyopt ec_paramgen_curve:P-256 -out ec.key
	openssl pkey -in ec.key -pubout -out ec.pem
	refuses 2 Ed25519 gate-chain checkpoint --key ec.key --origin o l
	refuses 2 Ed25519 gate-chain verify --checkpoint note --checkpoint-key ec.pem l
	refuses 2 log.pem gate-chain checkpoint --key log.pem --origin o l
	for name in '' 'a b' a+b $'a\nb' $'a\xc2\xa0b' $'\xff'; do
		refuses 2 --origin gate-chain checkpoint --key log.key --origin "$name" l
	done
	refuses 2 --checkpoint-key gate-chain verify --checkpoint note l
	for alone in --checkpoint-key=log.pem --origin=o --covered; do
		refuses 2 --checkpoint gate-chain verify $alone l
	done
}

@test "agent-gate-verify takes a checkpoint as an anchor, for the events that it covers" {
	cp -r "$TOP/examples/evidence-chain/evidence" e
	checkpoint e/ledger.jsonl >note
	run -0 agent-gate-verify "${AGAINST[@]}" e/*
	run -2 agent-gate-verify --checkpoint note e/*
	run -1 agent-gate-verify "${AGAINST[@]}" --origin other e/*

	checkpoint --allow-empty /dev/null >note
	for also in --strict --hashes-only; do
		run -1 agent-gate-verify "${AGAINST[@]}" $also e/*
		[[ $output == *'"audit_valid": false'*gate.chain.checkpoint-passed* ]]
	done
	run -0 agent-gate-verify "${AGAINST[@]}" --head "$(gate-chain head e/ledger.jsonl)" e/*

	checkpoint l >note
	run -1 agent-gate-verify "${AGAINST[@]}" --head "$(gate-chain head e/ledger.jsonl)" e/*
	[[ $output == *gate.chain.checkpoint-cut* ]]
}

@test "agent-gate-verify lets signatures anchor the events past a checkpoint" {
	cp -r "$TOP/examples/evidence-chain/evidence" e
	mkdir keys && cp log.pem keys
	checkpoint --allow-empty /dev/null >note
	run -1 agent-gate-verify "${AGAINST[@]}" --keys keys e/*
	gate-sign sign --key log.key --key-id log e/ledger.jsonl >signed
	mv signed e/ledger.jsonl
	run -0 agent-gate-verify "${AGAINST[@]}" --keys keys e/*
	checkpoint e/ledger.jsonl >note
	run -0 agent-gate-verify "${AGAINST[@]}" --hashes-only e/*
	run -1 agent-gate-verify "${AGAINST[@]}" --keys keys --allow-empty /dev/null
}
