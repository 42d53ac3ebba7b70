name: agt
recognise: {in: nothing}
