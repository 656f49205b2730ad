"""Observations in, points out. Nothing here runs anything."""
