name: agt
summary: Microsoft agent-governance-toolkit audit logs

envelopes:
  - when:  # AuditLog.export()
      .entries[]: {.entry_id: {exists: true}, .agent_did: {exists: true}}
    records: .entries[]

recognise:
  # A mesh entry
  - {.entry_id: {exists: true}, .agent_did: {exists: true}, .event_type: {exists: true}}
  # A CloudEvent, which has the entry under data
  - {.specversion: {exists: true}, .type: {starts: [ai.agentmesh., ai.agentos.]}}
  # An Agent OS entry
  - {.latency_ms: {exists: true}, .agent_id: {exists: true}, .event_type: {exists: true},
     .decision: {exists: true}}
  # A governance event. An incident event has these keys too, and ts.
  - .event_id: {exists: true}
    .schema_version: {exists: true}
    .kind: {type: string, not: {contains: "."}}
    .ts: {exists: false}
    any: [.occurred_at: {exists: true}, .decision: {exists: true}]
  # An entry of the Claude Code plugin
  - {.previousHash: {exists: true}, .hash: {exists: true}, .agentId: {exists: true},
     .decision: {exists: true}}

# Every verdict field is read, since outcome defaults to "success" even beside a refusal.
suspect:
  - .[]:
      key: [outcome, policy_decision, decision]
      not: [allow, allowed, approved, success, log, "", null]
  - .specversion: {exists: true}
    .data[]:
      key: [outcome, policy_decision, decision]
      not: [allow, allowed, approved, success, log, "", null]
  - .[]:
      key: [event_type, kind, type]
      ends: [violation, blocked, rejected, detected, poisoning, requested]
  - .severity: critical
  - .data.severity: critical
  - not:  # no verdict at all
      - .[]: {key: [outcome, policy_decision, decision], type: string, empty: false}
      - .data[]: {key: [outcome, policy_decision, decision], type: string, empty: false}

fields: [.entry_id, .event_id, .id, .specversion, .type, .event_type, .kind, .severity, .action,
         .outcome, .policy_decision, .decision, .matched_rule, .policy_name, .reason,
         .data.action, .data.outcome, .data.policy_decision, .data.decision, .data.severity,
         .data.matched_rule, .data.rule, .data.policy_name, .data.reason, .data.data]

map: |
  def stated: select(. and . != "");
  def lookup($table): $table[tostring] // $table[tostring | ascii_downcase];

  # Ranks, so that the worst can be taken.
  def class: [null, "FLAGGED", "SUSPECTED", "UNDECIDED", "DENIED"][.];

  def verdict_rank:
    lookup({deny: 4, denied: 4, block: 4, blocked: 4, rejected: 4,
            failure: 2,
            warn: 1, audit: 1, escalate: 1, review: 1, require_approval: 1, pending_approval: 1,
            allow: 0, allowed: 0, approved: 0, success: 0, log: 0}) // 3;

  # A CloudEvent's type ends in the kind: ai.agentmesh.tool.blocked
  def kind: .kind // .event_type // (.type // "" | (. / ".")[2:] | join("_"));

  def kind_rank:
    lookup({policy_violation: 4, tool_blocked: 4, tool_call_blocked: 4, identity_rejected: 4,
            prompt_injection_detected: 1, anomaly_detected: 1, mcp_tool_poisoning: 1,
            content_violation: 1, escalation_requested: 1,
            policy_evaluation: 0, policy_check: 0, governance_decision: 0, "": 0}) // -1;

  # Only governance events rate themselves, and "info" is what they say by default.
  def rating:
    select(.kind or (.type // "" | startswith("ai.agentos.")))
    | .severity // .data.severity
    | lookup({critical: "CRITICAL", high: "HIGH", medium: "MEDIUM", low: "LOW", info: false});

  (if .specversion then .data // {} else . end) as $entry
  | [$entry.policy_decision, $entry.decision, $entry.outcome | select(. != null and . != "")]
    as $verdicts
  | ([$verdicts[] | verdict_rank] | max) as $said
  | (if $said == 4 then 4
     else (kind | kind_rank) as $kind
       # Kinds of rank 0 are those that must give a verdict.
       | if $said == null and $kind == 0 then 3 else [$said, $kind, 0] | max end
     end | class) as $class
  | (rating // null) as $severity
  | select($class or $severity == "CRITICAL")
  | ($entry.action // kind) as $action
  | {class: ($class // "FLAGGED"),
     policy: ($entry | (.matched_rule | stated) // (.data.rule // .rule | stated)
              // (.data.policy_name | stated) // (.policy_name | stated) // "agt/\($action)"),
     message: ("\($action): "
               + ($entry | (.reason // .data.reason | stated) // $verdicts[0] // $class // "critical"
                  | tostring)),
     id: (if .specversion then .id else .entry_id // .event_id end)}
  | if $severity and $class != "UNDECIDED" then .severity = $severity else . end
