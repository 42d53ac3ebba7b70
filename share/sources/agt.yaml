name: agt
summary: Microsoft agent-governance-toolkit audit logs
runtime: {type: object}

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
    any:
      - .occurred_at: {exists: true}
      - .decision: {exists: true}
      - .kind: &telling {ends: [violation, blocked, rejected, detected, poisoning, requested]}
  # An entry of the Claude Code plugin
  - {.previousHash: {exists: true}, .hash: {exists: true}, .agentId: {exists: true},
     .decision: {exists: true}}

# Every verdict field is read, since outcome defaults to "success" even beside a refusal.
suspect:
  - .outcome: &alarming {exists: true, not: [success, allow, null, allowed, approved, log, ""]}
  - .policy_decision: *alarming
  - .decision: *alarming
  - .event_type: *telling
  - .kind: *telling
  - .severity: critical
  - not:  # no verdict at all
      - .outcome: &stated {type: string, empty: false}
      - .policy_decision: *stated
      - .decision: *stated
      - {.specversion: {exists: true}, any: [.data.outcome: *stated, .data.decision: *stated]}
  - .specversion: {exists: true}
    any: [.type: *telling, .data.severity: critical, .data.outcome: *alarming,
          .data.policy_decision: *alarming, .data.decision: *alarming]

event: {label: entry, id: [.entry_id, .event_id, .id]}

fields: [.specversion, .type, .event_type, .kind, .severity, .action,
         .outcome, .policy_decision, .decision, .matched_rule, .policy_name, .reason,
         .data.action, .data.outcome, .data.policy_decision, .data.decision, .data.severity,
         .data.matched_rule, .data.rule, .data.policy_name, .data.reason, .data.data]

map: |
  # Ranks, so that the worst can be taken: 4 DENIED, 3 UNDECIDED, 2 SUSPECTED, 1 FLAGGED, 0 benign.
  def verdict_rank:
    {deny: 4, denied: 4, block: 4, blocked: 4, rejected: 4,
     failure: 2,
     warn: 1, audit: 1, escalate: 1, review: 1, require_approval: 1, pending_approval: 1,
     allow: 0, allowed: 0, approved: 0, success: 0, log: 0, "": -1}[.]
    // if . == ascii_downcase then 3 else ascii_downcase | verdict_rank end;

  # Some kinds are a verdict in themselves, and a policy's check must give one.
  def kind_rank($said):
    {policy_violation: 4, tool_blocked: 4, tool_call_blocked: 4, identity_rejected: 4,
     prompt_injection_detected: 1, anomaly_detected: 1, mcp_tool_poisoning: 1,
     content_violation: 1, escalation_requested: 1}[.]
    // if $said < 0 and (. == "" or test("check$|evaluation$|decision$")) then 3 else 0 end;

  def stated: if . == "" then null else . end;

  def rule:
    (.matched_rule | stated) // (.data.rule | stated)
    // (.data.policy_name | stated) // (.policy_name | stated)
    // "agt/" + ((.action | stated) // .kind // .event_type // "unknown");

  # Only governance events rate themselves, and "info" is what they say by default.
  def rating:
    {critical: "CRITICAL", high: "HIGH", medium: "MEDIUM", low: "LOW"}[.]
    // if . == "info" or . == ascii_downcase then null else ascii_downcase | rating end;

  # Give a CloudEvent the shape of its entry. Its type ends in the kind: ai.agentmesh.tool.blocked
  def entry:
    (.type | ascii_downcase / ".") as $type
    | .data + {data: (.data.data // .data), kind: ($type[2:] | join("_")),
               severity: (if $type[1] == "agentos" then .data.severity else null end)};

  if .specversion then entry else . end
  | (if .policy_decision == "deny" or .decision == "deny" then 4
     else
       ([.policy_decision, .decision, .outcome | values | tostring | verdict_rank]
        | max // -1) as $said
       | [$said, (.kind // .event_type // "" | ascii_downcase | kind_rank($said))] | max
     end) as $rank
  | (if .severity and $rank != 3 then .severity | rating else null end) as $severity
  | if $rank > 0 or $severity == "CRITICAL" then
      {class: ["FLAGGED", "FLAGGED", "SUSPECTED", "UNDECIDED", "DENIED"][$rank], $severity,
       policy: rule,
       message: (.action + ": " + ((.reason // .data.reason | stated) // .policy_decision
                                   // (.decision | stated) // .kind // .outcome // "no verdict")),
       id: true}
    else empty end
