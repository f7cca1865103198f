"""One module for each kind of answer: it reads a text, marks it against a Solution and writes a model answer."""
