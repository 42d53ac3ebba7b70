#!/usr/bin/env bats
# A call that fails changes nothing, or ends in a message: never a crash, a hang or a wrong answer.
# INJECT_CALLS=N tries N calls of each kind in each command, and INJECT_SEED picks other ones.
load common

setup_file() {
	case ${AGENT_GATE_SANITIZER-} in asan | tsan) skip "a sanitizer has its own malloc" ;; esac
	need cc python3
	getconf GNU_LIBC_VERSION >/dev/null 2>&1 || skip "the library is written for glibc"
	ldd "$(command -v gate-canon)" >/dev/null || skip "the filters are linked statically"
	cd "$BATS_FILE_TMPDIR" || return
	# Not by make, whose flags may be those of a sanitizer, of gcov or of the mutants.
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

@test "a deputy's socket may fail at any point" {
	sweep 8 'gate-select -j2' '^(send|recv)$'
}

@test "a result never loses its heads to a failed read" {
	sweep 30 'agent-gate-verify .*honest' '^open$'
}

@test "a library that is short of memory blames no evidence" {
	sweep 25 '^0 gate-sign check' '^(malloc|libcrypto)$'
	sweep 6 'document.yaml|word-fail|-j2 --collect transcripts' '^lib(yaml|pcre2|onig)$'
}
