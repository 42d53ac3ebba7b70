#!/usr/bin/env bats
# In examples/scale, work of any kind that is lost, repeated or failed ends in FAIL.
# shellcheck disable=SC2016 # the dollars are for the engines
load common
load scale

CHECKS='contracts ledger links signatures events'
export ENGINE=./engine

# Signed evidence, and in the file answers what GNU parallel makes of it.
setup_file() {
	cd "$BATS_FILE_TMPDIR" && mkdir keys && gate-sign keygen k 2>/dev/null && mv k.pem keys
	evidence allow
	gate-sign sign --key k.key --key-id k all >signed 2>/dev/null && mv signed all
	command -v parallel >/dev/null || return 0
	script engine "'$SCALE/on-parallel' \"\$@\" | tee answers"
	HOME=$PWD "$SCALE/verify" --engine ./engine --pieces 3 --keys keys all >/dev/null
}

begin() {
	need parallel
	cp -R "$BATS_FILE_TMPDIR"/{all,answers,keys} .
}

@test "the answers pass in any order" {
	begin
	script engine 'sort -r answers'
	agrees 0 --keys keys
}

@test "a lost, repeated or cut answer fails" {
	begin
	for check in $CHECKS; do
		script engine "sed /^$check,2,/d answers"
		in_pieces 2 --keys keys
		fails_with "was lost"
		script engine "sed /^$check,2,/p answers"
		in_pieces 2 --keys keys
		fails_with "was repeated"
		script engine "sed '/^$check,2,/s/..\$//' answers"
		in_pieces 2 --keys keys
		fails_with "cut or garbled: '$check,2"
	done
}

@test "one answer twice does not make up for another" {
	begin
	script engine 'sed -e /^events,1,/p -e /^events,2,/d answers'
	in_pieces 2 --keys keys
	fails_with "task 'events 2 3' was lost"
}

@test "a killed checker fails" {
	begin
	script engine 'exec "$@"'
	for case in 'contracts gate-validate *piece-2' 'ledger gate-chain verify*piece-2' \
		'links gate-chain link*2/2*' 'signatures gate-sign *piece-2' 'events gate-normalize *piece-2' \
		'stitch gate-chain stitch*'; do
		read -r check program pattern <<<"$case"
		sabotage "$program" "$pattern"
		PATH=$PWD/broken:$PATH in_pieces 2 --keys keys
		fails_with "task '$check "
	done
}

@test "a task that cannot read its piece fails the engine, and so the verdict" {
	begin
	sabotage split '*l/2/3*'
	ENGINE=$SCALE/on-parallel PATH=$PWD/broken:$PATH in_pieces 2 --keys keys
	fails_with "the engine, or a task in it, failed"
}

@test "a file that changes, is gzipped or is absent fails" {
	begin
	script engine 'cat answers; echo >>all'
	in_pieces 2 --keys keys
	fails_with "changed while it was checked"
	gzip all && mv all.gz all
	in_pieces 2 --keys keys
	fails_with "unpack it first"
	rm all
	in_pieces 2 --keys keys
	fails_with "No such file"
}

@test "a key that is not trusted fails as in one process" {
	begin
	gate-sign keygen other 2>/dev/null && mv other.pem keys/k.pem
	ENGINE=$SCALE/on-parallel agrees 1 --keys keys
}
