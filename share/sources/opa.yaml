# A result means what its policy's author chose, so it is read together with the name of its rule:
# false refuses under `allow`, and true under `deny`.
name: opa
summary: Open Policy Agent decision logs
runtime: {type: object}

recognise:
  - {.decision_id: {type: string}, .labels: {exists: true}, .timestamp: {exists: true}}
  - .type: openpolicyagent.org/decision_logs

# The usual ways to say yes are settled here, and all else is left to the mapping.
suspect:
  - .error: {exists: true}
  - .erased[]: {starts: /result}
  - .masked[]: {starts: /result}
  - not:
      - .result:
          - true
          - any: [.allow: true, .allowed: true, .response.allowed: true]
            not:
              - .allow: &not-true {exists: true, not: true}
              - .allowed: *not-true
              - .response.allowed: *not-true
              - .[]:
                  key: &objecting {contains: [deny, denied, violation, warn]}
                  not: &nothing [false, {empty: true}]
        not: [.path: *objecting, .query: *objecting]
      - .result: [*nothing, {exists: false}]
        .path: {ends: [/deny, /violation, /warn]}

# An upload that failed is sent again.
event: {label: decision, id: [.decision_id], with: [.timestamp]}

fields: [.path, .query, .result, .error, .erased, .masked]

map: |
  # A finding is [class, message]. A third element tells apart the findings of one decision.
  def undecided(why): ["UNDECIDED", why];

  def reason:
    if type == "string" then .
    else (objects | .msg // .message // .reason | strings | reason) // "the rule matched" end;

  # The value of a rule that objects is a set, a keyed set or a boolean.
  def hits(class):
    if type == "array" then
      keys[] as $i | [class, (.[$i] | reason), if $i > 0 then " \($i)" else "" end]
    elif type == "object" then keys[] as $key | [class, (.[$key] | strings // $key | reason), $key]
    elif . == false or . == "false" or . == "" then empty
    else [class, (if . == "true" then true else . end | reason)] end;

  def member($name): objects | select(has($name))[$name];
  def answers: member("allow", "allowed"), (.response | member("allowed"));
  def objections: .deny, .denied, .violation, .violations | values;

  # A whole package, or an answer to Envoy or to the Kubernetes API server.
  def document:
    [objections | hits("DENIED")[1]] as $hits
    | if $hits != [] then ["DENIED", ($hits | join("; ") | reason)]
      elif any(answers; . == false or . == "false") then
        ["DENIED", (.response.status.message? // .reason // "the request is not allowed" | reason)]
      elif any(answers; . != true and . != "true") then undecided("the verdict is not a boolean")
      else [.warn, .warnings | values | hits("FLAGGED")[1]] | hits("FLAGGED") end;

  # What a hit of this rule amounts to, or null where the rule allows. A query is spelled a.b.deny.
  def class_of_rule:
    rtrimstr("/") | split("/")[-1] // "" | split(".")[-1] // ""
    | if startswith("deny") or startswith("denied") or startswith("violation") then "DENIED"
      elif startswith("warn") then "FLAGGED"
      else null end;

  def verdict($class):
    if . == null then undecided("the result is null")
    elif type == "object" and first((answers, objections | true), false) then document
    elif $class then hits($class)
    elif . == true or . == "true" then empty
    elif . == false or . == "false" then ["DENIED", "the result is false"]
    else undecided("the result, of type \(type), holds no verdict") end;

  (if .path then .path | ltrimstr("/") else .query // "opa/decision" end) as $policy
  | if has("error") then
      undecided(.error | strings // (objects | .message // .code) // "an error" | reason)
    elif (.erased or .masked) and any(.erased[]?, .masked[]?; startswith("/result")) then
      undecided("the result was masked")
    elif has("result") then .result
      # The commonest refusals take a short way.
      | if . == false and ($policy | endswith("/allow")) then ["DENIED", "the result is false"]
        elif type == "object" and .allowed == false then
          ["DENIED", (.body // .reason // "the request is not allowed" | reason)]
        elif . and ($policy | endswith("/deny")) then hits("DENIED")
        else verdict($policy | class_of_rule) end
    elif $policy | class_of_rule then empty
    else undecided("the rule is undefined for this input") end
  | {class: .[0], policy: $policy, message: .[1], part: .[2]}
