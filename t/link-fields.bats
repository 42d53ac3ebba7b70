#!/usr/bin/env bats
# Every member that gate-chain link reads from a record, one at a time.
# shellcheck disable=SC2016 # dollars are jq's
load common

# LINE PATH NEED, in a run of one approved call and a message: see setup.
members() {
	local line
	for line in 1 2 3 5 6 8; do
		echo "$line run_id required"
		printf "$line %s optional\n" trace_id tenant_id environment
	done
	for line in 1 2 8; do
		echo "$line bundles.policy_bundle_hash required"
		printf "$line bundles.%s optional\n" tool_schema_hash prompt_bundle_hash
	done
	cat <<-END
		1 agent.agent_instance_id optional
		1 tool.name optional
		1 hashes.request_hash required
		1 context.approval.approval_id optional
		2 decision_id required
		2 subject.agent_instance_id optional
		2 action.tool_name optional
		2 action.type required
		2 result.decision required
		2 inputs.request_hash required
		2 invariant_check.invariant_bundle_hash optional
		3 approval_id required
		3 context.policy_decision_id required
		3 evidence.ledger_event_id required
		3 request.request_hash required
		3 request.tool_name optional
		3 decision.action required
		5 policy.decision required
		5 policy.decision_id required
		5 policy.policy_bundle_hash required
		5 evidence.ledger_event_id required
		5 hashes.response_hash required
		5 tool.name optional
		5 tool.status required
		6 ledger_event_id required
		6 references.trace_id optional
		6 references.policy_decision_id required
		6 references.hitl_approval_id optional
		6 references.tool_request_hash required
		6 references.tool_response_hash optional
		6 references.invariant_bundle_hash optional
		6 governed_action.action_type optional
		6 governed_action.agent_instance_id optional
		6 governed_action.tool_name optional
		8 agent.agent_instance_id optional
		8 steps.0.hitl_approval_id optional
		8 steps.1.step_type required
		8 steps.1.policy_decision_id required
		8 steps.1.ledger_event_id required
		8 steps.1.request_hash required
		8 steps.1.response_hash optional
		8 steps.1.tool_name optional
	END
}

# The lines are: request, decision, approval and its event, response and its event, message, trace.
setup() {
	need python3 jq
	cd "$BATS_TEST_TMPDIR" || return
	python3 "$TOP/t/evidence.py" 1 approved message | jq -cs '
		.[0].context.approval.approval_id = .[2].approval_id
		| .[1].invariant_check.invariant_bundle_hash = .[1].bundles.tool_schema_hash
		| .[5].references += {trace_id: .[5].trace_id, invariant_bundle_hash: .[1].bundles.tool_schema_hash}
		| .[]' >honest
	gate-chain link honest
}

# edited JQ-PROGRAM: for the nth row of the file "rows", write the run with that edit at $path to n.
edited() {
	jq -nrR --slurpfile run honest 'inputs | input_line_number as $n | split(" ") as [$line, $member]
		| [($line | tonumber - 1), ($member | split(".")[] | tonumber? // .)] as $path
		| $run | '"$1"' | .[] | "\($n) \(tojson)"' <rows |
		awk '{ n = $1; sub(/^[0-9]* /, ""); print >n }'
}

# each_row FUNCTION: call it with each row's line and path, once the findings are in $found.
each_row() {
	local n=0 line path status
	while read -r line path _; do
		n=$((n + 1)) status=0
		found=$(gate-chain link $n 2>/dev/null) || status=$?
		echo "$line $path: $found"
		[ "$status" -eq 1 ]
		"$1" "$line" "${path#steps.?.}"
	done <rows
	[ "$n" -gt 0 ]
}

@test "a change to any member that two records share is found, at its record" {
	points_at() { [[ $found == *"\"line\":$1}"* || $found =~ \ at\ [0-9]+:$1[^0-9] ]]; }
	members >rows
	edited 'setpath($path; getpath($path) | .[:-1] + "_")'
	each_row points_at
}

@test "a member that a link needs cannot be left out" {
	is_missing() { [[ $found == *"'s $2 is missing\""* ]]; }
	members | grep required >rows
	printf '7 %s\n' run_id sender.agent_instance_id protocol.nonce protocol.expires_at time >>rows
	printf '%s time\n' 1 2 3 5 >>rows
	edited 'setpath($path; null)'
	each_row is_missing
}

@test "a memory write is linked as a read is, and its decision, event and step must agree on which" {
	python3 "$TOP/t/evidence.py" 1 memory >reads
	sed 's/memory\(.\)read/memory\1write/' reads | gate-chain link
	for line in 1 2 3; do
		run -1 gate-chain link <(sed $line's/memory\(.\)read/memory\1write/' reads)
		[[ $output == *gate.link.mismatch* ]]
	done
}

@test "steps of no governed action need no other record" {
	jq -c 'select(.steps).steps += (["retrieve_context", "breaker_trigger", "final_output"]
		| to_entries | map({step_index: (.key + 3), step_type: .value}))' honest >longer
	grep -q final_output longer
	gate-chain link longer
}
