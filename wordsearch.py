"""Find words in a square puzzle, using only strings.

Run it like this:  python3 wordsearch.py < test1.in

The puzzle is one long string, row after row. With 10 letters in a row, the
letter at index 34 is in row 34 // 10 = 3 and column 34 % 10 = 4.

Read from main down to make_grid: that is the whole assignment.
"""

import math
import sys


def main() -> None:
    """Read a puzzle and its words, then print the grid and where each word is."""
    puzzle = read_line()  # In your own, input().strip() will do.
    words = read_line()
    check_input(puzzle, words)
    print(make_grid(puzzle))
    for index in range(words.count(" ") + 1):
        print(find_word(puzzle, parse_word(words, index)))


def parse_word(words: str, index: int) -> str:
    """Return word number index, counting from 0."""
    start = 0
    for _ in range(index):
        start = words.find(" ", start) + 1
    word = ""
    while start < len(words) and words[start] != " ":
        word += words[start]
        start += 1
    return word


def find_word(puzzle: str, word: str) -> str:
    """Return the line that says where word is in the puzzle."""
    size = math.isqrt(len(puzzle))
    # A word that runs backward or up is its reverse running forward or down.
    # That match begins at the word's last letter, so we step to its first.
    reverse = reverse_string(word)
    steps = len(word) - 1

    index = find_across(puzzle, word)
    if index != -1:
        return describe(word, "FORWARD", index, size)
    index = find_across(puzzle, reverse)
    if index != -1:
        return describe(word, "BACKWARD", index + steps, size)
    index = find_down(puzzle, reverse)
    if index != -1:
        return describe(word, "UP", index + steps * size, size)
    index = find_down(puzzle, word)
    if index != -1:
        return describe(word, "DOWN", index, size)
    return f"{word}: word not found"


def find_across(puzzle: str, word: str) -> int:
    """Return the first index where word fits in one row, or -1."""
    size = math.isqrt(len(puzzle))
    index = puzzle.find(word)
    # find knows nothing about rows: skip matches that run past a row's end.
    while index != -1 and index % size + len(word) > size:
        index = puzzle.find(word, index + 1)
    return index


def find_down(puzzle: str, word: str) -> int:
    """Return the first index where word runs down one column, or -1."""
    size = math.isqrt(len(puzzle))
    columns = transpose_string(puzzle, size)
    if word not in columns:
        return -1
    for index in range(len(puzzle)):
        row = index // size
        column = index % size
        # In columns, the same letter has its row and its column swapped.
        if row + len(word) <= size and columns.startswith(word, column * size + row):
            return index
    return -1


def describe(word: str, direction: str, index: int, size: int) -> str:
    """Return the result line for a word whose first letter is at index."""
    return f"{word}: ({direction}) row: {index // size} column: {index % size}"


def reverse_string(string: str) -> str:
    """Return the string backwards."""
    result = ""
    for letter in string:
        result = letter + result
    return result


def transpose_string(string: str, row_len: int) -> str:
    """Return the grid's columns, one after another."""
    result = ""
    for column in range(row_len):
        for index in range(column, len(string), row_len):
            result += string[index]
    return result


def make_grid(puzzle: str) -> str:
    """Return the puzzle with a line break after each row."""
    size = math.isqrt(len(puzzle))
    grid = ""
    for index in range(len(puzzle)):
        grid += puzzle[index]
        if index % size == size - 1:
            grid += "\n"
    return grid


# The assignment ends here. The rest copes with untidy or bad input.


def read_line() -> str:
    """Return the next line that is not blank, in capitals, with one space between its words."""
    line = ""
    while line == "":
        line = input().upper().replace(",", " ").replace("\t", " ").strip()
    while "  " in line:
        line = line.replace("  ", " ")
    return line


def check_input(puzzle: str, words: str) -> None:
    """Stop with a message if the input cannot be solved."""
    if not puzzle.isalpha():
        sys.exit("line 1 (the puzzle) may hold only letters")
    if len(puzzle) > 100 * 100:
        sys.exit("line 1 (the puzzle) is past the limit of 100x100")
    if math.isqrt(len(puzzle)) ** 2 != len(puzzle):
        sys.exit(f"line 1 (the puzzle) has {len(puzzle)} letters, which is not a square")
    if not words.replace(" ", "").isalpha():
        sys.exit("line 2 (the words) may hold only letters, spaces and commas")
    if words.count(" ") + 1 > 1000:
        sys.exit("line 2 (the words) is past the limit of 1000 words")
    from_a_file = sys.stdin.seekable() and not sys.stdin.isatty()
    if from_a_file and sys.stdin.read().strip() != "":
        sys.exit("there is text after line 2: the puzzle and the words take one line each")


if __name__ == "__main__":
    sys.stdin = open(0, encoding="utf-8-sig")  # Some editors put an invisible mark first.
    try:
        main()
    except EOFError:
        sys.exit("a line is missing: line 1 is the puzzle, and line 2 the words")
    except UnicodeDecodeError:
        sys.exit("the input is not UTF-8 text: save it as UTF-8")
