from wordsearch import *

P = "CATSODOGWENEBIRM"

assert parse_word("one two three", 0) == "one"
assert parse_word("one two three", 1) == "two"
assert parse_word("one two three", 2) == "three"
assert reverse_string("abc") == "cba"
assert reverse_string("") == ""
assert reverse_string("x") == "x"
assert transpose_string("ABCD", 2) == "ACBD"
assert transpose_string("ABCDEF", 3) == "ADBECF"
assert transpose_string("AB", 1) == "AB"
assert find_word(P, "CAT") == "CAT: (FORWARD) row: 0 column: 0"
assert find_word(P, "RIB") == "RIB: (BACKWARD) row: 3 column: 2"
assert find_word(P, "GEM") == "GEM: (DOWN) row: 1 column: 3"
