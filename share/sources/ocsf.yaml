name: ocsf
recognise: {in: nothing}
