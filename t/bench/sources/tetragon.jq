.process_kprobe // .process_tracepoint // .process_lsm // .process_uprobe // empty
| {
    message: (.message // "\(.function_name) \(.process.binary)"),
    policy: (.policy_name // .function_name),
    severity: (if .action | IN("KPROBE_ACTION_SIGKILL", "KPROBE_ACTION_SIGNAL",
      "KPROBE_ACTION_OVERRIDE", "KPROBE_ACTION_NOTIFYENFORCER") then "CRITICAL" else "INFO" end)
  }
