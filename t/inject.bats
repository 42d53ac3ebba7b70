#!/usr/bin/env bats
# A call that fails changes nothing, or ends in a message: never a crash, a hang or a wrong answer.
# INJECT_CALLS=N tries N calls of each kind in each command, and INJECT_SEED picks other ones.
load common

obstacle() {
	case ${AGENT_GATE_SANITIZER-} in asan | tsan) echo "a sanitizer has its own malloc" ;; esac
	command -v cc >/dev/null || echo "cc is not installed"
	getconf GNU_LIBC_VERSION >/dev/null 2>&1 || echo "the library is written for glibc"
	ldd "$(command -v gate-canon)" >/dev/null || echo "the filters are linked statically"
}

setup_file() {
	OBSTACLE=$(obstacle | head -n 1)
	export OBSTACLE
	[ -z "$OBSTACLE" ] || return 0
	cd "$BATS_FILE_TMPDIR" || return
	# Not by make, whose flags may be those of a sanitizer, of coverage or of the mutants.
	cc -D_GNU_SOURCE -shared -fPIC -o preload.so "$TOP/t/inject/preload.c" -ldl
	"$TOP/t/inject/inputs"
}

# COUNT COMMANDS [KINDS]: the last two are patterns.
sweep() {
	cd "$BATS_FILE_TMPDIR" || return
	run -0 python3 "$TOP/t/inject/sweep.py" ./preload.so "${INJECT_CALLS:-$1}" "${INJECT_SEED:-1}" \
		"$2" "${3-}"
	[[ $output == [1-9]*' runs, 0 wrong' ]]
	[ -z "${INJECT_CALLS-}" ] || echo "# $output" >&3
}

# KIND COMMAND...: as each of the first allocations of that kind fails, it succeeds or says why.
starved() {
	local number told=0
	for number in {1..12}; do
		head -c 4096 /dev/zero >tally
		run env LD_PRELOAD="$BATS_FILE_TMPDIR/preload.so" INJECT_TALLY=tally \
			INJECT="$1 once $number" "${@:2}"
		[ "$status" != 0 ] || continue
		[[ $status == 2 && $output == *': out of memory' ]]
		told=$number
	done
	[ "$told" -gt 0 ]
}

@test "any kind of call may fail in any command" {
	sweep 1 .
}

@test "each call may fail that looks at a file, or makes it last" {
	sweep 6 'append .*records|save-heads|keygen|gate-audit run' \
		'^(stat|open|p?read|write|close|f[a-z]*sync|rename)$'
}

@test "a file that cannot be looked at is still kept from a command that overwrites it" {
	sweep 4 'cp honest' '^stat$'
}

@test "a want of memory is not taken for bad gzip, YAML or a bad pattern" {
	seq 100000 | gzip >in.gz
	starved libz.so gate-canon -j 1 in.gz
	echo '[&a 1, *a]' >in.yaml
	starved libyaml gate-canon -j 1 --yaml in.yaml
	starved libc.so gate-canon -j 1 --yaml in.yaml
	echo '{"pattern":"a"}' >s.json
	starved libpcre2 gate-validate -j 1 --schema s.json "$BATS_FILE_TMPDIR/word"
}

@test "a built-in mapping that libjq does not compile lets no record pass" {
	echo 'int jq_compile_args(void) { return 0; }' | cc -shared -fPIC -o refusing.so -x c -
	run -2 env LD_PRELOAD="$PWD/refusing.so" gate-normalize --collect "$BATS_FILE_TMPDIR/transcripts"
	[[ $output == 'gate-normalize: sources/'*.yaml:[1-9]* && ${#lines[@]} == 1 ]]
}

@test "a deputy's socket may fail at any point" {
	sweep 8 'gate-select -j2' '^(send|recv)$'
}

@test "a deputy that cannot start its timer says so in its turn" {
	seq -f '{"n":%g}' 200000 >in
	for number in 2 3; do
		head -c 4096 /dev/zero >tally
		run -2 env LD_PRELOAD="$BATS_FILE_TMPDIR/preload.so" INJECT_TALLY=tally \
			INJECT="setitimer once $number" gate-select -j2 '.n == 0' in
		[ "$output" = 'gate-select: cannot start the timer that limits jq programs: Invalid argument' ]
	done
}

@test "a result never loses its heads to a failed read" {
	sweep 30 'agent-gate-verify .*honest' '^open$'
}

@test "a library that is short of memory blames no evidence" {
	sweep 25 '^0 gate-sign check' '^(malloc|libcrypto)$'
	sweep 6 'document.yaml|word-fail|-j2 --collect transcripts' '^lib(yaml|pcre2|onig)$'
}
