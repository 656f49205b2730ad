"""Tests for wordgrid.py. They are graded with it, as a student's would be."""

from array import array

import wordgrid
from wordgrid import can_spell, find_word, longest, spells, strike_out

ROWS = ["abcd", "efgh", "ijkl"]
GRID = "".join(ROWS)

assert spells(ROWS, "fgh", 1, 1, 0, 1)
assert spells(ROWS, "kfa", 2, 2, -1, -1)
assert not spells(ROWS, "fgx", 1, 1, 0, 1)
assert not spells(ROWS, "ad", 0, 0, 0, -1)
assert not spells(ROWS, "de", 0, 3, 0, 1)

assert find_word(ROWS, "gh") == "gh: (FORWARD) row: 1 column: 2"
assert find_word(ROWS, "lkj") == "lkj: (BACKWARD) row: 2 column: 3"
assert find_word(ROWS, "jfb") == "jfb: (UP) row: 2 column: 1"
assert find_word(ROWS, "ifc") == "ifc: (UP-RIGHT) row: 2 column: 0"
assert find_word(ROWS, "def") == "def: word not found"

assert strike_out(ROWS, ["fg"]) == ["abcd", "e..h", "ijkl"]
assert strike_out(ROWS, ["abc", "aei"]) == ["...d", ".fgh", ".jkl"]
assert strike_out(["onxon"], ["on", "off"]) == ["..x.."]

assert can_spell("tab", "abct")
assert can_spell("add", "dad")
assert not can_spell("add", "ad")

assert longest(["a", "abc", "ab"]) == "abc"
assert longest(["no", "up", "at"]) == "no"
assert longest([]) == "(none)"

assert wordgrid.in_rows(GRID, 4) == ROWS
assert wordgrid.in_rows("ab", 1) == ["a", "b"]
assert wordgrid.in_rows("ab", 2) == ["ab"]

AB = wordgrid.Prefixes(["ab"], {"a": 1, "b": 2})
for letters, places in [
    ([1, 2], {"ab": "(FORWARD) row: 0 column: 0"}),
    ([2, 1], {"ab": "(BACKWARD) row: 0 column: 1"}),
    ([1, 1], {}),
]:
    assert wordgrid.find_places(AB, array("i", letters), 2, ["x", "x"]) == places

assert wordgrid.search("ab", 2, ["b"]) == ({"b": "(FORWARD) row: 0 column: 1"}, "a.")
assert wordgrid.search("ab", 1, ["ab"]) == ({"ab": "(DOWN) row: 0 column: 0"}, "..")
assert wordgrid.search("ab", 2, ["x"]) == ({}, "ab")

assert wordgrid.summary(["ab", "c"], [], "...")[:2] == ["Words found: 2", "Total length: 3"]
assert wordgrid.summary([], [], "o.ba")[4:6] == ["Leftover letters: abo", "Leftover vowels: 2"]
assert wordgrid.summary([], ["boo", "ab"], "o.ba")[6] == "Longest from leftovers: ab"

assert wordgrid.solve(GRID, 4, ["x"])[0] == "x: word not found"
assert wordgrid.solve(GRID, 4, ["bc"])[1:3] == ["", "a..d"]
assert len(wordgrid.solve(GRID, 4, [])) == 12

assert wordgrid.read_size(1, "10x8") == (10, 8)
assert wordgrid.read_size(1, "1x1") == (1, 1)
assert wordgrid.read_size(2, "4000x3") == (4000, 3)

assert wordgrid.read_grid(enumerate(ROWS), 4, 3) == GRID
assert wordgrid.read_grid(enumerate(ROWS), 4, 1) == "abcd"
assert wordgrid.read_grid(enumerate("ab"), 1, 2) == "ab"

assert wordgrid.read_words(enumerate(["up", "on"])) == ["up", "on"]
assert wordgrid.read_words(enumerate(["up,on,", "up"])) == ["up", "on"]
assert wordgrid.read_words(enumerate([])) == []
