"""Tests for wordsearch.py. Run them with:  python3 wstests.py"""

import wordsearch
from wordsearch import find_word, parse_word, reverse_string, transpose_string

# C A T S
# O D O G
# W E N E
# B I R M
PUZZLE = "CATSODOGWENEBIRM"

assert parse_word("word search", 0) == "word"
assert parse_word("word search", 1) == "search"
assert parse_word("RED GREEN BLUE PINK", 2) == "BLUE"
assert parse_word("ALONE", 0) == "ALONE"

assert reverse_string("STRESSED") == "DESSERTS"
assert reverse_string("Cal Poly") == "yloP laC"
assert reverse_string("A") == "A"
assert reverse_string("") == ""

assert transpose_string("ABCGITXYZ", 3) == "AGXBIYCTZ"
assert transpose_string("ABCDEF", 3) == "ADBECF"
assert transpose_string("ABCDEF", 2) == "ACEBDF"
assert transpose_string("", 3) == ""

# A word in each direction.
assert find_word(PUZZLE, "DOG") == "DOG: (FORWARD) row: 1 column: 1"
assert find_word(PUZZLE, "RIB") == "RIB: (BACKWARD) row: 3 column: 2"
assert find_word(PUZZLE, "NOT") == "NOT: (UP) row: 2 column: 2"
assert find_word(PUZZLE, "GEM") == "GEM: (DOWN) row: 1 column: 3"

# Words at the edges.
assert find_word(PUZZLE, "CATS") == "CATS: (FORWARD) row: 0 column: 0"
assert find_word(PUZZLE, "COW") == "COW: (DOWN) row: 0 column: 0"
assert find_word("ABCGITXYZ", "GIT") == "GIT: (FORWARD) row: 1 column: 0"

# Words that are not there.
assert find_word(PUZZLE, "FOX") == "FOX: word not found"
assert find_word(PUZZLE, "SOD") == "SOD: word not found"  # past a row's end
assert find_word(PUZZLE, "BAD") == "BAD: word not found"  # past a column's end
assert find_word(PUZZLE, "CDN") == "CDN: word not found"  # on a diagonal

# My own helper functions.
assert wordsearch.find_across(PUZZLE, "DOG", 0) == 5
assert wordsearch.find_across(PUZZLE, "O", 5) == 6
assert wordsearch.find_across(PUZZLE, "SOD", 0) == -1

assert wordsearch.find_down(PUZZLE, "TON") == 2
assert wordsearch.find_down(PUZZLE, "DOG") == -1
assert wordsearch.find_down("XXAAXBBXX", "AB") == 2  # the higher of two

assert wordsearch.describe("CAT", "FORWARD", 0, 10) == "CAT: (FORWARD) row: 0 column: 0"
assert wordsearch.describe("CAT", "UP", 34, 10) == "CAT: (UP) row: 3 column: 4"
assert wordsearch.describe("CAT", "BACKWARD", 5, 3) == "CAT: (BACKWARD) row: 1 column: 2"

assert wordsearch.make_grid("A") == "A\n"
assert wordsearch.make_grid("ABCD") == "AB\nCD\n"
assert wordsearch.make_grid("ABCGITXYZ") == "ABC\nGIT\nXYZ\n"

assert wordsearch.tidy("cat dog") == "CAT DOG"
assert wordsearch.tidy(" CAT,\tDOG   EMU\r") == "CAT DOG EMU"
assert wordsearch.tidy("  ") == ""

assert wordsearch.count_lines("ABCD\nAB CD") == 2
assert wordsearch.count_lines("ABCD\r\n \r\nAB\r\nCD\r\n") == 3
assert wordsearch.count_lines("") == 0


# A test can be a function too. pytest finds it by its name, and runs the rest on the way.
def test_a_false_match_hides_no_real_one() -> None:
    # The first ON runs past the end of row 0.
    assert find_word("XXONXXXON", "ON") == "ON: (FORWARD) row: 2 column: 1"


test_a_false_match_hides_no_real_one()
print("All tests passed.")
