# Asked of each result, beyond what agent-gate-decide asks by itself. See gate-rules(5).
rules:
  - id: ci.nothing-high
    require: .policy_violations | any(at_least("HIGH")) | not
    message: something of HIGH or unknown severity was reported

  - id: ci.few-warnings
    require: .policy_violations | map(select(at_least("LOW"))) | length <= 3
    message: more than three findings above INFO
