# A refusal counts whatever severity it states, and an open finding at the severity that it states.
# Producers may give a caption without its id, so both are read.
name: ocsf
summary: Open Cybersecurity Schema Framework events and findings

# OCSF has an action and a severity of its own: a check that passed may be rated Critical.
runtime: {".[]": {key: [intent, executionContext, kind]}}

envelopes:
  - # AWS Security Hub, by its API and by EventBridge
    when: {".Findings[].class_uid": {type: number}}
    records: .Findings[]
  - when: {".detail.findings[].class_uid": {type: number}}
    records: .detail.findings[]

recognise:
  .class_uid: {type: number}
  any: [.metadata: {type: object}, .severity_id: {type: number}]

suspect:
  # A control refused, or failed.
  - .action_id: [2, "2"]
  - .action: [Denied, Dropped, rate_limited, rate-limited]
  - .disposition_id: {type: number, not: 1, any: [2, 3, 4, 5, 6, 21, 24, 25, 26, 27]}
  - .disposition_id: ["2", "3", "4", "5", "6", "21", "24", "25", "26", "27"]
  - .disposition:
      type: string
      not: Allowed
      any: [Blocked, Quarantined, Isolated, Deleted, Dropped, Reset, Access Revoked, Rejected,
            Unauthorized, Error]
  - .authorizations[].decision: &refusal
      contains: [deny, denied, block, reject, refuse, forbid, unauthori, not authori, not allow,
                 disallow]
  - .actor.authorizations[].decision: *refusal

  # A finding, unless it passed or is closed. Its status_id means something else in each class.
  - any: &finding
      - .category_uid: 2
      - .category_uid: {not: {type: number}}
        .class_uid: [2001, 2002, 2003, 2004, 2005, 2006, 2007, 2008]
    not:
      - .compliance.status_id: 1
      - .compliance: {.status_id: {exists: false}, .status: [Pass, Passed]}
      - .status_code: PASS
      - .activity_id: 3
      - .status_id: [4, 5, 6]
      - {.status_id: 3, .class_uid: {not: 2005}}
      - {.status_id: {exists: false}, .status: [Suppressed, Resolved, Archived, Deleted, Closed]}
      - {.class_uid: 2001, .state_id: [3, 4]}

  # An alert, or a failed sign-in or call.
  - any:
      - .is_alert: true
      - .disposition_id: [15, 19]
      - .disposition: [Detected, Alert]
      - {.class_uid: [3002, 6003], any: [.status_id: 2, .status: Failure]}
    not: *finding

# Some producers put one uid on all the events of a sandbox, so the message is its part.
event: {label: uid, id: [.finding_info.uid, .metadata.uid], with: [.metadata.uid, .time]}

fields: [
  .class_uid, .category_uid, .severity_id, .severity, .action_id, .action, .disposition_id,
  .disposition, .is_alert, .authorizations, .actor.authorizations,

  .policy.name, .firewall_rule.name, .finding_info.analytic.name, .compliance.control,
  .metadata.event_code, .finding_info.title, .finding.title, .class_name,

  .message, .status_detail, .finding_info.desc, .api.operation, .dst_endpoint.domain,
  .dst_endpoint.hostname, .dst_endpoint.ip,
]

map: |
  def refusing_authorisation:
    first((.authorizations, .actor.authorizations)[]?
      | select(.decision | . == "Denied" or (tostring
          | test("den(y|ied)|block|reject|refuse|forbid|(un|not )authori|(dis|not )allow"; "i"))));

  def disposition:
    {"2": "DENIED", "3": "DENIED", "4": "DENIED", "5": "DENIED", "6": "DENIED", "21": "DENIED",
     "24": "DENIED", "25": "DENIED", "26": "DENIED", "27": "UNDECIDED",
     "15": "alert", "19": "alert"}[.disposition_id | tostring]
    // {blocked: "DENIED", quarantined: "DENIED", isolated: "DENIED", deleted: "DENIED",
        dropped: "DENIED", reset: "DENIED", "access revoked": "DENIED", rejected: "DENIED",
        unauthorized: "DENIED", error: "UNDECIDED",
        detected: "alert", alert: "alert"}[.disposition | strings | ascii_downcase];

  def own_severity:
    (if .severity_id > 0 then
      [null, "INFO", "LOW", "MEDIUM", "HIGH", "CRITICAL", "CRITICAL"][.severity_id] else null end)
    // {informational: "INFO", info: "INFO", low: "LOW", medium: "MEDIUM", high: "HIGH",
        critical: "CRITICAL", fatal: "CRITICAL"}[.severity | tostring | ascii_downcase];

  # The class, or "alert" for what rates itself.
  def rating:
    def otherwise:
      if (.class_uid > 2000 and .class_uid < 3000) or .category_uid == 2 or .is_alert == true
      then "alert" else "SUSPECTED" end;
    if .action_id == 2 or .action_id == "2" then "DENIED"
    elif .action and (.action | tostring | test("^(denied|dropped|rate[-_]limited)$"; "i"))
    then "DENIED"
    elif .disposition_id or .disposition then disposition // otherwise
    else otherwise end;

  (if .authorizations or .actor.authorizations then refusing_authorisation // null else null end)
    as $refusal
  | (if $refusal then "DENIED" else rating end) as $rating
  | (.policy.name // .firewall_rule.name // $refusal.policy.name
      // .finding_info.analytic.name // .compliance.control // .metadata.event_code
      // .finding_info.title // .finding.title // .class_name // "ocsf/\(.class_uid)") as $policy
  | ((.message // .status_detail // .finding_info.desc // .class_name // $policy)
      + ((.dst_endpoint | .domain // .hostname // .ip) // .api.operation
         | if . then " (" + . + ")" else "" end)) as $message
  | if $rating == "alert" then
      # The class counts only where the severity is null.
      {severity: own_severity, class: "UNDECIDED", policy: $policy, message: $message, part: $message}
    else {class: $rating, policy: $policy, message: $message, part: $message} end
