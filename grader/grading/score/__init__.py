"""Observations in, points out. Nothing here knows of findings."""
