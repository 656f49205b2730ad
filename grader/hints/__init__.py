"""Pure functions: input, expected output and actual output in; findings out.

This package ships to students, so it needs no solution, no library and only Python 3.9.
"""
