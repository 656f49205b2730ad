"""Tests for wordframe.py. Run them with:  python3 frametests.py"""

from wordframe import border, fills, find_frame, frozen_letters

ROWS = ["SPAQ", "RXIZ", "ETNB"]

assert border(0, 0, 2, 2) == [(0, 0), (0, 1), (1, 1), (1, 0)]
assert border(1, 2, 2, 3) == [(1, 2), (1, 3), (1, 4), (2, 4), (2, 3), (2, 2)]
assert border(0, 0, 3, 2) == [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0), (1, 0)]

assert fills("MEAT", "ATME")
assert fills("MEAT", "MEAT")
assert fills("MEAT", "TAEM")
assert not fills("MEAT", "MATE")
assert not fills("MEAT", "MEATXX")

assert find_frame(ROWS, "SPXR") == [(0, 0), (0, 1), (1, 1), (1, 0)]
assert find_frame(ROWS, "PAINTERS") == border(0, 0, 3, 3)
assert find_frame(ROWS, "BZIN") == [(1, 2), (1, 3), (2, 3), (2, 2)]
assert find_frame(ROWS, "SPAQ") == []
assert find_frame(["ABAB", "DCDC"], "ABCD") == [(0, 0), (0, 1), (1, 1), (1, 0)]

assert frozen_letters(ROWS, [(0, 1), (2, 0)]) == ["SAQ", "RXIZ", "TNB"]
assert frozen_letters(ROWS, []) == ROWS
assert frozen_letters(["AB", "CD"], [(0, 0), (0, 1)]) == ["", "CD"]
