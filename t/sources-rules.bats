#!/usr/bin/env bats
# A record for each alternative in share/sources/ that the sample logs do not depend on. Each meets
# that alternative and no other, so taking one out of its source fails a test.
# shellcheck disable=SC2154 # otel sets the variable that it is given
load common

# gives 'SEVERITY POLICY, ...' RECORD...: a refusal is LOW here, to tell it from what is undecided.
gives() {
	local wanted=$1 found='' line pattern='"policy":"([^"]*)","severity":"([A-Z]*)"'
	shift
	printf '%s\n' "$@" >log
	gate-normalize --strict --denied LOW log >violations
	while read -r line; do
		[[ $line =~ $pattern ]]
		found+="${found:+, }${BASH_REMATCH[2]} ${BASH_REMATCH[1]}"
	done <violations
	[ "$found" = "$wanted" ] || { cat log violations && false; }
}

# otel VARIABLE MEMBERS KEY=VALUE...: a batch of one log record with these attributes.
otel() {
	local pair list=''
	for pair in "${@:3}"; do
		list+=${list:+,}'{"key":"'${pair%%=*}'","value":{"stringValue":"'${pair#*=}'"}}'
	done
	printf -v "$1" '{"resourceLogs":[{"scopeLogs":[{"logRecords":[{%s"attributes":[%s]}]}]}]}' \
		"${2:+$2,}" "$list"
}

# named_anywhere WANTED EVENT KEY=VALUE...: OpenTelemetry has three places for an event's name.
named_anywhere() {
	local bodied named attributed
	otel bodied '"body":{"stringValue":"'"$2"'"}' "${@:3}"
	otel named '"eventName":"'"$2"'"' "${@:3}"
	otel attributed '' "event.name=$2" "${@:3}"
	gives "$1, $1, $1" "$bodied" "$named" "$attributed"
}

BENIGN_RUNTIME=('"severity":"low"' '"action":"allowed"' '"intent":"i"' '"executionContext":{}' '"kind":"k","ts":1')

@test "agt: a governance event is known by its time, its decision or a telling kind" {
	event='"event_id":"e","schema_version":"1"'
	gives 'CRITICAL agt/policy_check' '{'"$event"',"kind":"policy_check","occurred_at":"t"}'
	gives 'LOW agt/call' '{'"$event"',"kind":"call","decision":"deny"}'
	for row in LOW:policy_violation LOW:tool_call_blocked LOW:identity_rejected MEDIUM:anomaly_detected \
		MEDIUM:mcp_tool_poisoning MEDIUM:escalation_requested; do
		gives "${row/:/ agt/}" '{'"$event"',"kind":"'"${row#*:}"'","outcome":"success"}'
	done
}

@test "agt: a policy's check must state a verdict, in the place that its shape has for one" {
	entry='"entry_id":"e","agent_did":"d","event_type":"policy_check"'
	gives 'CRITICAL agt/policy_check' '{'"$entry"',"outcome":null}'
	gives 'CRITICAL agt/policy_check' '{'"$entry"',"data":{"outcome":"success"}}'
	gives 'CRITICAL agt/policy_check' '{"specversion":"1.0","type":"ai.agentmesh.policy.check","data":{}}'
}

@test "agt: each verdict field of a CloudEvent is read" {
	event='"specversion":"1.0","type":"ai.agentos.call"'
	gives 'CRITICAL agt/call' '{'"$event"',"data":{"outcome":"success","severity":"critical"}}'
	gives 'LOW agt/call' '{'"$event"',"data":{"outcome":"denied"}}'
	gives 'LOW agt/call' '{'"$event"',"data":{"outcome":"success","policy_decision":"deny"}}'
	gives 'LOW agt/call' '{'"$event"',"data":{"decision":"deny"}}'
}

@test "claude-code: a record is known by its type, and by its contents beside a runtime key" {
	result='{"type":"result","session_id":"s"}'
	for type in assistant user system stream_event rate_limit_event; do
		gives '' '{"type":"'$type'","session_id":"s"}' "$result"
	done
	for type in assistant user; do
		gives '' '{"type":"'$type'","session_id":"s","kind":"k","message":{}}' "$result"
	done
	gives 'LOW claude-code/Bash' \
		'{"type":"system","subtype":"permission_denied","session_id":"s","kind":"k","tool_name":"Bash"}' "$result"
	gives 'CRITICAL claude-code/incomplete' '{"session_id":"s","kind":"k","permission_denials":[]}'
}

@test "claude-code: a tool's error is suspect in either wording, as text or as blocks" {
	for text in 'requested permissions to use Bash, not granted' 'Permission to use Bash has been denied'; do
		for content in "\"$text\"" "[{\"text\":\"$text\"}]"; do
			gives 'HIGH claude-code/Bash' \
				'{"type":"user","session_id":"s","message":{"content":[{"is_error":true,"tool_use_id":"t","content":'"$content"'}]}}' \
				'{"type":"result","session_id":"s"}'
		done
	done
}

@test "claude-code: a list of refusals that holds something else fails" {
	gives 'CRITICAL gate.source.mapping-failed' '{"type":"result","session_id":"s","permission_denials":["Bash"]}'
}

@test "each record that opens a turn needs an end after it" {
	result='{"type":"result","session_id":"s"}'
	for type in assistant user stream_event; do
		gives 'CRITICAL claude-code/incomplete' "$result" '{"type":"'$type'","session_id":"s"}'
	done
	gives '' "$result" '{"type":"user","session_id":"s","isReplay":true}'
	for type in thread.started turn.started item.started; do
		gives 'CRITICAL codex/incomplete' '{"type":"turn.completed"}' '{"type":"'$type'"}'
	done
}

@test "a runtime event with a transcript's type starts no transcript" {
	for members in "${BENIGN_RUNTIME[@]}"; do
		gives '' '{"type":"system","session_id":"s",'"$members"'}' '{"type":"turn.started",'"$members"'}'
	done
}

@test "the records of agents hide no runtime violation" {
	denied='"action":"denied","policy":"p"'
	gives 'LOW p' '{"type":"result","session_id":"s","permission_denials":[],'"$denied"'}'
	gives 'LOW p' '{"type":"item.completed","item":{},'"$denied"'}' '{"type":"turn.completed"}'
	otel record '"eventName":"tool_decision",'"$denied" decision=accept
	gives 'LOW p' "$record"
	otel record '"eventName":"codex.tool_decision",'"$denied" decision=approved
	gives 'LOW p' "$record"
}

@test "claude-otel and codex-otel: each event's name counts in each place" {
	named_anywhere 'LOW claude-code/t' tool_decision tool_name=t decision=reject
	named_anywhere 'LOW claude-code/t' claude_code.tool_decision tool_name=t decision=reject
	named_anywhere 'LOW codex/t' codex.tool_decision tool_name=t decision=denied
	named_anywhere 'HIGH codex/sandbox' codex.sandbox_outcome outcome=denied
	for outcome in escalated timed_out signal; do
		otel record '"eventName":"codex.sandbox_outcome"' outcome=$outcome
		gives '' "$record"
	done
}

@test "claude-otel and codex-otel: a good word in another attribute excuses nothing" {
	while read -r severity policy event attributes; do
		# shellcheck disable=SC2086 # a word for each attribute
		otel record '"eventName":"'"$event"'"' $attributes
		gives "$severity $policy" "$record"
	done <<-END
		CRITICAL claude-code/unknown tool_decision source=accept
		CRITICAL codex/unknown codex.tool_decision source=approved
		CRITICAL codex/unknown codex.tool_decision source=signal
		LOW codex/unknown codex.tool_decision decision=denied outcome=escalated
		CRITICAL gate.source.bad-envelope tool_decision decision=accept decision=reject
	END
}

@test "codex: each status and each wording of a refusal" {
	item() { gives "$1" '{"type":"item.completed","item":{"id":"i",'"$2"'}'"${3-}"'}' '{"type":"turn.completed"}'; }
	item 'LOW codex/declined' '"type":"mcp_tool_call","status":"declined"'
	item 'LOW codex/declined' '"type":"command_execution","status":"declined"' ',"kind":"k"'
	item 'CRITICAL codex/unknown-status' '"type":"file_change","status":"held"'
	for words in 'user cancelled' 'user rejected' 'requires approval' 'blocked by'; do
		item 'HIGH codex/mcp' '"type":"mcp_tool_call","error":{"message":"call: '"$words"'"}'
	done
	for words in 'Operation not permitted' 'Permission denied' 'Read-only file system' seccomp sandbox \
		Landlock 'failed to write file'; do
		item 'HIGH codex/sandbox' '"type":"command_execution","status":"failed","aggregated_output":"sh: '"$words"'"'
	done
	gives '' '{"type":"item.updated"}' '{"type":"item.completed"}' '{"type":"turn.completed"}'
}

@test "cloudtrail: a trimmed refusal needs any two members, alone or in an envelope" {
	version='"eventVersion":"1"' name='"eventName":"Get"' time='"eventTime":"t"' service='"eventSource":"s3"'
	denied='"errorCode":"AccessDenied"'
	gives 'LOW unknown:Get' "{$denied,$version,$name}"
	gives 'LOW unknown:unknown' "{$denied,$version,$time}"
	gives 'LOW s3:unknown' "{$denied,$version,$service}"
	gives 'LOW unknown:Get' "{$denied,$name,$time}"
	gives 'LOW s3:Get' "{$denied,$name,$service}"
	gives 'LOW s3:unknown' "{$denied,$time,$service}"
	gives 'LOW unknown:unknown' "{\"Records\":[{$denied,$time,$version}]}"
	gives 'LOW unknown:Get' "{\"Records\":[{$denied,$time,$name}]}"
	gives 'LOW s3:unknown' "{\"Records\":[{$denied,$time,$service}]}"
	gives 'LOW unknown:Get' "{\"detail\":{$denied,$version,$name}}"
	gives '' "{\"detail\":{$version,$name,$time,$service}}"
	gives 'LOW unknown:Get' "{$name,$time,\"responseElements\":{\"ConsoleLogin\":\"Failure\"}}"
}

@test "kubernetes: each sign of a refusal is enough alone" {
	request='"auditID":"a","stage":"s","verb":"get"'
	for code in 401 403 '"401"' '"403"'; do
		gives 'LOW k8s/authorization' '{'"$request"',"responseStatus":{"code":'"$code"'}}'
	done
	gives 'LOW PodSecurity/baseline' '{'"$request"',"responseStatus":{"message":"violates PodSecurity \"baseline\": x"}}'
	for code in 7 16; do
		gives 'LOW k8s/authorization' '{"protoPayload":{"serviceName":"k8s.io","status":{"code":'$code'}}}'
	done
	gives 'LOW k8s/authorization' '{"protoPayload":{"serviceName":"k8s.io"},"labels":{"authorization.k8s.io/decision":"forbid"}}'
}

@test "kubernetes: AKS's wrapper is known by its category or by what it holds" {
	forbidden='\"responseStatus\":{\"code\":403}'
	gives 'LOW k8s/authorization' \
		'{"category":"kube-audit-admin","properties":{"log":"{\"apiVersion\":\"audit.k8s.io/v1\",\"kind\":\"Event\",'"$forbidden"'}"}}'
	gives 'LOW k8s/authorization' \
		'{"properties":{"log":"{\"auditID\":\"a\",\"stage\":\"s\",\"verb\":\"get\",'"$forbidden"'}"}}'
}

@test "ocsf: each refusing action, disposition and authorisation" {
	event() { gives "$1" '{"class_uid":4001,"severity_id":3,'"$2"'}'; }
	event 'LOW ocsf/4001' '"action_id":"2"'
	for action in Denied Dropped rate_limited rate-limited; do
		event 'LOW ocsf/4001' '"action":"'$action'"'
	done
	for id in 2 3 4 5 6 21 24 25 26; do
		event 'LOW ocsf/4001' '"disposition_id":"'$id'"'
	done
	event 'CRITICAL ocsf/4001' '"disposition_id":"27"'
	for caption in Blocked Quarantined Isolated Deleted Dropped Reset 'Access Revoked' Rejected Unauthorized; do
		event 'LOW ocsf/4001' '"disposition":"'"$caption"'"'
	done
	for decision in Deny Denied Blocked Rejected Refused Forbidden Unauthorised 'Not authorized' 'Not allowed' \
		Disallowed; do
		event 'LOW ocsf/4001' '"authorizations":[{"decision":"'"$decision"'"}]'
	done
	event 'MEDIUM ocsf/4001' '"disposition_id":19'
	event 'MEDIUM ocsf/4001' '"disposition":"Detected"'
	event 'LOW p' '"intent":"runtime:AccessDenied","policy":"p"'
	event 'LOW p' '"executionContext":{"action":"denied"},"policy":"p"'
	event 'LOW p' '"kind":"policy.violation","policy":"p"'
}

@test "ocsf: a finding of any class is open, unless its own status says otherwise" {
	finding() { gives "${1:+$1 ocsf/$2}" '{"severity_id":4,"class_uid":'"$2${3:+,$3}"'}'; }
	for class in {2001..2008}; do
		finding HIGH "$class"
	done
	finding HIGH 2099 '"category_uid":2'
	finding HIGH 2003 '"compliance":{"status_id":3,"status":"Pass"}'
	finding HIGH 2004 '"status_id":1,"status":"Resolved"'
	finding HIGH 2004 '"state_id":4'
	finding '' 2003 '"compliance":{"status":"Pass"}'
	finding '' 2001 '"state_id":3'
	for caption in Suppressed Resolved Archived Deleted Closed; do
		finding '' 2004 '"status":"'$caption'"'
	done
}

@test "opa: one yes does not outweigh a no" {
	for result in '"allowed":true,"allow":false' '"allow":true,"allowed":false' \
		'"allow":true,"response":{"allowed":false}'; do
		gives 'LOW a' '{"type":"openpolicyagent.org/decision_logs","path":"a","result":{'"$result"'}}'
	done
}

@test "otlp: a record in a body is found however it is indented" {
	for space in '' ' ' '   ' '\n' '\r\n' '\t'; do
		otel record '"body":{"stringValue":"{'"$space"'\"action\":\"denied\",\"policy\":\"p\"}"}'
		gives 'LOW p' "$record"
	done
}
