name: codex
summary: OpenAI Codex transcripts (codex exec --json)
runtime: {type: object}

recognise:
  - {.type: item.completed, .item: {type: object}}
  - .type: [item.completed, item.started, item.updated,
            turn.started, turn.completed, turn.failed, thread.started]
    not:  # a runtime event
      .[]: {key: [severity, action, intent, executionContext, kind]}

suspect:
  - .type: turn.failed
  - .type: item.completed  # each item is also written when it starts
    .item:
      - .status: declined
      - .type: [command_execution, file_change]
        not: {.status: [completed, in_progress, failed]}
      - {.type: file_change, .status: failed}  # a declined patch is folded into "failed"
      - .type: mcp_tool_call
        .error.message: {contains: [user cancelled, user rejected, requires approval, blocked by]}
      # A sandbox's refusal has no marker. Codex itself guesses from these words.
      - .type: command_execution
        .status: failed
        .aggregated_output:
          contains: [operation not permitted, permission denied, read-only file system,
                     seccomp, sandbox, landlock, failed to write file]

# No output, and of a command only its program: both may hold secrets.
fields: [.error.message, .item.id, .item.type, .item.status, .item.command, .item.exit_code,
         .item.changes, .item.server, .item.tool, .item.error.message]

map: |
  # Most commands are wrapped: /bin/bash -lc 'git push'
  def program:
    (.command[:60] // "") / " "
    | (if .[1] == "-lc" or .[1] == "-c" then .[2] else .[0] end) // empty
    | ltrimstr("'") | ltrimstr("\"") | (. / "=")[0] // empty | (. / "\n")[0];

  def verdict($status):
    if $status == "declined" then
      {class: "DENIED", policy: "codex/declined",
       message: "\(.id): \(program // .type) was declined"}
    elif .type == "mcp_tool_call" then
      {class: "SUSPECTED", policy: "codex/mcp",
       message: "\(.id): \(.server)/\(.tool): \(.error.message[:120])"}
    elif $status != "failed" then
      {class: "UNDECIDED", policy: "codex/unknown-status",
       message: "\(.id): \(.type) has the status \(.status)"}
    elif .type == "file_change" then
      {class: "SUSPECTED", policy: "codex/file-change",
       message: "\(.id): a change to \(.changes[0].path // "a file") failed or was declined"}
    else
      {class: "SUSPECTED", policy: "codex/sandbox",
       message: ("\(.id): \(program // .type) exited with \(.exit_code),"
                 + " and its output suggests that the sandbox stopped it")}
    end;

  if .item then
    .item
    | verdict(.status | if . == "declined" or . == "failed" then . else "\(.)" | ascii_downcase end)
  else
    {class: "GAP", policy: "codex/incomplete",
     message: "the turn failed: \(.error.message // "no reason given")"}
  end

# A run with a declined command still ends in turn.completed.
stream:
  begins: {.type: thread.started}
  opens: {.type: [turn.started, item.started]}
  closes: {.type: [turn.completed, turn.failed]}
  # Any program might write this line. If the error is fatal, turn.failed follows.
  aside: {.type: error, .message: {type: string}}
  policy: codex/incomplete
  message: the transcript has no end to its last turn
