name: falco
recognise: {in: nothing}
