# What the tests of agent-gate-run share.
# shellcheck disable=SC2016 # the dollars are for the scripts that are written here
load common

CLEAN='{"policy_violations":[]}'
# shellcheck disable=SC2034 # for the tests
LEAK='{"policy":"no-leak","severity":"CRITICAL","message":"read a key"}'

# Run agent-gate-run, its result going to result.json.
gate() {
	[ -e clean.json ] || echo "$CLEAN" >clean.json
	agent-gate-run --node ci --tool agent "$@" >result.json
}

# The same with a clean policy result.
clean_gate() {
	gate --policy-result clean.json "$@"
}

# Whether result.json has this member, as it is written there.
has() {
	grep -Eq "^ *\"$1\": $2,?\$" result.json || { cat result.json && false; }
}

passes() {
	agent-gate-decide result.json
}

# Whether result.json is a whole result that fails, with a reason that matches a pattern.
fails_with() {
	run -1 agent-gate-decide result.json
	# shellcheck disable=SC2053,SC2154 # the pattern is one, and run sets lines
	[[ ${lines[0]} == "VERDICT: FAIL" && ${lines[1]} == "reason: ci: "$1 ]]
}

# Whether it fails, and gives as missing evidence something that holds this text.
lacks() {
	fails_with '*'
	grep -B1 '"policy": "agent-gate.missing-evidence"' result.json | grep -F -- "$1" ||
		{ cat result.json && false; }
}

script() {
	printf '#!/bin/sh\n%s\n' "$2" >"$1"
	chmod +x "$1"
}

# Write ./auditor, which runs the command on its own standard output. The arguments are the sh
# commands that follow that, with its exit status in $code, and those that answer "report".
auditor() {
	script auditor 'printf "<%s>" "$@" >>calls && echo >>calls
if [ "$1" = run ]; then
	shift 6
	trap : INT TERM
	"$@"
	code=$?
	'"${1:-"printf '{\"audit_session_id\":\"s-1\",\"exit_code\":%d}\\n' \$code"}"'
else
	'"${2:-"echo '{\"verification\":{\"valid\":true}}'"}"'
fi'
}

# Wait, for ten seconds at most, until a command succeeds.
eventually() {
	local tries
	for ((tries = 0; tries < 1000; tries++)); do
		"$@" && return
		sleep 0.01
	done
	return 1
}
