name: codex-otel
summary: OpenAI Codex's OpenTelemetry events, in OTLP/JSON
runtime: {type: object}

recognise:
  in: otlp-log
  any:
    - .body.stringValue: [codex.tool_decision, codex.sandbox_outcome]
    - .eventName: [codex.tool_decision, codex.sandbox_outcome]
    - .attributes[]:
        .key: event.name
        .value.stringValue: [codex.tool_decision, codex.sandbox_outcome]

suspect:
  - not:
      .attributes[]:
        - {.key: decision, .value.stringValue: {starts: approved}}
        - {.key: outcome, .value.stringValue: [escalated, timed_out, signal]}
  - .attributes[]: {.key: decision, .value.stringValue: {not: {starts: approved}}}

attributes: otlp
event: {label: call, id: [.call_id]}
fields: [.tool_name, .decision, .source, .outcome]

map: |
  def refuses: startswith("denied") or . == "abort";

  if .decision or .outcome == null then
    {class: (if .decision // "" | refuses or (ascii_downcase | refuses)
             then "DENIED" else "UNDECIDED" end),
     policy: ("codex/" + (.tool_name // "unknown")),
     message: ((.decision // "no decision") + " by " + (.source // "no one")),
     id: true}
  else  # Codex guesses at a sandbox's refusal from the command's output.
    {class: "SUSPECTED", policy: "codex/sandbox",
     message: "the sandbox seems to have stopped \(.tool_name)"}
  end
