#!/usr/bin/env bats
# agent-gate-run under signals, with a stage killed, and with no room to write.
# shellcheck disable=SC2016,SC2154 # dollars are for the commands under test, and run sets stderr
load gating

# Start a run in a process group of its own, whose id is then in $job.
start() {
	echo "$CLEAN" >clean.json
	rm -f ready got
	# A shell cannot trap a signal that it inherits ignored, as under nohup or "make check &".
	local reset=()
	! env --default-signal true 2>/dev/null || reset=(--default-signal)
	set -m
	# shellcheck disable=SC2086 # SH may be two words
	env "${reset[@]}" ${SH:-sh} "$(command -v agent-gate-run)" --node ci --tool agent "$@" \
		>result.json 3>&- &
	job=$!
	set +m
}

# An agent that notes each signal, and ends once it is told to.
patient_agent() {
	script agent 'for signal in HUP INT TERM USR1; do trap "echo $signal >>got" $signal; done
touch ready
until [ -e finish ]; do sleep 0.01; done 2>/dev/null
rm finish
exit 9'
}

# Copy the commands to ./bin, with this script in place of one, which stays there as "real".
replace() {
	mkdir bin
	cp "$(command -v agent-gate-run)" bin/
	for name in gate-audit gate-normalize gate-result; do
		ln -s "$(command -v $name)" bin/
	done
	mv "bin/$1" bin/real
	script "bin/$1" "$2"
	PATH=$PWD/bin:$PATH
}

@test "a signal to the script or to its group reaches the command once" {
	patient_agent
	for bin in --agent-id=own --audit-bin=gate-audit; do
		for group in '' -; do
			start "$bin" --policy-result clean.json ./agent
			eventually test -e ready
			for signal in INT TERM HUP USR1; do
				kill -s $signal -- "$group$job"
				eventually grep -qs $signal got
			done
			sleep 0.1
			touch finish
			wait "$job"
			[ "$(xargs <got)" = "INT TERM HUP USR1" ]
			has exit_code 9
			passes
		done
	done
}

@test "a command that a signal ends is recorded so, under any sh" {
	for SH in sh dash bash 'busybox sh'; do
		command -v "${SH% *}" || continue
		for group in '' -; do
			start --policy-result clean.json sh -c ': >ready; exec sleep 30'
			eventually test -e ready
			kill -s TERM -- "$group$job"
			wait "$job"
			has exit_code 143
			has audit_valid true
		done
	done
}

@test "an outside auditor is interrupted too" {
	auditor
	start --audit-bin ./auditor --policy-result clean.json sh -c ': >ready; exec sleep 30'
	eventually test -e ready
	kill -s INT -- "-$job"
	wait "$job"
	has exit_code 130
	script auditor ': >ready; exec sleep 30'
	start --audit-bin ./auditor --policy-result clean.json true
	eventually test -e ready
	kill "$job"
	wait "$job" || status=$?
	[ "$status" = 2 ]
	lacks "'./auditor run' was killed by signal 15"
}

@test "a signal ends the wait for evidence that never comes" {
	mkfifo fifo
	for option in --policy-result --events; do
		start "$option" fifo true
		exec 8>fifo
		kill -s INT "$job"
		status=0
		wait "$job" || status=$?
		exec 8>&-
		[ "$status" = 2 ]
		lacks 'status 143'
	done
}

@test "an interrupt that comes before gate-audit is ready is not lost" {
	replace gate-audit ': >ready; exec sleep 30'
	start --policy-result clean.json true
	eventually test -e ready
	kill -s INT "$job"
	wait "$job" || status=$?
	[ "$status" = 2 ]
	lacks 'status 143'
}

@test "an interrupt while the options are read is not lost, under any sh" {
	replace gate-result '[ "$1" != --plan-run ] || { until [ -s pid ]; do sleep 0.01; done; kill -s INT "$(cat pid)"; }
exec bin/real "$@"'
	for SH in dash bash 'busybox sh'; do
		command -v "${SH% *}" || continue
		rm -f pid
		start --policy-result clean.json touch ran
		echo "$job" >pid
		wait "$job" || true
		lacks 'a signal stopped the run'
		[ ! -e ran ]
	done
}

@test "a signal to the group while the temporary folder is made or removed leaves none" {
	mkdir tmp slow
	script slow/mktemp "folder=\$($(command -v mktemp) -d); kill 0; echo \"\$folder\""
	script slow/rm "[ \"\$1\" != -rf ] || kill 0; exec $(command -v rm) \"\$@\""
	PATH=$PWD/slow:$PATH TMPDIR=$PWD/tmp start --policy-result clean.json touch ran
	wait "$job" || true
	lacks 'a signal stopped the run'
	[ ! -e ran ]
	rmdir tmp
}

@test "killing gate-audit fails the run" {
	run -2 clean_gate sh -c 'kill -9 $PPID'
	lacks 'gate-audit was killed'
	ls "$XDG_STATE_HOME"/agent-gate/unfinished-*
}

@test "killing gate-normalize fails the run, however much it had written" {
	echo '{"action":"allowed"}' >events
	replace gate-normalize 'bin/real "$@" | head -c "$BYTES"; kill -9 $$'
	for bytes in 0 10 1000; do
		BYTES=$bytes run -2 gate --events events true
		lacks '(status 137)'
	done
}

@test "killing gate-result fails the run, however much it had written" {
	replace gate-result 'case $* in *--audit\ *) bin/real "$@" | head -c "$BYTES"; kill -9 $$ ;; esac
exec bin/real "$@"'
	for bytes in 1000 10 0; do
		BYTES=$bytes run -2 clean_gate true
		run -1 passes
	done
	lacks 'gate-result failed (status 137)'
}

@test "no room for the session or for the temporary files fails the run before it starts" {
	touch file
	XDG_STATE_HOME=$PWD/file run -2 clean_gate touch ran
	lacks 'cannot record the session'
	TMPDIR=$PWD/file run -2 clean_gate touch ran
	lacks 'cannot make a temporary folder'
	[ ! -e ran ]
}

@test "whichever file runs out of room, the run fails and says why" {
	limited() {
		(ulimit -f "$1" && trap '' XFSZ && shift &&
			agent-gate-run --node ci --tool agent "$@" 2>/dev/null) | cat >result.json
		return "${PIPESTATUS[0]}"
	}
	yes '{"action":"denied"}' | head -n 500 >events
	agent-gate-policy-result events >big.json
	run -2 limited 0 --events - true <events
	lacks 'gate-audit was killed or could not write'
	run -2 limited 4 --policy-result big.json true
	lacks 'cannot keep a copy of big.json'
	run -2 limited 4 --events events true
	lacks 'cannot keep a copy of events'
	run -2 limited 4 --events - true <events
	lacks 'File too large'
	echo "$CLEAN" >clean.json
	run -2 limited 4 --policy-result clean.json true "$(cat events)"
	lacks 'cannot record the session: File too large'
	run -2 limited 4 --policy-result clean.json --stdout out cat events
	lacks 'out: File too large'
}

@test "a full disk under the command's output or under the result fails the run" {
	[ -w /dev/full ] || skip "there is no /dev/full"
	auditor
	for bin in --agent-id=own --audit-bin=./auditor; do
		run -2 clean_gate "$bin" --stdout /dev/full yes
		lacks '/dev/full: No space left'
	done
	run -2 sh -c 'agent-gate-run --node ci --tool t --policy-result clean.json true >/dev/full'
	[[ $output == *"standard output: No space left"* ]]
}

@test "a command that destroys the temporary files or its session fails the run" {
	mkdir tmp
	echo '{"action":"allowed"}' >events
	TMPDIR=$PWD/tmp run -2 clean_gate --events events sh -c 'rm -r tmp/*'
	lacks 'was destroyed'
	TMPDIR=$PWD/tmp run -2 clean_gate sh -c 'for file in tmp/*/*; do : >"$file"; done'
	lacks 'was destroyed'
	run -2 clean_gate rm -r "$XDG_STATE_HOME"
	lacks 'cannot record the session'
	clean_gate sh -c 'for file in "$XDG_STATE_HOME"/*/unfinished-*; do : >"$file"; done'
	fails_with 'audit evidence invalid'
}
