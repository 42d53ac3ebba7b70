#!/usr/bin/env bats
# The progress line, on a terminal that the output shares.
load common

# Feed each command, at once and on a terminal of its own, events that last over a second.
on_terminals() {
	local number=0 command
	yes '{"action":"allowed"}' | head -n 10000 >quiet
	echo '{"action":"denied"}' >denied
	for command; do
		number=$((number + 1))
		SHELL=/bin/sh script -qec "{ cat quiet; sleep 1.3; cat quiet; for n in 1 2 3; do
			sleep 0.3; cat denied; done; } | $command" /dev/null >"shown$number" </dev/null &
	done 3>&-
	wait
}

# What stays on the screen: each line, less all that comes before its last erasure.
left_by() {
	sed $'s/.*\r\033\\[K//; s/\r$//' "$1"
}

@test "progress is shown, and leaves the output whole" {
	script -qec true /dev/null </dev/null || skip "util-linux's script is not installed"
	on_terminals gate-normalize 'gate-normalize --collect' 'gate-normalize | cat' \
		'gate-normalize >file'
	for shown in shown[1-4]; do
		grep -q 'MB read' "$shown"
	done
	cat quiet quiet denied denied denied >all
	gate-normalize <all | cmp - file
	[ "$(left_by shown1)" = "$(cat file)" ]
	[ "$(left_by shown2)" = "$(gate-normalize --collect all)" ]
	[ "$(left_by shown3)" = "$(cat file)" ]
	[ -z "$(left_by shown4)" ]
}
