# Every way of handing a command a file, and the forms in which people save one.
# shellcheck disable=SC2016,SC2034 # eval expands the table

# The status for the clean sample, the sample, and a command that reads it as "$f". $c has the rest.
READERS='
0 ledger.json   gate-canon -- "$f"
0 rules.yaml    gate-canon --yaml -- "$f"
0 ledger.json   gate-hash -- "$f"
0 rules.yaml    gate-hash --yaml -- "$f"
0 run.json      gate-select ".sequence_number == 1" -- "$f" | gate-canon
0 run.json      gate-validate -- "$f"
1 schema.json   gate-validate --schema="$f" $c/pass.json
1 schema.json   gate-validate --schema $c/ref.json --ref "urn:x:part=$f" $c/pass.json
0 events.json   gate-normalize -- "$f"
0 source.yaml   gate-normalize --source="$f" $c/log.json
0 log.json      gate-normalize --source $c/source.yaml --sensor="$f" $c/log.json
0 events.json   agent-gate-policy-result -- "$f"
0 policy.json   gate-result --node n --tool t --audit-valid true -- "$f"
0 audit.json    gate-result --node n --tool t --audit="$f" $c/policy.json
0 policy.json   agent-gate-run --node n --tool t --audit-bin $c/auditor --policy-result="$f" true
0 events.json   agent-gate-run --node n --tool t --audit-bin $c/auditor --events="$f" true
0 pass.json     gate-reduce -- "$f"
1 fail.json     agent-gate-decide --format json -- "$f"
1 rules.yaml    gate-reduce --rules="$f" $c/pass.json
0 log.json      gate-chain seal -- "$f" | gate-chain head
0 log.json      rm -f l; gate-chain append l <"$f" && gate-chain head l
0 ledger.json   gate-chain verify -- "$f"
0 ledger.json   cat -- "$f" >l && gate-chain append l <$c/log.json && gate-chain head l
0 ledger.json   gate-chain head -- "$f"
0 ledger.json   gate-chain verify --segment -- "$f" | gate-chain stitch --segments 1
0 segments.json gate-chain stitch --segments 1 -- "$f"
0 run.json      gate-chain link -- "$f"
0 ledger.json   gate-chain checkpoint --key $c/k.key --origin o -- "$f"
0 k.key         gate-chain checkpoint --key="$f" --origin o $c/ledger.json
0 since.note    gate-chain checkpoint --key $c/k.key --origin o --since="$f" $c/ledger.json
0 since.note    gate-chain verify --checkpoint="$f" --checkpoint-key $c/k.pem $c/ledger.json
0 k.pem         gate-chain verify --checkpoint $c/since.note --checkpoint-key="$f" $c/ledger.json
0 since.note    gate-chain prove --event 2 --checkpoint="$f" $c/ledger.json
0 ledger.json   gate-chain prove --event 2 --checkpoint $c/since.note -- "$f"
0 proof.note    gate-chain check-proof --checkpoint-key $c/k.pem -- "$f" $c/event.json
0 event.json    gate-chain check-proof --checkpoint-key $c/k.pem -- $c/proof.note "$f"
0 k.key         gate-chain seal --key="$f" --key-id k $c/log.json
0 keys          gate-chain verify --mixed --keys="$f" $c/signed.json
0 ledger.json   gate-sign sign --key $c/k.key --key-id k -- "$f" | gate-canon
0 signed.json   gate-sign verify --keys $c/keys -- "$f"
0 pass.json     gate-sign attest --key $c/k.key --subject $c/auditor -- "$f" >e && gate-sign check --keys $c/keys --subject $c/auditor e
0 envelope.json gate-sign check --keys $c/keys --subject $c/auditor --print -- "$f"
0 run.json      agent-gate-verify --hashes-only -- "$f"
0 catalog.yaml  gate-controls list --catalog="$f"
0 run.json      gate-controls assess --tier bounded --hashes-only -- "$f"
0 run.json      gate-report --hashes-only -- "$f" | grep -c "<tr"
'

# make_samples: in the current folder.
make_samples() {
	local frozen=$TOP/t/frozen

	printf '{"n": %s, "by": "Zoë"}\n' 1 2.5 3 | gate-chain seal >ledger.json
	gate-chain verify --segment ledger.json >segments.json
	cp "$frozen/signed-ledger.jsonl" signed.json
	cp "$frozen/policy-result.events.jsonl" events.json
	cp "$frozen/policy-result.json" policy.json
	cp "$frozen/result-pass.json" pass.json
	cp "$frozen/result-fail.json" fail.json
	cat "$TOP"/examples/evidence-chain/evidence/*.jsonl >run.json
	cp "$TOP/share/controls.yaml" catalog.yaml
	cat >source.yaml <<-'END'
		name: door
		summary: the log of a door
		recognise:
		  .DOOR: {type: string}
		suspect:
		  .open: true
		map: |
		  {policy: (.DOOR | ascii_downcase), severity: "HIGH",
		   message: "\(.width * 1.5) m at \(.at | todate), \(.at | strftime("%A %H"))"}
	END
	cat >rules.yaml <<-'END'
		rules:
		  - id: quiet
		    require: |
		      # the share that may be noisy
		      (.policy_violations | length) < 0.5
		    message: >-
		      something
		      was reported
	END
	echo '{"DOOR": "INNER", "open": true, "width": 0.75, "at": 1700000000}' >log.json
	echo '{"required": ["node"], "properties": {"node": {"pattern": "^I"}}}' >schema.json
	echo '{"$ref": "urn:x:part"}' >ref.json
	cat >auditor <<-'END'
		#!/bin/sh
		case $1 in
		run) echo '{"audit_session_id": "s", "exit_code": 0}' ;;
		*) echo '{"verification": {"valid": true}}' ;;
		esac
	END
	chmod +x auditor
	gate-audit gather --agent-tool t true >audit.json
	gate-sign keygen --algorithm EdDSA k
	mkdir keys
	cp k.pem "$frozen"/keys/* keys
	gate-chain checkpoint --key k.key --origin o ledger.json >since.note
	gate-chain prove --event 2 --checkpoint since.note ledger.json >proof.note
	sed -n 2p ledger.json >event.json
	gate-sign attest --key k.key --subject auditor pass.json >envelope.json
}

# save FORM NAME: standard input in that form, where a file of that name can have it.
save() {
	case $1:$2 in
	crlf:*) sed 's/$/\r/' ;;
	bom:*) printf '\357\273\277' && cat ;;
	no-last-newline:*) printf %s "$(cat)" ;;
	blank-lines:*.note) echo && cat && echo ;;
	blank-lines:*.yaml) sed 's/^[a-z]/\n&/; $G' ;;
	blank-lines:*) echo && sed G ;;
	indented:*.json) jq --tab . ;;
	indented:*) sed 's/^/    /' ;;
	reordered:*.json) jq -c 'walk(if type == "object" then to_entries | reverse | from_entries else . end)' ;;
	utf-16:*) printf '\377\376' && iconv -f UTF-8 -t UTF-16LE ;;
	latin-1:*.json) LC_ALL=C sed $'s/"/"\351/' ;;
	latin-1:*) printf '# caf\351\n' && cat ;;
	*) cat ;;
	esac
}

# save_samples FORM [PREFIX]: into the current folder, each name behind the prefix.
save_samples() (
	trap - DEBUG # bats would trace each step
	mkdir -- "${2-}keys"
	for file in "$CLEAN"/*.* "$CLEAN"/keys/*; do
		save "$1" "${file##*/}" <"$file" >"${2-}${file#"$CLEAN"/}"
	done
)

# read_samples [PREFIX]: a line for each reader, with its status and all that it wrote.
read_samples() (
	trap - DEBUG ERR
	set +e -o pipefail
	c=$CLEAN
	while read -r _ sample command; do
		[ -n "$sample" ] || continue
		f=${1-}$sample
		eval "$command" >out 2>&1 </dev/null
		status=$?
		IFS= read -rd '' wrote <out
		printf '%s %s %s => %s\n' "$status" "$sample" "$command" "${wrote//$'\n'/ }"
	done <<<"$READERS" | sed -E 's/("line": ?|\.json:|\.yaml:|lines? )[0-9]+/\1N/g'
)
