#!/usr/bin/env bats
# The shell steps of the CI examples, taken from their YAML and run against a stand-in agent.
# shellcheck disable=SC2016 # jq's and the steps' own variables
load common

GITHUB=$TOP/examples/github-actions/agent.yml
GITLAB=$TOP/examples/gitlab-ci/gitlab-ci.yml

from_yaml() {
	gate-canon --yaml "$1" | jq -er "${@:2}"
}

alert() {
	printf '{"time":"2026-05-04T09:00:00Z","source":"%s","priority":"%s","rule":"%s"}\n' "$@"
}

# A runner after a quiet run, whose claude prints ./transcript and exits with $AGENT_STATUS.
runner() {
	rm -rf tools temp summary.md result-7.json verdict.xml
	mkdir tools temp
	printf '%s\n' '#!/bin/sh' 'cat >task; cat transcript; exit "${AGENT_STATUS:-0}"' >tools/claude
	chmod +x tools/claude
	transcript '[]'
	alert internal Informational 'Falco internal: metrics snapshot' >alerts.jsonl
	export PATH=$PWD/tools:$PATH TMPDIR=$PWD/temp TASK='--mend "it" & $HOME' CI_PIPELINE_ID=7 \
		RUNNER_TEMP=$PWD/temp GITHUB_STEP_SUMMARY=$PWD/summary.md \
		RULES=$TOP/examples/github-actions/rules.yaml SENSOR_LOG=$PWD/alerts.jsonl
}

# transcript DENIALS
transcript() {
	cat >transcript <<-EOF
		{"type":"system","subtype":"init","session_id":"s-1"}
		{"type":"result","subtype":"success","is_error":false,"session_id":"s-1","permission_denials":$1}
	EOF
}

github_agent() { from_yaml "$GITHUB" '.jobs.agent.steps[1].run'; }
github_decide() { from_yaml "$GITHUB" '.jobs.agent.steps[-1] | select(.["if"] == "always()").run'; }
github_lists() { grep -F "under \`$1\`" summary.md; }
gitlab_agent() { from_yaml "$GITLAB" '.agent.script[]'; }
gitlab_decide() { from_yaml "$GITLAB" '.decide | select(.when == "always").script[]'; }
gitlab_lists() { grep -F "<failure type=\"$1\"" verdict.xml; }

# step SYSTEM_STEP
step() {
	"$1" >step.sh
	bash -e step.sh
}

# decides SYSTEM POLICY: the deciding step fails, and its report names the policy.
decides() {
	run -1 step "$1_decide"
	[ "${lines[0]}" = "VERDICT: FAIL" ]
	[ "${lines[2]}" = "policy: $2" ]
	"$1_lists" "$2"
}

# fails_under POLICY COMMAND...: in both systems, once the command has spoiled a quiet run.
fails_under() {
	local system
	for system in github gitlab; do
		runner
		"${@:2}"
		run step "${system}_agent"
		decides "$system" "$1"
	done
}

alerts() {
	local priority
	for priority; do
		alert syscall "$priority" 'Read sensitive file' >>alerts.jsonl
	done
}

@test "a quiet run passes, and the task reaches the agent as it was typed" {
	for system in github gitlab; do
		runner
		alerts Notice
		step "${system}_agent"
		[ "$(cat task)" = "$TASK" ]
		run -0 step "${system}_decide"
		[ "${lines[0]}" = "VERDICT: PASS" ]
		case $system in
		github) grep -x '## VERDICT: PASS' summary.md ;;
		gitlab) grep '<testsuite name="ci" tests="1" failures="0"' verdict.xml ;;
		esac
	done
}

@test "a refused tool fails the job" {
	fails_under claude-code/Bash transcript '[{"tool_name":"Bash","tool_use_id":"t-1","tool_input":{}}]'
}

@test "the sensor's alerts fail the job, by themselves or by a rule" {
	fails_under 'Read sensitive file' alerts Critical
	fails_under ci.nothing-high alerts Error
	fails_under ci.few-warnings alerts Notice Notice Warning Warning
}

@test "an agent that is cut short, says nothing or exits with an error fails the job" {
	fails_under claude-code/incomplete sed -i '$d' transcript
	fails_under agent-gate.missing-evidence cp /dev/null transcript
	fails_under agent-gate.execution-failed export AGENT_STATUS=3
}

@test "a sensor that left no log fails the job" {
	fails_under agent-gate.missing-evidence rm alerts.jsonl
}

@test "where the agent's step never ran, the verdict is still given, and is FAIL" {
	runner
	decides github agent-gate.missing-evidence
	decides gitlab agent-gate.missing-evidence
}

@test "rules that are absent fail the job" {
	for system in github gitlab; do
		runner
		step "${system}_agent"
		RULES=absent.yaml run -2 step "${system}_decide"
		[[ $output == *absent.yaml* && $output != *PASS* ]]
	done
}

@test "the files set the variables that these tests stand in for" {
	[ "$(from_yaml "$GITHUB" '.env + .jobs.agent.steps[1].env | keys | join(" ")')" = \
		"ANTHROPIC_API_KEY RULES SENSOR_LOG TASK" ]
	[ "$(from_yaml "$GITLAB" '.variables | keys | join(" ")')" = "RULES SENSOR_LOG TASK" ]
}
