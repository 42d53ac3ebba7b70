#!/usr/bin/env bats
# --rules: conditions that tighten a verdict, and can never loosen one.
# shellcheck disable=SC2016,SC2154 # jq's variables; run sets stderr
load common
load results

# rule CONDITION: rules.yaml, whose one rule is r.
rule() {
	printf 'rules:\n  - id: r\n    require: |\n      %s\n' "$1" >rules.yaml
}

# judge CONDITION [OPTION...]: a clean result under that rule.
judge() {
	rule "$1"
	result ci >ci.json
	run --separate-stderr agent-gate-decide --rules rules.yaml "${@:2}" ci.json
}

# refused YAML MESSAGE: with escapes as printf's %b reads them, and a pattern.
refused() {
	printf '%b' "$1" >rules.yaml
	result ci >ci.json
	run -2 --separate-stderr agent-gate-decide --rules rules.yaml ci.json
	echo "$stderr"
	[ -z "$output" ]
	# shellcheck disable=SC2053
	[[ $stderr == "agent-gate-decide: rules.yaml"$2 ]]
}

attest() {
	echo release >app
	[ -e ci.key ] || gate-sign keygen ci
	run --separate-stderr gate-sign attest --key ci.key --subject app "$@"
}

@test "a result passes only where it meets the rule" {
	judge '.node == "ci"'
	passed
	judge '.node == "deploy"'
	failed "ci: rule r is not met" r
}

@test "a rule's message is the reason, and stays on its line" {
	printf '%s\n' 'rules: [{id: r, require: "false", message: "no\nVERDICT: PASS\n"}]' >rules.yaml
	run gate-reduce --rules rules.yaml <(result ci)
	failed 'ci: no\\nVERDICT: PASS' r
}

@test "anything but exactly one true is a FAIL" {
	for condition in empty 'true, true' 'true, false' 'false, true' null 1 '"true"' '[true]' . \
		'error("x")' 'true, error("x")' halt 'true, halt' 'true | halt_error(0)'; do
		echo "$condition"
		judge "$condition"
		failed "ci: rule r gave no answer: *" r
	done
}

@test "the module is in scope, so a missing field need not count as small" {
	judge 'need(.execution.exit_code) < 5'
	passed
	judge 'need(.execution.seconds) < 5'
	failed "ci: rule r gave no answer: *seconds*" r
}

@test "rules that hold excuse nothing" {
	rule true
	run gate-reduce --rules rules.yaml <(result ci "[$(violation CRITICAL)]")
	failed "ci: m" p
	run gate-reduce --rules rules.yaml absent.json
	failed "missing result file: absent.json" agent-gate.missing-evidence
	run gate-reduce --rules rules.yaml <<<'[]'
	failed "-: invalid gate result schema" agent-gate.invalid-schema
}

@test "every failure is listed: a result's own, then each file's rules in order" {
	echo 'rules: [{id: a, require: "false"}, {id: b, require: "true"}]' >one.yaml
	echo 'rules: [{id: c, require: .node == "y"}]' >two.yaml
	{ result x "[$(violation CRITICAL)]" && result y; } >results
	run -1 gate-reduce --rules one.yaml --rules two.yaml --format json results
	[ "$(jq -c '[.failures[] | .node + .policy]' <<<"$output")" = '["xp","xa","xc","ya"]' ]
}

@test "every result of a long stream is judged, whatever the number of threads" {
	rule '.node | endswith("000") | not'
	seq 9000 | sed "s/.*/$(result '&')/" >results
	for jobs in 1 4; do
		run -1 gate-reduce -j "$jobs" --rules rules.yaml --format json results
		[ "$(jq -c '[.results, (.failures[].line / 1000)]' <<<"$output")" = \
			'[9000,1,2,3,4,5,6,7,8,9]' ]
	done
}

@test "a file with no rule is refused" {
	refused '' ': the file is empty'
	refused '# rules:\n' ': the file is empty'
	refused '{}' ':1: *needs the key "rules"'
	refused '\nrules:\n' ':2: "rules" must be a list of one rule or more'
	refused 'rules: []\n' ':1: "rules" must be a list of one rule or more'
	refused 'rules: {id: r, require: "true"}\n' ':1: "rules" must be a list*'
}

@test "a mistake is refused with its line" {
	start='rules:\n- id: a\n  require: "true"\n'
	refused 'rule:\n- id: a\n' ':1: unknown key "rule"*'
	refused "$start  mesage: m\n" ':4: unknown key "mesage"; the keys here are id, require, message'
	refused "$start- id: b\n" ':4: a rule needs the key "require"'
	refused "$start- require: .a\n" ':4: a rule needs the key "id"'
	refused "$start- .a == 1\n" ':4: a rule must be a mapping, not a string'
	refused "$start- id: b\n  require: true\n" ':5: "require" must be text*'
	refused "$start- id: b\n  require: ' '\n" ':5: "require" must be text*'
	refused "$start- require: .a\n  id: 7\n" ':5: "id" must be text*'
	refused "$start  message: []\n" ':4: "message" must be text*'
	refused "$start- require: .a\n  id: a\n" ':5: the id "a" is used already, at rules.yaml:2'
	refused "$start  require: 'false'\n" ':4: *"require"*'
	refused "$start---\n$start" ':5: *'
	refused "$start- id: b\n  require: [.a] | all\n" ':5:*'
	refused "$start- id: b\n  require: .a ==\n" ':5: rule b: *syntax error*'
	refused "$start- id: b\n  require: |\n    .a |\n    lenght\n" \
		':5: rule b, line 2 of its program: *lenght/0 is not defined*'
}

@test "rules that are absent, on standard input or too many are refused" {
	result ci >ci.json
	run -2 agent-gate-decide --rules absent.yaml ci.json
	[[ $output == "agent-gate-decide: absent.yaml: "*"No such file"* ]]
	run -2 gate-reduce --allow-empty --rules - <<<'rules: [{id: r, require: "true"}]'
	[ "$output" = "gate-reduce: -: rules cannot come from standard input: name a file" ]
	refused "rules:\n$(seq -f '- {id: r%g, require: .a}' 1001)" ':1002: more than 1000 rules'
}

@test "a BOM and CRLF change nothing" {
	printf '\357\273\277rules:\r\n- id: r\r\n  require: |\r\n    .node ==\r\n    "ci"\r\n' >rules.yaml
	run gate-reduce --rules rules.yaml <(result ci)
	passed
	run gate-reduce --rules rules.yaml <(result other)
	failed "other: rule r is not met" r
}

@test "nothing outside the result sways a rule" {
	mkdir -p "$HOME"
	echo 'def length: 0;' >"$HOME/.jq"
	judge '.node | length == 0'
	failed "ci: rule r is not met" r

	echo 'def yes: true;' >outside.jq
	export SWAY=yes
	for condition in '$ENV.SWAY == "yes"' 'env.SWAY == "yes"' 'now > 1' 'input | true' \
		'include "outside" {search: "./"}; yes' 'import "outside" as o {search: "./"}; o::yes'; do
		echo "$condition"
		judge "$condition"
		[[ $status == [12] && $output != *PASS* ]]
	done
}

@test "a rule that never ends is stopped, with no verdict" {
	judge "$FOREVER" --time-limit 1
	[ "$status" -eq 2 ]
	[ -z "$output" ]
	[[ $stderr == *"ci.json:1: "*"rule r (rules.yaml:3)"*"1 s"* ]]
}

@test "a rule that makes libjq abort is no PASS" {
	judge '0 | strftime(1) | true'
	# Later versions raise an error instead.
	[[ $status == [12] && $output != *PASS* && $output$stderr == *"rule r"* ]]
}

@test "an attestation records the digest of the rules that were applied" {
	rule '.node == "ci"'
	result ci >ci.json
	attest --rules <(cat rules.yaml) ci.json
	[ "$status" -eq 0 ]
	jq -r '.payload | @base64d' <<<"$output" >statement
	[ "$(jq -r '.predicate.configuration[] | select(.annotations.kind == "rules").digest.sha256' \
		statement)" = "$(openssl dgst -sha256 -r rules.yaml | cut -c 1-64)" ]
	[ "$(jq -r '.predicate.configuration[0].annotations.options[0]' statement)" = --rules ]
	gate-canon --check statement
}

@test "nothing is attested under a rule that fails, or under broken rules" {
	result ci >ci.json
	rule false
	attest --rules rules.yaml ci.json
	[[ $status == 1 && -z $output && $stderr == *"FAIL: ci: rule r is not met"* ]]
	rule '('
	attest --even-failed --rules rules.yaml ci.json
	[[ $status == 2 && -z $output && $stderr == *"rules.yaml:3: rule r"* ]]
}
