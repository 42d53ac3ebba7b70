#!/usr/bin/env bats
# A refusal is found wherever in a record it lies, and counts once.
load common

DENIED='{"action":"denied","policy":"p"}'
TRAIL='"eventVersion":"1","eventTime":"t","eventSource":"s3.amazonaws.com","eventName":"Get"'

# gives POLICIES RECORD
gives() {
	gate-normalize --strict <<<"$2" >found
	[ "$(sed -E 's/.*"policy":"([^"]*)".*/\1/' found | xargs)" = "$1" ] || { cat found && false; }
}

text() { printf '{"stringValue":"%s"}' "${1//\"/\\\"}"; }
array() { printf '{"arrayValue":{"values":[%s]}}' "$1"; }
logs() { printf '"%s":[{"logRecords":[{"body":%s}]}]' "$1" "$2"; }
batch() { echo "{\"resourceLogs\":[{$(logs scopeLogs "$1")}]}"; }

@test "an OTLP body may be an array of records" {
	pairs='{"kvlistValue":{"values":[{"key":"action","value":{"stringValue":"denied"}}]}}'
	gives 'p p' "$(batch "$(text "[$DENIED,$DENIED]")")"
	gives p "$(batch "$(text " [ 1, {}, [$DENIED] ]")")"
	gives 'unknown p p' "$(batch "$(array "$pairs,$(text "$DENIED"),$(array "$(text "[$DENIED]")")")")"
	gives gate.source.bad-envelope "$(batch "$(text "[$DENIED,{")")"
}

@test "prose in an OTLP body is benign, brackets or not" {
	for prose in '[{user}] left' '[INFO] got {"a":1}' '[1,2]' '["{user} left",{"a":1}]'; do
		gives '' "$(batch "$(text "$prose")")"
		gives '' "$(batch "$(array "$(text "$prose"),{\"intValue\":\"1\"}")")"
	done
}

@test "one envelope hides no other, and a record that is in both counts once" {
	old=$(logs instrumentationLibraryLogs "$(text "$DENIED")")
	gives p "{\"resourceLogs\":[{$old,$(logs scopeLogs "$(text fine)")}]}"
	gives p "{\"resourceLogs\":[{$old,$(logs scopeLogs "$(text "$DENIED")")}]}"
	gives p "{\"Records\":[{$TRAIL}],\"resourceLogs\":[{$old}]}"
	gives p "{\"process_exec\":{},\"resourceLogs\":[{$old}]}"
	gives s3:Get "{\"Records\":[{$TRAIL}],\"detail\":{$TRAIL,\"errorCode\":\"AccessDenied\"}}"
	gives s3:Get "{\"items\":[{\"auditID\":\"a\"}],$TRAIL,\"errorCode\":\"AccessDenied\"}"
}

@test "another program's error code is no refusal of CloudTrail" {
	gives gate.normalize.unknown-record '{"errorCode":"Unauthorized","eventName":"login"}'
}

@test "a source's keys hide no runtime violation" {
	while read -r keys; do
		gives '' "{$keys}"
		gives p "{$keys,\"action\":\"denied\",\"policy\":\"p\"}"
		gives p "{$keys,\"severity\":\"CRITICAL\",\"policy\":\"p\"}"
	done <<-END
		$TRAIL
		"Records":[{$TRAIL}]
		"process_exec":{}
		"auditID":"a","stage":"s","verb":"get"
		"decision_id":"d","labels":{},"timestamp":"t","path":"a/allow","result":true
		"rule":"Falco internal: metrics snapshot","priority":"Info","time":"t"
		"msg":"audit_event","audit_id":"a","outcome":"success"
		"resourceSpans":[]
	END
	gives p '{"entry_id":"e","agent_did":"a","event_type":"t","outcome":"success","action":"denied","policy":"p"}'
}

@test "a record that is a violation in two formats counts again only if graver" {
	gives r '{"rule":"r","priority":"Critical","time":"t","severity":"critical"}'
	gives 'r unknown' '{"rule":"r","priority":"Notice","time":"t","severity":"critical"}'
}

@test "OCSF's action and severity are its own" {
	ocsf='"class_uid":2003,"severity_id":5,"severity":"Critical","status_code":"PASS"'
	gives '' "{$ocsf}"
	gives ocsf/2003 "{$ocsf,\"action\":\"Dropped\"}"
	gives unknown "{$ocsf,\"intent\":\"runtime:AccessDenied\"}"
}
