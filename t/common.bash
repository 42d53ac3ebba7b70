# Loaded by every test file: puts the build on PATH, and starts each test in an empty folder.
bats_require_minimum_version 1.5.0

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
SHARED=$TOP/../shared
PATH=${AGENT_GATE_BIN:-$TOP/bin}:$PATH

# A program that never ends. It allocates, since TSan holds a signal back until some library call.
# shellcheck disable=SC2034 # the tests use it
FOREVER='(def again: [.][0] | again; again)'

# bats cannot skip in setup_file. A file whose tests all cannot run sets OBSTACLE to the reason.
enter_test() {
	[ -z "${OBSTACLE-}" ] || skip "$OBSTACLE"
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$BATS_TEST_TMPDIR/home XDG_STATE_HOME=$BATS_TEST_TMPDIR/state
}

setup() {
	enter_test
}

need_shared() {
	[ -d "$SHARED" ] || skip "../shared is absent"
}

need() {
	local program
	for program; do
		command -v "$program" >/dev/null || skip "$program is not installed"
	done
}

need_strace() {
	need strace
	strace -o /dev/null true || skip "strace cannot trace here"
}

# Run a command, and list its renames and what it syncs, relative to this folder.
syncs() {
	ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 \
		strace -y -o trace -e trace='fsync,/^rename' "$@" >/dev/null 2>&1 || return
	sed -n -e 's/^rename.*/rename/p' -e "s|^fsync([0-9]*<$(pwd -P)\([^>]*\)>.*|.\1|p" trace
}

# Copy standard input to standard output a byte at a time.
dribble() {
	dd bs=1 2>/dev/null
}
