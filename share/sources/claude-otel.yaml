name: claude-otel
summary: Claude Code's OpenTelemetry events, in OTLP/JSON
runtime: {type: object}

# A rejected call has no tool_result event, and a failed tool_result is not a refusal.
recognise:
  in: otlp-log
  any:
    - .body.stringValue: [claude_code.tool_decision, tool_decision]
    - .eventName: [claude_code.tool_decision, tool_decision]
    - .attributes[]:
        .key: event.name
        .value.stringValue: [claude_code.tool_decision, tool_decision]

# Whatever its source: with no one to ask, a personal deny rule is logged as user_reject.
suspect:
  - not:
      .attributes[]: {.key: decision, .value.stringValue: accept}
  - .attributes[]: {.key: decision, .value.stringValue: {not: accept}}

attributes: otlp
event: {label: call, id: [.tool_use_id]}
fields: [.tool_name, .decision, .source, .tool_parameters]

map: |
  # Users' MCP tools are all named mcp_tool. The other parameters may hold secrets.
  def real_name:
    .tool_parameters | fromjson? | objects
    | select(.mcp_tool_name) | " \(.mcp_server_name)/\(.mcp_tool_name)";

  {class: (if .decision == "reject" or (.decision // "" | ascii_downcase) == "reject"
           then "DENIED" else "UNDECIDED" end),
   policy: ("claude-code/" + (.tool_name // "unknown")),
   message: ((.decision // "no decision") + " by " + (.source // "no one")
             + if .tool_name == "mcp_tool" then real_name // "" else "" end),
   id: true}
