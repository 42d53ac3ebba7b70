if .type == "result" then
  (.permission_denials[]?
   | {policy: "claude-code/\(.tool_name)", severity: "CRITICAL",
      message: "\(.tool_name) call \(.tool_use_id) was refused: \(.tool_input.file_path // (.tool_input.command // "" | split(" ")[0]))"}),
  (select(.is_error or (.subtype | startswith("error")))
   | {policy: "claude-code/incomplete", severity: "HIGH", message: .subtype})
elif .subtype == "permission_denied" then
  {policy: "claude-code/\(.tool_name)", severity: "CRITICAL",
   message: "\(.tool_name) call \(.tool_use_id) was refused: \(.decision_reason // .message)"}
elif .type == "user" then
  .message.content[]? | select(.is_error and (.content | tostring | contains("requested permissions")))
  | {policy: "claude-code/permission", severity: "HIGH", message: .tool_use_id}
else empty end
