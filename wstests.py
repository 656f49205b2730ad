"""Tests for wordsearch.py. Run them with:  python3 wstests.py"""

from wordsearch import (
    describe,
    find_across,
    find_down,
    find_word,
    make_grid,
    parse_word,
    reverse_string,
    transpose_string,
)

# C A T S
# O D O G
# W E N E
# B I R M
PUZZLE = "CATSODOGWENEBIRM"


def test_parse_word() -> None:
    assert parse_word("word search", 0) == "word"
    assert parse_word("word search", 1) == "search"
    assert parse_word("RED GREEN BLUE PINK", 2) == "BLUE"
    assert parse_word("ALONE", 0) == "ALONE"


def test_reverse_string() -> None:
    assert reverse_string("STRESSED") == "DESSERTS"
    assert reverse_string("Cal Poly") == "yloP laC"
    assert reverse_string("A") == "A"
    assert reverse_string("") == ""


def test_transpose_string() -> None:
    assert transpose_string("ABCGITXYZ", 3) == "AGXBIYCTZ"
    assert transpose_string("ABCDEF", 3) == "ADBECF"
    assert transpose_string("ABCDEF", 2) == "ACEBDF"
    assert transpose_string("", 3) == ""


def test_find_word() -> None:
    # A word in each direction.
    assert find_word(PUZZLE, "DOG") == "DOG: (FORWARD) row: 1 column: 1"
    assert find_word(PUZZLE, "RIB") == "RIB: (BACKWARD) row: 3 column: 2"
    assert find_word(PUZZLE, "NOT") == "NOT: (UP) row: 2 column: 2"
    assert find_word(PUZZLE, "GEM") == "GEM: (DOWN) row: 1 column: 3"

    # Words at the edges.
    assert find_word(PUZZLE, "CATS") == "CATS: (FORWARD) row: 0 column: 0"
    assert find_word(PUZZLE, "COW") == "COW: (DOWN) row: 0 column: 0"
    assert find_word("XXONXXXON", "ON") == "ON: (FORWARD) row: 2 column: 1"

    # Words that are not there.
    assert find_word(PUZZLE, "FOX") == "FOX: word not found"
    assert find_word(PUZZLE, "SOD") == "SOD: word not found"  # past a row's end
    assert find_word(PUZZLE, "BAD") == "BAD: word not found"  # past a column's end
    assert find_word(PUZZLE, "CDN") == "CDN: word not found"  # on a diagonal


def test_my_helpers() -> None:
    assert find_across(PUZZLE, "DOG") == 5
    assert find_across(PUZZLE, "O") == 4
    assert find_across(PUZZLE, "SOD") == -1

    assert find_down(PUZZLE, "TON") == 2
    assert find_down(PUZZLE, "DOG") == -1
    assert find_down("XXAAXBBXX", "AB") == 2  # the higher of two

    assert describe("CAT", "FORWARD", 0, 10) == "CAT: (FORWARD) row: 0 column: 0"
    assert describe("CAT", "UP", 34, 10) == "CAT: (UP) row: 3 column: 4"
    assert describe("CAT", "BACKWARD", 5, 3) == "CAT: (BACKWARD) row: 1 column: 2"

    assert make_grid("A") == "A\n"
    assert make_grid("ABCD") == "AB\nCD\n"
    assert make_grid("ABCGITXYZ") == "ABC\nGIT\nXYZ\n"


test_parse_word()
test_reverse_string()
test_transpose_string()
test_find_word()
test_my_helpers()
print("All tests passed.")
