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
    puzzle = read_line("line 1 (the puzzle)")  # In your own, input().strip() will do.
    words = read_line("line 2 (the words)")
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

    index = find_across(puzzle, word, 0)
    if index != -1:
        return describe(word, "FORWARD", index, size)
    index = find_across(puzzle, reverse, 0)
    if index != -1:
        return describe(word, "BACKWARD", index + steps, size)
    index = find_down(puzzle, reverse)
    if index != -1:
        return describe(word, "UP", index + steps * size, size)
    index = find_down(puzzle, word)
    if index != -1:
        return describe(word, "DOWN", index, size)
    return f"{word}: word not found"


def find_across(puzzle: str, word: str, start: int) -> int:
    """Return the first index from start where word fits in one row, or -1."""
    size = math.isqrt(len(puzzle))
    index = puzzle.find(word, start)
    # find knows nothing about rows: skip matches that run past a row's end.
    while index != -1 and index % size + len(word) > size:
        index = puzzle.find(word, index + 1)
    return index


def find_down(puzzle: str, word: str) -> int:
    """Return the first index where word runs down one column, or -1."""
    size = math.isqrt(len(puzzle))
    columns = transpose_string(puzzle, size)
    first = -1
    match = find_across(columns, word, 0)
    while match != -1:
        row = match % size
        column = match // size
        if first == -1 or row < first // size:
            first = row * size + column
        match = find_across(columns, word, match + 1)
    return first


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


# The assignment ends here. The rest copes with untidy input, and says what is
# wrong with bad input. You are not asked to write it.

MAX_SIZE = 100
MAX_WORDS = 1000
TOO_MANY_LINES = "there is text after line 2: put the puzzle on one line and the words on the next"


def tidy(line: str) -> str:
    """Return the line in capitals, with one space between its words."""
    line = line.upper().replace(",", " ").replace("\t", " ").strip()
    while "  " in line:
        line = line.replace("  ", " ")
    return line


def read_line(name: str) -> str:
    """Return the next line of input that is not blank, tidied."""
    line = ""
    while line == "":
        try:
            line = tidy(input())
        except EOFError:
            sys.exit(f"{name} is missing")
    return line


def check_input(puzzle: str, words: str) -> None:
    """Stop the program with a message if the input cannot be solved."""
    if not puzzle.isalpha():
        sys.exit("line 1 (the puzzle) may hold only letters")
    if len(puzzle) > MAX_SIZE * MAX_SIZE:
        sys.exit(f"line 1 (the puzzle) is past the limit of {MAX_SIZE}x{MAX_SIZE}")
    if math.isqrt(len(puzzle)) ** 2 != len(puzzle):
        sys.exit(f"line 1 (the puzzle) has {len(puzzle)} letters, which is not a square")
    if not words.replace(" ", "").isalpha():
        sys.exit("line 2 (the words) may hold only letters, spaces and commas")
    if words.count(" ") + 1 > MAX_WORDS:
        sys.exit(f"line 2 (the words) is past the limit of {MAX_WORDS} words")
    if has_more_text():
        sys.exit(TOO_MANY_LINES)


def has_more_text() -> bool:
    """Return whether the input is a file with more in it."""
    if sys.stdin.isatty() or not sys.stdin.seekable():
        return False  # A keyboard or another program could keep us waiting.
    return tidy(sys.stdin.read()) != ""


def count_lines(text: str) -> int:
    """Return how many lines of the text are not blank."""
    count = 0
    blank = True
    for letter in tidy(text):
        if letter in "\r\n":
            blank = True
        elif blank and letter != " ":
            blank = False
            count += 1
    return count


def prepare_input() -> None:
    """Get ready to read, and refuse input that already has too many lines."""
    # "utf-8-sig" skips the invisible mark that some editors put first in a file.
    sys.stdin = open(0, encoding="utf-8-sig", buffering=65536)
    from_a_program = not sys.stdin.isatty() and not sys.stdin.seekable()
    if from_a_program and hasattr(sys.stdin.buffer, "peek"):
        # peek shows what has come so far, and leaves it there for input.
        text = sys.stdin.buffer.peek().decode("utf-8-sig")
        if count_lines(text) > 2:
            sys.exit(TOO_MANY_LINES)


if __name__ == "__main__":
    try:
        prepare_input()
        main()
    except UnicodeDecodeError:
        sys.exit("the input is not UTF-8 text: save it as UTF-8")
