"""The search for the faulty line: try small edits, and keep those that make checks pass.

Each edit is made with its kind and its cost, as in `scope.replace(node, text, "number", 1.2)`.
The cost says how rarely beginners make the mistake that it undoes: 1 is daily, 2 is now and then,
and 3 is seldom. It decides only what is tried first, and which of two repairs is shown.
"""
