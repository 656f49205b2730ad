"""What runs in child processes, beside student code. It imports nothing else of ours."""
