"""Have a program's checks run, and hand what was seen to `score/` for its points."""
