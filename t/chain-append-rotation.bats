#!/usr/bin/env bats
load common
load chain

# await FILE COUNT: until the file has that many lines.
await() {
	for _ in {1..1000}; do
		if [ -f "$1" ] && [ "$(wc -l <"$1")" -eq "$2" ]; then return; fi
		sleep 0.01
	done
	return 1
}

# start_writer OPTION...: a writer that has appended one record to l, and waits for more on 7.
start_writer() {
	local count=0
	[ ! -f l ] || count=$(wc -l <l)
	rm -f feed && mkfifo feed
	gate-chain append "$@" l <feed 2>said 3>&- &
	writer=$!
	exec 7>feed
	echo '{"waiting":1}' >&7
	await l $((count + 1))
	gate-chain append l </dev/null # waits for the lock, and so for the end of its turn
}

# writer_ends STATUS [CAUSE]: when it is given a last record.
writer_ends() {
	local status=0
	echo '{"waiting":2}' >&7
	exec 7>&-
	wait "$writer" || status=$?
	cat said
	[ "$status" = "$1" ]
	[[ $1 = 0 || $(<said) == *"$2"*"l: 1 record was appended" ]]
}

add() {
	echo {} | gate-chain append "$@"
}

one_chain() {
	run -0 gate-chain verify "${@:2}"
	[[ $output == *" $1 events in 1 chain"* ]]
}

@test "a writer that waits for input holds no lock" {
	start_writer
	add l
	writer_ends 0
	one_chain 3 l
}

@test "whole records go in while input stalls within the next, wherever a chunk ends" {
	for size in 131062 131063 131064 131070; do
		rm -f l
		start_writer
		printf '{"a":"%0*d"}\n{' "$size" 0 >record
		cat record >&7
		await l 2
		echo '}' >&7
		writer_ends 0
		one_chain 4 l
	done
}

@test "whole records go in while input stalls at a chunk's end, within a long record" {
	{ printf '{"a":1}\n{"a":"' && printf '%0*d' $((2 * 131072 - 14)) 0; } >records
	start_writer
	dd bs=1048576 <records >&7 2>/dev/null
	await l 2
	echo '"}' >&7
	writer_ends 0
	one_chain 4 l
}

@test "--after continues a rotated file, gzipped or not, and only once among many writers" {
	ledger a 3 >old
	gzip -c old >old.gz
	for rotated in old old.gz; do
		rm -f l
		writers=()
		for _ in 1 2 3 4 5 6; do
			add --after "$rotated" l &
			writers+=($!)
		done
		for writer in "${writers[@]}"; do wait "$writer"; done
		one_chain 9 old l
	done
}

@test "--after never starts a chain, and never joins another" {
	: >empty
	ledger a 2 >old
	sed 2s/paid/owed/ old >edited
	gzip -c edited >edited.gz
	for refusal in 'absent:No such file' 'empty:no event to continue' 'l:the ledger itself' \
		'edited:no sound event' 'edited.gz:no sound event'; do
		run -2 add --after "${refusal%:*}" l
		[[ $output == *"${refusal#*:}"* ]]
		[ ! -s l ]
	done
	add l
	run -2 add --after old l
	[[ $output == *"they do not continue old"* ]]
	add --after absent l
}

@test "--after passes over a torn line, and says so" {
	{ ledger a 2 && printf '{"to'; } >old
	run -0 add --after old l
	[[ $output == *"old: its last line is torn"* ]]
	gate-chain append old </dev/null
	one_chain 3 old l
}

@test "a waiting writer follows the chain into a file that continues it, after any rotations" {
	start_writer
	add l
	mv l l.1 && add --after l.1 l
	mv l l.2 && add --after l.2 l
	writer_ends 0
	one_chain 5 l.1 l.2 l
}

@test "a waiting writer starts the new file where its --after names the rotated one" {
	for rotate in 'mv l l.1' 'cp l l.1 && : >l'; do
		ledger a 1 >l.1
		rm -f l
		start_writer --after l.1
		add l
		mv l.1 l.2 && eval "$rotate"
		writer_ends 0
		one_chain 4 l.2 l.1 l
	done
}

@test "a waiting writer neither restarts nor forks a chain that has gone" {
	ledger a 1 >stale
	for change in 'mv l old' 'cp l old && : >l' 'rm l'; do
		rm -f l
		start_writer
		eval "$change"
		writer_ends 2 'it was rotated, emptied or removed'
		[ ! -s l ]
		start_writer --after stale
		eval "$change"
		writer_ends 2 'it was rotated, emptied or removed'
		[ ! -s l ]
	done
}

@test "a writer that a rotation stopped is resumed from its count, with nothing lost or doubled" {
	printf '{"waiting":%d}\n' 1 2 >input
	start_writer
	mv l old
	writer_ends 2 'it was rotated, emptied or removed'
	tail -n +2 input | gate-chain append --after old l
	cat old l | cmp - <(gate-chain seal input)
}

@test "a waiting writer notices a ledger that was cut, or replaced by another" {
	for change in 'mv l old && add l' 'ledger b 9 >l' 'sed 2d l >new && cat new >l' \
		'cp l new && add l && mv new l'; do
		ledger a 1 >l
		start_writer
		eval "$change"
		cp l before
		writer_ends 2 'does not continue its chain'
		cmp l before
	done
}

@test "a waiting writer goes on in a whole copy" {
	start_writer
	cp l new && mv new l
	writer_ends 0
	one_chain 2 l
}

@test "--after refuses a gzipped file that is cut short" {
	ledger a 2000 | gzip >whole.gz
	head -c $(($(wc -c <whole.gz) - 100)) whole.gz >old.gz
	run -2 add --after old.gz l
	[[ ${lines[0]} == "gate-chain: old.gz:"*"cut short"* ]]
	[ ! -s l ]
}

@test "a file whose first event is edited continues nothing" {
	ledger a 3 >whole
	pick whole 1 >old
	pick whole 2 3 | sed 1s/paid/owed/ >l
	run -2 add --after old l
	[[ ${lines[0]} == *"l: its first line is no sound event"* ]]
	rm l
	start_writer
	mv l old && add --after old l && add l
	sed '1s/{/{"n":1,/' l >edited && mv edited l
	writer_ends 2 'l: its first line is no sound event'
}

@test "a waiting writer stops where the ledger has become a folder" {
	start_writer
	mv l old && mkdir l
	writer_ends 2 'l: a ledger must be a regular file'
}
