name: codex-otel
summary: OpenAI Codex's OpenTelemetry events, in OTLP/JSON

recognise:
  in: otlp-log
  any:
    - .body.stringValue: [codex.tool_decision, codex.sandbox_outcome]
    - .eventName: [codex.tool_decision, codex.sandbox_outcome]
    - .attributes[]:
        .key: event.name
        .value.stringValue: [codex.tool_decision, codex.sandbox_outcome]

suspect:
  not:
    .attributes[]:
      - {.key: decision, .value.stringValue: {starts: approved}}
      - {.key: outcome, .value.stringValue: [escalated, timed_out, signal]}

fields: [.attributes]

map: |
  (.attributes // []) as $all
  | [$all[].key] as $keys
  | def attribute($key): $all[$keys[[$key]][0] // empty].value.stringValue;

  def refuses: startswith("denied") or . == "abort";

  (attribute("tool_name") // "unknown") as $tool
  | (attribute("call_id") // "") as $call
  | (attribute("decision") // null) as $decision
  | if $decision == null and (attribute("outcome") // false) then
      # Codex guesses at a sandbox's refusal from the command's output.
      {class: "SUSPECTED", policy: "codex/sandbox",
       message: "\($tool) call \($call): the sandbox's outcome is \(attribute("outcome"))"}
    else
      {class: (if $decision // "" | refuses or (ascii_downcase | refuses)
               then "DENIED" else "UNDECIDED" end),
       policy: "codex/\($tool)",
       message: ("\($tool) call \($call): \($decision // "no decision")"
                 + " (\(attribute("source") // "no source"))"),
       id: $call}
    end
