#!/usr/bin/env bats
# One chosen call fails, and the command names the cause. inject.bats tries calls at random.
# shellcheck disable=SC2016 # the dollars are for the commands under test
load common

EIO='Input/output error'
RESULT=$TOP/t/frozen/result-pass.json

case ${AGENT_GATE_SANITIZER-} in asan | tsan) export OBSTACLE="a sanitizer takes over these calls" ;; esac

# CALLS PATTERN N COMMAND...: run it with out/ empty, and fail the Nth system call that matches both.
failing() {
	local calls=$1 pattern=$2 nth=$3 order
	shift 3
	mkdir -p out
	strace -y -o trace -e signal=none -e trace="/$calls" "$@" >/dev/null 2>&1 3>&- || true
	order=$(awk -F'(' -v pattern="$pattern" -v nth="$nth" '{ made[$1]++ }
		$0 ~ pattern && --nth == 0 { print $1 ":error=EIO:when=" made[$1] }' trace)
	rm -r out && mkdir out
	strace -o trace -e inject="${order:?no such call}" "$@" 3>&-
}

need_preloading() {
	need cc
	getconf GNU_LIBC_VERSION >/dev/null 2>&1 || skip "the calls are those of glibc"
	ldd "$(command -v gate-canon)" >/dev/null || skip "the filters are linked statically"
}

# FUNCTION VALUE COMMAND...: run it where a library's function only returns this.
returning() {
	echo "long $1(void) { return $2; }" | cc -fno-builtin -shared -fPIC -o stub.so -xc -
	LD_PRELOAD=$PWD/stub.so "${@:3}"
}

@test "input cannot be looked at, output closed, or a closed descriptor plugged" {
	need_strace
	echo 1 >one
	run -2 failing 'stat' '/one>' 1 gate-canon one
	[ "$output" = "gate-canon: one: $EIO" ]
	run -2 failing '^close$' '^close.1<' 1 gate-canon one
	[ "$output" = $'1\n'"gate-canon: standard output: $EIO" ]
	run -2 failing '^open' '"/dev/null"' 1 sh -c 'exec gate-canon one <&-'
	[ "$output" = "gate-canon: /dev/null: $EIO" ]
}

@test "a command cannot be started" {
	need_strace
	run -2 failing '^pipe' . 1 gate-audit run touch out/ran
	[ "$output" = "gate-audit: cannot make a pipe: $EIO" ]
	for end in 1 2; do
		run -2 failing '^fcntl' 'pipe:.*F_SETFD' $end gate-audit run touch out/ran
		[ "$output" = "gate-audit: cannot make a pipe: $EIO" ]
	done
	run -2 failing '^clone|fork' . 1 gate-audit run touch out/ran
	[ "$output" = "gate-audit: cannot start touch: $EIO" ]
}

@test "a command cannot be waited for, or its last output read" {
	need_strace
	run -2 failing 'poll' 'pipe:' 1 gate-audit run true
	[ "$output" = "gate-audit: cannot wait for true: $EIO" ]
	run -2 failing '^waitid' . 1 gate-audit run true
	[ "$output" = "gate-audit: cannot wait for true: $EIO" ]
	run -2 failing '^ioctl' FIONREAD 1 gate-audit run sh -c 'sleep 5 &'
	[ "$output" = "gate-audit: cannot read from sh: $EIO" ]
}

@test "a session's start or end cannot be recorded" {
	need_strace
	run -2 failing '^write$' unfinished- 1 gate-audit run touch out/ran
	[[ $output == "gate-audit: cannot record the session: $EIO "* ]]
	[ ! -e out/ran ]
	run -2 failing '^write$' unfinished- 2 gate-audit run touch out/ran
	[[ $output == "gate-audit: cannot record the session: $EIO "* ]]
	[ -e out/ran ]
}

@test "a session's folder cannot be made, or its file synced or named" {
	need_strace
	export XDG_STATE_HOME=$PWD/out
	for call in '^mkdir' '^fsync$' '^rename'; do
		run -2 failing "$call" 'out/agent-gate("|/unfinished-)' 1 gate-audit run true
		[[ $output == "gate-audit: cannot record the session: $EIO "* ]]
	done
}

@test "a user with no home has nowhere to keep sessions" {
	need_preloading
	unset HOME XDG_STATE_HOME
	run -2 returning getpwuid 0 gate-audit run touch ran
	[ "$output" = "gate-audit: no home for audit sessions; set XDG_STATE_HOME" ]
	[ ! -e ran ]
	run -2 returning getpwuid 0 gate-audit report "$(echo 1 | gate-hash)"
	[ "$output" = "gate-audit: no home for audit sessions; set XDG_STATE_HOME" ]
}

@test "heads cannot be read or saved" {
	need_strace
	echo '{}' | gate-chain seal >ledger
	gate-chain head ledger >heads
	for call in '^open' '^read$' '^write$'; do
		run -2 failing "$call" '/heads>' 1 gate-chain verify --save-heads heads ledger
		[ "$output" = "gate-chain: heads: $EIO" ]
	done
	run -2 failing '^close$' '/heads>' 1 gate-chain verify --save-heads out/heads ledger
	[ "$output" = "gate-chain: out/heads: $EIO" ]
}

@test "a key that cannot be stored leaves neither half" {
	need_strace
	for call in '^write$' '^fsync$' '^close$'; do
		for half in key pem; do
			run -2 failing "$call" "/k.$half>" 1 gate-sign keygen out/k
			[ "$output" = "gate-sign: out/k.$half: $EIO" ]
			[ -z "$(ls out)" ]
		done
	done
	run -2 failing '^fsync$' '/out>' 1 gate-sign keygen out/k
	[ "$output" = "gate-sign: out/k.key: $EIO" ]
	[ -z "$(ls out)" ]
}

@test "libcrypto cannot make a key, or sign" {
	need_preloading
	run -2 returning EVP_PKEY_Q_keygen 0 gate-sign keygen k
	[[ $output == 'gate-sign: cannot make a key: '* ]]
	gate-sign keygen --algorithm EdDSA k
	echo '{}' | gate-chain seal >ledger
	run -2 returning EVP_DigestSign 0 gate-chain checkpoint --key k.key --origin o ledger
	[[ $output == 'gate-chain: cannot sign: '* ]]
	run -2 returning EVP_DigestSign 0 gate-sign attest --key k.key --subject ledger "$RESULT"
	[[ $output == 'gate-sign: cannot sign: '* ]]
}

@test "there is no memory for the filter, for zlib, or for a handler of forks" {
	need_preloading
	echo 1 | gzip >one.gz
	run -2 returning calloc 0 gate-canon one.gz
	[ "$output" = 'gate-canon: out of memory' ]
	run -2 returning inflateInit2_ -4 gate-canon one.gz
	[ "$output" = 'gate-canon: out of memory' ]
	run -2 returning __register_atfork 12 gate-select 'length > 0' one.gz
	[ "$output" = 'gate-select: out of memory' ]
}

@test "no jq program runs without its timer" {
	need_strace
	run -2 failing '^setitimer' . 1 gate-select 'length > 0' "$RESULT"
	[ "$output" = "gate-select: cannot start the timer that limits jq programs: $EIO" ]
}

@test "a deputy cannot fork the next" {
	need_preloading
	cc -D_GNU_SOURCE -shared -fPIC -o preload.so "$TOP/t/inject/preload.c" -ldl
	head -c 4096 /dev/zero >tally
	# Only one record is put to a deputy, or another thread might be first to find its own lost.
	{ seq -f '{"n":"%0100.0f"}' 9000 && echo '{"run_id":"r"}'; } >many
	run -2 env LD_PRELOAD="$PWD/preload.so" INJECT_TALLY=tally INJECT='fork once 2' \
		gate-select -j2 --run r '.n | length < 0' many
	[ "$output" = 'gate-select: cannot start a process: Resource temporarily unavailable; -j 1 needs none' ]
}
