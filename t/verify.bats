#!/usr/bin/env bats
# agent-gate-verify on honest evidence and on broken evidence.
# shellcheck disable=SC2154 # run sets stderr
load verify

# Write a second run, which was refused, to other/, and a ledger of both runs to both.
second_run() {
	mkdir other
	for file in e/*; do
		refuse "$file" | sed 's/"3f6c/"4f6c/g; s/"d1c4/"e1c4/g; s/"1ed6/"2ed6/g; s/"5be0/"6be0/g' \
			>"other/${file#e/}"
	done
	gate-chain seal --reseal e/ledger.jsonl other/ledger.jsonl >both
}

@test "honest evidence gives a whole result that passes" {
	verify 0 --head "$HEAD" e/*.jsonl
	diff - result.json <<-EOF
		{
		  "agent_id": "agent-gate-verify",
		  "agent_tool": "agent-gate-verify",
		  "execution": {
		    "audit_session_id": "$HEAD",
		    "audit_valid": true,
		    "exit_code": 0
		  },
		  "node": "evidence",
		  "policy_violations": [],
		  "schema_version": "agent.gate.result.v0",
		  "signature": null
		}
	EOF
	verify 0 --hashes-only --node n --tool t --agent-id a -j 1 all
	has node '"n"'
	has agent_tool '"t"'
	has agent_id '"a"'
	grep -q 'not proven: a cut tail' said
}

@test "the same result from a pipe, gzip, CRLF, a BOM and any order" {
	verify 0 --head "$HEAD" all
	mv result.json expected
	gzip <all >all.gz
	{ printf '\357\273\277' && sort all | sed 's/$/\r\n/'; } >saved
	for file in all.gz saved; do
		agent-gate-verify --head "$HEAD" "$file" | cmp - expected
		agent-gate-verify --head "$HEAD" <"$file" | cmp - expected
		dribble <"$file" | agent-gate-verify --head "$HEAD" /dev/stdin | cmp - expected
	done
	agent-gate-verify --head "$HEAD" <(sed 2q all) - <<<"$(sed 1,2d all)" | cmp - expected
}

@test "a ledger needs an anchor, or the word that consistency is enough" {
	verify 2 all
	lacks 'give --keys, --head'
	has audit_valid false
	verify 1 --head "$(echo 1 | gate-hash)" all
	has audit_valid false
	verify 2 --head nonsense all
	lacks "not 'nonsense'"
}

@test "a signature is passed over only on request" {
	sed 's/"signature":""/"signature":"c2ln"/' all >signed
	verify 2 --head "$HEAD" signed
	lacks --hashes-only
	verify 0 --head "$HEAD" --hashes-only signed
}

@test "a refusal fails sound evidence, unless --denied lowers it" {
	refuse all >refused
	verify 1 --head "$HEAD" refused
	has audit_valid true
	findings 1
	verify 0 --head "$HEAD" --denied high refused
	has severity '"HIGH"'
}

@test "each check can fail the audit, and every finding is kept" {
	for edit in '/gate.tool.response/s/11-03/11-31/ schema' '/ledger.event"/s/09:14/08:14/ chain' \
		's/Leeds/Dover/ link'; do
		sed "${edit% *}" all >edited
		verify 1 --head "$HEAD" edited
		has audit_valid false
		has policy "\"gate.${edit#* }.*\""
		grep -q "^agent-gate-verify: edited:[0-9]*: .* (finding 1 of [0-9]*)$" said
	done
	refuse all | sed 's/11-03/11-31/; s/Leeds/Dover/' >edited
	verify 1 --head "$HEAD" edited
	[ "$(grep -o '"policy": "gate.[a-z]*' result.json | cut -d. -f2 | uniq | xargs)" = \
		"schema chain link policy" ]
}

@test "options reach their checkers" {
	sed 's/"steps"/"created_at":"soon",&/' all >edited
	verify 1 --head "$HEAD" edited
	verify 0 --head "$HEAD" --no-format edited
	sed 's/Leeds/***/; /"steps"/d' all >edited
	verify 0 --head "$HEAD" --redacted --without trace edited
	verify 1 --head "$HEAD" --bundle "$HEAD" all
	echo '{"required":["absent"]}' >"it's a schema"
	verify 1 --head "$HEAD" --schema "it's a schema" all
	findings 5
}

@test "several chains give several heads" {
	second_run
	gate-chain seal --reseal other/ledger.jsonl >second
	mv second other/ledger.jsonl
	second=$(gate-chain head other/ledger.jsonl)
	verify 0 --head "$second" --head "$HEAD" --denied low e/* other/*
	has audit_session_id "\"$HEAD,$second\""
}

@test "--run covers one run, and the whole ledger" {
	second_run
	rm e/ledger.jsonl other/ledger.jsonl
	verify 1 --hashes-only both e/* other/*
	verify 1 --hashes-only --run "4${RUN#3}" both e/* other/*
	has audit_valid true
	sed s/11-03/11-31/ other/request.jsonl >other/trace.jsonl
	verify 0 --hashes-only --run "$RUN" both e/* other/*
	sed 2s/09:14/08:14/ both >edited
	verify 1 --hashes-only --run "$RUN" edited e/*
	has policy '"gate.chain.hash-mismatch"'
}

@test "an absent run is missing evidence" {
	for run in absent ''; do
		verify 2 --head "$HEAD" --run "$run" all
		has audit_valid false
		verify 2 --head "$HEAD" --run "$run" --allow-empty all
	done
}

@test "no ledger event, or an empty file, is missing evidence" {
	: >empty
	verify 2 --hashes-only empty
	verify 2 --hashes-only </dev/null
	verify 2 --hashes-only <&-
	verify 2 --hashes-only e/re* e/decision.jsonl e/trace.jsonl
	lacks 'no sealed event'
	verify 1 --hashes-only --allow-empty e/re* e/decision.jsonl e/trace.jsonl
	verify 2 --head "$HEAD" all empty
	lacks 'empty: no event to check'
	verify 0 --head "$HEAD" --allow-empty all empty
}

@test "other sealed records, or another run's events, do not stand in for a ledger event" {
	local other=11111111-2222-4333-8444-555555555555
	jq -c --arg run $other '.run_id = $run | .steps = [{step_index: 1, step_type: "final_output"}]' \
		e/trace.jsonl >forged
	verify 2 --head "$HEAD" --run $other all forged
	lacks "no GATE ledger event of run $other"
	gate-chain seal forged >sealed
	verify 2 --hashes-only sealed
	lacks 'no GATE ledger event'
	verify 0 --hashes-only --allow-empty sealed
}

@test "the example ends as it should" {
	run -0 "$EXAMPLE/follow"
	[ "${lines[-1]}" = "Every verdict was the expected one." ]
}

@test "gate-python's runs: the clean one passes, and the other has exactly its two refusals" {
	need_shared
	verify 0 --hashes-only "$SHARED/samples/gate-python/run-clean.jsonl"
	findings 0
	verify 1 --hashes-only "$SHARED/samples/gate-python/run-denied.jsonl"
	has audit_valid true
	findings 2
	has message '".*mail.send.*"'
	has message '".*INV-REFUND-LIMIT.*"'
}

@test "generated evidence passes, whole and split by kind" {
	need_shared
	need python3
	"$SHARED/tools/make-corpus" evidence 300 >corpus
	verify 0 --head "$(gate-chain head --mixed corpus)" corpus
	mkdir split
	awk '{ print >("split/" (match($0, /gate\.[a-z.]+/) ? substr($0, RSTART, RLENGTH) : "rest")) }' corpus
	verify 0 --hashes-only split/*
	findings 0
}
