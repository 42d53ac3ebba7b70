#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # dollars are jq's, and run sets stderr
load common

# Write a run of these calls to the file "in". One call is: request, decision, [approval and its
# event,] response, event; the trace is last.
evidence() {
	need python3
	python3 "$TOP/t/evidence.py" 1 "$@" >in
}

# edit LINE JQ-PROGRAM
edit() {
	jq -c --argjson n "$1" "if input_line_number == \$n then $2 else . end" in >edited
	mv edited in
}

holds() {
	run -0 --separate-stderr gate-chain link "$@" in
	[ -z "$output" ]
}

# finds 'LINE POLICY MESSAGE' [OPTION...]: the start of one of the findings.
finds() {
	run -1 --separate-stderr gate-chain link "${@:2}" in
	jq -r 'select(.severity == "CRITICAL") | "\(.source.line) \(.policy[10:]) \(.message)"' \
		<<<"$output" | tee /dev/stderr | cut -c "1-${#1}" | grep -qxF -- "$1"
}

@test "honest evidence holds in any order and any split" {
	evidence
	holds
	[ "$stderr" = "gate-chain: 10 tool calls in 52 records: every link holds" ]
	tac in | split -n r/5 - part
	gate-chain link part*
	jq -s . in | gate-chain link
}

@test "gate-python's evidence and generated evidence hold, shuffled too" {
	need_shared
	need python3
	"$SHARED/tools/make-corpus" evidence 300 >made.jsonl
	for file in made.jsonl "$SHARED"/samples/gate-python/run-*.jsonl; do
		gate-chain link "$file"
		shuf --random-source=made.jsonl "$file" | split -n r/3 - part
		gate-chain link part*
	done
}

@test "any one change, removal or repeat is found, and a finding points at it" {
	need python3
	run -0 python3 "$TOP/t/link-property.py" link 1 300
	[ "$output" = "300 breaks, 0 missed" ]
}

@test "any one break ends in FAIL through agent-gate-verify" {
	need python3
	run -0 python3 "$TOP/t/link-property.py" verify 2 50
	[ "$output" = "50 breaks, 0 missed" ]
}

@test "a finding names both records and the fields, across files" {
	evidence allow
	edit 3 '.tenant_id = "other" | .tool.name = "x"'
	head -n 2 in >a
	: >empty
	tail -n +3 in >b
	run -1 --separate-stderr gate-chain link a empty b
	[ "$output" = '{"message":"the tool response differs from the policy decision at a:2 on tenant_id, tool_name","policy":"gate.link.mismatch","severity":"CRITICAL","source":{"file":"b","line":1}}' ]
}

@test "a request's hash may be that of its payload or of its inputs, in either dialect" {
	evidence allow
	edit 1 'del(.inputs.payload_hash)'
	sed -i '1s/"order":1/"order":1.0/' in
	holds
	old=$(jq -rn 'input.hashes.request_hash' in)
	sed -i "s/$old/$(head -n 1 in | gate-hash --dialect python --of .inputs)/g" in
	holds
	sed -i '1s/"order":1.0/"order":2/' in
	finds "1 request-hash"
}

@test "an absent payload is unproven, and so is a changed one with --redacted" {
	evidence allow
	edit 1 '.inputs.payload.order = "***"'
	finds "1 payload-hash"
	holds --redacted
	[[ $stderr == *"not proven: the hash of 1 payload"* ]]
	edit 1 'del(.inputs.payload)'
	holds
	[[ $stderr == *"not proven: the hash of 1 payload"* ]]
}

@test "a response's hash is its payload_hash or the hash of its outputs" {
	evidence allow
	old=$(jq -r '.hashes.response_hash // empty' in)
	edit 3 '.outputs = {payload_redacted: 1}'
	finds "3 response-hash"
	sed -i "s/$old/$(sed -n 3p in | gate-hash --of .outputs)/g" in
	holds
}

@test "two identical requests need two decisions" {
	evidence twin twin
	holds
	sed -i 6d in
	finds "5 missing-decision the tool request has no policy decision of its own"
}

@test "one decision allows one call" {
	evidence allow
	jq -c 'select(.references) | .ledger_event_id = "again"' in >again
	cat again >>in
	finds "6 repeated the ledger event has the policy_decision_id of the ledger event at in:4"
}

@test "nothing succeeds on a deny or a halt" {
	for call in deny halt; do
		evidence $call
		edit 3 '.tool.status = "success"'
		finds "3 refusal-ignored"
	done
}

@test "only a decision that requires approval may be pending, and a success is not pending" {
	evidence allow
	edit 3 '.policy.decision = "hitl_pending"'
	finds "3 mismatch the tool response differs from the policy decision at in:2 on decision"
	evidence pending
	holds
	edit 3 '.tool.status = "success"'
	finds "2 unapproved"
}

@test "a required approval must approve, in time and unexpired" {
	evidence allow
	edit 2 '.result.obligations = [{type: "hitl_approval", required: false}]'
	holds
	edit 2 '.result.obligations[0].required = true'
	finds "2 unapproved the policy decision requires a hitl_approval"
	for action in deny request_more_info; do
		evidence approved
		edit 3 ".decision.action = \"$action\""
		finds "3 unapproved"
	done
	evidence approved
	edit 3 '.decision.action = "modify" | .time = "2026-03-01T11:00:05+01:00"'
	holds
	edit 3 '.time = "2026-03-01T10:00:06Z"'
	finds "3 late-approval the approval has a time after that of the tool response at in:5"
	evidence approved
	edit 3 '.decision.expires_at = "2026-03-01T10:00:01Z"'
	holds
	edit 3 '.decision.expires_at = "2026-03-01T10:00:00Z"'
	finds "3 expired the approval has an expires_at before the time of the tool request at in:1"
}

@test "a response's time is as exact as it is written" {
	evidence approved
	edit 3 '.time = "2026-03-01T10:00:05.300999Z"'
	holds
	edit 5 '.time = "2026-03-01T10:00:05.300Z"'
	holds
	edit 5 '.time = "2026-03-01T10:00:05.299Z"'
	finds "3 late-approval"
}

@test "a wait for approval does not hide a call that the trace shows to have run" {
	evidence pending
	edit 4 'del(.references.tool_response_hash)'
	holds
	edit 5 ".steps[0] += $(jq -c 'select(.decision_id) | {step_type: "tool_call",
		policy_decision_id: .decision_id, request_hash: .inputs.request_hash}' in)"
	edit 5 ".steps[0].response_hash = $(jq '.hashes.response_hash // empty' in)"
	holds
	edit 5 '.steps[0].response_hash = .bundles.tool_schema_hash'
	finds "2 unapproved"
	evidence pending
	edit 5 ".steps[0] += $(jq -c 'select(.decision_id) | {step_type: "invariant_halt",
		policy_decision_id: .decision_id, request_hash: .inputs.request_hash}' in)"
	finds "5 mismatch trace step 1 differs from the policy decision at in:2 on step_type"
}

@test "only the step of a call that did not succeed may lack the response's hash" {
	evidence allow
	edit 5 'del(.steps[0].response_hash)'
	finds "5 mismatch"
	for ending in error timeout; do
		edit 3 ".tool.status = \"$ending\""
		holds
	done
}

@test "every kind of call holds --without the records of one kind" {
	for case in 'request .inputs.payload' 'response .outputs' 'trace .steps'; do
		evidence
		jq -c "select(${case#* } | not)" in >kept
		mv kept in
		holds --without "${case% *}"
	done
}

@test "a wait for approval holds with neither responses nor a trace" {
	evidence waited
	sed -i -e /\"outputs\"/d -e /\"steps\"/d in
	holds --without response --without trace
	edit 4 '.decision.action = "deny"'
	finds "4 unapproved" --without response --without trace
}

@test "--without response, a call that ran still needs its approval" {
	evidence allow
	edit 2 '.result.obligations = [{type: "hitl_approval", required: true}]'
	sed -i 3d in
	finds "2 unapproved" --without response
	edit 4 '.steps += [.steps[0] | {step_index: 2, step_type: "hitl_gate", ledger_event_id}]'
	finds "2 unapproved" --without response
}

@test "an approver may ask for more before approving" {
	evidence approved
	jq -c 'select(.approval_id) | .approval_id = "asked" | .evidence.ledger_event_id = "noted" |
		.decision.action = "request_more_info"' in >added
	jq -c 'select(.governed_action.action_type == "hitl.decision") | .ledger_event_id = "noted" |
		.references.hitl_approval_id = "asked"' in >>added
	cat added >>in
	holds
}

@test "an event of no stated type is a tool call, and breaker and lifecycle events need nothing" {
	evidence allow
	for type in breaker.trigger agent.lifecycle; do
		jq -c --arg type $type 'select(.references) | .ledger_event_id = $type |
			.governed_action = {action_type: $type} | .references.policy_decision_id = "none"' in
	done >added
	cat added >>in
	edit 4 'del(.governed_action)'
	holds
	edit 6 'del(.governed_action)'
	finds "6 missing-decision"
}

@test "a run may have several traces, each of its own trace_id" {
	evidence allow
	id=$(jq -rn input.run_id in)
	python3 "$TOP/t/evidence.py" 2 allow | jq -c --arg id "$id" '.run_id = $id' >>in
	holds --run "$id"
	sed -i s/trace-2/trace-1/ in
	finds "10 duplicate-trace"
}

@test "an obligation that the response lists cannot be dropped from the decision" {
	evidence allow
	edit 3 '.policy.obligations = ["hitl_approval"]'
	finds "3 mismatch the tool response differs from the policy decision at in:2 on obligations"
}

@test "an approval that a request names must be there" {
	evidence allow
	edit 1 '.context.approval = {approval_id: "absent"}'
	finds "1 missing-approval"
}

@test "a message's nonce is new for its sender, and it had not expired" {
	evidence message message
	edit 1 '.protocol.nonce = "same"'
	edit 2 '.protocol.nonce = "same" | .run_id = "another"'
	finds "2 reused-nonce the agent message has the sender and nonce of the agent message at in:1"
	finds "2 reused-nonce" --run another
	edit 2 '.sender.agent_instance_id = "other"'
	holds
	edit 2 '.protocol.expires_at = "2026-03-01T09:59:59Z"'
	finds "2 expired"
}

@test "a malformed record is a finding, and never slips out of the rules" {
	for change in 'del(.run_id)' '.decision_id = 7' '.result.decision = "Allow"' '.time = "today"' \
		'.action.type = "tool"' '.result.obligations = null'; do
		evidence allow
		edit 2 "$change"
		finds "2 malformed the policy decision's "
	done
	evidence allow
	edit 4 '.references.trace_id = "other"'
	finds "4 mismatch the ledger event's references.trace_id"
}

@test "--without lets one kind be absent, and no other" {
	for case in 'request 1' 'response 3' 'trace 5'; do
		read -r kind line <<<"$case"
		evidence allow
		sed -i "${line}d" in
		holds --without "$kind"
		run -1 gate-chain link --without "$([ "$kind" = trace ] && echo request || echo trace)" in
	done
	run -2 gate-chain link --without decision in
}

@test "--bundle lists the policy bundles that are allowed" {
	evidence allow
	other=$(gate-hash <<<1)
	holds --bundle "$other" --bundle "$(jq -rn input.bundles.policy_bundle_hash in)"
	finds "2 unlisted-bundle" --bundle "$other"
	run -2 gate-chain link --bundle abc in
}

@test "--run checks one run, and its ids against all input" {
	evidence allow
	id=$(jq -rn input.run_id in)
	python3 "$TOP/t/evidence.py" 2 allow | sed 1d >>in
	finds "6 missing-request"
	holds --run "$id"
	edit 6 ".decision_id = $(jq '.decision_id // empty' in | head -n 1)"
	finds "6 duplicate-id" --run "$id"
	run -2 gate-chain link --run absent in
	[[ $output == *"no record of run absent"* ]]
}

@test "no evidence, or malformed input, is status 2 and leaves no policy result" {
	echo '{"other":1}' >in
	run -2 --separate-stderr gate-chain link --collect in
	[[ -z $output && $stderr == *--allow-empty* ]]
	holds --allow-empty
	evidence allow
	echo '{"cut":' >>in
	run -2 --separate-stderr gate-chain link --collect in
	[ -z "$output" ]
}

@test "findings are the same for any number of threads" {
	need python3
	for seed in {1..12}; do python3 "$TOP/t/evidence.py" "$seed"; done | sed '0~17d' >in
	run -1 gate-chain link -j 1 in
	[ "$(gate-chain link -j 8 in 2>&1)" = "$output" ]
}

@test "a value that is no record is refused" {
	evidence allow
	echo 7 >>in
	run -2 gate-chain link in
	[ "$output" = 'gate-chain: in:6: a record must be a JSON object, not a number' ]
}

@test "a step of no tool call agrees with the decision that it names" {
	evidence allow
	edit 5 '.steps += [.steps[0] | {step_index: 2, step_type: "retrieve_context", policy_decision_id}]'
	holds
	edit 5 '.steps[1].tool_name = "other"'
	finds "5 mismatch trace step 2 differs from the policy decision at in:2 on tool_name"
}

@test "the event of an approval names it, or is named by it" {
	evidence approved
	edit 4 'del(.references.hitl_approval_id)'
	holds
	jq -c 'select(.governed_action.action_type == "hitl.decision") | .ledger_event_id = "stray"' in >added
	cat added >>in
	finds "8 missing-approval the ledger event is of a hitl.decision, but no approval names it"
}

@test "more lines, records or values than can be numbered are refused" {
	program=${AGENT_GATE_BIN:-$TOP/bin}/../t/link-limits
	[ -x "$program" ] || skip "t/link-limits is built only by make check"
	[ -z "${AGENT_GATE_SANITIZER-}" ] || skip "a sanitizer needs more memory"
	for limit in lines records values; do
		run -2 sh -c 'ulimit -v 100000 && exec "$@"' sh "$program" $limit
		[[ $output == *': too many records to link in one process' ]]
	done
}
