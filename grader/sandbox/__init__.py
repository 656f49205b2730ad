"""What runs in child processes, beside student code. It imports nothing else of ours.

Every module here loads before a student's first line runs, so it imports as little as it can:
`typing` alone would add about 5 ms to each grade, hence TYPE_CHECKING = False.
"""
