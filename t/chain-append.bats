#!/usr/bin/env bats
# shellcheck disable=SC2154 # run --separate-stderr sets stderr
load common
load chain

# refused CAUSE ARGUMENT...: appending a record fails with this cause, and leaves l as it was.
refused() {
	cp l before
	run -2 gate-chain append "${@:2}" <<<'{}'
	[[ ${lines[0]} == *"$1"* && ${lines[1]} == *": 0 records were appended" ]]
	cmp l before
}

@test "append writes what seal does, in one go or in several, for any -j" {
	seq 30000 | sed 's/.*/{"z":&.0}/' >in
	gate-chain seal in >sealed
	run -0 gate-chain append -j 4 whole <in
	[ -z "$output" ]
	cmp whole sealed
	head -n 7 in | dribble | gate-chain append l
	sed 1,7d in | gzip | gate-chain append -j 1 l
	cmp l sealed
}

@test "an empty input creates the ledger, and appends nothing" {
	gate-chain append l </dev/null
	cmp l /dev/null
}

@test "an event that lacks only its newline is kept" {
	ledger a 1 | tr -d '\n' >l
	run -0 gate-chain append l <<<'{}'
	[ -z "$output" ]
	[ "$(wc -l <l)" -eq 2 ]
	holds l
}

@test "half a line is set aside and reported, and never fused" {
	for count in 0 1; do
		for fragment in '{' '{"a":"\0303' '{"a":{"b":1} ' '\0\0\0'; do
			ledger a "$count" >l
			printf %b "$fragment" | tee fragment >>l
			run -0 gate-chain append l <<<'{}'
			[[ $output == "gate-chain: l: its last line was torn; "*" is now in l.torn-"* ]]
			cmp fragment "${output##* }"
			[ "$(wc -l <l)" -eq $((count + 1)) ]
			holds l
		done
	done
}

@test "zeros from a power cut are set aside, wherever in a line they start" {
	ledger a 2 >whole
	for cut in 0:3 1:3 2:2; do
		head -c $(($(wc -c <whole) - ${cut%:*})) whole >l
		head -c 9000 /dev/zero >>l
		run -0 gate-chain append l <<<'{}'
		[[ $output == *'its last line was torn'* ]]
		[ "$(wc -l <l)" -eq "${cut#*:}" ]
		holds l
	done
}

@test "CRLF, a BOM and blank lines in the ledger change nothing" {
	ledger a 1 >one
	for ending in '\r\n' '\r' '\n\n \r\n\n' '\n  '; do
		printf "\357\273\277%s$ending" "$(<one)" >l
		run -0 gate-chain append l <<<'{}'
		[ -z "$output" ]
		[[ $(tail -n 1 l) == '{"sequence_number":2,'* ]]
		holds l
	done
}

@test "a huge last event is continued" {
	printf '{"a":"%03000000d"}\n' 0 | gate-chain append l
	echo {} | gate-chain append --reseal l
	holds l
}

@test "only the end of the ledger is read" {
	dd if=/dev/null of=l bs=1048576 seek=2048 2>/dev/null
	{ echo && ledger a 1; } >>l
	echo {} | gate-chain append l
	tail -c 2000 l | sed 1d | holds
}

@test "a ledger that does not end in a sound event is refused, and left alone" {
	ledger a 2 >good
	sed 2s/paid/owed/ good >l
	refused 'does not hash' l
	sed 2s/paid/owed/ good | tail -n 1 | tr -d '\n' >l
	refused 'does not hash' l
	sed '2s/"event_hash":"sha/&x/' good >l
	refused 'damaged hash_chain' l
	{ cat good && printf '{"a":1}\n{"torn'; } >l
	refused 'unsealed record' l
	for ending in '{"a":\n' 'notes' ']' '[1]'; do
		{ cat good && printf %b "$ending"; } >l
		refused 'not one whole JSON object' l
	done
	tr -d '\n' <good >l
	refused 'not one whole JSON object' l
	[ -z "$(find . -name '*.torn-*')" ]
}

@test "a ledger that is gzipped, or no regular file, is refused" {
	ledger a 2 | gzip >l
	refused 'a gzipped ledger cannot grow' l
	mkfifo fifo
	for name in fifo . /dev/null; do refused 'must be a regular file' "$name"; done
	refused 'No such file' absent/l
	run -2 gate-chain append - </dev/null
	run -2 gate-chain append l l </dev/null
}

@test "a ledger is not appended to itself" {
	ledger a 3 | tee l >before
	for command in 'gate-chain append --reseal l <l' 'cat l | gate-chain append --reseal l' \
		'tail -n 1 l | gate-chain append --reseal l'; do
		run -2 sh -c "$command"
		[[ $output == *"cannot be appended to itself"* ]]
		cmp l before
	done
}

@test "with standard error closed, no message goes into the ledger" {
	run -2 sh -c 'echo {} 7 | gate-chain append l 2>&-'
	holds l
}

@test "a ledger with no sequence numbers is continued from 1, and one past 2^53 is refused" {
	for number in '' ',"sequence_number":9007199254740992'; do
		event='{"hash_chain":{"prev_event_hash":"GENESIS"}'$number'}'
		gate-hash --into .hash_chain.event_hash <<<"$event" >l
		[ -z "$number" ] || break
		echo {} | gate-chain append l
		[[ $(tail -n 1 l) == '{"sequence_number":1,'* ]]
		holds l
	done
	refused 'between 1 and 2^53' l
}

@test "an event that is hashed as gate-python does is continued" {
	echo '{"f":5.0,"hash_chain":{"prev_event_hash":"GENESIS"},"sequence_number":0}' |
		gate-hash --dialect python --into .hash_chain.event_hash >l
	echo {} | gate-chain append l
	holds l
}

@test "the records before a malformed one go in, and are counted" {
	run -2 gate-chain append l <<<$'{"n":1}\n{"n":2}\n{"n":x}\n{"n":4}'
	[[ ${lines[0]} == "gate-chain: -:3:"* ]]
	[ "${lines[1]}" = "gate-chain: l: 2 records were appended" ]
	[ "$(wc -l <l)" -eq 2 ]
	holds l
}

@test "a write that is cut short is taken out again" {
	ledger a 2 | tee l >before
	seq 5000 | sed 's/.*/{"n":&}/' >in
	run -2 sh -c 'ulimit -f 64 && exec gate-chain append l <in'
	[[ $output == *"l: cannot write: File too large"*"l: 0 records were appended" ]]
	cmp l before
}

@test "a member that holds the record's own data is never overwritten" {
	for member in '"signatures":["ann"]' '"signatures":{"ann":"x"}' '"signatures":"x"' \
		'"hash_chain":["a"]' '"hash_chain":{"depth":1}' '"sequence_number":"INV-7"'; do
		for command in seal 'seal --reseal' 'append --reseal l'; do
			run -2 sh -c "gate-chain $command" <<<"{$member}"
			[[ $output == *"-:1: the record's own "*" would be lost by sealing; keep"* ]]
		done
	done
	[ ! -s l ]
}

@test "seal and append sign every event, alike for any -j" {
	mkdir keys
	gate-sign keygen --algorithm EdDSA keys/k
	seq 1100 | sed 's/.*/{"signatures":null,"n":&}/' >in
	gate-chain seal --reseal --key keys/k.key --key-id k -j 1 in >sealed
	gate-chain append --reseal --key keys/k.key --key-id k -j 5 l <in
	cmp l sealed
	holds --keys keys l
	refused 'its last event is signed' l
}

@test "a key without its id, or a bad one, is refused before the ledger is made" {
	echo no >bad.key
	run -2 gate-chain append --key bad.key l </dev/null
	[[ $output == *--key-id* ]]
	run -2 gate-chain append --key bad.key --key-id k l </dev/null
	[[ $output == *bad.key* ]]
	[ ! -e l ]
}

@test "the frozen signed ledger verifies, and can be continued under a new key" {
	cp "$TOP/t/frozen/signed-ledger.jsonl" l
	cp -R "$TOP/t/frozen/keys" keys
	chmod -R u+w l keys
	holds --keys keys l
	gate-sign keygen keys/new
	echo {} | gate-chain append --key keys/new.key --key-id new l
	holds --keys keys l
}

@test "a key that is not the one that signed the last event under its id is refused" {
	gate-sign keygen k
	gate-sign keygen other
	gate-sign keygen --algorithm EdDSA another
	echo {} | gate-chain append --key k.key --key-id k l
	cp l before
	for key in other.key another.key; do
		run -2 gate-chain append --key $key --key-id k l <<<{}
		[[ $output == *"l: its last event has the key id 'k', but $key did not sign it"* ]]
		cmp l before
	done
	echo {} | gate-chain append --key k.key --key-id k l
	holds --keys . l
}

@test "a ledger whose last number is negative is refused" {
	echo '{"hash_chain":{"prev_event_hash":"GENESIS"},"sequence_number":-2}' |
		gate-hash --into .hash_chain.event_hash >l
	refused 'between 1 and 2^53' l
}

@test "the search for a ledger's last line ends after 256 MiB" {
	dd if=/dev/null of=l bs=1048576 seek=257 2>/dev/null
	run -2 gate-chain append l <<<'{}'
	[[ ${lines[0]} == *"l: its last line is no sound event (a value is larger than 256 MiB)"* ]]
}

@test "a ledger is refused as standard input, even an empty one" {
	: >l
	run -2 sh -c 'gate-chain append l <l'
	[ "${lines[0]}" = 'gate-chain: l: a ledger cannot be appended to itself' ]
}
