"""Tests for wordgrid.py. Run them with:  python3 gridtests.py"""

from wordgrid import can_spell, find_word, longest, places, spells, strike_out

ROWS = ["cats", "odog", "wene"]

assert spells(ROWS, "dog", 1, 1, 0, 1)
assert spells(ROWS, "cdn", 0, 0, 1, 1)
assert not spells(ROWS, "dot", 1, 1, 0, 1)
assert not spells(ROWS, "cs", 0, 0, 0, -1)
assert not spells(ROWS, "cw", 0, 0, -1, 0)
assert not spells(ROWS, "sea", 0, 3, 0, 1)

assert places(ROWS, "cow") == [("DOWN", 0, 0)]
assert places(ROWS, "fox") == []
assert places(ROWS, "en") == [("FORWARD", 2, 1), ("BACKWARD", 2, 3)]

assert find_word(ROWS, "dog") == "dog: (FORWARD) row: 1 column: 1"
assert find_word(ROWS, "new") == "new: (BACKWARD) row: 2 column: 2"
assert find_word(ROWS, "not") == "not: (UP) row: 2 column: 2"
assert find_word(ROWS, "wdt") == "wdt: (UP-RIGHT) row: 2 column: 0"
assert find_word(ROWS, "sod") == "sod: word not found"

assert strike_out(ROWS, ["dog"]) == ["cats", "o...", "wene"]
assert strike_out(ROWS, ["cat", "cow"]) == ["...s", ".dog", ".ene"]
assert strike_out(["abxab", "xxxxx"], ["ab"]) == ["..x..", "xxxxx"]
assert strike_out(ROWS, ["fox"]) == ROWS

assert can_spell("tea", "aegt")
assert can_spell("see", "ese")
assert not can_spell("see", "sea")
assert not can_spell("a", "")

assert longest(["ox", "horse", "cat"]) == "horse"
assert longest(["dog", "yak", "cat"]) == "dog"
assert longest([]) == "(none)"
