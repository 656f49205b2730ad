"""Cost, rank and word the findings, and show the result."""
