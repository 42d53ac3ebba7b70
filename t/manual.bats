#!/usr/bin/env bats
# The manual tells the truth, and every command treats its command line alike.
# shellcheck disable=SC2154,SC2317 # run sets stderr, and for_all calls each check
load common
load commands

# The long options in the left column of the --help of a command and its subcommands.
help_options() {
	local subcommand
	{
		"$1" --help
		for subcommand in $(subcommands "$1"); do
			"$1" "$subcommand" --help
		done
	} | sed -nE 's/^ +(-[[:alnum:]], )?--([a-z0-9-]+).*/\2/p' | own_options
}

# The long options that head the items of a page's lists.
page_options() {
	sed 's/\\-/-/g' "$TOP/man/$1.1" | grep '^\.It ' | grep -oE 'Fl (Fl |-)[a-z0-9-]+' |
		sed -E 's/^Fl (Fl |-)//' | own_options
}

own_options() {
	sed '/^help$/d; /^version$/d' | sort -u
}

@test "the examples in the manual print what the manual says" {
	"$TOP/t/run-examples" "$TOP"/man/*.[1-8]
}

@test "every command has a page with examples, and the tour refers to it" {
	for command in $(commands); do
		echo "$command"
		sed -n '/^\.Sh EXAMPLES/,$p' "$TOP/man/$command.1" | grep -q '^\$ '
		grep -q "Xr $command 1" "$TOP/man/agent-gate.7"
	done
}

@test "--help and the page describe the same options" {
	for command in $(commands); do
		diff -u --label "$command --help" --label "man/$command.1" \
			<(help_options "$command") <(page_options "$command")
	done
}

@test "the page describes every subcommand" {
	for command in $(commands); do
		for subcommand in $(subcommands "$command"); do
			echo "$command $subcommand"
			grep -Eq "^\.(It|Ss) (.* )?$subcommand( |\$)" "$TOP/man/$command.1"
		done
	done
}

@test "--help gives the usage on standard output" {
	check() {
		run -0 --separate-stderr "$@" --help
		[[ $output == "usage: $* "* ]]
		[ "$stderr" = "" ]
	}
	for_all check
}

@test "--version names the command and the release" {
	version=$(sed -n 's/^AC_INIT(.*, \[\(.*\)\])$/\1/p' "$TOP/configure.ac")
	check() {
		run -0 "$@" --version
		[ "$output" = "$1 (agent-gate) $version" ]
	}
	for_all check
}

@test "an unknown option is named, with status 2" {
	check() {
		run -2 --separate-stderr "$@" --no-such-option </dev/null
		[[ $stderr == "$1: "*--no-such-option* ]]
		[[ $output != *PASS* ]]
	}
	for_all check
}

@test "a failed write is reported, with status 2" {
	[ -w /dev/full ] || skip "there is no /dev/full"
	to_full_disk() {
		"$@" >/dev/full
	}
	check() {
		for option in --help --version; do
			run -2 to_full_disk "$@" "$option"
			[ "$output" != "" ]
		done
	}
	for_all check
}
