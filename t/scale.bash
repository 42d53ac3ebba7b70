# What the tests of examples/scale share. ENGINE names the engine under test.
# shellcheck disable=SC2154 # run sets output and status
SCALE=$TOP/examples/scale

# evidence CALL...: three runs in the file all, of which the second makes these calls.
evidence() {
	{
		python3 -B "$TOP/t/evidence.py" 1 allow approved message
		python3 -B "$TOP/t/evidence.py" 2 "$@"
		python3 -B "$TOP/t/evidence.py" 3 memory allow
	} >all
}

# in_pieces STATUS OPTION...: the result for the file all is left in pieces.json.
in_pieces() {
	run "-$1" --separate-stderr "$SCALE/verify" --engine "$ENGINE" --pieces 3 "${@:2}" all
	echo "$output" | tee pieces.json
}

# agrees STATUS OPTION...: one process gives the same status, verdict, heads and findings' places.
agrees() {
	local options=("${@:2}")
	local gist='.execution, ([.policy_violations[] | [.policy, .severity, (.message | split(" ")[0])]] | sort)'
	in_pieces "$1" --pieces "${PIECES:-3}" "${options[@]}"
	run "-$1" --separate-stderr agent-gate-verify "${options[@]}" all
	echo "$output" >whole.json
	diff <(agent-gate-decide --fail-on MEDIUM whole.json) <(agent-gate-decide --fail-on MEDIUM pieces.json)
	diff <(jq "$gist" whole.json) <(jq "$gist" pieces.json)
}

# fails_with TEXT: the result in pieces.json is a FAIL for missing evidence, with this reason.
fails_with() {
	run -1 agent-gate-decide pieces.json
	[ "${lines[0]}" = "VERDICT: FAIL" ]
	jq -e --arg text "$1" '.policy_violations[-1] |
	    .policy == "agent-gate.missing-evidence" and (.message | contains($text))' pieces.json
}

# script NAME TEXT
script() {
	printf '#!/bin/sh\n%s\n' "$2" >"$1"
	chmod +x "$1"
}

# sabotage PROGRAM PATTERN: the program is killed where its arguments match.
sabotage() {
	rm -rf broken && mkdir broken
	script "broken/$1" "case \"\$*\" in $2) kill -s KILL \$\$ ;; esac; exec '$(command -v "$1")' \"\$@\""
}
