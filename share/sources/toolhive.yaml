name: toolhive
recognise: {in: nothing}
