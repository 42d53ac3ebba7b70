name: toolhive
summary: ToolHive MCP gateway audit log
runtime: {type: object}

# Of any type: a refusal at the door is an http_request, not an mcp_tool_call.
recognise:
  .audit_id: {exists: true}
  .msg: audit_event

# These are HTTP 2xx, 4xx but for 401 and 403, 5xx, and a JSON-RPC error.
suspect:
  not: {.outcome: [success, failure, error, application_error]}

fields: [.audit_id, .outcome, .type, .component, .subjects.user, .target.name, .target.method]

map: |
  {class: (if .outcome == "denied" or (.outcome | tostring | ascii_downcase) == "denied"
           then "DENIED" else "UNDECIDED" end),
   policy: ("toolhive/" + (if .target.name == "" then .type else .target.name // .type end)),
   message: (.outcome + ": " + .subjects.user + " " + .target.method + " on " + .component
             + ", audit id " + .audit_id),
   id: .audit_id}
