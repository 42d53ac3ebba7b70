#!/usr/bin/env bats
# agent-gate-run with an outside auditor, and with either auditor where the two must agree.
# shellcheck disable=SC2016,SC2154 # dollars are for the commands under test, and run sets stderr
load gating

FORGED='{"audit_session_id":"forged","exit_code":0}'

outside() {
	clean_gate --audit-bin ./auditor "$@"
}

@test "the auditor is asked to run and then to report, in the protocol's words" {
	auditor
	run -0 --separate-stderr outside sh -c 'cat; exit 3' 'a b' <<<typed
	[[ $stderr == typed* ]]
	diff - calls <<-'END'
		<run><--agent-tool><agent><--summary-format><json><--><sh><-c><cat; exit 3><a b>
		<report><s-1><--format><json>
	END
	has audit_session_id '"s-1"'
	has exit_code 3
	passes
}

@test "wfaudit is the default where it is on PATH, and a named auditor must exist" {
	auditor
	mv auditor wfaudit
	PATH=$PWD:$PATH clean_gate true
	has audit_session_id '"s-1"'
	run -2 clean_gate --audit-bin wfaudit touch ran
	lacks 'cannot start wfaudit'
	[ ! -e ran ]
}

@test "the summary may span lines, hold braces and quotes, and follow any text" {
	printf '%s\r\n' '{' '"note": "} \" { \\", "in": [{"audit_session_id": "inner"}],' \
		'"audit_session_id": "s-\u00e9"' '}' '' >summary
	auditor 'cat summary'
	for text in '' 'no newline' '{{{ "open' '\0377\0000}"\0134' "$FORGED\n"; do
		outside --stdout out printf %b "$text"
		has audit_session_id '"s-\\u00e9"'
		printf %b "$text" | cmp - out
	done
}

@test "the exit code is the summary's, else the report's, else the auditor's" {
	report='echo "{\"verification\":{\"valid\":true},\"summary\":{\"process\":{\"exit_code\":5}}}"'
	auditor 'echo "{\"audit_session_id\":\"s\",\"exit_code\":-4}"; exit 6' "$report"
	outside true
	has exit_code -4
	auditor 'echo "{\"audit_session_id\":\"s\"}"; exit 6' "$report"
	outside true
	has exit_code 5
	auditor 'echo "{\"audit_session_id\":\"s\",\"exit_code\":null}"; exit 6'
	outside true
	has exit_code 6
}

@test "the audit is valid only where the report says true" {
	auditor '' 'cat report'
	for report in '{}' '{"verification":true}' '{"verification":{"valid":'{false,1,'"true"'}'}}'; do
		echo "$report" >report
		outside true
		fails_with 'audit evidence invalid'
	done
	auditor '' 'echo "{\"verification\":{\"valid\":false}}"; exit 1'
	outside true
	fails_with 'audit evidence invalid'
}

@test "a summary that is absent, cut, ambiguous or without a usable id is missing evidence" {
	auditor 'cat summary'
	while IFS='|' read -r summary why; do
		echo "$summary" >summary
		run -2 outside true </dev/null
		lacks "$why"
	done <<-'END'
		|does not end in a valid JSON object
		{"audit_session_id":"s"|does not end in a valid JSON object
		{"audit_session_id":"s"} bye|does not end in a valid JSON object
		{"audit_session_id":"s","audit_session_id":"t"}|does not end in a valid JSON object
		{"audit_session_id":7}|has no audit_session_id
		{"audit_session_id":"--help"}|starts with a dash
		{"audit_session_id":"s\u0000t"}|holds a NUL
		{"audit_session_id":"s","exit_code":"0"}|no integer
	END
}

@test "a report that fails is missing evidence, whatever it printed" {
	for ending in 'exit 1' 'exit 3' 'kill -9 $$' 'echo more'; do
		auditor '' 'echo "{\"verification\":{\"valid\":true}}"; '"$ending"
		run -2 outside true
		lacks "'./auditor report'"
		has audit_valid false
	done
}

@test "a summary that the command forges is not taken" {
	auditor
	for bin in --agent-id=own --audit-bin=gate-audit --audit-bin=./auditor; do
		clean_gate "$bin" --stdout out sh -c 'echo "$0"; exit 4' "$FORGED"
		has exit_code 4
		[ "$(cat out)" = "$FORGED" ]
		run -2 clean_gate "$bin" sh -c 'echo "$0"; kill -9 $PPID' "$FORGED"
		fails_with 'audit evidence invalid'
	done
	auditor 'exit 1'
	run -2 outside echo "$FORGED"
	lacks 'yet claims a clean exit'
}

@test "a process left in the background neither holds up the run nor has the last word" {
	mkfifo hold
	auditor '' 'echo >hold; echo "{\"verification\":{\"valid\":true}}"'
	outside --stdout out sh -c 'echo mine; { read -r _ <hold; echo "$0"; } & exit 4' "$FORGED"
	has audit_session_id '"s-1"'
	[ "$(cat out)" = mine ]
	run -0 clean_gate --stdout out sh -c 'echo mine; read -r _ <hold &' 3>&-
	echo >hold
	[[ $output == *"a background process holds the command's output"* ]]
	[ "$(cat out)" = mine ]
	passes
}

@test "--stdout holds the command's standard output alone, with any auditor" {
	auditor
	head -c 5000000 /dev/urandom >bytes
	for bin in --agent-id=own --audit-bin=gate-audit --audit-bin=./auditor; do
		run -0 clean_gate "$bin" --stdout out sh -c 'cat bytes; echo warned >&2'
		[[ $output == warned* ]]
		cmp bytes out
		passes
	done
	script auditor 'exec gate-audit "$@"'
	run -2 outside --stdout out echo lost
	lacks 'name gate-audit itself'
}

@test "output that cannot be shown or saved is missing evidence" {
	[ -w /dev/full ] || skip "there is no /dev/full"
	auditor
	outside true 2>/dev/full || [ $? = 2 ]
	lacks 'standard error: No space left'
	run -2 outside --stdout absent/out touch ran
	lacks 'absent/out: No such file'
	[ ! -e ran ]
}

@test "a gigabyte of output is neither held in memory nor spooled" {
	auditor
	script flood 'dd if=/dev/zero bs=1048576 count=1024 2>/dev/null
[ ! -r /proc/$1/status ] || sed -n "s/^VmHWM:\(.*\)kB/\1/p" /proc/$1/status >peak'
	script agent 'exec ./flood $PPID'
	echo 0 >peak
	size=$(ulimit -f 64 && clean_gate ./agent 2>&1 | wc -c)
	((size > 1 << 30 && size < (1 << 30) + 1000 && $(cat peak) < 65536))
	passes
	sed 's/shift 6/shift 6; export GATHERER=$PPID/' auditor >script && cat script >auditor
	size=$(ulimit -f 64 && outside --stdout /dev/fd/9 sh -c './flood $GATHERER' 9>&1 | wc -c)
	((size == 1 << 30 && $(cat peak) < 65536))
	passes
}
