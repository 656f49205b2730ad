"""The data that flows through the stages. Nothing here runs or judges anything.

These files do without `from __future__ import annotations`. With it, NamedTuple compiles the type
of each field as it loads, and there are hundreds.
"""
