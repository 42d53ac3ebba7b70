name: claude-otel
summary: Claude Code's OpenTelemetry events, in OTLP/JSON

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
  not:
    .attributes[]: {.key: decision, .value.stringValue: accept}

fields: [.attributes]

map: |
  # Users' MCP tools are all named mcp_tool. The other parameters may hold secrets.
  def real_name:
    .[] | select(.key == "tool_parameters").value.stringValue | fromjson? | objects
    | select(.mcp_tool_name) | " \(.mcp_server_name)/\(.mcp_tool_name)";

  # Each attribute is found by its place among the keys; one that is absent, at the null after them.
  (.attributes + [null]) as $all
  | [$all[].key] as $keys
  | [["tool_name"], ["tool_use_id"], ["decision"], ["source"]
     | $all[$keys[.][0] // -1].value.stringValue] as [$tool, $id, $decision, $source]
  | {class: (if $decision == "reject" or ($decision // "" | ascii_downcase) == "reject"
             then "DENIED" else "UNDECIDED" end),
     policy: ("claude-code/" + ($tool // "unknown")),
     message: ($id + ": " + ($decision // "no decision") + " by " + ($source // "no one")
               + if $tool == "mcp_tool" then ($all | real_name) // "" else "" end),
     $id}
