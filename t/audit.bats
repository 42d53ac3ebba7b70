#!/usr/bin/env bats
# gate-audit: what a session records, and what its id protects.
# shellcheck disable=SC2016,SC2154 # dollars are for the commands under test, and run sets stderr
load common

# Record a command, setting $id and $ledger.
record() {
	id=$(gate-audit run -- "$@" | grep -o 'sha256:[0-9a-f]*')
	ledger=$XDG_STATE_HOME/agent-gate/${id#sha256:}.jsonl
}

hash_of() {
	printf %b "$1" | gate-hash --files - | grep -o 'sha256:[0-9a-f]*'
}

@test "run prints only the summary, shows the output on standard error, and exits as the command did" {
	run -3 --separate-stderr gate-audit run --agent-tool t --summary-format json -- \
		sh -c 'cat; exit 3' <<<typed
	[[ $output =~ ^\{\"audit_session_id\":\"sha256:([0-9a-f]{64})\",\"exit_code\":3, ]]
	[ "${#lines[@]}" = 1 ]
	[ "$stderr" = $'typed\n'"gate-audit: recorded in $XDG_STATE_HOME/agent-gate/${BASH_REMATCH[1]}.jsonl" ]
}

@test "output is shown as it comes" {
	mkfifo seen
	gate-audit run sh -c 'echo first; read -r _ <seen' 2>&1 >summary |
		{ read -r line && echo "$line" >seen && cat; }
	grep '"exit_code":0' summary
}

@test "the report gives the arguments, the digests and sizes, and the way it ended" {
	record sh -c 'printf "out\0"; printf e >&2; kill $$' $'"\xff'
	run -0 gate-audit report "$id" --format json
	[[ $output == *'"agent_tool":"sh","arguments":["sh","-c",'*$',"\\"\xef\xbf\xbd"]'* ]]
	[[ $output == *'"process":{"exit_code":143,"signal":15}'* ]]
	[[ $output == *'"complete":true,"stdout":{"bytes":4,"hash":"'"$(hash_of 'out\0')"* ]]
	[[ $output == *'"stderr":{"bytes":1,"hash":"'"$(hash_of e)"* ]]
	[[ $output == *'"verification":{"problems":[],"valid":true}}' ]]
	record true $'\xff'
	grep "\"arguments_hash\":\"$(hash_of 'true\0\xff\0')" "$ledger"
}

@test "the id is the head of a private ledger, new for each run" {
	umask 0
	record true
	first=$id
	record true
	[ "$id" != "$first" ]
	[ "$(gate-chain head "$ledger")" = "$id" ]
	[ "$(find "$XDG_STATE_HOME" -type d ! -perm 700 -o -type f ! -perm 600)" = "" ]
}

@test "sessions go under HOME where XDG_STATE_HOME is empty or relative" {
	for state in '' relative; do
		XDG_STATE_HOME=$state run -0 gate-audit run true
		[[ $output == *"recorded in $HOME/.local/state/agent-gate/"* ]]
	done
}

@test "report finds an edit, a cut, an addition and a resealing" {
	record sh -c 'exit 7'
	cp "$ledger" sound
	for tamper in 'sed s/:7,/:0,/' 'sed 1d' 'sed 2d' 'sed d' 'head -c 700' 'sed p' \
		'cat; echo {}' 'cat; echo text' 'sed s/:7,/:0,/ | gate-chain seal --reseal' \
		'sed "s/\"signature\":\"\"/\"signature\":\"x\"/"'; do
		echo "$tamper"
		sh -c "$tamper" <sound >"$ledger"
		run -1 --separate-stderr gate-audit report "$id"
		[[ $output == *'"summary":{},"verification":{"problems":["'*'"valid":false}}' ]]
		[[ $stderr == "gate-audit: "* ]]
	done
}

@test "a sound ledger that is no session is not valid" {
	record true
	printf '{"a":%d}\n' 1 2 | gate-chain seal >other
	id=$(gate-chain head other)
	mv other "${ledger%/*}/${id#sha256:}.jsonl"
	run -1 gate-audit report "$id"
	[[ $output == *"not a session's start and end"* ]]
}

@test "an id is never a path, and an unknown one is an error" {
	run -2 gate-audit report ../../etc/passwd
	[[ $output == "gate-audit: a session id is sha256: and 64 hex digits"* ]]
	run -2 gate-audit report "$(hash_of '')"
	[[ $output == "gate-audit: cannot read the session: No such file"* ]]
}

@test "a command that cannot be started gets no summary" {
	run -2 gate-audit run ./absent
	[ "$output" = "gate-audit: cannot start ./absent: No such file or directory" ]
}

@test "output that comes just after the end is recorded, and an endless writer is cut off" {
	record sh -c '{ sleep 0.05; echo late; } &'
	grep '"complete":true,"stdout":{"bytes":5,' "$ledger"
	record sh -c 'yes &' 2>/dev/null
	grep '"complete":false' "$ledger"
}

@test "the command starts with default signals, but for those that were ignored" {
	record sh -c 'kill -s PIPE $$'
	grep '"exit_code":141' "$ledger"
	run -0 sh -c 'trap "" HUP; exec gate-audit run sh -c "kill -s HUP \$\$ \$PPID"'
}

@test "a reader of the output that goes away ends the command, and the run is an error" {
	run -0 bash -c 'gate-audit run yes 2>&1 >summary | head -n 1; echo "${PIPESTATUS[0]}"'
	[ "$output" = $'y\n2' ]
	[ ! -s summary ]
}

@test "a stored session stays readable" {
	id=$(cat "$TOP/t/frozen/audit.id")
	mkdir -p "$XDG_STATE_HOME/agent-gate"
	cp "$TOP/t/frozen/audit.jsonl" "$XDG_STATE_HOME/agent-gate/${id#sha256:}.jsonl"
	run -0 gate-audit report "$id"
	[[ $output == *'"agent_tool":"my-agent"'*'"exit_code":3,'*'"valid":true}}' ]]
}

@test "a session is synced, and so are its name and the folders made for it" {
	need_strace
	XDG_STATE_HOME=$PWD/new run -0 syncs gate-audit run -- true
	[[ ${lines[*]} == ". ./new ./new/agent-gate/unfinished-"??????" rename ./new/agent-gate" ]]
}
