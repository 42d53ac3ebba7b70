name: claude-otel
recognise: {in: nothing}
