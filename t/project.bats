#!/usr/bin/env bats
# The project's own tools: a runner that cannot fail would make every other test worthless.
# shellcheck disable=SC2016 # the dollars are for the scripts under test
load common

# Write page.1, with these lines as its one transcript.
page() {
	printf '%s\n' '.Sh EXAMPLES' '.Bd -literal' "$@" .Ed >page.1
}

# Make a folder to be all of PATH: the tools that bootstrap itself runs, and these.
machine_with() {
	mkdir path
	for program in cat dirname "$@"; do
		ln -s "$(command -v "$program")" path/
	done
}

fake() {
	printf '#!/bin/sh\n%s\n' "$2" >"path/$1"
	chmod +x "path/$1"
}

@test "a transcript shares one shell, and may continue commands and elide output" {
	page '$ x=1; false' '$ echo $? $x' '1 1' '$ cat <<END' '> a\eb' '>' '> END' 'a\eb' '' \
		'$ seq 5; echo one two three >&2' 1 '\&...' 5 'one ... three' '$ printf end' end
	run -0 "$TOP/t/run-examples" page.1
}

@test "a transcript fails on other, more or less output, and says where" {
	for expected in 1.0 '2...' '\&...2' '1...1' $'1\n1' $'\\&...\n2'; do
		page '$ echo 1' "$expected"
		run -1 "$TOP/t/run-examples" page.1
		[ "${lines[0]}" = "page.1:3: the output differs" ]
	done
	page '$ echo 1'
	run -1 "$TOP/t/run-examples" page.1
	page '$ exit' '$ true'
	run -1 "$TOP/t/run-examples" page.1
	[ "${lines[0]}" = "page.1:3: the shell ended here" ]
}

@test "a transcript that would not read as it runs is refused" {
	page '$ printf "a\n"' a
	run -1 "$TOP/t/run-examples" page.1
	[[ $output == 'page.1:3: the escape \n '* ]]
	page 'echo 1'
	run -1 "$TOP/t/run-examples" page.1
	[[ $output == 'page.1:3: a transcript starts with a command'* ]]
}

@test "t/run counts a failed test, and a file that bats cannot run" {
	printf '@%s\n' 'test a { true; }' 'test b { false; }' 'test c { skip; }' >some.bats
	run -1 env -i PATH="${PATH//$BATS_LIBEXEC:/}" "$TOP/t/run" some.bats absent.bats
	[ "${lines[-1]}" = "1 passed, 2 failed, 1 skipped" ]
}

@test "bootstrap names the missing packages where there is no apt" {
	machine_with make
	run -2 env PATH="$PWD/path" "$TOP/bootstrap" demo
	[[ $output == *" libyaml-dev "*"there is no apt"* ]]
	[[ $output != *" make "* && $output != *bats* ]]
}

@test "bootstrap says what it will run, and uses sudo unless it is root" {
	machine_with
	fake apt-get 'exit 1'
	fake id 'echo 1000'
	run -2 env PATH="$PWD/path" "$TOP/bootstrap" check
	[[ $output == *"there is no sudo; as root, run:"*"apt-get install "*" bats"* ]]
	fake sudo 'echo "ran sudo $*"; exit 1'
	run -2 env PATH="$PWD/path" "$TOP/bootstrap" check
	[[ $output == *"will run:"*"sudo apt-get update"*"ran sudo apt-get update"*"could not install"* ]]
	fake id 'echo 0'
	run -2 env PATH="$PWD/path" "$TOP/bootstrap" check
	[[ $output == *"will run:"* && $output != *sudo* ]]
}

@test "each folder of src is in HACKING.md's table, and includes only those above it" {
	cd "$TOP"
	sed -n 's,^| `src/\([a-z]*\)/` .*,\1,p' HACKING.md >"$BATS_TEST_TMPDIR/order"
	for path in src/*/; do
		folder=$(basename "$path")
		echo "$folder"
		grep -qx "$folder" "$BATS_TEST_TMPDIR/order"
		allowed=$(sed "/^$folder\$/q" "$BATS_TEST_TMPDIR/order" | paste -sd '|' -)
		includes=$(grep -rhI '^#include "[a-z]*/' "$path")
		run -1 grep -Ev "\"($allowed)/" <<<"$includes"
	done
}
