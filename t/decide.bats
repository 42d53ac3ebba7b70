#!/usr/bin/env bats
load common
load results

@test "agent-gate-decide judges files, and takes gate-reduce's options" {
	result a "[$(violation HIGH)]" >'a result.json'
	run agent-gate-decide 'a result.json'
	passed
	run agent-gate-decide 'a result.json' --fail-on=high
	failed "a: m" p
	run -0 agent-gate-decide --format markdown 'a result.json'
	[ "${lines[0]}" = "## VERDICT: PASS" ]
}

@test "naming no file fails, whatever the options and standard input" {
	result a >a.json
	for options in '' -- --allow-empty '--expect-node a' '--fail-on LOW'; do
		# shellcheck disable=SC2086
		run agent-gate-decide $options <a.json
		failed "no execution results provided" agent-gate.missing-evidence
	done
}

@test "- is standard input, and -- ends the options" {
	result a >--help
	run agent-gate-decide - <--help
	passed
	run agent-gate-decide -- --help
	passed
}

@test "a mistake in the options gives no verdict" {
	run -2 --separate-stderr agent-gate-decide --strict a.json
	[ -z "$output" ]
	# shellcheck disable=SC2154
	[[ $stderr == *"unknown option --strict"* ]]
}

@test "--help and --version name the command" {
	run -0 agent-gate-decide --help
	[[ $output == "usage: agent-gate-decide "*--expect-node*"agent-gate-decide(1)"* ]]
	run -0 agent-gate-decide --version
	[[ $output == "agent-gate-decide (agent-gate) "* ]]
}

@test "it finds gate-reduce beside itself through symlinks, and not on PATH" {
	result a >a.json
	mkdir 'one two' decoy
	ln -s "$(command -v agent-gate-decide)" 'one two/first'
	ln -s 'one two/first' second
	printf '#!/bin/sh\necho decoy\n' >decoy/gate-reduce
	chmod +x decoy/gate-reduce
	PATH=$PWD/decoy:$PATH run ./second a.json
	passed
}

@test "without gate-reduce there is no PASS" {
	result a >a.json
	cp "$(command -v agent-gate-decide)" .
	run -2 ./agent-gate-decide a.json
	[[ $output == "agent-gate-decide: ./gate-reduce is missing"* ]]
}
