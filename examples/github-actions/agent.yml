# Give Claude Code a task, and fail the job unless the evidence of its run may pass.
name: agent

on:
  workflow_dispatch:
    inputs:
      task:
        description: What the agent is to do
        required: true

permissions:
  contents: read

env:
  # Both lie outside the checkout, where the agent cannot write.
  RULES: /etc/agent-gate/rules.yaml
  SENSOR_LOG: /var/log/falco/alerts.jsonl

jobs:
  agent:
    runs-on: [self-hosted, linux]
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Run the agent
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          TASK: ${{ inputs.task }}
        run: |
          printf '%s\n' "$TASK" | agent-gate-run --node ci --tool claude \
            --stdout "$RUNNER_TEMP/run.jsonl" --events "$RUNNER_TEMP/run.jsonl" \
            --sensor "$SENSOR_LOG" \
            -- claude -p --output-format stream-json --verbose --allowedTools Read,Edit \
            >"$RUNNER_TEMP/result.json"

      # Also after a failed step: a result that is missing is a FAIL.
      - name: Decide
        if: always()
        run: |
          set -- --rules "$RULES" --require-success "$RUNNER_TEMP/result.json"
          agent-gate-decide --format markdown "$@" >>"$GITHUB_STEP_SUMMARY" || true
          agent-gate-decide "$@"
