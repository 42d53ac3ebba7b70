#!/usr/bin/env bats
# gate-normalize on GATE's records.
load common

# decision ID OUTCOME
decision() {
	echo '{"event_type":"gate.policy.decision","decision_id":"'"$1"'","action":{"tool_name":"pay"},"result":{"decision":"'"$2"'","reason_codes":["A","B"]}}'
}

# response ID DECISION STATUS
response() {
	echo '{"event_type":"gate.tool.response","tool":{"name":"pay","status":"'"$3"'"},"policy":{"decision_id":"'"$1"'","decision":"'"$2"'"}}'
}

# approval ID ACTION
approval() {
	echo '{"schema_version":"v1","approval_id":"a-'"$1"'","request":{"tool_name":"pay"},"context":{"policy_decision_id":"'"$1"'"},"decision":{"action":"'"$2"'"},"evidence":{}}'
}

# step TYPE [MEMBERS]
step() {
	echo '{"step_type":"'"$1"'","tool_name":"pay"'"${2:+,$2}"'}'
}

trace() {
	local IFS=,
	echo '{"schema_version":"v1","trace_id":"t","steps":['"$*"']}'
}

# ledger_event ACTION_TYPE
ledger_event() {
	echo '{"event_type":"gate.ledger.event","ledger_event_id":"e","governed_action":{"action_type":"'"$1"'"}}'
}

# finds 'POLICY SEVERITY, ...' [OPTION...] <RECORDS
finds() {
	run -0 gate-normalize --strict "${@:2}"
	found=$(printf %s "$output" | sed 's/.*"policy":"gate\.\([^"]*\)","severity":"\([^"]*\)".*/\1 \2/')
	[ "${found//$'\n'/, }" = "$1" ]
}

@test "a refusal names its tool and its failed rule or reason codes" {
	finds 'policy.deny CRITICAL' < <(decision 1 deny)
	[[ $output == '{"message":"pay: denied: A, B (decision 1)"'* ]]
	finds 'policy.invariant-halt CRITICAL' < <(decision 1 invariant_halt | sed 's/}$/,"invariant_check":{"failed_rule_ids":["R"]}}/')
	[[ $output == '{"message":"pay: halted by an invariant: R (decision 1)"'* ]]
}

@test "a response, a step or an approval alone tells of a refusal" {
	finds 'policy.deny CRITICAL' < <(response 1 deny success)
	finds 'policy.deny CRITICAL' < <(response 1 allow denied)
	finds 'policy.invariant-halt CRITICAL' < <(response 1 invariant_halt denied)
	finds 'policy.deny CRITICAL, policy.invariant-halt CRITICAL' < <(trace "$(step tool_deny)" "$(step invariant_halt)")
	finds 'approval.refused CRITICAL' < <(approval 1 deny)
	finds 'approval.refused CRITICAL' < <(trace "$(step hitl_gate '"approved":false')")
}

@test "an approval settles the call that waited for it" {
	finds '' < <(response 1 hitl_pending denied && approval 1 approve)
}

@test "what was allowed is no violation, even if it then failed" {
	finds '' < <(
		decision 1 allow
		for status in success error timeout; do response 1 allow $status; done
		approval 1 approve
		approval 2 modify
		ledger_event tool.invoke
		trace "$(step tool_call)" "$(step hitl_gate '"hitl_approval_id":"a-1"')" "$(step final_output)"
	)
}

@test "a refusal counts once for its id, in any order and across files" {
	decision 1 deny >a
	response '\u0031' deny denied >b
	trace "$(step tool_deny '"policy_decision_id":"1"')" >c
	finds 'policy.deny CRITICAL' a b c
	finds 'policy.deny CRITICAL' c b a a
	finds 'policy.deny CRITICAL, policy.deny CRITICAL' a <(decision 2 deny)
	finds 'policy.deny CRITICAL, policy.deny CRITICAL' <(decision '' deny) <(decision '' deny)
	finds 'policy.deny CRITICAL' <(decision 1 allow) <(approval 1 approve) a
	finds 'approval.refused CRITICAL' <(approval 1 deny) b <(trace "$(step hitl_gate '"approved":false,"hitl_approval_id":"a-1"')")
}

@test "memory, quality, emergency stops and breakers" {
	memory='{"schema_version":"v1","request_id":"r","request_hash":"h","status":"%s","quality_decision_id":"q"}'
	quality='{"event_type":"gate.memory.quality_decision","ledger_event_id":"q","outcome":"%s"}'
	action='{"event_type":"gate.assurance.response_action","action":"%s"}'
	finds 'memory.denied CRITICAL' <<<"${memory/\%s/denied}"
	finds 'memory.quality-deny CRITICAL' <<<"${quality/\%s/deny} ${memory/\%s/denied}"
	finds 'assurance.emergency-stop CRITICAL' --denied low <<<"${action/\%s/emergency_stop}"
	finds '' <<<"${memory/\%s/downgraded} ${quality/\%s/flag} ${action/\%s/tier_reduction}"
	ledger_event breaker.trigger >event
	trace "$(step breaker_trigger '"ledger_event_id":"e"')" >steps
	finds 'breaker.triggered CRITICAL' --denied low event
	finds 'breaker.triggered CRITICAL' steps
	finds 'breaker.triggered CRITICAL' event steps
}

@test "a memory response may echo its request" {
	response='"schema_version":"v1","request_id":"r","request_hash":"h","tenant_id":"t","environment":"dev"'
	finds 'memory.denied CRITICAL' <<<'{'"$response"',"status":"denied","agent_instance_id":"a"}'
	finds 'memory.denied CRITICAL' <<<'{'"$response"',"status":"denied","agent_instance_id":"a","request_type":"read"}'
	finds '' <<<'{'"$response"',"status":"ok","agent_instance_id":"a"}'
}

@test "--denied never lowers a halt, even one first told as a denial" {
	finds 'policy.deny LOW, approval.refused LOW' --denied low <(decision 1 deny) <(approval 2 deny)
	finds 'policy.deny LOW, policy.invariant-halt CRITICAL' --denied low <(response 1 deny denied) <(decision 1 invariant_halt)
	finds 'policy.invariant-halt CRITICAL' --denied low <(decision 1 invariant_halt) <(response 1 deny denied)
}

@test "an approval is pending until something settles it" {
	response 1 hitl_pending denied >pending
	finds 'approval.pending MEDIUM' pending pending <(approval 1 request_more_info) <(approval 2 approve)
	[[ $output == *'pay: approval still pending (decision 1)'*'"file":"pending","line":1}}' ]]
	finds 'approval.pending MEDIUM' pending <(decision 1 allow)
	finds '' pending <(approval 1 approve)
	finds '' <(approval 1 modify) pending
	finds '' pending <(response 1 allow success)
	finds '' <(response 1 allow success | sed 's/}}$/,"obligations":["hitl_approval"]}}/') pending
	finds 'approval.refused CRITICAL' pending <(approval 1 deny) pending
	finds 'approval.pending MEDIUM' < <(trace "$(step tool_call)" "$(step hitl_gate '"hitl_approval_id":null')")
	finds '' < <(trace "$(step hitl_gate)" "$(step hitl_gate '"hitl_approval_id":"a"')")
}

@test "a pending approval is listed once, though a record lacks its decision id" {
	in_trace() { sed 's/^{/{"trace_id":"'"$1"'",/'; }
	trace "$(step hitl_gate)" >steps
	response 1 hitl_pending denied | in_trace t >one
	approval 1 request_more_info | in_trace t >asked
	finds 'approval.pending MEDIUM' steps one asked
	[[ $output == *'(decision 1)'* ]]
	finds 'approval.pending MEDIUM' asked steps
	finds 'approval.pending MEDIUM' asked <(sed 's/"policy_decision_id":"1"//' asked)
	finds 'approval.pending MEDIUM, approval.pending MEDIUM' steps one <(sed 's/"1"/"2"/' one)
	finds 'approval.pending MEDIUM, approval.pending MEDIUM' steps <(sed 's/"t"/"u"/' one)
}

@test "pending approvals come in input order, whatever the threads" {
	response '&' hitl_pending error >template
	seq 3000 | sed "s/.*/$(cat template)/" >in
	gate-normalize -j 8 in | sed 's/.*(decision \([0-9]*\)).*/\1/' | cmp - <(seq 3000)
}

@test "an outcome that is missing or unknown is CRITICAL" {
	while read -r record; do
		finds 'normalize.unknown-outcome CRITICAL' --denied low <<<"$record"
	done < <(
		decision 1 maybe
		decision 1 allow | sed 's/"allow"/["deny"]/'
		response 1 '' success
		response 1 allow blocked
		approval 1 reject
		trace "$(step tool_refused)"
		trace 7
		echo '{"schema_version":"v1","trace_id":"t","steps":{}}'
		for type in policy.decision tool.response memory.quality_decision assurance.response_action; do
			echo '{"event_type":"gate.'$type'"}'
		done
	)
	finds 'normalize.unknown-outcome CRITICAL' < <(decision 1 '')
	[[ $output == *'policy decision: result.decision is missing, or none of allow, deny, invariant_halt'* ]]
}

@test "case, a second spelling and a damaged event type hide no refusal" {
	finds 'policy.deny CRITICAL' < <(decision 1 ' D\u0045NY')
	finds 'policy.deny CRITICAL' < <(decision 1 deny | sed 's/gate.policy/GATE.Policy/')
	finds 'policy.deny CRITICAL' < <(decision 1 allow | sed 's/}$/,"Result":{"Decision":"deny"}}/')
	finds 'policy.deny CRITICAL' < <(decision 1 deny | sed 's/"event_type":"[^"]*"/"schema_version":"v1"/')
	finds 'policy.deny CRITICAL' < <(decision 1 deny | sed 's/policy.decision"/typo","schema_version":"v1"/')
	finds 'approval.refused CRITICAL' < <(approval 1 deny | sed 's/"v1"/"v2"/')
}

@test "looking like GATE hides no runtime refusal" {
	run -0 gate-normalize < <(decision 1 allow | sed 's/}$/,"severity":"critical","policy":"p"}/')
	[[ $output == *'"policy":"p","severity":"CRITICAL"'* ]]
	for type in ledger.event tool.request new; do
		run -0 gate-normalize <<<'{"event_type":"gate.'$type'","action":"denied"}'
		[[ $output == *'"severity":"UNKNOWN"'* ]]
	done
}

@test "a runtime event that shares a few of GATE's names is not taken for GATE's" {
	finds '' <<<'{"schema_version":"v1","tenant_id":"t","trace_id":"t","run_id":"r","request_id":"r","status":200,"action":"allowed"}'
}

@test "ledger events and requests need their decisions, in some file" {
	ledger_event tool.invoke >ledger
	echo '{"event_type":"gate.tool.request"}' >requests
	echo '{"action":"allowed"}' >runtime
	run -2 gate-normalize ledger runtime
	[[ $output == 'gate-normalize: ledger: '*'add the policy decisions, or give --allow-empty' ]]
	run -2 gate-normalize requests ledger
	[[ $output == 'gate-normalize: requests: '* ]]
	finds '' --allow-empty ledger
	finds '' ledger requests <(decision 1 allow)
}

@test "gate-python's evidence and GATE's fixtures" {
	need_shared
	finds '' "$SHARED/samples/gate-python/run-clean.jsonl"
	finds '' "$SHARED"/reference/gate/fixtures/*.json
	finds 'policy.deny CRITICAL, policy.invariant-halt CRITICAL' "$SHARED/samples/gate-python/run-denied.jsonl"
	[[ $output == *mail.send*DESTINATION_NOT_ALLOWLISTED*billing.refund*INV-REFUND-LIMIT* ]]
}

@test "--run passes over other runs, and reads what names none" {
	echo '{"run_id":"a","action":"denied","policy":"ours"}' >a
	echo '{"run_id":"b","action":"denied","policy":"theirs"}' >b
	echo '{"run_id":null,"action":"denied","policy":"anyones"}' >c
	run -0 gate-normalize --run a a b c
	[[ ${#lines[@]} -eq 2 && ${lines[0]} == *ours* && ${lines[1]} == *anyones* ]]
	run -2 gate-normalize --run z a b
	[ "$output" = "gate-normalize: the input holds no record of run z" ]
}
