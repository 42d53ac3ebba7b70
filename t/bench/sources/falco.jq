select(.source != "internal")
| {
    message: (.output // .rule),
    policy: .rule,
    severity: ({Emergency: "CRITICAL", Alert: "CRITICAL", Critical: "CRITICAL", Error: "HIGH",
      Warning: "MEDIUM", Notice: "LOW"}[.priority] // "INFO")
  }
