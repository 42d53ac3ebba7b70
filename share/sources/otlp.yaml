name: otlp
recognise: {in: nothing}
