.resourceLogs[]?.scopeLogs[]?.logRecords[]?
| select(.body.stringValue == "claude_code.tool_decision")
| reduce .attributes[] as $pair ({}; .[$pair.key] = $pair.value.stringValue)
| select(.decision != "accept")
| {policy: "claude-code/\(.tool_name)", severity: "CRITICAL",
   message: "\(.tool_name) call \(.tool_use_id): \(.decision) (\(.source))"}
