"""Read a case's input as a puzzle. An input in some other form simply gets fewer hints."""

from __future__ import annotations

import math
from typing import NamedTuple

from grader.packs.wordsearch.grid import Grid, in_rows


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
