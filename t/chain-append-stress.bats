#!/usr/bin/env bats
load common
load chain

@test "8 writers appending 100 records each make 800 lines and one chain" {
	for writer in 1 2 3 4 5 6 7 8; do
		for turn in 0 1 2 3 4 5 6 7 8 9; do
			printf '{"id":"%s"}\n' "$writer.$turn".{0..9} | gate-chain append l
		done &
		writers+=($!)
	done
	for writer in "${writers[@]}"; do wait "$writer"; done
	[ "$(wc -l <l)" -eq 800 ]
	[ "$(cut -d, -f1 l | sort -u | wc -l)" -eq 800 ]
	run -0 gate-chain verify l
	[[ $output == *"800 events in 1 chain"* ]]
}

@test "writers killed at random lose and double nothing that was acknowledged" {
	need python3
	run -0 python3 "$TOP/t/append-stress.py" kills 1 "${APPEND_KILLS:-40}"
	[[ $output == *" killed, "[1-9]*" acknowledged"* ]]
}

@test "a failure or a kill at each write and sync leaves a ledger that holds, and a true count" {
	need python3
	need_strace
	run -0 python3 "$TOP/t/append-stress.py" faults
	[ "${output% faults}" -ge 30 ]
}

@test "the folder and the records are synced, also in a file that another writer has just made" {
	need_strace
	mkdir real
	: >real/l
	ln -s real/l l
	echo {} >in
	ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 \
		strace -y -o trace -e trace=write,fsync,fdatasync gate-chain append l <in
	run -0 sed -n 's|^\([a-z]*\)([0-9]*<[^>]*/\(real[^>]*\)>.*|\1 \2|p' trace
	[ "$output" = $'fsync real\nwrite real/l\nfdatasync real/l' ]
}
