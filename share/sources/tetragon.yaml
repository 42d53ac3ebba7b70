name: tetragon
recognise: {in: nothing}
