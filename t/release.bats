#!/usr/bin/env bats
# What we ship: the tarball is whole, and the installed commands work wherever they are put.
load common

# Run make where the commands under test were built, apart from any make that runs the tests.
make_in_build() {
	local build=${AGENT_GATE_BIN:-$TOP/bin}/..
	[ -f "$build/Makefile" ] || skip "the commands under test are not in a build folder"
	env -u MAKEFLAGS -u MFLAGS -u MAKELEVEL make -s -C "$build" "$@"
}

# Install the commands, move them, and run the four sh commands from there under this shell.
moved_prefix_works_under() {
	local script
	need "$1"
	make_in_build install-exec DESTDIR="$PWD/staged" bindir=/bin
	mv staged 'moved prefix'
	for script in 'moved prefix'/bin/agent-gate-*; do
		{ echo "#!$(command -v "$1")${2:+ $2}" && tail -n +2 "$script"; } >rewritten
		cat rewritten >"$script"
	done
	# Only the sh commands are on PATH, as links: they must find the filters by themselves.
	mkdir links
	ln -s "$PWD/moved prefix"/bin/agent-gate-* links
	local path=$PWD/links:${PATH//"${AGENT_GATE_BIN:-$TOP/bin}:"/}

	PATH=$path agent-gate-policy-result "$TOP/examples/agent-gate-replay/pass.jsonl" >pass.json
	PATH=$path agent-gate-run --node ci --tool bot --policy-result pass.json -- true >result.json
	PATH=$path run -0 agent-gate-decide result.json
	[ "${lines[0]}" = "VERDICT: PASS" ]

	PATH=$path agent-gate-run --node ci --tool bot \
		--events "$TOP/examples/agent-gate-replay/fail.jsonl" -- true >result.json
	PATH=$path run -1 agent-gate-decide result.json
	[ "${lines[0]}" = "VERDICT: FAIL" ]
	[ "${lines[2]}" = "policy: db.backup-before-drop" ]

	PATH=$path agent-gate-verify --hashes-only \
		"$TOP"/examples/evidence-chain/evidence/*.jsonl >result.json
	PATH=$path run -0 agent-gate-decide result.json
	[ "${lines[0]}" = "VERDICT: PASS" ]
}

@test "the tarball holds every tracked file" {
	need git
	[ -e "$TOP/.git" ] || skip "this is not a git checkout"
	make_in_build distdir distdir="$PWD/dist"
	git -C "$TOP" ls-files -- ':!.ci' ':!.git*' | sort >tracked
	(cd dist && find . -type f) | cut -c 3- | sort >shipped
	grep -qx configure.ac tracked
	run -0 comm -23 tracked shipped
	[ "$output" = "" ]
}

@test "the Debian package has the version that the commands print" {
	run -0 gate-canon --version
	[[ $(head -n 1 "$TOP/debian/changelog") == "agent-gate (${output##* }) "* ]]
}

@test "a moved prefix works under dash" {
	moved_prefix_works_under dash
}

@test "a moved prefix works under bash" {
	moved_prefix_works_under bash --posix
}

@test "a moved prefix works under busybox" {
	moved_prefix_works_under busybox sh
}
