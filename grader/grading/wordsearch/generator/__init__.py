"""Make puzzles with traps in them. This is left out of check.pyz."""
