#!/usr/bin/env bats
# shellcheck disable=SC2154 # run --separate-stderr sets stderr
load common
load chain

UNSIGNED='"signatures":{"signing_key_id":"","algorithm":"ES256","signature":""}'

sha() {
	printf 'sha256:%s' "$(printf %s "$1" | sha256sum | cut -c1-64)"
}

@test "seal hashes the canonical form, and keeps member order and number spelling" {
	first=$(sha '{"a":[100,"é"],"hash_chain":{"prev_event_hash":"GENESIS"},"m":0,"sequence_number":1,"sf":1,"z":500}')
	second=$(sha '{"hash_chain":{"prev_event_hash":"'"$first"'"},"sequence_number":2}')
	printf '{\n "z": 500.0, "sf": 1,\r\n "a": [1E2, "é"], "m": -0.0\n}\n{ }' >in
	run -0 gate-chain seal in
	[ "${lines[0]}" = '{"z":500.0,"sf":1,"a":[1E2,"é"],"m":-0.0,"sequence_number":1,"hash_chain":{"prev_event_hash":"GENESIS","event_hash":"'"$first"'"},'"$UNSIGNED}" ]
	[ "${lines[1]}" = '{"sequence_number":2,"hash_chain":{"prev_event_hash":"'"$first"'","event_hash":"'"$second"'"},'"$UNSIGNED}" ]
	[ "${#lines[@]}" = 2 ]
}

@test "keys that sort beside the seal's own, or are escaped, seal and verify" {
	printf '%s\n' '{"hash_chai":1,"hash_chain_":2,"hash_chain\u0000":3,"sequence_numbe":4}' \
		'{"sequence_numbers":5,"signature":6,"signatures2":7,"":8}' \
		'{"\uffff":1,"\ud800\udc00":2,"\u0061":{"signatures":1,"hash_chain":{"event_hash":2}}}' |
		gate-chain seal >l
	holds l
	sed '3s/"signatures":1/"signatures":2/' l >bad
	finds hash-mismatch@3 bad
}

@test "only a record whose integers jcs would change is hashed as python" {
	printf '%s\n' '{"f":5.0,"z":9007199254740993}' '{"f":5.0}' | gate-chain seal >l
	first=$(sha '{"f":5.0,"hash_chain":{"prev_event_hash":"GENESIS"},"sequence_number":1,"z":9007199254740993}')
	[ "$(hash_at l 1)" = "$first" ]
	[ "$(hash_at l 2)" = "$(sha '{"f":5,"hash_chain":{"prev_event_hash":"'"$first"'"},"sequence_number":2}')" ]
	holds l
}

@test "a sealed 9007199254740992 edited to end in 3 is a hash mismatch, and the reverse too" {
	echo '{"n":9007199254740992}' | gate-chain seal | sed 's/740992,/740993,/' >l
	finds hash-mismatch@1 l
	echo '{"n":9007199254740993}' | gate-chain seal | sed 's/740993,/740992,/' >l
	finds hash-mismatch@1 l
}

@test "a record that has a member of the seal is refused, naming --reseal" {
	for member in hash_chain sequence_number signatures; do
		printf '{}\n{"%s":null}\n' "$member" >in
		run -2 --separate-stderr gate-chain seal in
		[ "$stderr" = "gate-chain: in:2: the record has $member already; --reseal replaces it" ]
		[ "${#lines[@]}" = 1 ]
	done
}

@test "--reseal replaces the members where they stand, and drops signatures" {
	echo '{"signatures":{"signature":"x"},"a":1,"hash_chain":{},"b":2}' | gate-chain seal --reseal >l
	[[ $(<l) == "{$UNSIGNED"',"a":1,"hash_chain":{"prev_event_hash":"GENESIS",'*'},"b":2,"sequence_number":1}' ]]
	holds l
	ledger a 5 >l
	gate-chain seal --reseal l | cmp - l
}

@test "what cannot be sealed is refused at its line" {
	for record in 7 '{"a":1e999}' '{"z":"\ud800"}' '{"a":1,"a":2}' '{"a":'; do
		printf '{}\n%s' "$record" >in
		run -2 --separate-stderr gate-chain seal in
		[[ $stderr == "gate-chain: in:2:"* ]]
	done
}

@test "files and the elements of an array make one chain" {
	echo '[{"n":1},{"n":2}]' >a
	echo '{"n":3}' | gate-chain seal a - >l
	printf '{"n":%d}\n' 1 2 3 | gate-chain seal | cmp - l
}

@test "seal writes the same for any -j, and a byte at a time" {
	seq 40000 | sed 's/.*/{"z":&.0,"a":"&"}/' >in
	gate-chain seal -j 1 in >l
	gate-chain seal -j 8 in | cmp - l
	head -n 50 in | dribble | gate-chain seal | cmp - <(head -n 50 l)
	holds l
}

@test "a full disk is status 2" {
	[ -w /dev/full ] || skip "there is no /dev/full"
	run -2 sh -c 'echo {} | gate-chain seal >/dev/full'
	[[ $output == *"No space left"* ]]
}

@test "the frozen ledger verifies, and sealing its records gives it again" {
	holds --head "$(<"$TOP/t/frozen/ledger.head")" "$TOP/t/frozen/ledger.jsonl"
	gate-chain seal --reseal "$TOP/t/frozen/ledger.jsonl" | cmp - "$TOP/t/frozen/ledger.jsonl"
}

@test "a record that its seal would take past 256 MiB is refused" {
	[ -z "${AGENT_GATE_SANITIZER-}" ] || skip "a sanitizer needs more memory"
	run -2 gate-chain seal < <(echo {} | padded)
	[ "$output" = 'gate-chain: -:1: sealed, the record would be too large to read again' ]
}
