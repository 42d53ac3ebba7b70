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
  def refuses: startswith("denied") or . == "abort";

  # Each attribute is found by its place among the keys; one that is absent, at the null after them.
  (.attributes + [null]) as $all
  | [$all[].key] as $keys
  | [["tool_name"], ["call_id"], ["decision"], ["source"]
     | $all[$keys[.][0] // -1].value.stringValue] as [$tool, $id, $decision, $source]
  | if $decision or $keys[["outcome"]] == [] then
      {class: (if $decision // "" | refuses or (ascii_downcase | refuses)
               then "DENIED" else "UNDECIDED" end),
       policy: ("codex/" + ($tool // "unknown")),
       message: ($id + ": " + ($decision // "no decision") + " by " + ($source // "no one")),
       $id}
    else  # Codex guesses at a sandbox's refusal from the command's output.
      {class: "SUSPECTED", policy: "codex/sandbox",
       message: "\($id): the sandbox seems to have stopped \($tool)"}
    end
