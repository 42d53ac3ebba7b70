select((.errorCode // "" | contains("AccessDenied") or contains("Unauthorized"))
  or .responseElements.ConsoleLogin == "Failure")
| {
    message: (.errorMessage // .errorCode),
    policy: "\(.eventSource | rtrimstr(".amazonaws.com")):\(.eventName)",
    severity: "CRITICAL"
  }
