"""Find words that fill the border of a rectangle, and print the letters left frozen.

Run it like this:  python3 wordframe.py < frame1.in

A set of cells is an integer with one bit for each cell, in reading order. So
one `&` tests a letter of a frame at every top-left corner of the grid at once.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

MAX_SIDE = 500
MAX_WORDS = 10_000

# A frame is its top-left cell, its height and its width. The smallest is the one a word claims.
Frame = tuple[int, int, int]
Cell = tuple[int, int]  # A row and a column.


class Grid:
    """The letters of a puzzle, and the set of cells that holds each."""

    def __init__(self, rows: list[str]) -> None:
        self.height, self.width = len(rows), len(rows[0])
        # The line break after each row matches no letter, so no frame can cross an edge.
        self.text = "\n".join(rows)
        self.stride = self.width + 1
        self.cells = {letter: self.cells_holding(letter) for letter in set(self.text)}
        self.corners = lru_cache(maxsize=2048)(self.corners_before)

    def cells_holding(self, letter: str) -> int:
        """Return the set of cells that hold the letter."""
        bits = dict.fromkeys(map(ord, set(self.text)), "0") | {ord(letter): "1"}
        return int(self.text.translate(bits)[::-1], 2)

    def corners_before(self, letter: str, offset: int) -> int:
        """Return the set of cells that have the letter `offset` cells further on."""
        return self.cells[letter] >> offset

    def border(self, height: int, width: int) -> Iterator[int]:
        """Yield a frame's cells as offsets from its top-left corner, clockwise."""
        right, bottom = width - 1, (height - 1) * self.stride
        yield from range(right)
        yield from range(right, bottom + right, self.stride)
        yield from range(bottom + right, bottom, -1)
        yield from range(bottom, 0, -self.stride)


def readings(word: str) -> Iterator[str]:
    """Yield each way that the word's frame could read, clockwise from its top-left corner."""
    doubled = word + word
    period = doubled.find(word, 1)
    for ring in (doubled, doubled[::-1]):
        for start in range(period):
            yield ring[start : start + len(word)]


def frames(grid: Grid, reading: str) -> Iterator[Frame]:
    """Yield the first frame of each shape that reads this way."""
    top_edges = grid.corners(reading[0], 0)
    for width in range(2, min(grid.width, len(reading) // 2) + 1):
        top_edges &= grid.corners(reading[width - 1], width - 1)
        if not top_edges:
            return
        height = len(reading) // 2 + 2 - width
        if height <= grid.height:
            corners = close_frames(grid, reading, top_edges, height, width)
            if corners:
                yield (corners & -corners).bit_length() - 1, height, width


def close_frames(grid: Grid, reading: str, corners: int, height: int, width: int) -> int:
    """Of the corners whose top edge is right, return those whose other three edges are too."""
    for index, offset in enumerate(grid.border(height, width)):
        if index >= width:
            corners &= grid.corners(reading[index], offset)
            if not corners:
                break
    return corners


def claimed_frame(grid: Grid, word: str) -> Frame | None:
    """Return the frame that the word claims, if it has one."""
    too_long = len(word) > 2 * (grid.height + grid.width - 2)
    if len(word) % 2 or too_long or not set(word) <= grid.cells.keys():
        return None
    return min((frame for way in readings(word) for frame in frames(grid, way)), default=None)


def border(top: int, left: int, height: int, width: int) -> list[Cell]:
    """Return the cells round a rectangle, clockwise from its top-left corner."""
    shape = Grid([" " * width])
    steps = (divmod(offset, shape.stride) for offset in shape.border(height, width))
    return [(top + down, left + right) for down, right in steps]


def fills(word: str, letters: str) -> bool:
    """Return whether the word is this ring of letters, read either way from any of them."""
    return letters in readings(word)


def find_frame(rows: list[str] | Grid, word: str) -> Any:
    """Return the border of the frame that the word claims, or an empty list.

    Given a Grid, it is another name for `claimed_frame`.
    """
    if isinstance(rows, Grid):
        return claimed_frame(rows, word)
    grid = Grid(rows)
    frame = claimed_frame(grid, word)
    return border(*divmod(frame[0], grid.stride), *frame[1:]) if frame else []


def frozen_letters(rows: list[str], thawed: list[Cell]) -> list[str]:
    """Return each row without the letters in the thawed cells."""
    letters = [list(row) for row in rows]
    for row, column in thawed:
        letters[row][column] = ""
    return ["".join(row) for row in letters]


def solve(rows: list[str], words: list[str]) -> Iterator[str]:
    """Yield a line for each missing word, then each row's frozen letters."""
    grid, thawed = Grid(rows), set[Cell]()
    for word in words:
        frame = claimed_frame(grid, word)
        if frame is None:
            yield f"{word} - not found"
        else:
            thawed.update(border(*divmod(frame[0], grid.stride), *frame[1:]))
    for number, letters in enumerate(frozen_letters(rows, list(thawed)), 1):
        yield f"Frozen Letters in Row #{number:2}: {letters}".rstrip()


def read_tokens() -> Iterator[tuple[int, str]]:
    """Yield each row, count and word on standard input, with its line number."""
    with open(sys.stdin.fileno(), encoding="utf-8-sig") as text:
        for number, line in enumerate(text, 1):
            for token in line.upper().replace(",", " ").split():
                if not (token.isalpha() or token.isdecimal()):
                    sys.exit(f"line {number}: expected only letters, or the number of words")
                yield number, token


def add_row(rows: list[str], number: int, row: str) -> None:
    """Add a row to the puzzle, if it fits."""
    if len(row) > MAX_SIDE or len(rows) == MAX_SIDE:
        sys.exit(f"line {number}: the puzzle is past the limit of {MAX_SIDE}x{MAX_SIDE}")
    if rows and len(row) != len(rows[0]):
        sys.exit(
            f"line {number}: this row has {len(row)} letters and the one before has "
            f"{len(rows[0])} (is a row ragged, or a number of words wrong?)"
        )
    rows.append(row)


def read_words(tokens: Iterator[tuple[int, str]], number: int, count: str) -> list[str]:
    """Return as many words as the count on line `number` promises."""
    if len(count) > 20 or int(count) > MAX_WORDS:
        sys.exit(f"line {number}: past the limit of {MAX_WORDS} words")
    words: list[str] = []
    while len(words) < int(count):
        _, word = next(tokens, (0, ""))
        if not word.isalpha():
            sys.exit(f"line {number}: the number of words is {count}, but fewer follow")
        words.append(word)
    return words


def read_puzzles() -> Iterator[tuple[list[str], list[str]]]:
    """Yield the rows and the words of each puzzle."""
    tokens = read_tokens()
    rows: list[str] = []
    for number, token in tokens:
        if token.isalpha():
            add_row(rows, number, token)
        elif rows:
            yield rows, read_words(tokens, number, token)
            rows = []
        else:
            sys.exit(f"line {number}: expected a row of letters (is a number of words wrong?)")
    if rows:
        sys.exit(f"line {number}: no number of words follows (or the last one was too small)")


def main() -> None:
    """Solve the puzzles on standard input."""
    try:
        puzzles = list(read_puzzles())
    except UnicodeDecodeError:
        sys.exit("the input is not UTF-8 text: save it as UTF-8")
    if not puzzles:
        sys.exit("the input is empty")
    for number, (rows, words) in enumerate(puzzles, 1):
        output = [f"---Results of Puzzle #{number}---", *solve(rows, words), ""]
        sys.stdout.buffer.write("\n".join(output).encode())


if __name__ == "__main__":
    main()
