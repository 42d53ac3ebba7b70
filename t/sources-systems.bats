#!/usr/bin/env bats
# gate-normalize on the logs of OPA, Falco, Tetragon, Kubernetes, CloudTrail and OCSF.
#
# In sources/NAME.cases, each record is followed by a line "> SEVERITY POLICY" for each violation
# that it gives. DENIED there is a refusal: CRITICAL, unless --denied says otherwise.
# shellcheck disable=SC2154 # run sets $stderr
load common

brief() {
	sed -E 's/.*"policy":"(.*)","severity":"([A-Z]*)".*"line":([0-9]*).*/\3 \2 \1/'
}

# wanted NAME LEVEL: what the cases give where a refusal has that severity.
wanted() {
	awk -v level="$2" '/^[[{]/ { line = NR }
		sub(/^> /, "") { sub(/^DENIED/, level); print line, $0 }' "$TOP/t/sources/$1.cases"
}

# Every record is recognised, gives what it should, and keeps its SECRET.
meets_cases() {
	sed 's/^[#>].*//' "$TOP/t/sources/$1.cases" >log
	gate-normalize --strict log >found
	diff <(wanted "$1" CRITICAL) <(brief <found)
	run -1 grep SECRET found
	gate-normalize --strict --denied LOW log >found
	diff <(wanted "$1" LOW) <(brief <found)
}

# says RECORD MESSAGE
says() {
	run -0 gate-normalize <<<"$1"
	[[ $output == '{"message":"'"$2"'","policy":'* ]]
}

no_evidence() {
	run -2 --separate-stderr gate-normalize <<<"$1"
	[ -z "$output" ]
	[[ $stderr == *--allow-empty* ]]
}

@test "OPA: a result is read with the name of its rule" {
	meets_cases opa
}

@test "Falco: each alert has its own severity" {
	meets_cases falco
}

@test "Tetragon: enforcement, observation and lost events" {
	meets_cases tetragon
}

@test "Kubernetes: authorisation, admission and Gatekeeper, in each envelope" {
	meets_cases kubernetes
}

@test "CloudTrail: refused calls and sign-ins, in each envelope" {
	meets_cases cloudtrail
}

@test "OCSF: refusals, open findings and alerts" {
	meets_cases ocsf
}

@test "a message says why, and which event" {
	says '{"decision_id":"d1","labels":{},"timestamp":"t","path":"a/deny","result":[{"msg":"no"}]}' \
		'no (decision d1)'
	says '{"rule":"Shell","priority":"Error","time":"t","output":""}' Shell
	says '{"process_lsm":{"function_name":"file_open","process":{"binary":"/bin/sh"}},"time":"t"}' \
		'file_open (/bin/sh at t)'
	says '{"auditID":"a1","stage":"s","verb":"get","requestURI":"/x?y","user":{"username":"admin"},
		"impersonatedUser":{"username":"bot"},"responseStatus":{"code":403}}' \
		'get /x by bot (audit a1)'
	says '{"eventVersion":"1","eventTime":"t","eventSource":"s3.amazonaws.com","eventName":"Get",
		"eventID":"e1","errorCode":"AccessDenied"}' 'AccessDenied (event e1)'
	says '{"class_uid":4001,"severity_id":3,"metadata":{},"action_id":2,"message":"refused",
		"dst_endpoint":{"domain":"a.example"}}' 'refused (a.example)'
}

@test "records that only look like a source's are no evidence" {
	no_evidence '{"Records":[{"eventVersion":"2.1","eventSource":"aws:s3","eventTime":"t",
		"eventName":"ObjectCreated:Put"}]}'
	no_evidence '{"digestStartTime":"t","logFiles":[]}'
	no_evidence '{"kind":"Event","apiVersion":"v1","reason":"FailedCreate"}'
	no_evidence '{"kind":"EventList","apiVersion":"v1","items":[{"reason":"FailedCreate"}]}'
	no_evidence '{"level":"info","msg":"Initializing server.","time":"t"}'
}

@test "Claude Code's rate limit is not Tetragon's" {
	run -0 gate-normalize <<-'EOF'
		{"type":"rate_limit_event","session_id":"s","rate_limit_info":{"status":"allowed"}}
		{"type":"result","subtype":"success","session_id":"s","permission_denials":[]}
	EOF
	[ -z "$output" ]
}

@test "real logs give 11, 0 and 0 refusals" {
	need_shared
	cd "$SHARED/reference/sources"
	run -0 gate-normalize --strict k8s-audit2rbac-demo.log
	[ "${#lines[@]}" -eq 11 ]
	[ "$(brief <<<"$output" | grep -c 'CRITICAL k8s/authorization$')" -eq 11 ]
	for log in cloudtrail-trailscraper.json.gz otlp-proto-example-logs.json; do
		run -0 --separate-stderr gate-normalize "$log"
		[ -z "$output" ]
	done
}

@test "a CloudWatch message that may hold a prefixed or cut record is never skipped" {
	for message in 'stdout F {\"severity\":\"CRITICAL\"}' '[{\"action\":\"denied\"}' 'code\":403}}' \
		'plain text'; do
		printf '{"logEvents":[{"message":"{\\"action\\":\\"allowed\\"}"},{"message":"%s"}]}\n' "$message"
	done >log
	run -0 --separate-stderr gate-normalize log
	diff <(seq -f '%g CRITICAL gate.source.bad-envelope' 3) <(brief <<<"$output")
	[[ $stderr == *"skipped 1 record of no known kind"* ]]
}
