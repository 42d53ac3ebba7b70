# Every Falco alert is a rule hit that rates itself. Falco only observes: none says "blocked".
name: falco
summary: Falco alerts
runtime: {type: object}

recognise:
  .rule: {type: string}
  any:
    - {.priority: {type: string}, .time: {type: string}}
    - .output_fields: {type: object}

# Falco's notes about itself are no alerts, but one of them tells of lost events.
suspect:
  not:
    any:
      - .source: internal
      - {.source: {exists: false}, .rule: {starts: "Falco internal:"}}
    .rule: {not: {contains: event drop}}

fields: [.rule, .priority, .output, .message]

map: |
  def severity:
    {
      Emergency: "CRITICAL", Alert: "CRITICAL", Critical: "CRITICAL", Error: "HIGH",
      Warning: "MEDIUM", Notice: "LOW", Informational: "INFO", Info: "INFO", Debug: "INFO"
    }[.];

  def capitalised: (.[:1] | ascii_upcase) + (.[1:] | ascii_downcase);

  {
    policy: .rule,
    message: (if .output > "" then .output elif .message > "" then .message else .rule end)
  }
  + if .rule == "Falco internal: syscall event drop" then {class: "GAP"}
    else {severity: (.priority | tostring | severity // (capitalised | severity))}
      | if .severity then . else {class: "UNDECIDED"} end
    end
