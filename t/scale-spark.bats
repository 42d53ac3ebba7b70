#!/usr/bin/env bats
# examples/scale under Spark. Each test starts a cluster, so these run in make check-scale alone.
# shellcheck disable=SC2016 # the dollars are for the engines
load common
load scale

export ENGINE=$SCALE/on-spark

@test "sound evidence passes" {
	evidence waited
	agrees 0 --hashes-only
}

@test "tampered evidence fails" {
	evidence allow
	sed -i '/"trace-3"/{/gate.ledger.event/s/"test"/"moon"/}' all
	agrees 1 --hashes-only
}

@test "a refusal fails" {
	evidence deny
	agrees 1 --hashes-only
}

@test "a lost and a repeated task fail" {
	evidence allow
	script engine "sed '/^contracts 2/d' | '$ENGINE' \"\$@\""
	ENGINE=./engine in_pieces 2 --hashes-only
	fails_with "task 'contracts 2 3' was lost"
	script engine "sed '/^events 2/p' | '$ENGINE' \"\$@\""
	ENGINE=./engine in_pieces 2 --hashes-only
	fails_with "task 'events 2 3' was repeated"
}

@test "a failed task fails" {
	evidence allow
	sabotage split '*l/2/3*'
	PATH=$PWD/broken:$PATH in_pieces 2 --hashes-only
	fails_with "the engine, or a task in it, failed"
}
