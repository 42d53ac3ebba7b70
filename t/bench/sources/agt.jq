(if .specversion then .data else . end) as $entry
| ([($entry.outcome, $entry.policy_decision, $entry.decision | select(. and . != "")
     | {deny: 3, denied: 3, block: 3, blocked: 3, rejected: 3, failure: 2,
        warn: 1, escalate: 1, require_approval: 1, review: 1, pending_approval: 1,
        allow: 0, allowed: 0, approved: 0, success: 0, log: 0}[.] // 3),
    (.kind // .event_type // .type | select(endswith("violation") or endswith("blocked")) | 3)]
   | max) as $rank
| select($rank > 0)
| {policy: ($entry | first(.matched_rule, .data.rule, .data.policy_name, .policy_name, "agt/\(.action)"
                           | select(. and . != ""))),
   severity: ({critical: "CRITICAL", high: "HIGH", medium: "MEDIUM", low: "LOW"}[.severity // ""]
              // [null, "MEDIUM", "HIGH", "CRITICAL"][$rank]),
   message: "\($entry.action): \($entry.reason // $entry.data.reason)"}
