#!/usr/bin/env bats
# The benchmark runs, at a size at which its figures mean nothing.
load common

bench() {
	"$TOP/t/bench/bench" --cache cache --size 0.02 --repeat 0 --no-rivals "$@"
}

setup() {
	need python3 /usr/bin/time
	cd "$BATS_TEST_TMPDIR" || return
	BIN=$(dirname "$(command -v gate-canon)")
}

@test "the benchmark times every command, and each ends as expected" {
	run bench --bin "$BIN"
	[ "$status" -le 1 ]
	[[ ${lines[-1]} == *", and 0 failed" ]]
	for command in "$BIN"/*gate-*; do
		[[ $output == *$'\n'"${command##*/} "* ]]
	done
}

@test "the benchmark does not time a refusal" {
	mkdir bin
	printf '#!/bin/sh\necho refused >&2; exit 2\n' >bin/gate-canon
	chmod +x bin/gate-canon
	run -2 bench --bin bin start-up --only gate-canon
	[[ $output == *"FAILED gate-canon "*"status 2, expected 0: refused"* ]]
}
