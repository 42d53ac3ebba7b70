#!/usr/bin/env bats
# gate-sign attest and check: a verdict, bound to the artifact that it let through.
# shellcheck disable=SC2154 # run sets stderr
load common
load results

TYPE=application/vnd.in-toto+json
PREDICATE=https://in-toto.io/attestation/test-result/v0.1

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$BATS_TEST_TMPDIR/home
	gate-sign keygen ci
	mkdir keys && cp ci.pem keys/
	echo 'release 1' >app
	result a >pass.json
	result b "[$(violation CRITICAL 'read a key' fs.secrets)]" >fail.json
}

attest() {
	gate-sign attest --key ci.key --subject app "$@"
}

check() {
	gate-sign check --keys keys --subject app "$@"
}

statement() {
	jq -j '.payload | @base64d' "$@"
}

sha256() {
	sha256sum "$@" | cut -c 1-64
}

# envelope [TYPE]: sign standard input with openssl, as another producer would.
envelope() {
	local type=${1:-$TYPE}
	cat >payload
	{ printf 'DSSEv1 %d %s %d ' "${#type}" "$type" "$(wc -c <payload)" && cat payload; } |
		openssl dgst -sha256 -sign ci.key >sig
	printf '{"payloadType":"%s","payload":"%s","signatures":[{"keyid":"../x","sig":"%s"}]}\n' \
		"$type" "$(openssl base64 -A <payload)" "$(openssl base64 -A <sig)"
}

# objects FAULT MESSAGE ARGUMENT...: check fails with this one finding. MESSAGE is a pattern.
objects() {
	run -1 --separate-stderr check --print "${@:3}"
	[ "${#lines[@]}" -eq 1 ]
	# shellcheck disable=SC2053
	[[ $(jq -r '"\(.policy) \(.severity) \(.message)"' <<<"$output") == "gate.attest.$1 CRITICAL "$2 ]]
	[[ $stderr == "gate-sign: "*": the attestation does not hold" ]]
}

@test "a PASS is signed and checked, in every algorithm, among other keys" {
	for algorithm in ES256 ES384 RS256 EdDSA; do
		gate-sign keygen --algorithm $algorithm "keys/$algorithm"
	done
	for algorithm in ES256 ES384 RS256 EdDSA; do
		gate-sign attest --key "keys/$algorithm.key" --subject app pass.json >signed
		run -0 --separate-stderr check signed
		[ "$output" = "" ]
		[ "$stderr" = "gate-sign: app: PASSED, signed by $algorithm" ]
	done
}

@test "the statement is canonical, and names the subjects, the criteria and the results" {
	echo docs >$'a "b"\né'
	attest --subject $'a "b"\né' --require-success --fail-on HIGH --expect-node a pass.json >signed
	options='["--fail-on","HIGH","--require-success","--expect-node","a"]'
	jq -ncjS --arg app "$(sha256 app)" --arg docs "$(echo docs | sha256)" \
		--arg pass "$(sha256 pass.json)" --arg type $PREDICATE \
		--argjson options "$options" --arg criteria "$(printf %s "$options" | sha256)" '
		def file($name; $sha256): {$name, digest: {$sha256}};
		{_type: "https://in-toto.io/Statement/v1", predicateType: $type,
		 subject: [file("app"; $app), file("a \"b\"\né"; $docs)],
		 predicate: {result: "PASSED", failedTests: [], configuration:
		  [file("agent-gate"; $criteria) + {annotations: {$options}}, file("pass.json"; $pass)]}}
	' >expected
	statement signed | cmp - expected
	check --print signed | cmp - expected
}

@test "the digests are of the bytes that were judged: pipes, gzip, a BOM and many chunks" {
	yes "$(<pass.json)" | head -n 20000 >many
	gzip -c many >many.gz
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' pass.json; } >windows
	for jobs in 1 4; do
		dribble <pass.json | attest -j $jobs <(cat many) many.gz - windows >signed
		diff <(sha256 many many.gz pass.json windows) \
			<(statement signed | jq -r '.predicate.configuration[1:][].digest.sha256')
	done
}

@test "a FAIL is not signed" {
	run -1 --separate-stderr attest pass.json fail.json
	[ "$output" = "" ]
	[ "${stderr_lines[0]}" = "gate-sign: the verdict is FAIL: b: read a key" ]
	[ "${stderr_lines[1]}" = "gate-sign: nothing was signed; --even-failed signs a FAIL" ]
}

@test "a FAIL that was signed with --even-failed does not check" {
	run -1 --separate-stderr attest --even-failed pass.json fail.json
	echo "$output" >signed
	[ "$(statement signed | jq -r .predicate.result)" = FAILED ]
	objects failed 'the signed verdict is FAILED: fs.secrets: b: read a key' signed
}

@test "the verdict is gate-reduce's, under each option and for missing evidence" {
	result c "[$(violation HIGH)]" '{"exit_code":3,"audit_valid":true}' >weak.json
	head -c 50 pass.json >cut.json
	: >empty.json
	attest weak.json | check
	for arguments in '--fail-on high weak.json' '--require-success weak.json' \
		'--expect-node z pass.json' 'pass.json absent.json' cut.json empty.json app . ''; do
		read -ra words <<<"$arguments"
		run -1 gate-reduce "${words[@]}" </dev/null
		reason=${lines[1]#reason: }
		reason=${reason%% "(--allow-empty"*} # advice that only gate-reduce can give
		run -1 --separate-stderr attest "${words[@]}" </dev/null
		[ "$output" = "" ]
		[ "${stderr_lines[0]}" = "gate-sign: the verdict is FAIL: $reason" ]
	done
}

@test "a file that was not read to its end gets no digest, and spoils no other" {
	head -c 50 pass.json >cut.json
	run -1 --separate-stderr attest --even-failed cut.json absent.json pass.json
	[ "$(statement <<<"$output" | jq -r '.predicate.configuration[1:][] | .name, .digest.sha256')" = \
		"pass.json"$'\n'"$(sha256 pass.json)" ]
}

@test "subjects are matched by their own bytes, and every one must be" {
	gzip -c app >app.gz
	attest pass.json >signed
	cp app renamed
	gate-sign check --keys keys --subject renamed --subject - signed <app
	objects subject '*no subject has the hash of app.gz' --subject app.gz signed
	echo 'release 2' >app
	objects subject 'the verdict is about another artifact: no subject has the hash of app' signed
}

@test "an unknown key, an edited payload and a lost signature do not check" {
	gate-sign keygen stranger
	gate-sign attest --key stranger.key --subject app pass.json >unknown
	objects signature 'no trusted key signed this: *' unknown
	attest --even-failed fail.json >signed || [ $? -eq 1 ]
	attest pass.json | jq --slurpfile failed signed '.signatures = $failed[0].signatures' >edited
	objects signature 'no trusted key signed this: *' edited
	attest pass.json >signed
	for edit in '.signatures = []' 'del(.signatures)' '.signatures |= {a: .[0]}'; do
		objects signature 'the envelope is not signed' <(jq "$edit" signed)
	done
	for sig in '""' null '"!"' '"AAAA"'; do
		objects signature 'no trusted key *' <(jq ".signatures[0].sig = $sig" signed)
	done
}

@test "another type, or any result but a clean PASSED, does not check though it is signed" {
	need openssl
	attest pass.json | statement >good
	envelope <good | check
	envelope application/json <good >signed
	objects type "the envelope's payloadType is not $TYPE" signed
	objects signature 'no trusted key *' <(jq ".payloadType = \"$TYPE\"" signed)
	while IFS=';' read -r fault message edit; do
		jq "$edit" good | envelope >signed
		objects "$fault" "$message" signed
	done <<-'END'
		type;*_type is not *;._type = "https://in-toto.io/Statement/v0.1"
		type;*_type is not *;[.]
		type;*predicateType is not *;.predicateType = "https://slsa.dev/provenance/v1"
		subject;*another artifact*;.subject = []
		subject;*another artifact*;.subject |= {a: .[0]}
		failed;*is not PASSED;.predicate.result = "WARNED"
		failed;*is not PASSED;del(.predicate)
		failed;*lists a failure: t;.predicate.failedTests = ["t"]
		failed;*lists a failure;.predicate.failedTests = "t"
	END
	sed 's/"result":/"result":"FAILED",&/' good | envelope >signed
	objects malformed 'the signed payload is not JSON: *' signed
}

@test "an envelope holds however it is saved, and only its payload counts" {
	attest --expect-node '???>>>' <(result '???>>>') >signed
	grep -q '"payload":"[^"]*[+/]' signed
	jq '(.payload, .signatures[].sig) |= (gsub("\\+"; "-") | gsub("/"; "_") | gsub("="; ""))' signed |
		check
	jq '.signatures |= [{sig: "AAAA"}, 7] + . | .predicate.result = "FAILED"' signed | check
	{ printf '\xef\xbb\xbf' && jq . signed | sed 's/$/\r/'; } | gzip | check -
	jq '.payloadType |= 0' signed | sed 's|: 0|: "application\\/vnd.in-toto+json"|' | check
}

@test "what is no envelope never checks" {
	attest pass.json >signed
	objects malformed 'not a DSSE envelope: *' pass.json
	objects malformed 'not a DSSE envelope: *' <(statement signed)
	objects malformed 'not a DSSE envelope: *' <(jq '.payload += "!"' signed)
	objects malformed '*more than 16 signatures' <(jq '.signatures |= [.[0], range(16)]' signed)
	head -c 100 signed >short
	cat signed signed >twice
	sed 's/^{/{"payload":"",/' signed >doubled
	for file in short twice doubled /dev/null absent; do
		run -2 --separate-stderr check $file
		[ "$output" = "" ]
		[[ $stderr == "gate-sign: $file:"* ]]
	done
}

@test "--collect writes one policy result" {
	attest pass.json >signed
	[ "$(check --collect signed | jq -c .)" = '{"policy_violations":[]}' ]
	run -1 --separate-stderr check --collect pass.json
	[ "$(jq -r '.policy_violations[].policy' <<<"$output")" = gate.attest.malformed ]
}

@test "a mistake in the arguments, or a full disk, is status 2" {
	attest pass.json >signed
	while IFS=';' read -r message arguments; do
		read -ra words <<<"$arguments"
		run -2 --separate-stderr gate-sign "${words[@]}" </dev/null
		[ "$output" = "" ]
		[[ $stderr == "gate-sign: $message"* ]]
	done <<-'END'
		--key is needed;attest --subject app pass.json
		--subject is needed;attest --key ci.key pass.json
		ci.pem: ;attest --key ci.pem --subject app pass.json
		absent: No such file;attest --key ci.key --subject absent pass.json
		standard input can be read only once;attest --key ci.key --subject -
		--fail-on takes;attest --key ci.key --subject app --fail-on bad pass.json
		--keys is needed;check --subject app signed
		--subject is needed;check --keys keys signed
		standard input can be read only once;check --keys keys --subject - -
		name one envelope;check --keys keys --subject app signed signed
		--print and --collect;check --keys keys --subject app --print --collect signed
	END
	[ -w /dev/full ] || skip "there is no /dev/full"
	attest pass.json >/dev/full || full=$?
	[ "$full" -eq 2 ]
}

@test "a frozen attestation still checks" {
	gate-sign check --keys "$TOP/t/frozen/attestation-keys" --subject app --print \
		"$TOP/t/frozen/attestation.json" >printed
	[ "$(jq -r '.predicate.configuration[1].digest.sha256' printed)" = \
		"$(sha256 "$TOP/t/frozen/result-pass.json")" ]
}

cosign_checks() {
	cosign verify-blob-attestation --insecure-ignore-tlog --type $PREDICATE \
		--key "$1" --signature signed "${@:2}"
}

@test "cosign accepts our attestations, for their subject alone" {
	need cosign
	for algorithm in ES256 ES384 RS256 EdDSA; do
		echo $algorithm
		digest=()
		[ $algorithm != ES384 ] || digest=(--signature-digest-algorithm sha384)
		gate-sign keygen --algorithm $algorithm $algorithm
		gate-sign attest --key $algorithm.key --subject app pass.json >signed
		run -0 cosign_checks $algorithm.pem "${digest[@]}" app
		[[ $output == *"Verified OK"* ]]
	done
	run -1 cosign_checks EdDSA.pem pass.json
	run -1 cosign_checks ci.pem app
}

@test "cosign alone accepts a signed FAIL, which is why one needs --even-failed" {
	need cosign
	attest --even-failed fail.json >signed || [ $? -eq 1 ]
	run -0 cosign_checks ci.pem app
	run -1 check signed
}

@test "an empty result is not attested, and no option is suggested that attest lacks" {
	: >empty.json
	run -1 --separate-stderr attest empty.json
	[ "$output" = "" ]
	[[ $stderr == *"empty.json: it is empty"$'\n'* ]]
}
