#!/usr/bin/env bats
# agent-gate-run with its own auditor: the command, the policy result and the events.
# shellcheck disable=SC2016,SC2154 # dollars are for the commands under test, and run sets stderr
load gating

DENIED='{"action":"denied","policy":"no-net","message":"dialled out"}'

@test "a run gives a result that passes, and a session that reports as valid" {
	run -0 --separate-stderr clean_gate -- sh -c 'echo said; echo warned >&2'
	[[ $stderr == *said* && $stderr == *warned* ]]
	[[ $stderr == *"gate-audit: recorded in $XDG_STATE_HOME/agent-gate/"* ]]
	has agent_id '"agent"'
	has exit_code 0
	passes
	gate-audit report "$(grep -o 'sha256:[0-9a-f]*' result.json)"
}

@test "the status is 0 whatever the evidence says and however the command ended" {
	echo "[$LEAK]" >policy.json
	gate --agent-id=a-7 --policy-result=policy.json sh -c 'exit 127'
	has agent_id '"a-7"'
	has exit_code 127
	fails_with 'read a key'
	clean_gate sh -c 'kill -9 $$'
	has exit_code 137
	passes
}

@test "the command gets standard input, other descriptors and its arguments, under any sh" {
	echo "$CLEAN" >clean.json
	echo nine >nine
	for sh in sh dash bash 'busybox sh'; do
		command -v "${sh% *}" || continue
		echo typed | $sh "$(command -v agent-gate-run)" --node n --tool t --stdout out \
			--policy-result clean.json sh -c 'cat; cat <&9; printf "<%s>" "$@"' - \
			'' --node '*' "a' \"b" -- 9<nine
		[ "$(cat out)" = $'typed\nnine\n<><--node><*><a\' "b><-->' ]
	done
}

@test "a closed standard input or error does no harm" {
	clean_gate sh -c 'exec 0<&- 2>&-; agent-gate-run --node ci --tool t \
		--policy-result clean.json echo hello >inner.json'
	has exit_code 0
	agent-gate-decide inner.json
}

@test "a command that cannot be started is missing evidence" {
	touch plain
	run -2 clean_gate ./absent
	lacks 'cannot start ./absent: No such file'
	run -2 clean_gate ./plain
	lacks 'cannot start ./plain: Permission denied'
	has exit_code null
}

@test "the policy result is read after the command, which may create it or fill a placeholder" {
	for placeholder in absent '' ' ' '{}' '{"policy_viol'; do
		rm -f policy.json
		[ "$placeholder" = absent ] || printf %s "$placeholder" >policy.json
		gate --policy-result policy.json cp clean.json policy.json
		passes
	done
	gate --policy-result policy.json sh -c 'echo "[$0]" >policy.json' "$LEAK"
	fails_with 'read a key'
}

@test "a command that empties the policy result fails on what the file held before" {
	for tamper in 'echo [] >policy.json' 'cp clean.json new; mv new policy.json'; do
		echo "[$LEAK]" >policy.json
		gate --policy-result policy.json sh -c "$tamper"
		fails_with 'read a key'
	done
	for tamper in ': >policy.json' 'rm policy.json' 'echo {} >policy.json'; do
		echo "[$LEAK]" >policy.json
		run -2 gate --policy-result policy.json sh -c "$tamper"
		fails_with 'read a key'
		lacks policy.json
	done
}

@test "a violation that was there before and after counts once" {
	echo "[$LEAK]" >policy.json
	gate --policy-result policy.json sh -c 'echo "[{},$0]" >policy.json' "$LEAK"
	[ "$(grep -c no-leak result.json)" = 1 ]
	has policy '"unknown"'
}

@test "a policy result that is absent, cut or {} is missing evidence" {
	run -2 gate --policy-result policy.json true
	lacks 'policy.json: No such file'
	has audit_valid true
	echo '{}' >policy.json
	run -2 gate --policy-result policy.json true
	lacks 'policy.json: it has no policy_violations'
	echo "[$LEAK," >policy.json
	run -2 gate --policy-result policy.json cp clean.json policy.json
	lacks 'before the command started'
}

@test "the policy result may be a FIFO, a descriptor or standard input" {
	echo "[$LEAK]" >policy.json
	mkfifo fifo
	cat policy.json >fifo 3>&- &
	gate --policy-result fifo true
	fails_with 'read a key'
	gate --policy-result <(cat policy.json) true
	fails_with 'read a key'
	gate --policy-result /dev/fd/9 true 9<policy.json
	fails_with 'read a key'
	for name in - /dev/stdin; do
		gate --policy-result "$name" cat <policy.json
		fails_with 'read a key'
		echo "[$LEAK]" | gate --policy-result "$name" cat
		fails_with 'read a key'
	done
}

@test "events are read after the command, from each file, beside the policy result" {
	echo '[{"policy":"one"}]' >policy.json
	echo '{"action":"denied","policy":"two"}' >first
	gate --policy-result policy.json --events first --events second --stdout second \
		echo '{"severity":"critical","policy":"three","message":"broke out"}'
	[ "$(sed -n 's/ *"policy": "\(.*\)",/\1/p' result.json | xargs)" = "one two three" ]
	fails_with 'broke out'
}

@test "events on standard input are kept from the command" {
	printf '%s\n' "$DENIED" '{"action":"allowed"}' |
		gate --events - --denied critical sh -c 'read -r _'
	fails_with 'dialled out'
}

@test "--denied, --strict and --allow-empty reach gate-normalize" {
	printf '%s\n' "$DENIED" '{"weather":"fine"}' >events
	run -0 gate --events events true
	[[ $output == *gate-normalize:* ]]
	passes
	gate --events events --denied high true
	has severity '"HIGH"'
	gate --events events --strict true
	fails_with '*'
	run -2 gate --events events --stdout events true
	lacks --allow-empty
	gate --events events --allow-empty true
	passes
}

@test "malformed events are missing evidence, and an edited sealed event is a violation" {
	run -2 gate --events events --stdout events echo '{"action":'
	lacks 'events:'
	echo '{"action":"denied"}' | gate-chain seal | sed s/denied/allowed/ >events
	gate --events events true
	fails_with 'events:1: *'
}

@test "odd names of files and nodes stay names" {
	mkdir "tmp 'dir"
	for name in -n --help 'a b' '*' $'new\nline\n' "it's" '$(touch ran)`touch ran`' $'\xff\\' a=b; do
		echo "[$LEAK]" >"./$name"
		TMPDIR="tmp 'dir" agent-gate-run --node "$name" --tool "$name" --policy-result "$name" \
			--events "$name.e" --stdout "$name.e" -- echo "$DENIED" >result.json
		has policy '"no-leak"'
		has policy '"no-net"'
	done
	[ ! -e ran ]
	rmdir "tmp 'dir"
}

@test "--stdout may not be where the result goes" {
	for name in - /dev/stdout; do
		run -2 clean_gate --stdout "$name" touch ran
		lacks 'give --stdout another file'
	done
	[ ! -e ran ]
}

@test "a mistake on the command line is refused before the command runs" {
	refused() {
		run -2 --separate-stderr gate "${@:2}"
		[[ $stderr == "agent-gate-run: "*"$1"* ]]
		[ ! -s result.json ] && [ ! -e ran ]
	}
	refused '--policy-result, --events or --sensor is needed' touch ran
	refused 'a command to run is needed' --events e --
	refused 'given twice' --policy-result a --policy-result b touch ran
	refused "not 'severe'" --events e --denied severe touch ran
	refused 'only to --events' --policy-result a --denied HIGH touch ran
	refused 'is empty' --events e --policy-result '' touch ran
	refused 'is empty' --events e --audit-bin '' touch ran
}

@test "the filters are found through a link, and not on PATH" {
	echo "$CLEAN" >clean.json
	ln -s "$(command -v agent-gate-run)" link
	PATH=/usr/bin:/bin ./link --node ci --tool t --policy-result clean.json true >result.json
	passes
}

@test "the command gets the environment as it was, whatever names it uses, under any sh" {
	echo "$CLEAN" >clean.json
	odd=$'it\'s\n"$(touch ran)" \xff\\'
	for sh in sh dash bash 'bash --posix' 'busybox sh'; do
		command -v "${sh% *}" || continue
		# shellcheck disable=SC2086 # sh may be two words
		env node="$odd" tmp=/x stage=test pid=1 bin= \
			$sh "$(command -v agent-gate-run)" --node n --tool t --stdout out \
			--policy-result clean.json printenv node tmp stage pid bin >result.json
		[ "$(cat out && echo .)" = "$odd"$'\n/x\ntest\n1\n\n.' ]
		passes
	done
	[ ! -e ran ]
}
