#!/usr/bin/env bats
# agent-gate-run on a sensor's log, and on a log that the command rewrites.
# shellcheck disable=SC2016 # dollars are for the commands under test
load gating

FINE='{"action":"allowed"}'

count() { grep -c "$1" result.json; }

@test "a sensor alone may be empty, and must exist" {
	: >quiet && : >empty && echo "$FINE" >fine && echo '{"a":1}' >odd
	gate --sensor quiet --events fine true
	passes
	gate --sensor quiet true <<<"$LEAK"
	passes
	run -2 gate --sensor quiet --events empty true
	lacks 'empty: no event to check; if that is expected, name this file with --sensor, or give --allow-empty'
	run -2 gate --sensor absent --events fine true
	lacks absent
	run -2 gate --sensor odd true
	lacks 'odd: no event to check'
}

@test "a sensor's violations count once, and standard input is still read" {
	echo "$LEAK" >log
	gate --sensor log --sensor log --events log true
	[ "$(count no-leak)" = 1 ]
	[ "$(gate-normalize --sensor log <<<"$LEAK" | wc -l)" -eq 2 ]
}

@test "violations that a log held before the command count once, whatever it does" {
	for option in --events --sensor; do
		for change in : 'echo "$1" >>log' 'echo "$1" >log' ': >log' 'rm log' \
			'{ echo "$1"; cat log; } >new && mv new log'; do
			printf '%s\n' "$LEAK" "$LEAK" >log
			run gate "$option" log sh -c "$change" sh "$FINE"
			fails_with 'read a key'
			[ "$(count no-leak)" = 2 ]
		done
	done
}

@test "an erased log is named as itself" {
	echo '{"kind":"gate.decision"}' >"it's a log"
	gate --events "it's a log" sh -c 'echo "$1" >"$2"' sh '{ "kind":"gate.decision"}' "it's a log"
	[ "$(count unknown-outcome)" = 1 ]
	[ "$(count kept)" = 0 ]
}

@test "a log that only grows may have been in mid-line, and --stdout starts afresh" {
	printf '{"action":' >log
	gate --events log sh -c 'echo "\"allowed\"}" >>log'
	passes
	echo "$LEAK" >log
	gate --stdout ./log --events log echo "$FINE"
	passes
}

@test "a log's copy that is destroyed or malformed is missing evidence" {
	mkdir tmp
	echo "$LEAK" >log
	TMPDIR=$PWD/tmp run -2 gate --events log sh -c 'echo "$1" >log; rm tmp/*/*.kept' sh "$FINE"
	lacks 'the copy of log was destroyed'
	echo '{"action":"den' >log
	run -2 gate --events log sh -c 'echo "$1" >log' sh "$FINE"
	lacks 'before the command: '
}
