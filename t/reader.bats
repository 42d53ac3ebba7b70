#!/usr/bin/env bats
# The reader and the input loop, which every filter shares.
# shellcheck disable=SC2154 # run sets stderr
load common

# refuses PRINTF-FORMAT MESSAGE: whole, and a byte at a time.
refuses() {
	# shellcheck disable=SC2059
	printf -- "$1" >in
	run -2 --separate-stderr gate-canon <in
	[[ $stderr == "gate-canon: -:$2"* ]]
	[ "$(dribble <in | gate-canon 2>&1 >/dev/null)" = "$stderr" ]
}

records() {
	seq -f '{"n":%.0f,"text":"a \"},{\" é 🚀 \\","list":[{},[1.50]]}' "$1"
}

@test "bad syntax is refused with its line, column and cause" {
	refuses '{}\n\n{"a":01}' '3:6: a number may not have a leading zero'
	refuses '[1,]' "1:4: expected a JSON value, not ']'"
	refuses '{"a":1,}' '1:8: expected a key in double quotes'
	refuses '{"a" 1}' "1:6: expected ':'"
	refuses '[1 2]' "1:4: expected ',' or ']'"
	refuses '[1}' "1:3: expected ',' or ']'"
	refuses '"a\\x"' '1:3: a bad escape'
	refuses '"\\u12G4"' '1:2: a bad escape'
	refuses '"a\tb"' '1:3: a control character'
	refuses '{}\0{}' '1:3: a NUL byte'
	for text in nan NaN Infinity - +1 .5 1. 1e 1e+ 0x1 1-2 tru truefalse "'a'" '//' ',' ']'; do
		refuses "$text\\n" '1:'
	done
}

@test "a cut value is refused at its own line" {
	refuses '{"a":1}\n{"a":{"b":1}\n{"a":3}\n' "2:13: expected ',' or '}': the value is cut short"
	refuses '{"a":1}\n{"a":"b}\n{"a":3}\n' '2:9: a string is cut short'
	refuses '{"a":"b}\r\n{"a":3}\r\n' '1:9: a string is cut short'
	refuses '{"a":"b' '1:8: a string is cut short'
	refuses '{"a":' '1:6: expected a JSON value, but the input is cut short'
}

@test "each way of not being UTF-8 is refused by each set of kernels, at any offset" {
	for bad in '\x80' '\xc0\xaf' '\xc3' '\xe0\x9f\xbf' '\xe2\x82' '\xed\xa0\x80' \
		'\xf0\x8f\xbf\xbf' '\xf0\x9f\x9a' '\xf4\x90\x80\x80' '\xf5\x80\x80\x80' '\xff'; do
		for width in 26 27 28 29 44; do
			printf '"é%*s%b%80s"\n' "$width" '' "$bad" '' >in
			for kernels in portable avx2; do
				[[ $(AGENT_GATE_KERNELS=$kernels gate-canon in 2>&1) == \
					"gate-canon: in:1:$((width + 4)): bytes that are not UTF-8"* ]]
			done
		done
	done
	refuses '\xff\xfe{\0}\0' '1:1: bytes that are not UTF-8'
}

@test "CRLF, a BOM, blank lines, indentation and no last newline change nothing" {
	printf '\xef\xbb\xbf\r\n{\r\n  "b": [\r\n    {},\r\n    {}\r\n  ]\r\n}\r\n\r\n  {"a":1}{"a":2} 3' >in
	run -0 gate-canon in
	[ "$output" = $'{"b":[{},{}]}\n{"a":1}\n{"a":2}\n3' ]
	[ "$(dribble <in | gate-canon)" = "$output" ]
	refuses '{}\n\xef\xbb\xbf{}' '2:1: a byte order mark'
}

@test "512 levels are read, and 513 refused" {
	deep=$(printf '[%.0s' {1..512})$(printf ']%.0s' {1..512})
	[ "$(gate-canon <<<"$deep")" = "$deep" ]
	refuses "[$deep]" '1:513: a value is nested more than 512 levels deep'
}

@test "a value over 256 MiB is refused, though it never ends" {
	run -2 sh -c '{ printf "\n[\""; tr "\0" a </dev/zero; } 2>/dev/null | gate-canon'
	[ "$output" = "gate-canon: -:2:1: a value is larger than 256 MiB" ]
}

@test "a value is refused at one byte over 256 MiB" {
	run -2 sh -c '{ printf \"; head -c 268435455 /dev/zero | tr "\0" a; echo \"; } | gate-canon >/dev/null'
	[ "$output" = "gate-canon: -:1:1: a value is larger than 256 MiB" ]
}

@test "output is the same for any threads, layout and way in" {
	records 30000 >lines
	{ echo '['; sed '$!s/$/,/' lines; echo ']'; } >array
	tr -d '\n' <array >one-line
	tr -d '\n' <lines >joined
	sed 's/,"/,\n  "/g; s/\[{},/[\n{},\n/' lines >indented
	gate-hash -j 1 --into .h lines >expected
	[ "$(wc -l <expected)" -eq 30000 ]
	for file in lines array one-line joined indented; do
		gate-hash -j 8 --into .h "$file" | cmp - expected
		gzip -1 <"$file" | gate-hash -j 3 --into .h | cmp - expected
		dd bs=997 <"$file" 2>/dev/null | gate-hash --into .h | cmp - expected
	done
	head -n 40 lines | sed '1s/^/[/; $!s/$/,/; $s/$/]/' | dribble | gate-hash --into .h |
		cmp - <(head -n 40 expected)
}

@test "the first error is the same for any threads, after all the output before it" {
	{ records 20000; echo '{"a":x}'; records 3000; echo '{"a":y}'; records 9000; } >in
	for jobs in 1 8; do
		run -2 --separate-stderr sh -c "gate-canon -j $jobs in >out"
		[ "$stderr" = "gate-canon: in:20001:6: expected a JSON value, not 'x'" ]
		[ "$(wc -l <out)" -eq 20000 ]
	done
}

@test "a cut array of records is refused wherever it is cut" {
	for text in '[{"a":1}' '[{"a":1},' '[{"a":1},]' '[{"a":1}\n{"a":1}]' '[' '[{"a":1}]]'; do
		printf '%b\n' "$text" >in
		run -2 --separate-stderr gate-hash --of .a <in
		[ "$(dribble <in | gate-hash --of .a 2>&1 >/dev/null)" = "$stderr" ]
	done
}

@test "files are read in order, and '-' is standard input" {
	echo 1 >a
	echo 3 | gzip >c.gz
	run -0 gate-canon a - c.gz <<<2
	[ "$output" = $'1\n2\n3' ]
	run -2 gate-canon a absent a
	[ "$output" = $'1\ngate-canon: absent: No such file or directory' ]
	run -2 gate-canon .
	[ "$output" = "gate-canon: .: Is a directory" ]
}

@test "gzip that is cut, corrupt or followed by other text is malformed" {
	records 100 | gzip >whole.gz
	cat whole.gz whole.gz >twice.gz
	[ "$(gate-canon twice.gz | wc -l)" -eq 200 ]
	head -c -3 whole.gz >cut.gz
	{ head -c -8 whole.gz; printf 'XXXXXXXX'; } >corrupt.gz
	{ cat whole.gz; echo '{"dropped":true}'; } >followed.gz
	for file in cut.gz corrupt.gz followed.gz; do
		run -2 --separate-stderr gate-canon "$file"
		[[ $stderr == "gate-canon: $file: bad gzip data: "* ]]
	done
}

@test "output is flushed while input is still open" {
	mkfifo in out
	gate-canon <in >out 3>&- &
	exec {writer}>in {reader}<out
	for n in 1 2; do
		printf '{\n "n": %s\n}\n' "$n" >&"$writer"
		read -r -t 20 line <&"$reader"
		[ "$line" = "{\"n\":$n}" ]
	done
	exec {writer}>&-
	wait $!
}

@test "output is flushed while gzip has brought bytes that inflate to nothing yet" {
	echo '{"n":1}' | gzip >member
	head -c 10 member | cat member - >with-header
	mkfifo in out
	gate-canon <in >out 3>&- &
	exec {writer}>in {reader}<out
	cat with-header >&"$writer"
	read -r -t 20 line <&"$reader"
	[ "$line" = '{"n":1}' ]
	tail -c +11 member >&"$writer"
	exec {writer}>&-
	[ "$(cat <&"$reader")" = '{"n":1}' ]
	wait $!
}

@test "an error ends the filter while input is still open" {
	mkfifo in
	exec {writer}<>in
	{ records 9000; echo '{"a":x}'; } >&"$writer" 3>&- &
	run -2 sh -c 'timeout 20 gate-canon -j 4 in >/dev/null'
	[[ $output == "gate-canon: in:9001:6: "* ]]
}

@test "a failed write is status 2" {
	run -2 sh -c 'echo 1 | gate-canon >/dev/full'
	[ "$output" = "gate-canon: standard output: No space left on device" ]
	run -2 sh -c 'echo 1 | gate-canon >&-'
}

# Copy standard input in pieces of this many bytes, pausing so that the reader runs dry after each.
trickle() {
	python3 -c 'import sys, time
while piece := sys.stdin.buffer.read(int(sys.argv[1])):
    sys.stdout.buffer.write(piece)
    sys.stdout.buffer.flush()
    time.sleep(0.005)' "$1"
}

@test "values with no newline between them do not pile up behind a slow pipe" {
	need python3
	records 15000 | tr -d '\n' >joined
	mkfifo in
	gate-canon <in >out 3>&- &
	exec {writer}>in
	trickle 50000 <joined >&"$writer"
	for _ in {1..1000}; do [ -s out ] || sleep 0.01; done
	[ -s out ]
	exec {writer}>&-
	wait $!
	gate-canon joined | cmp - out
}

@test "a torn line is one finding, however it arrives" {
	need python3
	echo '{"a":1}' | gate-chain seal >sealed
	for torn in 'ist":[{},{},{}]}' 'x [{},{},{}]' '\xef\xbb\xbf[{},{},{}]'; do
		{ cat sealed && printf '%b\n' "$torn"; } >in
		run -1 --separate-stderr gate-chain verify <in
		[[ ${#lines[@]} == 1 && $output == *gate.chain.torn*'"line":2}'* ]]
		[ "$(trickle 7 <in | gate-chain verify)" = "$output" ]
	done
	yes 'a line of a log and no event' | head -n 10000 >log
	[ "$(gate-chain verify log | grep -c gate.chain.torn)" = "$(trickle 9000 <log | gate-chain verify | grep -c gate.chain.torn)" ]
}

@test "a long array is one value to gate-canon and gate-hash, though it comes in parts" {
	records 20000 >lines
	{ echo '[{"b":1,"a":2}] ['; sed 's/$/,/' lines; echo '1.0 ] [{}]'; } >in
	{ echo '[{"a":2,"b":1}]'; gate-canon lines | sed '1s/^/[/' | tr '\n' ,; printf '1]\n[{}]\n'; } >expected
	gate-canon -j 3 in | cmp - expected
	dd bs=997 <in 2>/dev/null | gate-canon | cmp - expected
	while read -r form; do printf %s "$form" | gate-hash --files; done <expected >hashes
	gate-hash -j 3 in | cmp - hashes
	sed '$s/.*/{"a":1,"a":1}]/' in >twice
	run -2 --separate-stderr gate-hash twice
	[[ ${#lines[@]} == 1 && $stderr == "gate-hash: twice:20002:8: two equal keys"* ]]
	head -n -1 in >short
	run -2 gate-hash short
	sed "\$s/.*/$(printf '[%.0s' {1..512})$(printf ']%.0s' {1..513})/" in >deep
	run -2 gate-hash deep
	[[ $output == *"512 levels"* ]]
}
