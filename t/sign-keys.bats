#!/usr/bin/env bats
# Keys, and agreement with the openssl command.
# shellcheck disable=SC2154 # run sets stderr
load sign

# openssl_options ALGORITHM: for pkeyutl, on the file "bytes".
openssl_options() {
	case $1 in
	EdDSA) options=(-rawin -in bytes) ;;
	*) options=(-rawin -in bytes -digest "sha${1:2}") ;;
	esac
}

# openssl_accepts ID ALGORITHM, with the signature on standard input.
openssl_accepts() {
	openssl_options "$2"
	from_base64url >signature
	openssl pkeyutl -verify -pubin -inkey "keys/$1.pem" -sigfile signature "${options[@]}"
}

# openssl_signs ID ALGORITHM
openssl_signs() {
	openssl_options "$2"
	openssl pkeyutl -sign -inkey "$1.key" "${options[@]}" | to_base64url
}

# refuses CAUSE KEY: with that cause, and none of the key.
refuses() {
	run -2 gate-sign sign --key "$2" --key-id a l </dev/null
	[[ $output == "gate-sign: $2: "*"$1"* && ${#lines[@]} -eq 1 ]]
	[[ $output != *"$(sed -n 2p "$2")"* ]]
}

@test "openssl accepts our signatures of events, and we accept its own, in every algorithm" {
	need openssl
	ledger r 1 >plain
	hash=$(hash_at plain 1)
	for algorithm in $ALGORITHMS; do
		trust "$algorithm" "$algorithm"
		sign "$algorithm" plain >l
		[ "$(jq -r .signatures.algorithm l)" = "$algorithm" ]
		printf '{"event_hash":"%s"}' "$hash" >bytes
		jq -r .signatures.signature l | openssl_accepts "$algorithm" "$algorithm"
		for spelling in "$(<bytes)" "$hash" "\"$hash\""; do
			printf %s "$spelling" >bytes
			with_signature "$(openssl_signs "$algorithm" "$algorithm")" <l | holds --keys keys
		done
		echo "$hash" >bytes
		with_signature "$(openssl_signs "$algorithm" "$algorithm")" <l | fails sign.mismatch@1
	done
	message >m
	run -2 sign RS256 m
	[[ $output == *'does not allow RS256' ]]
}

@test "approvals and messages are signed over the bytes that the manual states" {
	need openssl
	approval | sign a >signed
	decision='{"action":"deny","approver_id":"finance","justification":"over the limit for refunds","limit":'
	printf '%s500}' "$decision" >bytes
	jq -r .evidence.signature signed | openssl_accepts a ES256
	printf '%s500.0}' "$decision" >bytes
	with_signature "$(openssl_signs a ES256)" <signed | gate-sign verify --keys keys

	message | sign a >signed
	jq -cj '{nonce: .protocol.nonce, payload_hash: .hashes.payload_hash,
		"recipient.subject_id": "depot", "sender.agent_instance_id": "router-7", time}' signed >bytes
	jq -r .signature.sig signed | openssl_accepts a ES256
}

@test "keys from the openssl command work, in its older forms too" {
	need openssl
	openssl ecparam -genkey -name prime256v1 -out p256.key
	openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-384 -out p384.key
	openssl genrsa -traditional -out rsa.key 2048
	openssl genpkey -algorithm ed25519 -out ed.key
	for id in p256 p384 rsa ed; do
		openssl pkey -in "$id.key" -pubout -out "keys/$id.pem"
		ledger r 2 | sign "$id" | holds --keys keys
	done
	openssl rsa -in rsa.key -RSAPublicKey_out -out keys/rsa.pem
	ledger r 1 | sign rsa | holds --keys keys
}

@test "a key may have CRLF, a BOM, indentation and blank lines, or come from a pipe" {
	untidy() { printf '\357\273\277' && awk '{ printf "  %s \r\n\r\n", $0 }' "$1"; }
	untidy a.pem >keys/a.pem
	ledger r 1 | gate-sign sign --key <(untidy a.key) --key-id a | holds --keys keys
}

@test "an unusable private key is refused with its cause, and is neither shown nor prompted for" {
	need openssl
	ledger r 1 >l
	openssl pkey -in a.key -aes128 -passout pass:word -out pkcs8
	openssl ec -in a.key -aes128 -passout pass:word -out older
	openssl genrsa -out short 1024
	openssl ecparam -genkey -name secp521r1 -out curve
	openssl genpkey -algorithm x25519 -out exchange
	sed 3d a.key >shortened
	cat a.key b.key >two
	refuses encrypted pkcs8
	refuses encrypted older
	refuses '1024 bits' short
	refuses secp521r1 curve
	refuses X25519 exchange
	refuses 'no whole private key' shortened
	refuses 'more than one key' two
	refuses 'this is a public key' a.pem
	for id in ../x '' .hidden; do
		run -2 gate-sign sign --key a.key --key-id "$id" l
		[[ $output == *'--key-id takes the name of a file'* ]]
	done
	run -2 gate-sign sign --key a.key l
	[[ $output == *'needs --key-id'* ]]
}

@test "a folder of keys is usable whole, or refused" {
	ledger r 1 | sign a >l
	cp a.key keys/a.key
	echo junk | tee keys/README >keys/._a.pem
	holds --keys keys/ l
	cp a.key keys/secret.pem
	run -2 gate-chain verify --keys keys l
	[[ $output == 'gate-chain: keys/secret.pem: this is a private key'* ]]
	echo junk >keys/secret.pem
	run -2 gate-sign verify --keys keys l
	[[ $output == *'no whole public key'* ]]
	mkdir none
	run -2 gate-sign verify --keys none l
	[[ $output == *'holds no public key'* ]]
	run -2 gate-sign verify --keys a.pem l
	[[ $output == *'not a folder'* ]]
}

@test "keygen keeps the private key private, and overwrites nothing" {
	umask 0
	run -0 gate-sign keygen k
	[ "$output" = '' ]
	[ -n "$(find k.key -perm 600)" ]
	before=$(cat k.key k.pem)
	run -2 gate-sign keygen k
	[ "$output" = 'gate-sign: k.key: the file exists, and a key is never overwritten' ]
	[ "$(cat k.key k.pem)" = "$before" ]
	rm k.key
	run -2 gate-sign keygen k
	[ ! -e k.key ]
	ln -s elsewhere link.key
	run -2 gate-sign keygen link
	[ ! -e elsewhere ]
}

@test "keygen leaves no half of a pair when a write fails" {
	run -2 sh -c 'ulimit -f 1 && exec gate-sign keygen --algorithm RS256 k'
	[[ $output == 'gate-sign: k.key: '* && ! -e k.key && ! -e k.pem ]]
}

@test "a private key is not shown where it is given for a name, or for another kind of file" {
	ledger r 1 >l
	gate-sign keygen --algorithm EdDSA log
	for secret in "$(<log.key)" "$(base64 <log.key | tr -d '\n')"; do
		for command in 'gate-chain seal --key-id a --key' 'gate-chain verify --keys' \
			'gate-chain checkpoint --origin o --key' 'gate-sign attest --subject l --key'; do
			# shellcheck disable=SC2086 # a command and its options
			run -2 $command="$secret" l
			[[ $output == *'[a key, not shown; '*'its file]' ]]
			[[ $output != *"${secret:30:40}"* ]]
		done
	done
	for command in 'verify --checkpoint-key log.pem --checkpoint' 'prove --line 1 --checkpoint' \
		'checkpoint --key log.key --origin o --since' 'check-proof --checkpoint-key log.pem'; do
		# shellcheck disable=SC2086 # a command and its options
		run -2 gate-chain $command log.key l
		[ "$output" = 'gate-chain: log.key: this is a private key, not a checkpoint or a proof' ]
	done
}

@test "a key on standard input never swallows the records behind it" {
	echo {} | tee record | cat a.key - >both
	for key in - /dev/stdin; do
		for command in 'gate-chain seal' 'gate-chain seal record -' 'gate-chain append l' \
			'gate-sign sign --allow-empty'; do
			run -2 sh -c "cat both | $command --key $key --key-id a"
			[[ $output == *'standard input cannot give both the key and the records'* ]]
		done
		run -0 gate-chain seal --key "$key" --key-id a record <a.key
		[[ $output == *'"signing_key_id":"a"'* ]]
	done
}

@test "a FIFO among the keys is refused, and not waited for" {
	mkfifo keys/pipe.pem
	run -2 timeout 10 gate-sign verify --keys keys "$FROZEN/signed-ledger.jsonl"
	[ "$output" = 'gate-sign: keys/pipe.pem: a key in a --keys folder must be a regular file' ]
}

@test "OpenSSL's configuration changes nothing" {
	printf '%s\n' openssl_conf=top '[top]' alg_section=all '[all]' default_properties=fips=yes >conf
	export OPENSSL_CONF=$PWD/conf
	holds --keys "$FROZEN/keys" "$FROZEN/signed-ledger.jsonl"
	trust c
	approval | sign c | gate-sign verify --keys keys
}

@test "keygen syncs each key and its name" {
	need_strace
	mkdir new
	run -0 syncs gate-sign keygen new/k
	[ "${lines[*]}" = "./new/k.key ./new ./new/k.pem ./new" ]
}

@test "two files of one key id are refused" {
	[ ! -e keys/a.PEM ] || skip "file names ignore letter case here"
	cp b.pem keys/a.PEM
	run -2 gate-sign verify --keys keys </dev/null
	[ "$output" = 'gate-sign: keys/a.pem: another file in the folder has the same key id' ]
}

@test "--key-id without --key seals nothing" {
	run -2 gate-chain seal --key-id a <<<{}
	[[ $output == 'gate-chain: --key-id needs --key'* ]]
}
