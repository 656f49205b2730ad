"""Makes new inputs that imitate the instructor's own, and keeps those that are fair to ask."""
