load common

result() { # NODE [VIOLATION]
	printf '{"schema_version":"agent.gate.result.v0","node":"%s",' "$1"
	printf '"execution":{"exit_code":3,"audit_valid":true},"policy_violations":[%s]}\n' "${2-}"
}

evidence() {
	python3 "$TOP/t/evidence.py" "$@"
}

# report STATUS ARGUMENT...: leave the page in page.html, and the messages in $output.
report() {
	run "-$1" sh -c 'gate-report "$@" >page.html' sh "${@:2}"
}

verdict_is() {
	[ "$(sed -n 's|.*<h1[^>]*>\([^<]*\)</h1>.*|\1|p' page.html)" = "$1" ]
}

count() {
	grep -oF -- "$1" page.html | wc -l
}

@test "the verdict and its reason are gate-reduce's, under each option" {
	result build '{"policy":"fs","severity":"high","message":"read a key"}' >r.json
	echo 'rules: [{id: named, require: ".node == \"test\""}]' >rules.yaml
	report 0 r.json
	verdict_is PASS
	for option in --fail-on=HIGH --require-success --expect-node=test --rules=rules.yaml; do
		report 1 "$option" r.json
		verdict_is FAIL
		run -1 gate-reduce "$option" r.json
		grep -qF "${lines[1]#reason: }" page.html
	done
}

@test "with no result there is no verdict" {
	evidence 1 >e.jsonl
	report 0 e.jsonl
	verdict_is "No verdict"
	[ "$(count 'class="call"')" -eq 10 ]
	[ "$(count '" data-chain="broken"')" -eq 0 ]
	report 1 --expect-node build e.jsonl
	verdict_is "No verdict"
	[[ $output == *"missing result for node: build" ]]
}

@test "a malformed result beside a good one is a FAIL" {
	result good >good.json
	for change in 's/v0/v1/' 's/"schema_version":"[^"]*",//' 's/true/"true"/' 's/\[\]/{}/' \
		's/"execution":{[^}]*},//' 's/.*/[&]/' 's/{/{"hash_chain":{},/; s/v0/v1/'; do
		result bad | sed "$change" >bad.json
		report 1 good.json bad.json
		verdict_is FAIL
	done
}

@test "input that is absent, empty, cut or of no known kind is a FAIL, wherever it stands" {
	result good >good.json
	: >empty
	evidence 1 | head -c 3000 >cut.jsonl
	evidence 1 | gzip | head -c 900 >cut.gz
	echo '{"error":"out of memory"}' >other
	echo '{"policy_violations":[7]}' >policy
	echo null >null
	for file in absent empty cut.jsonl cut.gz other policy null; do
		report 2 good.json "$file"
		verdict_is FAIL
		report 2 "$file" good.json
		verdict_is FAIL
		[[ $output == *"Some input could not be used: $file"* ]]
		report 2 "$file"
		verdict_is "No verdict"
	done
	report 0 --allow-empty good.json empty
	verdict_is PASS
}

@test "a PASS is not left alone beside evidence that tells against it" {
	evidence 1 allow allow >e.jsonl
	agent-gate-verify --hashes-only e.jsonl >r.json
	report 0 r.json e.jsonl
	[ -z "$output" ]

	sed 3d e.jsonl >broken.jsonl
	evidence 2 allow >another.jsonl
	echo '{"policy":"fs","severity":"critical","message":"m"}' >violation.jsonl
	echo '{"check_id":"Check01","control":"C05","status":"FAIL"}' >check.jsonl
	for pair in "broken:evidence is broken" "another:not the one that was verified" \
		"violation:1 CRITICAL violation" "check:fails 1 check"; do
		report 1 r.json "${pair%%:*}.jsonl"
		verdict_is PASS
		[[ $output == "gate-report: The results pass, but "*"${pair#*:}"* ]]
		grep -qF "${pair#*:}" page.html
	done
}

@test "anchors are checked" {
	evidence 1 allow >e.jsonl
	report 0 e.jsonl
	grep -q 'not anchored' page.html
	report 0 --head "$(grep hash_chain e.jsonl | gate-chain head)" e.jsonl
	grep -q 'holds, anchored' page.html
	report 1 --head "sha256:$(printf %064d 0)" e.jsonl
	[[ $output == *"evidence is broken"* ]]
}

@test "a finding that is told of in several ways shows once, from files or one pipe" {
	evidence 1 | sed '3d; 2s/"attested":true/"attested":7/; 8s/sandbox_hot_30d/x/' >e.jsonl
	run -1 sh -c 'agent-gate-verify --hashes-only e.jsonl >r.json'
	run -1 sh -c 'gate-chain link e.jsonl >v.jsonl'
	found=$(grep -c '"severity"' r.json)
	report 1 r.json v.jsonl e.jsonl
	[ "$(count 'class="violation"')" -eq "$found" ]
	cat r.json v.jsonl e.jsonl >all
	report 1 <all
	[ "$(count 'class="violation"')" -eq "$found" ]
}

@test "equal violations of two nodes both show" {
	violation='{"policy":"fs","severity":"LOW","message":"m"}'
	{ result a "$violation" && result b "$violation"; } >r.jsonl
	report 0 r.jsonl
	[ "$(count 'class="violation"')" -eq 2 ]
}

@test "a fault marks its own call and no other" {
	evidence 1 allow allow allow | sed '8s/"tool_name":"shop.allow"/"tool_name":"x"/' >e.jsonl
	report 1 e.jsonl
	[ "$(count '" data-chain="broken"')" -eq 1 ]
	[ "$(count 'id="call-2" data-chain="broken"')" -eq 1 ]
	grep -q 'href="#call-2"' page.html
}

@test "each call has its own outcome, with --run and in a one-line array too" {
	{ evidence 2 halt && evidence 1 allow deny pending refused waited; } >e.jsonl
	run=$(tail -n 1 e.jsonl | sed 's/.*"run_id":"\([^"]*\)".*/\1/')
	echo "[$(paste -sd, e.jsonl)]" >e.json
	for file in e.jsonl e.json; do
		report 0 --run "$run" "$file"
		[ "$(sed -n 's|.*<code>shop\.\([a-z]*\)</code> <i[^>]*>\([a-z ]*\)<.*|\1 \2|p' page.html | paste -sd,)" = \
			"allow succeeded,deny denied,pending awaiting approval,refused refused,waited succeeded" ]
	done
	report 2 --run absent e.jsonl
}

@test "payloads stay out unless they are asked for" {
	evidence 1 allow >e.jsonl
	report 0 e.jsonl
	[ "$(count '&quot;order&quot;:1')" -eq 0 ]
	report 0 --payloads e.jsonl
	[ "$(count '&quot;order&quot;:1')" -eq 1 ]
}

@test "a long run keeps its late failure, and gives the same bytes for any -j" {
	# shellcheck disable=SC2046
	evidence 1 $(yes allow | head -n 700) deny >e.jsonl
	report 0 -j 1 e.jsonl
	[ "$(count 'class="call"')" -eq 500 ]
	grep -q '<span>701</span>.*shop.deny' page.html
	gate-report -j 4 e.jsonl | cmp - page.html
}

@test "every list full of the longest escapes stays under 5 MB" {
	python3 - "$TOP/t" >'"""""""""""""""""""".jsonl' <<'PYTHON'
import sys
sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
from evidence import Run, lines
long = '"\x01' * 250
violations = [{"policy": f"{n}{long}", "severity": long, "message": long} for n in range(6)]
for n in range(110):
    records = Run(n, ["approved"] * 5).records
    for record in records:
        record.update(run_id=f"{n}{long}", environment=long)
        record.get("action", {})["tool_name"] = long
        record.get("inputs", {})["payload"] = record.get("outputs", {})["payload_redacted"] = long
    records.append({"schema_version": "agent.gate.result.v0", "node": long, "agent_tool": long, "agent_id": long,
                    "execution": {"audit_session_id": long, "exit_code": long}, "policy_violations": violations})
    records.append({"check_id": long, "control": long, "status": long, "title": long, "note": long,
                    "counts": {f"{k}{long}": k for k in range(9)}, "findings": violations})
    sys.stdout.write(lines(records))
PYTHON
	report 1 --payloads ./*.jsonl
	[ "$(count 'class="call"')" -eq 500 ]
	[ "$(wc -c <page.html)" -le 5000000 ]
}

@test "a result that is sealed into a ledger leaves no gap in it" {
	{ result a && result b; } | gate-chain seal >ledger.jsonl
	report 0 --schema <(echo true) --head "$(gate-chain head ledger.jsonl)" ledger.jsonl
	verdict_is PASS
	grep -q 'holds, anchored' page.html
}

@test "a frozen assessment and frozen violations stay readable" {
	report 0 "$TOP/t/frozen/assessment.jsonl" "$TOP/t/frozen/violations.jsonl"
	[ "$output" = "" ]
	[ "$(count 'example.review')" -ge 1 ]
	[ "$(count 'Check19')" -ge 1 ]
	[ "$(count 'that no policy decision has in its run')" -ge 1 ]
	gate-validate "$TOP/t/frozen/violations.jsonl"
}
