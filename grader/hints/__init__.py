"""Explain a score that is already settled. Nothing here can change it."""
