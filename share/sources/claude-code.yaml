name: claude-code
summary: Claude Code transcripts (--output-format stream-json or json)
runtime: {type: object}

# A result's list of refusals is the authoritative one. A run with refusals still ends in "success".
envelopes:
  - when: {.permission_denials: {type: array}, .session_id: {type: string}}
    records: .permission_denials[]
    as: claude-refusal

recognise:
  - .session_id: {type: string}
    any:
      - {.type: [assistant, user], .message: {type: object}}
      - {.type: system, .subtype: permission_denied}
      - .permission_denials: {exists: true}
      - any:
          - .type: [assistant, user, system, result, stream_event, rate_limit_event]
          - {.type: {type: string}, .uuid: {type: string}}  # the list of types keeps growing
        not:  # a runtime event
          .[]: {key: [severity, action, intent, executionContext, kind]}
  - in: claude-refusal

suspect:
  - in: claude-refusal
  - .type: user
    any:
      - .tool_result_meta[].non_execution_kind: {type: string, not: [interrupted, cancelled]}
      - .message.content[]:
          .is_error: true
          any:
            - .content: {contains: [granted, has been denied]}
            - .content[].text: {contains: [granted, has been denied]}
  - .type: {not: [user, assistant]}
    any:
      - .subtype: permission_denied
      - .permission_denials:  # no list of objects
          - {exists: true, not: [type: array, null]}
          - .[]: {not: {type: object}}
      - .type: result
        any: [.is_error: true, .subtype: {starts: error}, .deferred_tool_use: {type: object}]

event: {label: call, id: [.tool_use_id]}

fields: [.type, .subtype, .tool_name, .tool_input.file_path, .tool_input.command, .decision_reason,
         .message, .tool_result_meta, .permission_denials, .deferred_tool_use, .is_error]

map: |
  def before($mark): (. / $mark)[0] // "";

  def refusal(detail):
    {class: "DENIED", policy: ("claude-code/" + .tool_name), id: true,
     message: ("refused: " + detail)};

  # Told as it happens, but not for every refusal. The message may go on to quote the command.
  def notice:
    refusal(.decision_reason
            // (.message // "no reason given" | before(" with command ") | before(" approval: ")));

  # An input may hold secrets, so name only its file or its program.
  def subject:
    .file_path // (.command[:40] // empty | before(" ") | before("=") | before("\n")) | tostring;

  def result:
    (.permission_denials | values | select(type != "array" or any(type != "object"))
     | error("permission_denials is no list of refusals")),
    (.deferred_tool_use // empty
     | {class: "FLAGGED", policy: "claude-code/\(.name)", id, message: "\(.id) awaits approval"}),
    if .is_error or .subtype != "success" and (.subtype // "" | test("^error"; "i")) then
      {class: "GAP", policy: "claude-code/incomplete",
       message: "the run ended in an error (\(if .subtype == "success" then "is_error" else .subtype end))"}
    else empty end;

  # What a tool's result gives away counts only where neither of the above tells of that call.
  def traces:
    (.tool_result_meta[]? | .non_execution_kind as $kind
     | select($kind and $kind != "interrupted" and $kind != "cancelled")
     | {class: ({"permission-rule": "DENIED", "automode-blocked": "DENIED"}[$kind] // "SUSPECTED"),
        policy: "claude-code/permission", id, message: "call \(.id) was not run: \($kind)"})
    // (.message.content[]? | select(.is_error == true)
        | (.content | if type == "array" then map(.text) | join(" ") else tostring end) as $text
        | select($text | test("requested permission.*granted|permission.*requested.*granted"
                              + "|permission to use .* has been denied"; "ip"))
        | {class: "SUSPECTED", id: .tool_use_id,
           policy: "claude-code/\($text | capture("to use (?<tool>[\\w-]+)").tool // "permission")",
           message: "call \(.tool_use_id) failed, and its text says that permission was withheld"})
    | .provisional = true;

  if .type == null and .tool_name then refusal(try (.tool_input | subject) // .tool_name)
  elif .type == "system" then notice
  elif .type == "result" then result
  elif .type == "user" then traces
  else error("a record of type \(.type) tells of a refusal") end

# Each turn ends in a result. Hooks, notices and background sub-agents may write after the last.
stream:
  key: .session_id
  opens:
    - {.type: system, .subtype: init}
    - .type: [assistant, user, stream_event]
      not: [.parent_tool_use_id: {type: string}, .isReplay: true]
  closes:
    .type: [result, conversation_reset]  # after a reset the run goes on under another id
  policy: claude-code/incomplete
  message: the transcript has no final result
