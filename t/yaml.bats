#!/usr/bin/env bats
# YAML 1.2's core schema, through gate-canon --yaml.
# shellcheck disable=SC2154 # run --separate-stderr sets stderr
load common

# The python dialect tells integers from floats, and keeps every digit.
reads() {
	printf '%b' "$1" >in.yaml
	run -0 gate-canon --yaml --dialect python in.yaml
	[ "$output" = "$2" ]
}

# The YAML is refused at this place, with this in the cause.
refuses() {
	printf '%b' "$1" >in.yaml
	run -2 --separate-stderr gate-canon --yaml in.yaml
	[[ $stderr == "gate-canon: in.yaml:$2:"*"$3"* ]]
}

repeat() {
	printf "%$2s" '' | tr ' ' "$1"
}

@test "block and flow collections, and every style of string" {
	reads 'b:\n  - x\n  - {k: [1, []]}\na: {}\n' '{"a":{},"b":["x",{"k":[1,[]]}]}'
	reads "- 'it''s'\n- \"\\\\u00e9\\\\0\"\n- |\n  a\n  b\n- >-\n  a\n  b\n" \
		'["it'\''s","é\u0000","a\nb\n","a b"]'
}

@test "only the core schema's words are null and booleans" {
	reads '[~, null, Null, NULL, true, True, TRUE, false, False, FALSE]' \
		'[null,null,null,null,true,true,true,false,false,false]'
	reads '[yes, no, on, off, y, nULL, tRUE, "true", "", 2026-01-02, 1:30]' \
		'["yes","no","on","off","y","nULL","tRUE","true","","2026-01-02","1:30"]'
	reads 'a:\n' '{"a":null}'
}

@test "numbers are respelled, and integers stay apart from floats" {
	reads '[+1, 007, -007, 0, 000, 0o17, 0xfF, 0x0]' '[1,7,-7,0,0,15,255,0]'
	reads '[.5, -.5, +1., 1.e2, 1e3, 00.10, 1E-2, -0.]' '[0.5,-0.5,1.0,100.0,1000.0,0.1,0.01,-0.0]'
	reads '[1_000, 0b1, 0o8, 0x, -0x1, 0X1, ., 1e, e1, +, 1.2.3]' \
		'["1_000","0b1","0o8","0x","-0x1","0X1",".","1e","e1","+","1.2.3"]'
}

@test "large integers keep every digit, or are refused" {
	reads "0x1$(repeat 0 32)" 340282366920938463463374607431768211456
	reads "0o$(repeat 7 30)" 1237940039285380274899124223
	reads 0x3B9ACA00 1000000000
	refuses 'a: 1\nb: 0x20000000000001\n' 2 '--dialect python'
	refuses "0x$(repeat f 10001)" 1:1 'over 10000 digits'
}

@test "infinity and not-a-number are refused, unless they are strings" {
	for number in .inf -.Inf +.INF .nan '!!float ".NaN"'; do
		refuses "é: $number" 1:5 'JSON has no number'
	done
	reads '[".inf", !!str .nan, inf]' '[".inf",".nan","inf"]'
}

@test "core tags are honoured, and others refused" {
	reads '!!seq [!!str 1, ! 1, !!int "0x10", !!float 1, !!bool "true", !!null "", !!map {}]' \
		'["1","1",16,1.0,true,null,{}]'
	refuses 'a: !!int 1.5' 1:4 'the tag !!int'
	refuses 'a: !!bool yes' 1:4 'the tag !!bool'
	refuses 'a: !!binary aGk=' 1:4 'the tag !!binary'
	refuses 'a: !Ref b' 1:4 'the tag !Ref'
	refuses 'a: !!set {b}' 1:4 'the tag !!set'
	refuses 'a: !!map []' 1:4 'the tag !!map'
}

@test "a scalar key becomes a string, and any other is refused" {
	reads '200: a\n0x10: b\nTrue: c\n~: d\n' '{"16":"b","200":"a","null":"d","true":"c"}'
	reads '&n 1: a\nb: *n\nc: {*n : d}\n' '{"1":"a","b":1,"c":{"1":"d"}}'
	refuses 'a: 1\n[b]: 2\n' 2:1 'a key must be a scalar'
	refuses 'a: &m {}\n*m : 2\n' 2:1 'a key must be a scalar'
	refuses 'a: 1\n*m : 2\n' 2:1 'no anchor'
}

@test "the merge key is refused, since readers disagree on it" {
	refuses 'a: &a {x: 1}\nb:\n  <<: *a\n' 3:3 'no merge key'
	reads '"<<": <<\n' '{"<<":"<<"}'
}

@test "equal keys are refused on their own line, after aliases and long strings too" {
	refuses 'a: &a\n  - 1\n  - 2\nb: *a\nc: |\n  x\n  y\n\n"a": 2\n' 9 'key'
	refuses '1: a\n"1": b\n' 2 'key'
}

@test "an alias repeats the last node of that name in its document" {
	reads 'a: &x\n  k: [1]\nb: *x\nc: &x 2\nd: *x\n' '{"a":{"k":[1]},"b":{"k":[1]},"c":2,"d":2}'
	reads '[&x [&x 1, 2], *x]' '[[1,2],1]'
	refuses 'a: &x 1\n---\nb: *x\n' 3:4 'no anchor'
	refuses '&x [*x]' 1:5 'inside its own anchor'
}

@test "an expansion bomb is refused" {
	bomb='- &a0 [x, x]\n'
	for level in {1..60}; do
		bomb+="- &a$level [*a$((level - 1)), *a$((level - 1))]\n"
	done
	refuses "$bomb" 20 'aliases expand'
}

@test "512 levels are read and 513 refused, through aliases too" {
	deep=$(repeat '[' 511)$(repeat ']' 511)
	reads "[&a $deep, *a]" "[$deep,$deep]"
	refuses "[[$deep]]" 1:513 '512 levels'
	refuses "- &a $deep\n- [*a]\n" 2:4 '512 levels'
	refuses "$(repeat '[' 100000)" 1:513 '512 levels'
}

@test "each document is one value" {
	reads '%YAML 1.2\n--- 1\n--- 2\n...\n---\n--- a\n' $'1\n2\nnull\n"a"'
}

@test "a BOM, CRLF, comments and a missing last newline change nothing" {
	reads '\xef\xbb\xbfa: |\r\n  x\r\n\r\n# note\r\nb: 2' '{"a":"x\n","b":2}'
}

@test "bad YAML is refused with its place, and nothing is written" {
	refuses 'a: 1\nb: [1,\n' 3:1 'bad YAML'
	[ "$output" = "" ]
	refuses 'a:\n\tb: 1\n' 2:1 'bad YAML: a tab'
	refuses 'a: 1\nb: \x80\n' 2:4 'UTF-8'
	refuses 'a: 1 # note\xe2\x80\xa8b: 2\n' 1:12 'U+2028'
	refuses 'a: 1 # note\xe2\x80\xa9b: 2\n' 1:12 'U+2029'
	refuses 'a: 1 # note\xc2\x85b: 2\n' 1:12 'U+0085'
	refuses '--- "a' 1:7 'bad YAML'
	refuses '--- ]' 1:5 'bad YAML'
}
