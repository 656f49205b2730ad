"""Assignment + submission -> runs -> checks and findings -> one Result -> a report.

This package ships to students, so it needs no library and only Python 3.9.
"""
