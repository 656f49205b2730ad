"""The instructor's tests: read them, have pytest run them, and say how each one failed."""
