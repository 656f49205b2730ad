"""What runs in child processes, beside student code. It is never given an expected answer.

Every module here loads before a student's first line runs, so it imports as little as it can.
"""
