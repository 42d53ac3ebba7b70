# A result means what its policy's author chose, so it is read together with the name of its rule:
# false refuses under `allow`, and true under `deny`.
name: opa
summary: Open Policy Agent decision logs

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
      - .result: *nothing
        .path: {ends: [/deny, /violation, /warn]}

fields: [.decision_id, .timestamp, .path, .query, .result, .error, .erased, .masked]

map: |
  # Each of these gives [class, message] for every finding.
  def undecided(why): ["UNDECIDED", why];

  # A path is spelled a/b/allow, and a query data.a.b.allow.
  def last_name: rtrimstr("/") | split("/")[-1] // "" | split(".")[-1] // "";

  # What a hit of the rule with this name amounts to; null if it is a rule that allows.
  def class_of_rule:
    if startswith("deny") or startswith("denied") or startswith("violation") then "DENIED"
    elif startswith("warn") then "FLAGGED"
    else null end;

  def reason: strings // (objects | .msg // .message // .reason | strings) // "the rule matched";

  # The reasons in the value of a rule that objects: a boolean, a set or a keyed set.
  def hits:
    if type == "array" then .[] | reason
    elif type == "object" then to_entries[] | if .value == true then .key else .value end | reason
    elif . == false or . == "false" or . == "" then empty
    elif . == "true" then true | reason
    else reason end;

  def answers: .allow, .allowed, (.response | objects | .allowed) | values;
  def objections: .deny, .denied, .violation, .violations | values;
  def explanation:
    first(.body, .reason, .message, (.response | objects | .status | objects | .message // .reason)
      | strings | select(. != ""));

  # A whole package, or an answer to Envoy or to the Kubernetes API server.
  def document:
    [objections | hits] as $hits
    | if $hits != [] then ["DENIED", ($hits | join("; "))]
      elif any(answers; . == false or . == "false") then
        ["DENIED", explanation // "the request is not allowed"]
      elif any(answers; . != true and . != "true") then undecided("the verdict is not a boolean")
      else .warn, .warnings | values | hits | ["FLAGGED", .] end;

  def result($class):
    if . == null then undecided("the result is null")
    elif type == "object" and first((answers, objections | true), false) then document
    elif $class then hits | [$class, .]
    elif . == true or . == "true" then empty
    elif . == false or . == "false" then ["DENIED", "the result is false"]
    else undecided("the result, of type \(type), holds no verdict") end;

  def findings($policy):
    if has("error") then
      undecided(.error | strings // (objects | .message // .code) // "the evaluation failed")
    elif (.erased or .masked) and any(.erased[]?, .masked[]?; startswith("/result")) then
      undecided("the result was masked")
    elif .result == false and ($policy | endswith("/allow")) then ["DENIED", "the result is false"]
    else
      ($policy | last_name | class_of_rule) as $class
      | if has("result") then .result | result($class)
        elif $class then empty
        else undecided("the rule is undefined for this input") end
    end;

  (if .path > "/" then .path | ltrimstr("/") else .query // "opa/decision" end) as $policy
  | . as {decision_id: $decision, timestamp: $time}
  | foreach findings($policy) as [$class, $why] (0; . + 1;
      {class: $class, policy: $policy}
      + if $decision > "" then {
          message: ($why[:340] + " (decision " + $decision + ")"),
          # An upload that failed is sent again. Each finding of a decision has an id of its own.
          id: ($decision + $time + $policy + " " + tostring)
        } else {message: $why} end)
