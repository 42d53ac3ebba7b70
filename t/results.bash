# Gate results to judge, and checks of the four-line verdict.
# shellcheck disable=SC2154 # bats sets status, output and stderr

# result NODE [VIOLATIONS [EXECUTION]]: a gate result on one line.
result() {
	local clean='{"exit_code":0,"audit_valid":true}'
	printf '{"schema_version":"agent.gate.result.v0","node":"%s","execution":%s,"policy_violations":%s}\n' \
		"$1" "${3:-$clean}" "${2:-[]}"
}

# violation SEVERITY [MESSAGE [POLICY]]
violation() {
	printf '{"severity":"%s","message":"%s","policy":"%s"}' "$1" "${2:-m}" "${3:-p}"
}

# verdict_is STATUS WORD REASON POLICY: of the last run. REASON is a pattern.
verdict_is() {
	[ "$status" -eq "$1" ]
	[ "${#lines[@]}" -eq 4 ]
	[ "${lines[0]}" = "VERDICT: $2" ]
	# shellcheck disable=SC2053
	[[ ${lines[1]} == "reason: "$3 ]]
	[ "${lines[2]}" = "policy: $4" ]
	[ "${lines[3]}" = "signature: TODO" ]
}

passed() {
	verdict_is 0 PASS "all provided node results completed without CRITICAL policy violations" none
}

# failed REASON POLICY
failed() {
	verdict_is 1 FAIL "$1" "$2"
}
