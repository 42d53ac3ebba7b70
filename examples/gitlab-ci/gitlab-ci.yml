# Give Claude Code a task, and fail the pipeline unless the evidence of its run may pass.
stages: [agent, gate]

variables:
  TASK:
    description: What the agent is to do
    value: Correct the spelling in README.md
  # Both lie outside the checkout, where the agent cannot write.
  RULES: /etc/agent-gate/rules.yaml
  SENSOR_LOG: /var/log/falco/alerts.jsonl

default:
  tags: [agent]

agent:
  stage: agent
  timeout: 30m
  script:
    - transcript=$(mktemp)
    # The result is named for the pipeline, so that none left by another can stand in for it.
    - |
      printf '%s\n' "$TASK" | agent-gate-run --node ci --tool claude \
        --stdout "$transcript" --events "$transcript" --sensor "$SENSOR_LOG" \
        -- claude -p --output-format stream-json --verbose --allowedTools Read,Edit \
        >"result-$CI_PIPELINE_ID.json"
  artifacts:
    when: always
    paths: [result-$CI_PIPELINE_ID.json]

# Also after a failed job: a result that is missing is a FAIL.
decide:
  stage: gate
  when: always
  variables:
    GIT_STRATEGY: none
  script:
    - set -- --rules "$RULES" --require-success "result-$CI_PIPELINE_ID.json"
    - agent-gate-decide --format junit "$@" >verdict.xml || true
    - agent-gate-decide "$@"
  artifacts:
    when: always
    reports:
      junit: verdict.xml
