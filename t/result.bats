#!/usr/bin/env bats
# gate-result: one result from an audit and policy results, which fails where any is missing.
# shellcheck disable=SC2154 # run sets stderr
load gating

assemble() {
	gate-result --node ci --tool agent --audit-valid true "$@" >result.json
}

violations() {
	sed -n 's/^      "[a-z]*": "\(.*\)",*$/\1/p' result.json | paste -sd '|' -
}

@test "a result has sorted keys, two spaces of indentation and only ASCII" {
	printf %s '[{"severity":"low","message":"😀\n","policy":"p","more":1},{}]' |
		gate-result --node é --tool t --agent-id a --audit-valid false --session-id s --exit-code -9 \
			>result.json
	diff - result.json <<'END'
{
  "agent_id": "a",
  "agent_tool": "t",
  "execution": {
    "audit_session_id": "s",
    "audit_valid": false,
    "exit_code": -9
  },
  "node": "\u00e9",
  "policy_violations": [
    {
      "message": "\ud83d\ude00\n",
      "policy": "p",
      "severity": "LOW"
    },
    {
      "message": "",
      "policy": "unknown",
      "severity": "UNKNOWN"
    }
  ],
  "schema_version": "agent.gate.result.v0",
  "signature": null
}
END
}

@test "no violation is an empty array, and what is not stated is null" {
	assemble <<<"$CLEAN"
	has policy_violations '\[\]'
	has audit_session_id null
	has exit_code null
	passes
}

@test "violations keep the order of the files, however each was saved" {
	printf '\xef\xbb\xbf{\r\n"policy_violations": [{"policy":"","policy_id":"a"}]}\r\n\r\n' >a
	echo '[{"policy":7,"severity":"very-high","message":{"b": 1}}]' | gzip >b
	assemble a b
	[ "$(violations)" = '|a|UNKNOWN|{\"b\":1}|7|VERY_HIGH' ]
}

@test "CRITICAL counts however it is spelled" {
	for member in '"severity":'{'"critical"','" CRITICAL"','"\u0043ritical\n"'} \
		'"Severity":"CRITICAL"' '"severity":"LOW","SEVERITY":"CRITICAL","Severity":"odd"'; do
		assemble <<<"[{$member}]"
		fails_with 'critical policy violation'
	done
}

@test "a policy result that is not whole and well formed is missing evidence" {
	while IFS='|' read -r text why; do
		printf %s "$text" >policy
		run -2 --separate-stderr assemble policy
		[[ $stderr == "gate-result: policy"*"$why"* ]]
		lacks "$why"
	done <<-'END'
		|the file is empty
		{}|no policy_violations
		null|no policy_violations
		{"severity":"LOW","policy":"p","message":"a line, not collected"}|no policy_violations
		{"policy_violations":[|:1:
		[] []|:1:
		{"policy_violations":null}|is null, not an array
		[{},"CRITICAL"]|violation 2 is not an object
		[{"severity":["CRITICAL"]}]|array or object for its severity
		[{"severity":"CRITICAL","severity":"LOW"}]|:1:
		[{"policy_violations":[{"severity":"CRITICAL"}]}]|itself a policy result
	END
}

@test "what was found comes before what is missing" {
	echo "[$LEAK]" >policy
	run -2 assemble --missing 'a checker died' absent policy
	fails_with 'read a key'
	lacks 'a checker died'
	lacks 'absent: No such file'
}

@test "--missing alone gives a result that fails, and reads no input" {
	run -2 sh -c 'gate-result --node ci --tool t --missing why >result.json' </dev/zero
	has audit_valid false
	[ "$(violations)" = 'why|agent-gate.missing-evidence|CRITICAL' ]
}

@test "--earlier counts each violation as often as either version has it" {
	printf '[{"policy":"%s"},{"policy":"%s"},{"policy":"%s"},{"policy":"%s"}]' a a b c >copy
	printf '[{"policy":"%s"},{"policy":"%s"},{"policy":"%s"},{"policy":"%s"}]' b d b a >policy
	assemble --earlier policy copy policy
	[ "$(violations | tr -cd a-d)" = aabcdb ]
	run -2 assemble --earlier policy absent policy
	lacks 'absent: No such file'
}

@test "--audit takes what gate-audit gathered, and nothing less" {
	echo "$CLEAN" >policy
	gathered() {
		gate-result --node ci --tool t --audit audit policy >result.json
	}
	gate-audit gather sh -c 'exit 5' >audit
	gathered
	has exit_code 5
	passes
	for text in '' '{"audit_session_id":"s","audit_valid":true' '{"audit_valid":true}' '[]' \
		'{"audit_session_id":"s","audit_valid":true,"error":"lost"}' \
		'{"audit_session_id":"s","audit_valid":true,"error":{}}' '{"audit_session_id":"s"}'; do
		echo "$text" >audit
		run -2 gathered
		has audit_valid false
		lacks ''
	done
}

@test "a command line that leaves something out or unread is refused" {
	refused() {
		run -2 --separate-stderr gate-result "${@:2}" </dev/null
		[[ $output == "" && $stderr == *"$1"* ]]
	}
	refused '--node and --tool' --audit-valid true
	refused '--audit or --audit-valid is needed' --node n --tool t
	refused 'not both' --node n --tool t --audit a --audit-valid true
	refused 'go with --audit-valid' --node n --tool t --audit a --exit-code 0
	refused 'whole number' --node n --tool t --audit-valid true --exit-code 1x
	refused 'not a FILE' --node n --tool t --audit a --earlier p c q
	refused 'twice' --node n --tool t --audit a --earlier p c --earlier p d p
}
