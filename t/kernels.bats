#!/usr/bin/env bats
load common

@test "every set of kernels that runs here agrees with the portable one" {
	program=${AGENT_GATE_BIN:-$TOP/bin}/../t/kernels
	[ -x "$program" ] || skip "t/kernels is built only by make check"
	run -0 "$program" 1
	case $(uname -m) in
	x86_64) [ "${lines[1]}" = sse2 ] ;;
	aarch64) [ "${lines[1]}" = neon ] ;;
	*) [ "${lines[0]}" = portable ] ;;
	esac
}

@test "the NEON kernels agree with the portable ones, under qemu" {
	[ -z "${AGENT_GATE_SANITIZER-}" ] || skip "the cross build has no sanitizer"
	need aarch64-linux-gnu-gcc qemu-aarch64
	aarch64-linux-gnu-gcc -std=c11 -D_GNU_SOURCE -O2 -Wall -Wextra -Wconversion -Werror -static \
		-I"$TOP/src" -o kernels "$TOP"/t/kernels.c "$TOP"/src/json/scan{,_utf8}.c \
		"$TOP"/src/base/{buf,diag,memory,text}.c
	run -0 qemu-aarch64 ./kernels 1
	[ "$output" = $'portable\nneon' ]
}
