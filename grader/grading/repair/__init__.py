"""The search for the faulty line: try small edits, and keep those that make checks pass."""
