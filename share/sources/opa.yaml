name: opa
recognise: {in: nothing}
