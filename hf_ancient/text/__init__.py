"""Reading raw text: markup, sentences, marks, scripts and offsets."""
