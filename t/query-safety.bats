#!/usr/bin/env bats
# What no jq program may do, tried through gate-select.
# shellcheck disable=SC2016,SC2154 # jq has variables too, and bats sets stderr

load common

RECORD='{"a":[1,2]}'

holds() {
	run -0 gate-select "$@" <<<"$RECORD"
	[ "$output" = "$RECORD" ]
}

# Status 2, no record, and a last message that matches the pattern.
stops() {
	local pattern=$1
	shift
	run -2 --separate-stderr gate-select "$@" <<<"$RECORD"
	[ "$output" = "" ]
	[[ ${stderr_lines[-1]} == "gate-select: "$pattern ]]
}

@test "a condition holds on exactly one true" {
	failed='-:1: the condition failed:'
	stops "$failed it gave no value*" empty
	stops "$failed it gave more than one value*" 'true, true'
	stops "$failed it gave more than one value*" 'repeat(true)'
	stops "$failed it gave null,*" .b
	stops "$failed it gave a string,*" '"true"'
	stops "$failed it gave an array,*" '[true]'
	stops "$failed oops" 'true, error("oops")'
	stops "$failed {\"a\":*" 'true, error'
	stops "$failed null" 'true, error(null)'
	stops "$failed null" 'true, (null | error)'
	stops "$failed the program halted" 'true, halt'
	stops "$failed the program halted" 'true, halt_error(0)'
}

@test "no .jq is read, be it a file or a folder, and HOME may be unset" {
	mkdir "$HOME"
	echo 'def length: 0;' | tee .jq >"$HOME/.jq"
	holds '.a | length == 2'
	rm "$HOME/.jq" && mkdir "$HOME/.jq"
	cp .jq "$HOME/.jq/gate.jq" && cp .jq "$HOME/.jq/.jq"
	holds '.a | length == 2'
	unset HOME
	holds '.a | length == 2'
}

@test "whatever reaches outside is refused by name, even inside try" {
	for name in '$ENV' env input inputs input_filename input_line_number now localtime \
		modulemeta get_search_list get_jq_origin get_prog_origin; do
		stops "the condition: $name is not available: *" "try ($name | true) catch true"
	done
	stops 'the condition: strflocaltime is not available: *' '0 | strflocaltime("%H") == ""'
	stops 'the condition: $ENV is not available: *' '"\($ENV.HOME)" == ""'
	for program in '$ ENV == {}' '{$ENV} == {}' '$__prog_args == []' '$ARGS == {}'; do
		stops 'the condition: *' "$program"
	done
}

@test "the same words are fine as text, fields and a program's own names" {
	holds --arg ENVIRONMENT x 'def now: 1; # $ENV
		now == 1 and .env == .input and ("$ENV" | explode[1]) == 69 and $ENVIRONMENT == "x"'
}

@test "no module or data file is loaded" {
	echo 'def yes: true;' >m.jq
	echo true >m.json
	stops 'the condition: a module is not available: *' 'include "m" {search: "./"}; yes'
	stops 'the condition: a module is not available: *' 'import "m" as $m {search: "./"}; $m[0]'
	stops 'the condition: syntax error*' 'module {}; include "m"; yes'
}

@test "there is no wrapping to break out of" {
	for program in 'false) or (true' 'false] | [true' 'false; def f: true' '; true' 'true end'; do
		stops 'the condition: syntax error*' "$program"
	done
	stops 'the condition: the program is empty' ' '
	stops '*the condition*' '# true'
	stops '*the condition*' 'def f: true;'
	holds 'true # to the end'
}

@test "the time zone changes nothing" {
	export TZ=JST-9
	holds '(0 | strftime("%H %s")) == "00 0" and (0 | gmtime | mktime) == 0
		and ("0" | strptime("%s") | mktime) == 0'
}

@test "errors and debugging cannot drive a terminal" {
	stops '*failed: a\\nb\\u001b' 'error("a\nb\u001b")'
	run -1 gate-select '"\u009b" | stderr | false' <<<"$RECORD"
	[ "$output" = 'gate-select: debug: "\u009b"' ]
}

@test "a program that never ends is stopped" {
	stops '-:1: the condition ran past its time limit of 1 second' --time-limit 1 "$FOREVER"
}

@test "waiting for input is no part of the time limit" {
	run -0 sh -c '{ echo {}; sleep 1.3; echo {}; } | gate-select --time-limit 1 true'
	[ "$output" = $'{}\n{}' ]
}

@test "a program that aborts libjq 1.6 ends in a message" {
	stops '-:1: the condition *' '0 | strftime(1) | true'
}

@test "a stack overflow ends in a message" {
	[ -z "${AGENT_GATE_SANITIZER-}" ] || skip "a sanitizer has its own use for the stack"
	ulimit -s 512
	stops '-:1: the condition *' \
		'def deep: reduce range(100000) as $i (0; [.]); deep < deep | error("survived")'
}

@test "running out of memory ends in a message, with a limit from outside or none" {
	[ -z "${AGENT_GATE_SANITIZER-}" ] || skip "a sanitizer needs more memory"
	hoard='("x" * 1000000) as $x | [range(4000) | $x + "y"] | true'
	stops '-:1: the condition ran out of memory' "$hoard"
	ulimit -v 300000
	stops '-:1: the condition ran out of memory' "$hoard"
}

@test "the limit on memory is the same when a large process starts the command" {
	[ -z "${AGENT_GATE_SANITIZER-}" ] || skip "a sanitizer needs more memory"
	[ -r /proc/self/statm ] || skip "only the peak can be measured here"
	large='import os, sys; held = b"x" * (1 << 30); os.execvp(sys.argv[1], sys.argv[1:])'
	run -2 python3 -c "$large" gate-select \
		'("x" * 1000000) as $x | [range(2000) | $x + "y"] | true' <<<"$RECORD"
	[ "$output" = 'gate-select: -:1: the condition ran out of memory' ]
}

# Enough input for threads, each of which has its programs run by another process.
many() {
	awk 'BEGIN { for (i = 1; i <= 30000; i++) printf "{\"n\":%d,\"pad\":\"%030d\"}\n", i, 0 }' >in
}

@test "on many cores, the first loop, abort or error is the one that is told" {
	many
	for jobs in 1 2 5; do
		run -2 gate-select -j $jobs --time-limit 1 ".n == 20000 and $FOREVER" in
		[ "$output" = "gate-select: in:20000: the condition ran past its time limit of 1 second" ]
		run -2 gate-select -j $jobs '.n >= 9000 and (0 | strftime(1))' in
		[[ ${lines[-1]} == "gate-select: in:9000: the condition "* ]]
		run -2 gate-select -j $jobs '.n == 9000 and error("x") or .n > 9000 and (0 | strftime(1))' in
		[ "$output" = "gate-select: in:9000: the condition failed: x" ]
	done
}

@test "on many cores, debugging comes in input order" {
	many
	run -1 gate-select -j 4 '.n % 10 == 0 and (.n | debug | false)' in
	[ "$output" = "$(seq -f 'gate-select: debug: %g' 10 10 30000)" ]
	# Once for each record, though their values repeat.
	yes '{"n":1}' | head -n 30000 >same
	run -1 gate-select -j 4 '.n | debug | false' same
	[ "${#lines[@]}" = 30000 ]
}

@test "a process that is killed while it runs a program ends in a message" {
	many
	gate-select -j 2 --time-limit 100 ".n == 20000 and $FOREVER" in >out 2>said &
	local main=$! status=0
	until [ -s said ]; do
		for child in $(pgrep -P $main); do
			pkill -KILL -P "$child" || true
			kill -KILL "$child" || true
		done
		sleep 0.1
	done
	wait $main || status=$?
	[ $status = 2 ]
	[ "$(cat said)" = "gate-select: in: the process that runs jq programs was lost" ]
}

@test "with few descriptors to spare, or no standard output, nothing is lost in silence" {
	many
	run -0 sh -c 'ulimit -n 16 && gate-select -j 20 ".n > 0" in | cmp - in'
	run -2 sh -c 'gate-select -j 2 ".n > 0" <in >&-'
	[[ $output == "gate-select: standard output: "* ]]
}
