name: cloudtrail
recognise: {in: nothing}
