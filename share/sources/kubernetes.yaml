# A request is refused by authorisation, which leaves an annotation, or later by admission, which
# leaves only words in the response's message, under a status code of its own choice.
name: kubernetes
summary: Kubernetes audit logs (also of AKS, EKS and GKE), and Gatekeeper's log
runtime: {type: object}

envelopes:
  - # The webhook backend. The cluster's ordinary events come in an EventList too.
    when: {".items[].auditID": {exists: true}}
    records: .items[]
    as: audit-list
  - # AKS
    when:
      .properties.log: {type: string}
      any: [.category: {starts: kube-audit}, .properties.log: {contains: auditID}]
    records: .properties.log
  - # AKS, in the batches of an event hub
    when: {".records[].properties.log": {type: string}}
    records: .records[]

recognise:
  - {.auditID: {type: string}, .stage: {type: string}, .verb: {type: string}}
  - {.apiVersion: {starts: audit.k8s.io/}, .kind: Event}
  - in: audit-list
  - .protoPayload.serviceName: k8s.io
  - {.constraint_name: {type: string}, .event_type: [violation, violation_audited]}

suspect:
  - .responseStatus.code: [401, 403, "401", "403"]
  - .responseStatus.message: &refusal
      type: string
      contains: [denied the request, denied request, violates PodSecurity, failed calling webhook]
  - .responseObject: {.kind: Status, .message: *refusal}
  - .annotations: &remarks
      - ."authorization.k8s.io/decision": {exists: true, not: allow}
      - ."authorization.k8s.io/reason": internal error
      - ."pod-security.kubernetes.io/audit-violations": {exists: true}
      - ."validation.policy.admission.k8s.io/validation_failure": {exists: true}
      - .[]: {key: {starts: failed-open.}}
  # GKE has gRPC's codes, and labels for annotations.
  - .protoPayload: {exists: true}
    any: [.protoPayload.status: [.code: [7, 16], .message: *refusal], .labels: *remarks]
  - .constraint_name: {exists: true}

# Each stage of a request repeats its findings. A client may choose its own auditID, so that alone
# does not tell two requests apart.
event:
  label: audit
  id: [.auditID, .operation.id, .insertId]
  with: [.requestReceivedTimestamp, .verb, .requestURI, .user.username, .protoPayload.methodName,
         .protoPayload.resourceName, .protoPayload.authenticationInfo.principalEmail]

fields: [
  .verb, .requestURI, .user.username,
  .impersonatedUser.username, .responseStatus.code, .responseStatus.message,
  .responseObject.kind, .responseObject.message, .annotations,

  .protoPayload.status, .protoPayload.methodName, .protoPayload.resourceName,
  .protoPayload.authenticationInfo.principalEmail, .labels,

  .event_type, .constraint_name, .constraint_action, .constraint_enforcement_actions, .msg,
  .resource_kind, .resource_namespace, .resource_name,
]

map: |
  def request:
    "\(.verb) \(.requestURI // "" | split("?")[0] // "") by \(
      .impersonatedUser.username // .user.username // "an unknown user")";

  def response:
    if .responseStatus.message > "" then .responseStatus.message
    else (.responseObject | select(.kind == "Status") | .message) // request end;

  # What stands between two phrases, if the text has both.
  def between($before; $after):
    split($before)[1] | if . then split($after) else empty end | if .[1] then .[0] else empty end;

  def denied(policy): {class: "DENIED", policy: policy, message: .};

  # Gatekeeper gives a line to each violation: "[constraint] text", once "[denied by constraint]".
  def constraints:
    [split("denied the request: ")[1] // empty | split("\n")[] | select(startswith("["))
      | denied(between("["; "] ") | ltrimstr("denied by "))]
    | unique_by(.policy)[];

  def admission:
    if contains("\" denied the request") then
      between("admission webhook \""; "\"") as $webhook
      | if $webhook == "validation.gatekeeper.sh" then constraints // denied($webhook)
        else denied($webhook) end
    elif contains("violates PodSecurity") then
      denied("PodSecurity/" + between("violates PodSecurity \""; "\""))
    elif contains("denied request") then denied(between("ValidatingAdmissionPolicy '"; "'"))
    else {class: "UNDECIDED", policy: between("failed calling webhook \""; "\""), message: .} end;

  def authorisation:
    .annotations["authorization.k8s.io/decision"] as $decision
    | if .responseStatus.code | IN(401, 403, "401", "403") then response | denied("k8s/authorization")
      elif $decision == "allow" then empty
      elif $decision or .annotations["authorization.k8s.io/reason"] == "internal error" then
        {class: "UNDECIDED", policy: "k8s/authorization", message: ("no decision on " + request)}
      else empty end;

  # What admission noted, whether or not the request went through.
  def remarks($refusals):
    .annotations // {} | keys[] as $key
    | if $key | startswith("authorization.") then empty
      elif $key == "pod-security.kubernetes.io/audit-violations" then
        .[$key] | {class: "FLAGGED", message: ., part: "audit",
                   policy: ("PodSecurity/" + (between("PodSecurity \""; "\"") // "unknown"))}
      elif $key == "validation.policy.admission.k8s.io/validation_failure" then
        .[$key] | fromjson[] | select(.policy | IN($refusals[].policy) | not)
        | {class: "FLAGGED", policy, message: (.message // "a validation failed"),
           part: "\(.binding) \(.expressionIndex)"}
      elif $key | startswith("failed-open.") then
        {class: "GAP", policy: .[$key], message: "the webhook failed, and was skipped", part: $key}
      else empty end;

  # A forbidden request never reaches admission.
  def findings:
    if .annotations["authorization.k8s.io/decision"] == "forbid" then
      response | denied("k8s/authorization")
    else [(response | admission) // authorisation] as $refusals | $refusals[], remarks($refusals)
    end;

  def from_gke:
    {annotations: .labels}
    + (.protoPayload | {
        verb: .methodName,
        requestURI: .resourceName,
        user: {username: .authenticationInfo.principalEmail},
        responseStatus: (.status | {code: {"7": 403, "16": 401}["\(.code)"], message})
      });

  # Gatekeeper's periodic audit refuses nothing, and finds the same objects every time.
  def gatekeeper:
    ([.resource_kind, .resource_namespace, .resource_name | select(. > "")] | join("/")) as $object
    | {policy: .constraint_name, message: "\(.msg // "violation" | .[:300]) (\($object))"}
    + if .event_type == "violation_audited" then
        {class: "FLAGGED", id: "\(.constraint_name) \($object) \(.msg)"}
      elif .constraint_action == null then {class: "UNDECIDED"}
      elif any(.constraint_action, .constraint_enforcement_actions[]?; ascii_downcase == "deny")
      then {class: "DENIED"}
      else {class: "FLAGGED"} end;

  if .constraint_name then gatekeeper
  elif .protoPayload then from_gke | findings
  else findings end
