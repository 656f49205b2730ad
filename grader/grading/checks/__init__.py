"""Observations in, checks out. Nothing here runs code or knows of findings."""
