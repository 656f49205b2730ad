"""Tests for wordframe.py. They are graded with it, as a student's would be."""

import wordframe
from wordframe import border, fills, find_frame, frozen_letters

ROWS = ["ABCD", "EFGH", "IJKL"]
GRID = wordframe.Grid(ROWS)

assert border(0, 1, 2, 2) == [(0, 1), (0, 2), (1, 2), (1, 1)]
assert border(2, 0, 2, 3) == [(2, 0), (2, 1), (2, 2), (3, 2), (3, 1), (3, 0)]
assert border(1, 1, 3, 2) == [(1, 1), (1, 2), (2, 2), (3, 2), (3, 1), (2, 1)]

assert fills("STOP", "OPST")
assert fills("STOP", "POTS")
assert not fills("STOP", "SOTP")
assert not fills("STOP", "STOPXX")

assert find_frame(ROWS, "ABFE") == border(0, 0, 2, 2)
assert find_frame(ROWS, "HGKL") == border(1, 2, 2, 2)
assert find_frame(ROWS, "CGKJIEAB") == border(0, 0, 3, 3)
assert find_frame(ROWS, "ABCD") == []
assert find_frame(["ONON", "ECEC"], "ONCE") == border(0, 0, 2, 2)

assert frozen_letters(ROWS, [(0, 2), (1, 0)]) == ["ABD", "FGH", "IJKL"]
assert frozen_letters(ROWS, []) == ROWS
assert frozen_letters(["A", "B"], [(0, 0)]) == ["", "B"]

assert wordframe.close_frames(GRID, "ABFE", 0b1, 2, 2) == 0b1
assert wordframe.close_frames(GRID, "BCGF", 0b11, 2, 2) == 0b10
assert wordframe.close_frames(GRID, "ABFA", 0b1, 2, 2) == 0

assert wordframe.claimed_frame(GRID, "BCGF") == (1, 2, 2)
assert wordframe.claimed_frame(GRID, "ABCGFE") == (0, 2, 3)
assert wordframe.claimed_frame(GRID, "ABF") is None

assert wordframe.read_words(enumerate(["ON", "UP"]), 1, "2") == ["ON", "UP"]
assert wordframe.read_words(enumerate(["ON", "UP"]), 1, "1") == ["ON"]
assert wordframe.read_words(enumerate([]), 1, "0") == []
