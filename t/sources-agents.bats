#!/usr/bin/env bats
# The sources that agents and their gateways write: each rule and trap, on the logs in t/sources/.
load common

LOGS=$TOP/t/sources

# finds ARGUMENT... <<TABLE: the violations are these rows of line, severity and policy, and none
# repeats a SECRET. After a # a row says why.
finds() {
	need jq
	sed 's/ *#.*//' >wanted
	gate-normalize "$@" >found </dev/null
	jq -r '"\(.source.line) \(.severity) \(.policy)"' found | sort -s -n -k1,1 | diff wanted -
	[ "$(grep -c SECRET found)" -eq 0 ]
}

# says LINE MESSAGE: of what finds found.
says() {
	jq -r "select(.source.line == $1).message" found | grep -Fx -- "$2" || { cat found && false; }
}

# Every record is known, and none is a violation.
clean() {
	run -0 --separate-stderr gate-normalize --strict "$1"
	[ "$output" = "" ]
}

@test "claude-code: a refusal counts once, whichever records tell of it" {
	finds "$LOGS/claude-code.jsonl" <<-EOF
		2 CRITICAL claude-code/Bash        # again in the tool's result, and in the list
		4 CRITICAL claude-code/Bash
		6 CRITICAL claude-code/Edit        # by a hook, which has no notice
		6 CRITICAL claude-code/Bash
		8 CRITICAL claude-code/permission  # in a sub-agent, and in no list
		9 HIGH claude-code/permission
		10 MEDIUM claude-code/WebFetch     # deferred
		11 CRITICAL claude-code/Write      # an error result has a list too
		11 HIGH claude-code/incomplete
		12 HIGH claude-code/incomplete     # is_error beside "success"
	EOF
	says 2 'refused: no deploys (call t1)'
	says 6 'refused: /etc/hosts (call t3)'
	says 11 'the run ended in an error (error_max_turns)'
}

@test "claude-code: without permission_denials, a tool's text is grounds for suspicion" {
	finds "$LOGS/claude-code-2025.jsonl" <<-EOF
		2 HIGH claude-code/WebFetch
		3 HIGH claude-code/permission
	EOF
}

@test "claude-code: hooks, compaction, a reset, new types and late sub-agents pass" {
	clean "$LOGS/claude-code-clean.jsonl"
}

@test "claude-code: a lone result, as --output-format json writes it, is a whole run" {
	sed -n 11p "$LOGS/claude-code-clean.jsonl" >log
	clean log
}

@test "claude-code: a transcript is cut before its first result, or within a later turn" {
	for last in 1 2 5 10 12 14; do
		head -n $last "$LOGS/claude-code-clean.jsonl" >log
		finds log <<<"$last CRITICAL claude-code/incomplete"
	done
}

@test "claude-code: one run's result does not close another" {
	sed -n '2,3s/"s1"/"s9"/p' "$LOGS/claude-code-clean.jsonl" | cat - "$LOGS/claude-code-clean.jsonl" >log
	finds log <<<'2 CRITICAL claude-code/incomplete'
}

@test "claude-code: a list of refusals that cannot be read fails" {
	echo '{"type":"result","session_id":"s","permission_denials":"two"}' >log
	finds log <<<'1 CRITICAL gate.source.mapping-failed'
}

@test "claude-otel: any decision but accept, wherever the event is named" {
	finds "$LOGS/claude-otel.jsonl" <<-EOF
		2 CRITICAL claude-code/Bash      # sent again on line 5
		2 CRITICAL claude-code/Edit
		3 CRITICAL claude-code/mcp_tool
		4 CRITICAL claude-code/Write
		4 CRITICAL claude-code/Grep
		4 CRITICAL claude-code/unknown
	EOF
	says 2 'reject by config (call t2)'
	says 3 'reject by hook crm/erase (call t4)'
	says 4 'no decision by config (call t6)'
}

@test "claude-otel: --denied lowers a refusal, and not an unknown or missing decision" {
	finds --denied LOW "$LOGS/claude-otel.jsonl" <<-EOF
		2 LOW claude-code/Bash
		2 LOW claude-code/Edit
		3 LOW claude-code/mcp_tool
		4 CRITICAL claude-code/Write
		4 CRITICAL claude-code/Grep
		4 CRITICAL claude-code/unknown
	EOF
}

@test "codex: declined, and what only looks like a refusal" {
	finds "$LOGS/codex.jsonl" <<-EOF
		4 CRITICAL codex/declined        # and not at its start
		5 HIGH codex/sandbox
		6 HIGH codex/file-change
		7 HIGH codex/mcp
		8 CRITICAL codex/unknown-status
		12 CRITICAL codex/declined       # each thread numbers its items afresh
		13 HIGH codex/incomplete
	EOF
	says 4 'item_0: login was declined'
	says 13 'the turn failed: out of quota'
}

@test "codex: warnings, ordinary failures, new items and several turns pass" {
	clean "$LOGS/codex-clean.jsonl"
}

@test "codex: an error that is retried is no violation" {
	sed '2a{"type":"error","message":"Reconnecting... 1/5"}' "$LOGS/codex-clean.jsonl" >log
	finds log </dev/null
	clean log
	sed -n 3p log >alone
	finds --strict log alone <<<'1 CRITICAL gate.normalize.unknown-record'
	run -2 gate-normalize alone
	[[ $output == *'skipped 1 record of no known kind'* ]]
}

@test "codex: a turn without an end is cut, though another thread follows" {
	for last in 1 2 9 11; do
		head -n $last "$LOGS/codex-clean.jsonl" >log
		finds log <<<"$last CRITICAL codex/incomplete"
		cat "$LOGS/codex-clean.jsonl" >>log
		finds log <<<"$last CRITICAL codex/incomplete"
	done
}

@test "codex-otel: refused, undecided, and stopped by the sandbox" {
	finds --denied LOW "$LOGS/codex-otel.jsonl" <<-EOF
		2 LOW codex/shell
		3 LOW codex/shell
		4 LOW codex/shell
		5 CRITICAL codex/shell  # timed out
		6 HIGH codex/sandbox
	EOF
	says 2 'denied by User (call c3)'
}

@test "otlp: a body that is a record is read as one" {
	finds "$LOGS/otlp.jsonl" <<-EOF
		1 CRITICAL toolhive/in_string
		2 CRITICAL toolhive/in_kvlist
		3 CRITICAL toolhive/later
		4 CRITICAL runtime
	EOF
}

@test "otlp: fatal logs, prose in braces, spans, metrics and empty batches pass" {
	clean "$LOGS/otlp-clean.jsonl"
}

@test "otlp: a body that is a cut record fails" {
	printf '%s\n' '{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"body":{"stringValue":"{\"a\":"}}]}]}]}' >log
	finds log <<<'1 CRITICAL gate.source.bad-envelope'
}

@test "otlp: white space before a record in a body does not hide it" {
	for before in ' ' '\n' '\t' '\r\n' '\ufeff' ' prose, and then '; do
		printf '{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"body":{"stringValue":"%s%s"}}]}]}]}\n' \
			"$before" '{\"severity\":\"CRITICAL\",\"policy\":\"p\"}'
	done >log
	seq -f '%g CRITICAL p' 5 | finds log
}

@test "agt: the worst of the verdict fields, in each shape" {
	finds --denied LOW "$LOGS/agt.jsonl" <<-EOF
		1 LOW cap              # beside "success"; again as a CloudEvent on line 10
		2 LOW hours
		3 LOW tools            # by its type alone
		4 MEDIUM agt/pay
		5 HIGH agt/pay
		6 CRITICAL agt/pay
		7 CRITICAL agt/pay
		8 LOW cap              # CloudEvents
		9 LOW agt/pay
		11 HIGH tools
		12 LOW agt/pay         # Agent OS
		13 CRITICAL agt/pay    # a decision that gives none
		14 LOW tools           # governance events: "info" is no rating
		15 LOW agt/pay
		16 CRITICAL agt/pay    # no rating excuses an unknown verdict
		17 HIGH agt/pay
		18 CRITICAL agt/pay
		19 LOW agt/tool.Bash   # the plugin
		20 MEDIUM agt/tool.Bash
		21 LOW agt/pay         # an export
	EOF
	says 2 'pay: after six (entry e2)'
}

@test "agt: a refusal is CRITICAL unless it rates itself" {
	sed -n 14,15p "$LOGS/agt.jsonl" >log
	finds log <<-EOF
		1 CRITICAL tools
		2 LOW agt/pay
	EOF
}

@test "agt: a kind alone, a verdict that is no word and a stray CRITICAL all fail" {
	cat >log <<-EOF
		{"schema_version":"1","event_id":"e","kind":"policy_violation"}
		{"entry_id":"f","agent_did":"d","event_type":"x","outcome":"success","policy_decision":false}
		{"entry_id":"g","agent_did":"d","event_type":"x","outcome":"success","severity":"CRITICAL"}
	EOF
	finds log <<-EOF
		1 CRITICAL agt/policy_violation
		2 CRITICAL agt/x
		3 CRITICAL agt/x
	EOF
}

@test "agt: what was allowed, or needed no verdict, passes" {
	clean "$LOGS/agt-clean.jsonl"
}

@test "toolhive: denied is a refusal, and failures and errors are not" {
	finds --denied LOW "$LOGS/toolhive.jsonl" <<-EOF
		6 LOW toolhive/drop_table          # again on line 10
		7 LOW toolhive/http_request
		8 CRITICAL toolhive/mcp_tool_call
		9 CRITICAL toolhive/drop_table     # no outcome
	EOF
	says 6 'denied: bot tools/call on db, audit id a5'
}

@test "a runtime event that shares a source's keys is still a runtime event" {
	cat >log <<-EOF
		{"type":"system","session_id":"s","uuid":"u","Severity":"CRITICAL","policy":"a"}
		{"type":"turn.completed","action":"denied","severity":"HIGH","policy":"b"}
		{"schema_version":"1","event_id":"e","kind":"policy.violation","ts":1,"policy":"c"}
	EOF
	finds log <<-EOF
		1 CRITICAL a
		2 HIGH b
		3 CRITICAL c
	EOF
}
