"""Making word puzzles and assignments. None of this ships to students."""
