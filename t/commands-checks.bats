#!/usr/bin/env bats
# The sh commands when what they start from lets them down: their own path, their plan, a write.
# shellcheck disable=SC2016 # the dollars are for the stand-ins
load common

EXAMPLE=$TOP/examples/evidence-chain
RUN=(agent-gate-run --node ci --tool t --policy-result clean.json touch ran)
VERIFY=(agent-gate-verify --hashes-only "$EXAMPLE"/evidence/*.jsonl)

# stand_in NAME COMMANDS: put a copy of the product on PATH, with this script for one program.
stand_in() {
	local from=${AGENT_GATE_BIN:-$TOP/bin}
	rm -rf bin && mkdir bin
	cp "$from"/agent-gate-* bin
	ln -s "$from"/gate-* bin
	rm -f "bin/$1"
	printf '#!/bin/sh\nreal="%s"\n%s\n' "$from/$1" "$2" >"bin/$1"
	chmod +x "bin/$1"
	PATH=$PWD/bin:$PATH
	echo '{"policy_violations":[]}' >clean.json
}

@test "a link that cannot be followed never leads to filters in the current folder" {
	stand_in readlink 'exit 1'
	for filter in gate-reduce gate-normalize gate-result; do
		printf '#!/bin/sh\necho decoy\n' >$filter
		chmod +x $filter
	done
	for command in bin/agent-gate-*; do
		ln -sf "$command" link
		run -2 ./link --help
		[ -z "$output" ]
	done
}

@test "a plan that fails is not followed, though it is whole" {
	stand_in gate-result '"$real" "$@"; case $1 in --plan-*) exit 1 ;; esac'
	run -2 "${VERIFY[@]}"
	[ -z "$output" ]
	run -2 sh "bin/${RUN[0]}" "${RUN[@]:1}"
	[ -z "$output" ]
	[ ! -e ran ]
}

@test "a plan that is cut or empty starts no command, under any sh" {
	for cut in 'sed "\$d"' 'sed d'; do
		stand_in gate-result '[ "$1" = --plan-run ] || exec "$real" "$@"; "$real" "$@" | '"$cut"
		for sh in sh bash; do
			run -2 $sh "bin/${RUN[0]}" "${RUN[@]:1}"
			[ -z "$output" ]
		done
	done
	[ ! -e ran ]
}

@test "a mistake in agent-gate-verify's options gives no result" {
	run -2 --separate-stderr agent-gate-verify --no-such-option
	[ -z "$output" ]
}

@test "help that cannot be written is a failure" {
	[ -w /dev/full ] || skip "there is no /dev/full"
	for command in agent-gate-run agent-gate-verify; do
		run -2 sh -c "$command --help >/dev/full"
	done
}

@test "agent-gate-verify fails where it cannot note what its files were" {
	mkdir -p tmp/stamps
	stand_in mktemp "echo '$PWD/tmp'"
	run -2 "${VERIFY[@]}"
	[[ $output == *'cannot write to a temporary folder'* ]]
}

@test "agent-gate-run gives one cause for events that could not be read" {
	stand_in gate-normalize 'echo "{\"policy_violations\":[" && exit 2'
	run -2 agent-gate-run --node ci --tool t --events - true </dev/null
	[[ $output == *'gate-normalize was killed or could not write'*'(status 2)",'* ]]
	[ "$(grep -c '"severity"' <<<"$output")" -eq 1 ]
}
