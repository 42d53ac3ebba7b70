select(.msg == "audit_event" and .outcome != "success" and .outcome != "failure"
       and .outcome != "error" and .outcome != "application_error")
| {policy: "toolhive/\(.target.name // .type)", severity: "CRITICAL",
   message: "\(.subjects.user): \(.target.method) on \(.component): \(.outcome) (audit id \(.audit_id))"}
