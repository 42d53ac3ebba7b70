if .type == "item.completed" then
  .item
  | if .status == "declined" then
      {policy: "codex/declined", severity: "CRITICAL", message: "\(.id): \(.command[:60]) was declined"}
    elif .status != "failed" then empty
    elif .type == "file_change" then
      {policy: "codex/file-change", severity: "HIGH", message: "\(.id): a change to \(.changes[0].path) failed"}
    elif .aggregated_output // "" | test("operation not permitted|permission denied|read-only file system|seccomp|sandbox|landlock|failed to write file"; "i") then
      {policy: "codex/sandbox", severity: "HIGH", message: "\(.id): \(.command[:60]) exited with \(.exit_code)"}
    else empty end
elif .type == "turn.failed" then {policy: "codex/incomplete", severity: "HIGH", message: .error.message}
else empty end
