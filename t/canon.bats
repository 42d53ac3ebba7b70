#!/usr/bin/env bats
load common

# gives INPUT OUTPUT [OPTION...]
gives() {
	run -0 --separate-stderr gate-canon "${@:3}" <<<"$1"
	[ "$output" = "$2" ]
	[ -z "$stderr" ]
}

# refuses INPUT MESSAGE [OPTION...]
refuses() {
	run -2 --separate-stderr gate-canon "${@:3}" <<<"$1"
	[ -z "$output" ]
	[[ $stderr == "gate-canon: -:1:"*"$2"* ]]
}

@test "keys sort by UTF-16 under jcs and by code point under python" {
	local last=$'\xef\xbf\xbf' astral=$'\xf0\x90\x80\x80'
	gives '{"\uffff":1,"\ud800\udc00":2}' "{\"$astral\":2,\"$last\":1}"
	gives '{"\uffff":1,"\ud800\udc00":2}' "{\"$last\":1,\"$astral\":2}" --dialect python
	gives '{"long_prefix\uffff":1,"long_prefix\ud800\udc00":2}' \
		"{\"long_prefix$astral\":2,\"long_prefix$last\":1}"
	gives '{"a\u0000":1,"a":2,"":3}' '{"":3,"a":2,"a\u0000":1}'
}

@test "each dialect spells numbers its own way" {
	gives '[1.0,1e-7,1e16,-0.0,0.00001]' '[1,1e-7,10000000000000000,0,0.00001]'
	gives '[500.0,1e-7,1e16,-0.0,0.00001,-0,1E2]' '[500.0,1e-07,1e+16,-0.0,1e-05,0,100.0]' \
		--dialect python
}

@test "doubles print as JavaScript prints them" {
	gives '[5e-324,5.684341886080802e-14,1e21,1e23,999999999999999900000]' \
		'[5e-324,5.684341886080802e-14,1e+21,1e+23,999999999999999900000]'
	gives '[1.7976931348623157e308,2.2250738585072011e-308,1e-400,0e99999999999999999999]' \
		'[1.7976931348623157e+308,2.225073858507201e-308,0,0]'
}

@test "an integer that jcs would change is refused, with both ways out" {
	refuses 9007199254740993 '--dialect python to keep its digits, or --lossy'
	refuses 295147905179352825856 'would change the integer'
	gives 295147905179352830000 295147905179352830000
	gives 1000000000000000000000 1e+21
	gives 9007199254740993 9007199254740992 --lossy
	gives 9007199254740993 9007199254740993 --dialect python
}

@test "a number that overflows a double is refused" {
	refuses '[1e309]' 'overflows a double'
	refuses '-1e309' 'overflows a double' --dialect python
	refuses '1e99999999999999999999' 'overflows a double' --lossy
}

@test "escapes are the shortest, in lower case" {
	gives '"\u001F\u0008\/\u0041\u00e9\u0022\u005C"' '"\u001f\b/Aé\"\\"'
	gives '{"\u0041\"\\" : 1}' '{"A\"\\":1}'
}

@test "unpaired surrogates and bytes that are not UTF-8 are refused" {
	refuses '["\ud800"]' 'unpaired surrogate'
	refuses '["\udc00\ud800"]' 'unpaired surrogate'
	refuses '{"\ud800x":1}' 'unpaired surrogate' --dialect python
	refuses $'"\x80"' 'not UTF-8'
}

@test "two equal keys are refused, however spelled and at any depth" {
	refuses '{"v":1,"\u0076":2}' 'two equal keys'
	refuses '[{"a":{"b":[{"v":1,"w":0,"\u0076":2}]}}]' 'two equal keys'
	refuses "{$(seq -f '"property_%g":0,' 500 | tr -d '\n')\"property_77\":1}" '"property_77"'
}

@test "--check says where input is not canonical" {
	printf '%s\n' '{"a":1}' '{"b":1,"a":2}' '[1.0]' >in
	run -1 --separate-stderr gate-canon --check in
	[ -z "$output" ]
	[[ $stderr == *"in:2: not canonical"*"in:3: not canonical"* && $stderr != *in:1* ]]
	gate-canon in | gate-canon --check
	run -2 gate-canon --check /dev/null
	[[ $output == *--allow-empty* ]]
	gate-canon --check --allow-empty /dev/null
}

@test "the RFC 8785 vectors" {
	need_shared
	for input in "$SHARED"/reference/jcs/input/*.json; do
		[ "$(gate-canon "$input")" = "$(cat "${input/\/input\///output/}")" ]
	done
}

@test "GATE's hash vectors" {
	need_shared
	need python3
	python3 - "$SHARED/reference/gate/canonical_json_vectors.json" <<-'END'
		import base64, json, sys
		with open("in", "w") as i, open("forms", "wb") as f, open("hashes", "w") as h:
		    for vector in json.load(open(sys.argv[1]))["vectors"]:
		        print(json.dumps(vector["input"]), file=i)
		        f.write(base64.b64decode(vector["canonical_json_base64"]) + b"\n")
		        print(vector["sha256"], file=h)
	END
	[ -s in ]
	gate-canon --dialect python in | cmp - forms
	gate-hash --dialect python in | cmp - hashes
}

# RANDOM_VALUES=1000000 makes these two a long run.
@test "random values agree with Python, under each set of kernels" {
	need python3
	python3 "$TOP/t/random-json.py" "${RANDOM_VALUES:-8000}" 1 >in
	python3 -c 'import json, sys
for line in sys.stdin.buffer:
    form = json.dumps(json.loads(line), sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    sys.stdout.buffer.write(form.encode() + b"\n")' <in >expected
	for kernels in portable sse2 avx2 neon; do
		AGENT_GATE_KERNELS=$kernels gate-canon --dialect python in | cmp - expected
	done
}

@test "random values agree with Node" {
	need python3 node
	python3 "$TOP/t/random-json.py" "${RANDOM_VALUES:-8000}" 2 >in
	node -e 'const form = (v) =>
		v === null || typeof v !== "object" ? JSON.stringify(v) :
		Array.isArray(v) ? "[" + v.map(form) + "]" :
		"{" + Object.keys(v).sort().map((k) => JSON.stringify(k) + ":" + form(v[k])) + "}";
	for (const line of require("fs").readFileSync(0, "utf8").split("\n"))
		if (line) process.stdout.write(form(JSON.parse(line)) + "\n");' <in >expected
	gate-canon --lossy in | cmp - expected
}

@test "wide objects sort, whatever their keys share" {
	need python3
	python3 -c 'import json, random
rng = random.Random(3)
for _ in range(60):
    stem = "".join(rng.choices("a\0", k=rng.randrange(30)))
    keys = {stem + "".join(rng.choices("a\0\xe9", k=rng.randrange(20))) for _ in range(rng.randrange(400))}
    keys = rng.sample(sorted(keys), len(keys))
    print(json.dumps(dict.fromkeys(keys, 0)), file=open("in", "a"))
    print(json.dumps(dict.fromkeys(keys, 0), sort_keys=True), file=open("sorted", "a"))'
	gate-canon in | jq -c keys_unsorted | cmp - <(jq -c keys_unsorted sorted)
}

@test "--check reads a long array in parts, and names the same byte" {
	array() { # the 20,000th element is spelled $1
		awk -v odd="$1" 'BEGIN { for (i = 1; i <= 30000; i++)
			printf "%s%s", (i == 1 ? "[" : ","), (i == 20000 ? odd : "{\"n\":\"0123456789\"}"); print "]" }'
	}
	array '{"a":1}' >good
	run -0 gate-canon --check good good
	[ "$output" = "" ]
	for case in '379983: {"a":1}' '379990:{"a":1} ' '379989:{"a":1.0}' '379985:{"b":1,"a":2}'; do
		array "${case#*:}" | cat good - good >in
		run -1 gate-canon --check in
		[ "$output" = "gate-canon: in:2: not canonical, from byte ${case%%:*} of the value" ]
	done
	run -1 gate-canon --check <<<"$(sed 's/^./[\n/' good)"
	[ "$output" = "gate-canon: -:1: not canonical, from byte 2 of the value" ]
	run -2 gate-canon --check <<<"$(head -c 500000 good)"
}
