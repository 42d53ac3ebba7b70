name: codex
recognise: {in: nothing}
