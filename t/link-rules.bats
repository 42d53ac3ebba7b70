#!/usr/bin/env bats
# Each rule by its own finding, since one change mostly breaks several and any of them would fail.
load common

# CALL;CHANGE;FINDING: a jq program in which .[N] is line N of a run, and the start of one finding.
# The lines of a call are those that t/link.bats lists; memory has a decision, an event and a trace.
breaks() {
	cat <<-'END'
		allow;.[1].tenant_id = "other";1 mismatch the tool request differs from the policy decision at 2 on tenant_id
		allow;.[1].bundles.prompt_bundle_hash = "x";1 mismatch the tool request differs from trace step 1 at 5 on prompt_bundle_hash
		allow;.[1].inputs.payload = 7;1 payload-hash
		allow;.[2].decision_id = "elsewhere";2 missing-event
		allow;.[2].action.type = "memory.read";3 mismatch the tool response differs from the policy decision at 2 on the type of action
		allow;.[2].action.type = "memory.read";4 mismatch the ledger event differs from the policy decision at 2 on the type of action
		allow;.[2].action.type = "memory.read";5 mismatch trace step 1 differs from the policy decision at 2 on step_type
		allow;.[2].result.obligations = [{type: "hitl_approval"}];2 unapproved
		allow;.[3].outputs = {};3 response-hash
		allow;.[4].ledger_event_id = "elsewhere";4 missing-step
		allow;.[4].ledger_event_id = "unanswered";4 missing-response
		allow;.[4].governed_action.action_type = "agent.lifecycle";3 mismatch the tool response differs from the ledger event at 4 on the type of action
		allow;.[4].governed_action.action_type = "agent.lifecycle";5 mismatch trace step 1 differs from the ledger event at 4 on the type of action
		allow;del(.[4].references.tool_response_hash) | .[5].steps[0].response_hash = "x";5 mismatch trace step 1 differs from the tool response at 3 on response_hash
		allow;.[5].steps = {};5 malformed the replay trace's steps is not an array
		allow;.[5].steps[0].tool_name = 7;5 malformed trace step 1's tool_name is not a string
		allow;del(.[5].steps[0].request_hash);5 malformed trace step 1's request_hash is missing
		pending;del(.[4].references.tool_response_hash) | .[5].steps[0] += {step_type: "tool_call", policy_decision_id: .[2].decision_id, response_hash: "x"} + .[2].inputs;2 unapproved
		halt;.[5].steps[0].step_type = "tool_deny";5 mismatch trace step 1 differs from the policy decision at 2 on step_type
		approved;.[3].context.policy_decision_id = "absent";3 missing-decision
		approved;.[6].references.hitl_approval_id = "absent";6 missing-approval
		approved;.[7].steps[0].hitl_approval_id = "absent";7 missing-approval
		memory;del(.[2].references.policy_decision_id);2 missing-decision the ledger event has no policy_decision_id
		memory;.[3].steps[0].policy_decision_id = "elsewhere";3 mismatch trace step 1 differs from the policy decision at 2 on run_id
		memory;.[3].steps[0].ledger_event_id = "elsewhere";3 mismatch trace step 1 differs from the ledger event at 4 on run_id
		message;.[1].payload.type = "other";1 payload-hash
	END
}

@test "each rule has its finding, among many broken runs" {
	need python3
	row=0
	while IFS=';' read -r call change finding; do
		row=$((row + 1))
		python3 "$TOP/t/evidence.py" $row "$call" |
			jq -cs "[null] + . | $change | .[1:][]" >"run-$row"
		echo "run-$row $finding" >>wanted
	done < <(breaks)
	run -1 --separate-stderr gate-chain link -j 1 run-*
	jq -r '"\(.source.file) \(.source.line) \(.policy[10:]) \(.message | sub("run-[0-9]+:"; ""))"' \
		<<<"$output" >found
	while read -r finding; do
		grep -q "^$finding" found || echo "$finding"
	done <wanted | diff /dev/null -
}
