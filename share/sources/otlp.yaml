name: otlp
summary: OTLP/JSON, as the OpenTelemetry collector's file exporter writes it
runtime: {type: object}

# Only an envelope, and tried last: other sources take the log records that they know.
envelopes:
  # What older collectors call scopeLogs.
  - when: {".resourceLogs[].instrumentationLibraryLogs": {exists: true}}
    records: .resourceLogs[].instrumentationLibraryLogs[].logRecords[]
    as: otlp-log

  - when: {.resourceLogs: {type: array}}
    records: .resourceLogs[].scopeLogs[].logRecords[]
    as: otlp-log

  # A body may be another program's record, or several. Prose such as "{user} signed in" is not.
  - when:
      in: otlp-log
      .body.stringValue: &json
        - starts: &opening ['{"', '{ "', '{  ', "{\n", "{\r", "{\t"]
        - {starts: ["[", " ", "\n", "\r", "\t", "\uFEFF"], contains: *opening}
    records: .body.stringValue

  - when: {in: otlp-log, .body.kvlistValue: {type: object}}
    records: .body
    decode: otlp

  - when: {in: otlp-log, .body.arrayValue: {type: object}}
    records: .body.arrayValue.values[]
    as: otlp-value

  # The same three, for each value of such an array.
  - {when: {in: otlp-value, .stringValue: *json}, records: .stringValue}
  - {when: {in: otlp-value, .kvlistValue: {type: object}}, records: ., decode: otlp}
  - when: {in: otlp-value, .arrayValue: {type: object}}
    records: .arrayValue.values[]
    as: otlp-value

# The rest is benign: severityNumber is a log level, and an error log is not a refusal.
recognise:
  - in: [otlp-log, otlp-value]
  - .resourceSpans: {type: array}
  - .resourceMetrics: {type: array}
