#!/usr/bin/env bats
# agent-gate-verify when its input, its stages or its machine let it down.
# shellcheck disable=SC2016,SC2030,SC2031,SC2034 # dollars are for stand-ins, and VERIFY for verify
load verify

# Run the script beside a stand-in for one filter. In its sh commands, "$real" is the filter.
stand_in() {
	local bin
	bin=$(dirname "$(command -v gate-result)")
	rm -rf bin && mkdir bin
	cp "$bin/agent-gate-verify" bin
	ln -s "$bin"/gate-* bin
	rm "bin/$1"
	printf '#!/bin/sh\nreal="%s"\n%s\n' "$bin/$1" "$2" >"bin/$1"
	chmod +x "bin/$1"
	VERIFY=bin/agent-gate-verify
}

@test "unreadable or malformed input is named once" {
	gzip <all | head -c 300 >cut.gz
	for file in absent e cut.gz; do
		verify 2 --head "$HEAD" all "$file"
		lacks "\"$file: "
		findings 1
		has audit_valid false
	done
	head -c -20 all >torn
	verify 2 --head "$HEAD" torn
	has policy '"gate.chain.torn"'
	lacks '"torn:5:'
}

@test "findings name spooled input as it was given" {
	export TMPDIR=$PWD/tmp/$'q"é\t\\'
	mkdir "$TMPDIR"
	sed s/Leeds/Dover/ all >edited
	mkfifo 'a "pipe"'
	cat edited >'a "pipe"' 3>&- &
	run -1 agent-gate-verify --head "$HEAD" 'a "pipe"'
	[[ $output == *'"message": "a \"pipe\":3: '* && $output != *input.0* ]]
	run -1 agent-gate-verify --head "$HEAD" <edited
	[[ $output == *'"message": "-:3: '* && $output != *input.0* ]]
	run -2 agent-gate-verify --head "$HEAD" all - <<<'{"cut":'
	[[ $output == *'"message": "-:'* && $output != *input.1* ]]
}

@test "odd file names stay names" {
	for name in '-n' "it's \$(touch ran) \`touch ran\` *" $'two\nlines\n' $'\377' '--head=x'; do
		cp all "./$name"
		verify 0 --head "$HEAD" --node "$name" -- "$name"
		rm "./$name"
		mkfifo "./$name"
		cat all >"./$name" 3>&- &
		verify 0 --head "$HEAD" -- "$name"
	done
	[ ! -e ran ]
}

@test "a stage that is killed, missing or unfinished is missing evidence" {
	for filter in gate-validate gate-chain gate-normalize; do
		for fault in '"$real" "$@"; kill -KILL $$' 'exit 0' 'exit 2' '"$real" "$@"; exit 1' \
			'"$real" "$@" | head -c 20'; do
			stand_in "$filter" "$fault"
			verify 2 --head "$HEAD" all
			lacks "$filter"
		done
		rm "bin/$filter"
		verify 2 --head "$HEAD" all
		lacks "$filter"
	done
}

@test "a stage whose findings cannot be read back is missing evidence" {
	[ -d /proc/self/fd ] || skip "there is no /proc"
	stand_in gate-normalize '"$real" "$@" && rm "$(readlink /proc/$$/fd/1)"'
	verify 2 --head "$HEAD" all
	lacks 'gate-normalize left no whole policy result: No such file'
}

@test "a gate-result that is killed is tried again, for a result that fails" {
	stand_in gate-result '[ "$1" != --end-verify ] || [ -z "$2" ] || kill -KILL $$; exec "$real" "$@"'
	verify 2 --head "$HEAD" all
	lacks 'gate-result failed (status 137)'
}

@test "a file that changes between the passes fails" {
	for change in 'echo >>all' 'cp -p all new && mv new all' \
		'cp -p all old && sed s/Leeds/Dover/ old >all && cat old >all && touch -r old all'; do
		stand_in gate-normalize "$change"'; exec "$real" "$@"'
		verify 2 --head "$HEAD" all
		lacks 'all: the file changed'
		has audit_valid false
	done
}

@test "a full disk never passes" {
	[ -w /dev/full ] || skip "there is no /dev/full"
	run -2 sh -c 'agent-gate-verify --hashes-only all >/dev/full'
	[[ $output == *"standard output: "* ]]
	stand_in gate-chain 'exec "$real" "$@" >/dev/full'
	verify 2 --head "$HEAD" all
	lacks 'No space left'
	for blocks in 0 1; do
		(ulimit -f "$blocks" && trap '' XFSZ && exec agent-gate-verify --hashes-only <all 2>/dev/null) |
			cat >result.json
		ended 2
		lacks cannot
	done
	TMPDIR=$PWD/absent VERIFY='' verify 2 --head "$HEAD" all
	lacks 'temporary folder'
}

@test "a signal stops a stage, or the wait for a pipe, and gives a result that fails" {
	for signal in HUP TERM USR1; do
		stand_in gate-chain 'kill -s '"$signal"' $PPID; exec sleep 60'
		verify 2 --head "$HEAD" all
		lacks 'a signal stopped'
		findings 1
	done
	mkfifo never
	agent-gate-verify --hashes-only never >result.json 3>&- &
	until compgen -G 'tmp/*/input.0'; do sleep 0.01; done
	kill $!
	wait $! || [ $? -eq 2 ]
	ended 2
	lacks 'a signal stopped'
}

@test "it runs through a symlink, and in each sh" {
	ln -s "$(command -v agent-gate-verify)" linked
	for sh in sh dash bash 'busybox sh'; do
		command -v "${sh% *}" || continue
		VERIFY="$sh ./linked" verify 0 --head "$HEAD" <all
		VERIFY="$sh ./linked" verify 2 --head "$HEAD" absent
	done
}

@test "heads that cannot be saved leave no whole policy result" {
	run -2 --separate-stderr gate-chain verify --collect --mixed --save-heads absent/heads all
	[ "$output" = "" ]
	gate-chain verify --mixed --save-heads heads all
	cmp heads "$EXAMPLE/head"
}
