name: codex-otel
recognise: {in: nothing}
