.resourceLogs[]?.scopeLogs[]?.logRecords[]?
| select(any(.attributes[]?; .key == "event.name" and .value.stringValue == "codex.tool_decision"))
| reduce .attributes[] as $pair ({}; .[$pair.key] = $pair.value.stringValue)
| select(.decision // "" | startswith("approved") | not)
| {policy: "codex/\(.tool_name)", severity: "CRITICAL",
   message: "\(.tool_name) call \(.call_id): \(.decision) (\(.source))"}
