name: kubernetes
recognise: {in: nothing}
