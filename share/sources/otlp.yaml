name: otlp
summary: OTLP/JSON, as the OpenTelemetry collector's file exporter writes it

# Only an envelope, and tried last: other sources take the log records that they know.
envelopes:
  # What older collectors call scopeLogs.
  - when:
      .resourceLogs[].instrumentationLibraryLogs: {exists: true}
      not: {".resourceLogs[].scopeLogs": {exists: true}}
    records: .resourceLogs[].instrumentationLibraryLogs[].logRecords[]
    as: otlp-log

  - when: {.resourceLogs: {type: array}}
    records: .resourceLogs[].scopeLogs[].logRecords[]
    as: otlp-log

  # A body may be another program's record. Prose such as "{user} signed in" is not.
  - when:
      in: otlp-log
      .body.stringValue:
        - starts: &opening ['{"', '{ "', '{  ', "{\n", "{\r", "{\t"]
        - {starts: [" ", "\n", "\r", "\t", "\uFEFF"], contains: *opening}
    records: .body.stringValue

  - when: {in: otlp-log, .body.kvlistValue: {type: object}}
    records: .body
    decode: otlp

# The rest is benign: severityNumber is a log level, and an error log is not a refusal.
recognise:
  - in: otlp-log
  - .resourceSpans: {type: array}
  - .resourceMetrics: {type: array}
