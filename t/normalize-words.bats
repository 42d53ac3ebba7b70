#!/usr/bin/env bats
# Every word that gate-normalize knows for an outcome, and what it makes of each.
load common

# means TEMPLATE <<TABLE: with each row's word for the @, the record gives the rest of the row.
# A refusal is LOW here, to tell it from what --denied cannot lower.
means() {
	local word wanted found pattern='"policy":"([^"]*)","severity":"([A-Z]*)"'
	while read -r word wanted; do
		found=$(gate-normalize --strict --denied LOW <<<"${1/@/$word}")
		[[ $found != *$'\n'* ]]
		[[ ! $found =~ $pattern ]] || found="${BASH_REMATCH[2]} ${BASH_REMATCH[1]}"
		[ "$found" = "$wanted" ] || { echo "$word: $found" && false; }
	done
}

@test "a policy decision's and a tool response's words" {
	means '{"event_type":"gate.policy.decision","result":{"decision":"@"}}' <<-END
		allow
		deny LOW gate.policy.deny
		invariant_halt CRITICAL gate.policy.invariant-halt
		hitl_pending CRITICAL gate.normalize.unknown-outcome
	END
	means '{"event_type":"gate.tool.response","policy":{"decision":"@"},"tool":{"status":"success"}}' <<-END
		allow
		deny LOW gate.policy.deny
		invariant_halt CRITICAL gate.policy.invariant-halt
		hitl_pending MEDIUM gate.approval.pending
	END
}

@test "a trace step's words" {
	means '{"schema_version":"v1","trace_id":"t","steps":[{"step_type":"@"}]}' <<-END
		tool_call
		retrieve_context
		memory_read
		memory_write
		final_output
		hitl_gate MEDIUM gate.approval.pending
		tool_deny LOW gate.policy.deny
		invariant_halt CRITICAL gate.policy.invariant-halt
		breaker_trigger CRITICAL gate.breaker.triggered
	END
	means '{"schema_version":"v1","trace_id":"t","steps":[{"step_type":"hitl_gate","approved":@}]}' <<-END
		true
		null MEDIUM gate.approval.pending
		false LOW gate.approval.refused
		"true" LOW gate.approval.refused
	END
}

@test "the words of memory, of its quality and of a response to drift" {
	means '{"schema_version":"v1","request_id":"r","request_hash":"h","status":"@"}' <<-END
		ok
		downgraded
		error
		denied LOW gate.memory.denied
		other CRITICAL gate.normalize.unknown-outcome
	END
	means '{"event_type":"gate.memory.quality_decision","outcome":"@"}' <<-END
		pass
		flag
		downgrade
		deny LOW gate.memory.quality-deny
	END
	means '{"event_type":"gate.assurance.response_action","action":"@"}' <<-END
		log_only
		flag
		review_ticket
		tier_reduction
		emergency_stop CRITICAL gate.assurance.emergency-stop
	END
}

@test "an incident's decision: any no outweighs a yes" {
	for members in '"decision":"@","verdict":"pass"' '"decision":"permit","verdict":"@"'; do
		means '{"kind":"gate.decision","ts":1,"policy":"p",'"$members"'}' <<-END
			deny LOW p
			denied LOW p
			fail LOW p
			failed LOW p
		END
	done
	means '{"kind":"gate.decision","ts":1,"decision":"@"}' <<-END
		permit
		allow
		pass
		other CRITICAL gate.normalize.unknown-outcome
	END
}
