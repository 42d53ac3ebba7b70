#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
load common

sha() {
	printf 'sha256:%s' "$(printf %s "$1" | sha256sum | cut -c1-64)"
}

@test "each value gets the hash of its canonical form" {
	run -0 gate-hash <<<'{"b": 1.0, "a": 2} [1]'
	[ "$output" = "$(sha '{"a":2,"b":1}')"$'\n'"$(sha '[1]')" ]
	run -0 gate-hash --dialect=python <<<'{"b": 1.0}'
	[ "$output" = "$(sha '{"b":1.0}')" ]
	run -0 gate-hash --yaml <<<'b: [yes, 0x10]'
	[ "$output" = "$(sha '{"b":["yes",16]}')" ]
}

@test "--of takes each of jq's spellings of a name" {
	for path in .a.b_1 '."a"."b_1"' '.["a"]["b_1"]' '.a.["b\u005f1"]'; do
		run -0 gate-hash --of "$path" <<<'{"a":{"b_1":null}}'
		[ "$output" = "$(sha null)" ]
	done
	for path in '' a .a. ..a '.a[0]' '."a' '.a b'; do
		run -2 gate-hash --of "$path" <<<'{}'
		[[ $output == *"takes a path of names"* ]]
	done
}

@test "a record that lacks the path is an error" {
	run -2 --separate-stderr gate-hash --of .a.b <<<$'{"a":{"b":1}}\n{"a":{"c":1}}'
	[ "$output" = "$(sha 1)" ]
	[ "$stderr" = "gate-hash: -:2: the record has no .a.b" ]
}

@test "--into keeps order and every number's spelling, and makes missing objects" {
	run -0 gate-hash --of .p --into .h.x <<<'[{"z": 1E2, "p": 500.0}, {"h":{"x":0,"y":1},"p":1}]'
	[ "${lines[0]}" = "{\"z\":1E2,\"p\":500.0,\"h\":{\"x\":\"$(sha 500)\"}}" ]
	[ "${lines[1]}" = "{\"h\":{\"x\":\"$(sha 1)\",\"y\":1},\"p\":1}" ]
}

@test "--into never overwrites a value on the way" {
	run -2 --separate-stderr gate-hash --into .h.x <<<'{"h":"kept"}'
	[ -z "$output" ]
	[[ $stderr == "gate-hash: -:1:6: cannot set .h.x: a string is in the way"* ]]
}

@test "--files hashes raw bytes, those of gzip too" {
	printf 'not json' >plain
	gzip -k plain
	run -0 gate-hash --files plain plain.gz
	[ "$output" = "$(sha256sum plain plain.gz | sed 's/^/sha256:/; s/ .*//')" ]
	run -2 gate-hash --files absent
	[ "$output" = "gate-hash: absent: No such file or directory" ]
	run -2 gate-hash --files --of .a plain
}
