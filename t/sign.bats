#!/usr/bin/env bats
# Signing and verifying ledger events, approvals and agent messages.
# shellcheck disable=SC2154 # run sets stderr
load sign

@test "a signed ledger holds, and the summary says what that proves" {
	ledger r 3 | sign a >l
	run -0 --separate-stderr gate-chain verify --keys keys l
	[ "$output" = '' ]
	[ "$stderr" = 'gate-chain: 3 events in 1 chain: every hash, link and signature holds
gate-chain: not proven: a cut tail shows only against --head or --checkpoint' ]
	run -0 gate-sign verify --keys keys l
	[ "${lines[0]}" = 'gate-sign: 3 events: every signature holds' ]
	run -2 gate-chain verify l
	[[ $output == *'l:1: '*--keys*--hashes-only* ]]
	run -2 gate-chain verify --keys keys --hashes-only l
	[[ $output == *'give one of them'* ]]
}

@test "a ledger holds across a rotation only while both keys are trusted" {
	trust c EdDSA
	ledger r 2 >plain
	{ pick plain 1 | sign a && pick plain 2 | sign c; } >l
	holds --keys keys l
	rm keys/a.pem
	both_fail sign.unknown-key@1 l
}

@test "an empty, null, stripped or damaged signature fails at its line" {
	ledger r 3 | sign a >l
	for edit in '.signatures.signature = ""' '.signatures.signature = null' \
		'del(.signatures.signature)' 'del(.signatures)' '.signatures = []'; do
		jq -c "if .n == 2 then $edit else . end" l >edited
		both_fail sign.unsigned@2 edited
	done
	for edit in '= 7' '+= "!"' '= " " + .signatures.signature' '= "AB"' '= "A"' '= "===="' '= "A-A+"' \
		'= "AA==AAAA"' '= "AAA AAAA"' '= "    AAAA"' '= "AAAA===="' '= "AA="'; do
		jq -c "if .n == 2 then .signatures.signature $edit else . end" l >edited
		both_fail sign.damaged@2 edited
	done
	sed 1q l | with_signature AAAA >edited
	both_fail sign.mismatch@1 edited
}

@test "a key id is looked up, and never made into a path" {
	ledger r 1 | sign a >l
	cp a.pem x.pem
	for id in '"../x"' "\"$PWD/x\"" '"./a"' '"a.pem"' '"A"' '"a\u0000"' '""' null 7; do
		jq -c ".signatures.signing_key_id = $id" l >edited
		both_fail sign.unknown-key@1 edited
	done
	jq -c '.signatures.signing_key_id = "b"' l >edited
	both_fail sign.mismatch@1 edited
	grep -qF 'key \"b\" did not sign this event' findings
}

@test "the stated algorithm must be the key's" {
	ledger r 1 | sign a >l
	for algorithm in ES384 RS256 EdDSA HS256 none ''; do
		sed "s/ES256/$algorithm/" l >edited
		both_fail sign.algorithm@1 edited
		grep -qF 'is for ES256' findings
	done
	jq -c 'del(.signatures.algorithm)' l | holds --keys keys
}

@test "a signature vouches for no event but the one whose hash is recomputed" {
	ledger r 2 | sign a >l
	sed 2s/paid/owed/ l >edited
	both_fail chain.hash-mismatch@2 edited
	run -2 sign a edited
	[[ $output == *'edited:2: cannot sign: edited event'* ]]
	{ pick l 1 && rival l 2 | jq -c ".signatures = $(pick l 2 | jq -c .signatures)"; } >forged
	both_fail sign.mismatch@2 forged
}

@test "the findings are the same on any number of threads" {
	ledger r 1500 | sign a | sed '700s/"a"/"b"/; 1400s/"a"/"c"/' >l
	for jobs in 1 4; do
		reports 'sign.mismatch@700 sign.unknown-key@1400' gate-chain verify --keys keys -j "$jobs" l
		fails 'sign.mismatch@700 sign.unknown-key@1400' -j "$jobs" l
	done
}

@test "sign keeps all else as it was spelled, and passes other records on" {
	{ approval && message && echo '{"other": 1.0E2}'; } >in
	run -0 --separate-stderr sign a in
	[ "$stderr" = 'gate-sign: passed on 1 other record unsigned' ]
	[[ ${lines[0]} == *':0.50,'*':500.0,'*'"evidence":{"signing_key_id":"a",'*'"ledger_event_id"'* ]]
	[[ ${lines[1]} == *'"kg":2.50'*'"signature":{"key_id":"a","algorithm":"ES256","sig":"'* ]]
	[ "${lines[2]}" = '{"other":1.0E2}' ]
	sed 2q <<<"$output" >signed
	gate-validate signed
	run -0 gate-sign verify --keys keys signed
	[ "$output" = 'gate-sign: 1 approval, 1 agent message: every signature holds' ]
	run -0 --separate-stderr sign b signed
	[ "$stderr" = 'gate-sign: replaced 2 signatures' ]
	rm keys/a.pem
	gate-sign verify --keys keys <<<"$output"
}

@test "an edit to any signed part of an approval or a message fails" {
	approval >plain
	fails sign.unsigned@1 plain
	sign a plain | sed s/deny/approve/ | fails sign.mismatch@1
	sign a plain | sed s/action/verb/ | fails sign.damaged@1
	approval 9007199254740993 | sign a >large
	gate-sign verify --keys keys large
	sed s/740993/740992/ large | fails sign.mismatch@1

	message | fails sign.unsigned@1
	message | sign a >m
	for edit in s/09:14/09:15/ s/n-0123/n-3210/ s/router-7/router-8/ s/depot/store/; do
		sed "$edit" m | fails sign.mismatch@1
	done
	sed s/nonce/once/ m | fails sign.damaged@1
	sed s/2.50/9/ m >edited
	fails sign.payload-hash@1 edited
	gate-hash --of .payload --into .hashes.payload_hash edited | fails sign.mismatch@1
	run -2 sign a edited
	[[ $output == *'edited:1: '*'payload_hash is not the hash'* ]]
}

@test "a sealed approval or message needs both of its signatures" {
	{ approval && message; } >plain
	sign b plain | gate-chain seal >sealed
	fails 'sign.unsigned@1 sign.unsigned@2' sealed
	gate-sign verify --keys keys --skip-events sealed
	sign a sealed >both
	run -0 gate-sign verify --keys keys both
	[[ $output == *'2 events, 1 approval, 1 agent message: every'* ]]
	rm keys/b.pem
	holds --keys keys both
	fails 'sign.unknown-key@1 sign.unknown-key@2' both
	gate-chain seal plain >early
	run -2 sign a early
	[[ $output == *'sign it before it is sealed' ]]
}

@test "no record to check is no pass, and malformed input leaves no policy result" {
	echo '{"other":1}' >other
	run -2 gate-sign verify --keys keys other
	[[ $output == *--allow-empty* ]]
	run -2 sign a other
	[[ $output == *--allow-empty* ]]
	sign a --allow-empty other
	gate-sign verify --keys keys --allow-empty --collect other | jq -e '.policy_violations == []'
	approval >plain
	run -2 gate-sign verify --keys keys --run another plain
	[[ $output == *'of run another'* ]]
	run -1 --separate-stderr gate-sign verify --keys keys --collect plain
	jq -e '.policy_violations[0].message | startswith("plain:1: unsigned approval")' <<<"$output"
	echo '{"cut":' >>plain
	run -2 --separate-stderr gate-sign verify --keys keys --collect plain
	run ! jq -e . <<<"$output"
}

@test "--keys alone anchors agent-gate-verify, which then checks messages too" {
	cat "$TOP"/examples/evidence-chain/evidence/*.jsonl >plain
	sign a plain >e
	agent-gate-verify --keys keys e | agent-gate-decide -
	run -1 --separate-stderr agent-gate-verify --keys keys plain
	jq -e '(.execution.audit_valid | not) and [.policy_violations[].policy] == ["gate.sign.unsigned"]' <<<"$output"
	message | sign b >m
	agent-gate-verify --keys keys e m
	sed s/depot/store/ m >edited
	agent-gate-verify --hashes-only e edited
	run -1 --separate-stderr agent-gate-verify --keys keys e edited
	jq -e '(.execution.audit_valid | not) and [.policy_violations[].policy] == ["gate.sign.mismatch"]' <<<"$output"
	for wrong in '--keys absent' '--keys keys --hashes-only'; do
		# shellcheck disable=SC2086
		run -2 --separate-stderr agent-gate-verify $wrong e
		jq -e '[.policy_violations[].policy] == ["agent-gate.missing-evidence"]' <<<"$output"
	done
}

@test "agent-gate-verify lets signed events follow a checkpoint" {
	trust log EdDSA
	evidence=$TOP/examples/evidence-chain/evidence
	message | sign b | cat "$evidence/ledger.jsonl" - | gate-chain seal --reseal | sign a >l
	sed 1q l | gate-chain checkpoint --key log.key --origin example.com/l >note
	set -- --checkpoint note --checkpoint-key log.pem l "$evidence"/{decision,request,response,trace}.jsonl
	agent-gate-verify --keys keys "$@"
	run -1 agent-gate-verify --hashes-only "$@"
	[[ $output == *checkpoint-passed* ]]
}

@test "frozen keys and signed records stay readable" {
	holds --keys "$FROZEN/keys" "$FROZEN/signed-ledger.jsonl"
	run -0 gate-sign verify --keys "$FROZEN/keys" "$FROZEN/signed-ledger.jsonl"
	[ "${lines[0]}" = 'gate-sign: 6 events, 1 approval, 1 agent message: every signature holds' ]
}

@test "one ECDSA signature holds as DER and as r and s, where r starts with a zero byte" {
	need openssl
	raw=$(jq -r .signatures.signature "$FROZEN/signed-raw.jsonl" | from_base64url | od -An -v -tx1 | tr -d ' \n')
	[[ $raw == 00* && ${#raw} -eq 128 ]]
	holds --keys "$FROZEN/keys" "$FROZEN/signed-raw.jsonl"
	printf 'asn1=SEQUENCE:pair\n[pair]\nr=INTEGER:0x%s\ns=INTEGER:0x%s\n' "${raw:0:64}" "${raw:64}" >pair
	openssl asn1parse -genconf pair -noout -out der
	with_signature "$(to_base64url <der)" <"$FROZEN/signed-raw.jsonl" | holds --keys "$FROZEN/keys"
}

@test "gate-python's signatures hold" {
	need_shared
	samples=$SHARED/samples/gate-python
	holds --keys "$samples/keys" "$samples/ledger.jsonl"
	run -0 gate-sign verify --keys "$samples/keys" "$samples"/run-*.jsonl
	[ "${lines[0]}" = 'gate-sign: 8 events, 1 approval: every signature holds' ]
	agent-gate-verify --keys "$samples/keys" "$samples/run-clean.jsonl"
	sed 's/refund limit/refund rules/' "$samples/run-clean.jsonl" >edited
	run -1 agent-gate-verify --keys "$samples/keys" edited
	[[ $output == *'did not sign this approval'* ]]
}

@test "a record with nothing to sign, or no place for a signature, is refused" {
	while IFS='|' read -r kind edit cause; do
		$kind | sed "$edit" >in
		run -2 sign a in
		[[ $output == "gate-sign: in:1: $cause"* ]]
	done <<-'END'
		approval|s/"action":"deny",//|the approval has no .decision.action
		approval|s/"evidence":{.*/"evidence":[1]}/|the signature belongs in .evidence, which is an array
		message|s/"nonce":"[^"]*"/"nonce":7/|the agent message has no string at .protocol.nonce
		message|s/"nonce":"/&\\ud800/|an unpaired surrogate escape
	END
}

@test "a record that its signature would take past 256 MiB is refused" {
	[ -z "${AGENT_GATE_SANITIZER-}" ] || skip "a sanitizer needs more memory"
	run -2 sign a < <(approval | padded)
	[ "$output" = 'gate-sign: -:1: signed, the record would be too large to read again' ]
}

@test "verify refuses a value that is no record" {
	{ approval | sign a && echo 7; } >in
	run -2 gate-sign verify --keys keys in
	[ "$output" = 'gate-sign: in:2: a record must be a JSON object, not a number' ]
}

@test "a signature of any length that the key did not make is a mismatch" {
	for digits in 1 85 201; do
		approval | sign a | with_signature "$(printf "%0${digits}dA" 1)" >in
		fails sign.mismatch@1 in
	done
}
