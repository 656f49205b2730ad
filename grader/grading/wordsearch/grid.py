"""Grids of letters: reading one, and where a word lies, only seems to, or fills a frame."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

Cell = tuple[int, int]

# The step in rows and in columns.
STEPS = {
    "FORWARD": (0, 1),
    "BACKWARD": (0, -1),
    "UP": (-1, 0),
    "DOWN": (1, 0),
    "UP-LEFT": (-1, -1),
    "UP-RIGHT": (-1, 1),
    "DOWN-LEFT": (1, -1),
    "DOWN-RIGHT": (1, 1),
}
STRAIGHT = ["FORWARD", "BACKWARD", "UP", "DOWN"]
DIAGONAL = ["UP-LEFT", "UP-RIGHT", "DOWN-LEFT", "DOWN-RIGHT"]


class Match(NamedTuple):
    """The cells that spell a word, first letter first."""

    direction: str
    cells: list[Cell]


def line_from(start: Cell, direction: str, length: int) -> list[Cell]:
    """Return a straight line of cells, which may leave the grid."""
    down, right = STEPS[direction]
    return [(start[0] + down * step, start[1] + right * step) for step in range(length)]


def border(corner: Cell, height: int, width: int) -> list[Cell]:
    """Return the cells round a rectangle, clockwise from its top-left corner."""
    top, left = corner
    bottom, right = top + height - 1, left + width - 1
    return [
        *line_from((top, left), "FORWARD", width - 1),
        *line_from((top, right), "DOWN", height - 1),
        *line_from((bottom, right), "BACKWARD", width - 1),
        *line_from((bottom, left), "UP", height - 1),
    ]


def in_rows(letters: str, width: int) -> list[str]:
    return [letters[start : start + width] for start in range(0, len(letters), width)]


class Grid:
    """A rectangle of capital letters."""

    def __init__(self, rows: list[str]) -> None:
        self.rows = rows
        self.height, self.width = len(rows), len(rows[0])
        self.text = "".join(rows)

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.height and 0 <= cell[1] < self.width

    def on_edge(self, cell: Cell) -> bool:
        return cell[0] in (0, self.height - 1) or cell[1] in (0, self.width - 1)

    def spells(self, word: str, cells: list[Cell]) -> bool:
        return all(
            self.holds(cell) and self.rows[cell[0]][cell[1]] == letter
            for cell, letter in zip(cells, word)
        )

    def starts(self, word: str) -> Iterator[Cell]:
        """Yield each cell that holds the word's first letter."""
        index = self.text.find(word[0])
        while index != -1:
            yield divmod(index, self.width)
            index = self.text.find(word[0], index + 1)

    def matches(self, word: str, directions: Iterable[str] = STEPS) -> list[Match]:
        """Return every place where the word truly lies."""
        starts, found = list(self.starts(word)), []
        for direction in directions:
            down, right = STEPS[direction]
            for row, column in starts:
                # The second letter rules out most places, before any list of cells is made.
                second = (row + down) * self.width + column + right
                if self.text[second : second + 1].startswith(word[1:2]):
                    cells = line_from((row, column), direction, len(word))
                    if self.spells(word, cells):
                        found.append(Match(direction, cells))
        return found

    def wrappings(self, cells: list[Cell]) -> list[list[Cell]]:
        """Return the three ways that a faulty search carries a line on past an edge.

        They are: on to the next row, on to the next column, and round to the opposite side.
        """
        height, width, size = self.height, self.width, len(self.text)
        return [
            [divmod((row * width + column) % size, width) for row, column in cells],
            [divmod((column * height + row) % size, height)[::-1] for row, column in cells],
            [(row % height, column % width) for row, column in cells],
        ]

    def wrapped_matches(self, word: str, directions: Iterable[str]) -> list[Match]:
        """Return every place where the word seems to lie, if edges are ignored."""
        return [
            Match(direction, cells)
            for direction in directions
            for start in self.starts(word)
            if not self.holds((line := line_from(start, direction, len(word)))[-1])
            for cells in self.wrappings(line)
            if self.spells(word, cells)
        ]

    def frames(self, word: str) -> Iterator[Match]:
        """Yield each frame that the word fills, the one it claims first."""
        if len(word) % 2:
            return
        half, rings = len(word) // 2 + 2, f"{word * 2} {word[::-1] * 2}"
        corners = [divmod(at, self.width) for at, letter in enumerate(self.text) if letter in word]
        for top, left in corners:
            for height in range(2, half - 1):
                right, bottom = left + half - height - 1, top + height - 1
                if not self.holds((bottom, right)) or self.rows[top][left : right + 1] not in rings:
                    continue
                cells = border((top, left), height, half - height)
                for direction, way in (("clockwise", cells), ("anticlockwise", cells[::-1])):
                    start = ("".join(self.rows[r][c] for r, c in way) * 2).find(word)
                    if start != -1:
                        yield Match(direction, way[start:] + way[:start])
                        break


class Puzzle(NamedTuple):
    grid: Grid
    words: list[str]


def tokens(text: str) -> list[str]:
    return text.upper().replace(",", " ").split()


def make_puzzle(rows: list[str], words: list[str]) -> list[Puzzle]:
    """Return the puzzle, or nothing if the rows are no rectangle of letters."""
    if rows and all(row.isalpha() and len(row) == len(rows[0]) for row in rows):
        return [Puzzle(Grid(rows), words)]
    return []


def read_square(text: str) -> list[Puzzle]:
    letters, *words = tokens(text) or [""]
    size = math.isqrt(len(letters)) or 1
    if size * size != len(letters):
        return []
    return make_puzzle(in_rows(letters, size), words)


def read_rectangle(text: str) -> list[Puzzle]:
    lines = ["".join(line.split()) for line in text.upper().splitlines() if line.strip()]
    height = lines[0].partition("X")[2] if lines else ""
    if not height.isdecimal():
        return []
    rows, words = lines[1 : int(height) + 1], lines[int(height) + 1 :]
    return make_puzzle(rows, list(dict.fromkeys(tokens(" ".join(words)))))


def read_frames(text: str) -> list[Puzzle]:
    items, puzzles, start = tokens(text), [], 0
    for index, item in enumerate(items):
        if item.isdecimal():
            end = index + 1 + int(item)
            puzzles += make_puzzle(items[start:index], items[index + 1 : end])
            start = end
    return puzzles
