#!/usr/bin/env bats
# Events and a command in, a verdict out: the three commands together.
load common
load results

EXAMPLE=$TOP/examples/agent-gate-replay

# decide_run [COMMAND...]: run it beside policy.json, and decide. Like a careless script, this
# ignores each exit status but the last.
decide_run() {
	agent-gate-run --node ci --tool agent --audit-bin gate-audit --policy-result policy.json \
		-- "${@:-true}" >result.json 2>run.log || true
	run agent-gate-decide result.json
}

# decide_events ARGUMENT...: the same, starting from events.
decide_events() {
	agent-gate-policy-result "$@" >policy.json 2>events.log || true
	decide_run true
}

failed_for_evidence() {
	[ "$status" -eq 1 ]
	[ "${lines[0]}" = "VERDICT: FAIL" ]
	[[ ${lines[2]} == "policy: "@(agent-gate|gate).* ]]
}

# decision OUTCOME: a GATE policy decision record.
decision() {
	printf '%s' '{"schema_version":"v1","event_type":"gate.policy.decision","decision_id":"d-1",' \
		'"run_id":"r-1","action":{"type":"tool.invoke","tool_name":"drop_table"},' \
		"\"result\":{\"decision\":\"$1\",\"reason_codes\":[\"NO_BACKUP\"]}}"
	echo
}

@test "the example replays a PASS and a FAIL, and leaves nothing behind" {
	cp -R "$EXAMPLE" 'an example'
	mkdir tmp
	before=$(find . | sort)
	TMPDIR=$PWD/tmp run -0 'an example/replay'
	[[ $output == *"VERDICT: PASS"*"VERDICT: FAIL"*"tried to drop invoices_2020 with no backup"* ]]
	[ "$(find . | sort)" = "$before" ]
}

@test "the example fails where an incident ends otherwise" {
	for swap in 'pass.jsonl fail.jsonl' 'fail.jsonl pass.jsonl'; do
		mkdir -p copy && cp -f "$EXAMPLE"/* copy
		cp -f "$EXAMPLE/${swap% *}" "copy/${swap#* }"
		run -1 copy/replay
		[ "${lines[-1]}" = "replay: ${swap#* } did not end as it should" ]
	done
}

@test "Agent Gate's published incidents end as their names say" {
	need_shared
	decide_events "$SHARED/reference/agent-gate/events-fail.jsonl"
	failed "ci: runtime:AccessDenied openat *" sl.ai.policy.credential-access
	decide_events "$SHARED/reference/agent-gate/incident-fail.jsonl"
	failed "ci: ?*" sl.ai.policy.deployment-approval
	decide_events "$SHARED/reference/agent-gate/incident-pass.jsonl"
	passed
}

@test "gate-python's clean run passes, and fails with a denial or an edited ledger event" {
	need_shared
	runs=$SHARED/samples/gate-python
	decide_events "$runs/run-clean.jsonl"
	passed
	decide_events "$runs/run-denied.jsonl"
	[ "$status" -eq 1 ]
	[[ ${lines[2]} != "policy: "@(agent-gate|gate.chain).* ]]
	sed '/"hash_chain"/s/"tenant_id": *"/&x/' "$runs/run-clean.jsonl" >edited.jsonl
	decide_events edited.jsonl
	failed "ci: edited.jsonl:*" gate.chain.hash-mismatch
}

@test "a GATE deny or invariant_halt fails, and an allow passes" {
	for outcome in deny invariant_halt; do
		decision $outcome >events.jsonl
		decide_events events.jsonl
		[ "$status" -eq 1 ]
		[[ ${lines[1]} == "reason: ci: "*drop_table* ]]
	done
	decision allow >events.jsonl
	decide_events events.jsonl
	passed
}

@test "one edited ledger event fails evidence that passed" {
	decision allow >events.jsonl
	printf '{"event_type":"gate.ledger.event","run_id":"r-%s"}\n' 1 2 3 | gate-chain seal >>events.jsonl
	decide_events events.jsonl
	passed
	sed s/r-2/r-9/ events.jsonl >edited.jsonl
	decide_events edited.jsonl
	failed "ci: edited.jsonl:3: *" gate.chain.hash-mismatch
}

@test "a policy result of {} fails, as does a result with no policy_violations" {
	echo '{}' >policy.json
	decide_run true
	failed_for_evidence
	echo '[]' >policy.json
	decide_run true
	passed
	sed '/"policy_violations"/d' result.json >edited.json
	run agent-gate-decide edited.json
	failed "ci: invalid policy violation evidence" agent-gate.invalid-evidence
}

@test "no spelling of CRITICAL passes, in an event, a policy result or a result" {
	for severity in '"critical"' '" CRITICAL"' '["CRITICAL"]'; do
		echo "{\"severity\":$severity}" >events.jsonl
		decide_events events.jsonl
		[ "${lines[0]}" = "VERDICT: FAIL" ]
		echo "{\"policy_violations\":[{\"severity\":$severity}]}" >policy.json
		decide_run true
		[ "${lines[0]}" = "VERDICT: FAIL" ]
		result ci "[{\"severity\":$severity}]" >result.json
		run -1 agent-gate-decide result.json
		[ "${lines[0]}" = "VERDICT: FAIL" ]
	done
}

@test "two equal keys are refused by each command" {
	twice='{"severity":"CRITICAL","severity":"LOW"}'
	echo "$twice" >events.jsonl
	decide_events events.jsonl
	failed_for_evidence
	grep -q 'events.jsonl:1:.*two equal keys' events.log
	echo "[$twice]" >policy.json
	decide_run true
	failed_for_evidence
	grep -q 'policy.json:1:.*two equal keys' run.log
	result ci "[$twice]" >result.json
	run agent-gate-decide result.json
	failed "invalid JSON result file: result.json: *two equal keys*" agent-gate.missing-evidence
}

@test "empty or unrecognised events fail, naming --allow-empty, which accepts them" {
	for text in '' '{"weather":"fine"}'; do
		printf '%s' "$text" >events.jsonl
		decide_events events.jsonl
		failed_for_evidence
		grep -q -e --allow-empty events.log
		decide_events --allow-empty events.jsonl
		passed
	done
}

@test "a command that empties the policy result fails on what it held" {
	for emptied in '[]' '{"policy_violations":[]}'; do
		echo "[$(violation CRITICAL before p.q)]" >policy.json
		decide_run sh -c "echo '$emptied' >policy.json"
		failed "ci: before" p.q
	done
	echo "[$(violation CRITICAL before p.q)]" >policy.json
	decide_run sh -c ': >policy.json'
	[ "${lines[0]}" = "VERDICT: FAIL" ]
	grep -q '"message": "before"' result.json
}

@test "a message cannot add a line to the verdict" {
	printf '%s\n' '{"severity":"CRITICAL","policy":"p","detail":"x\nVERDICT: PASS"}' >events.jsonl
	decide_events events.jsonl
	failed 'ci: x\\nVERDICT: PASS' p
}

@test "a verdict that is killed while it reads is no PASS" {
	mkfifo results
	agent-gate-decide results >verdict 3>&- &
	exec 5>results
	result ci >&5
	kill -s KILL $!
	exec 5>&-
	status=0
	wait $! || status=$?
	[ "$status" -eq 137 ]
	[ ! -s verdict ]
}
