"""Turn the instructor's tests into a list of checks."""
