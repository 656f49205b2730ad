"""Perform checks in confined children, and note what happens. Nothing here judges it."""
