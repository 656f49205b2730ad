"""What runs in child processes, beside student code. No case's answer is sent here.

Every module here loads before a student's first line runs, so it imports as little as it can.
"""
