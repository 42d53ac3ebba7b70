name: claude-code
recognise: {in: nothing}
