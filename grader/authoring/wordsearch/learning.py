"""Learn which version of the word search a solution is, from what it prints for a probe puzzle."""

from __future__ import annotations

import re
from random import Random
from typing import NamedTuple

from grader.grading.score.lines import lines_of
from grader.grading.score.outputs import without_prompts
from grader.grading.text import shared_start
from grader.grading.wordsearch.answers import Version
from grader.grading.wordsearch.facts import letters_of
from grader.grading.wordsearch.generator.board import Board
from grader.grading.wordsearch.grid import Cell, Grid, line_from

SIZE = 10
# A word for each direction. No first cell has its row and column within one of each other.
PLANTED = {
    "FORWARD": ("MELON", (0, 2)),
    "BACKWARD": ("GRAPE", (9, 6)),
    "UP": ("PEACH", (7, 0)),
    "DOWN": ("MANGO", (1, 9)),
    "UP-LEFT": ("KIWI", (8, 4)),
    "UP-RIGHT": ("PLUM", (4, 1)),
    "DOWN-LEFT": ("LIME", (1, 8)),
    "DOWN-RIGHT": ("DATE", (3, 5)),
}
ABSENT = "CHERRY"


class SamplePuzzle(NamedTuple):
    grid: Grid
    words: list[str]

    @property
    def input(self) -> str:
        return f"{self.grid.text}\n{' '.join(self.words)}\n"


def make_probe() -> SamplePuzzle:
    board = Board(SIZE, SIZE, [], Random(0))
    for direction, (word, start) in PLANTED.items():
        board.listed[word] = line_from(start, direction, len(word))
        board.letters.update(zip(board.listed[word], word))
    grid = board.finish(Grid.matches)
    assert grid is not None
    return SamplePuzzle(grid, [*board.listed, ABSENT])


def line_about(word: str, lines: list[str]) -> str:
    """Return the word's last line of output, with {word} in its place."""
    named = re.compile(rf"(?i)\b{word}\b")
    return next((named.sub("{word}", line) for line in reversed(lines) if named.search(line)), "")


def with_fields(line: str, cell: Cell, first: int) -> str:
    """Return a result line with {row} and {column} in it, or nothing if it gives another cell."""
    fields = {str(cell[0] + first): "{row}", str(cell[1] + first): "{column}"}
    if sorted(re.findall(r"\d+", line)) != sorted(fields):
        return ""
    return re.sub(r"\d+", lambda number: fields[number[0]], line)


def split_labels(lines: dict[str, str]) -> tuple[str, dict[str, str]]:
    """Return what the lines share, with {direction} in it, and what each has in that place."""
    one = min(lines.values())
    start = re.sub(r"[^\W_]+$", "", one[: shared_start(*lines.values())])
    shared = shared_start(*(line[len(start) :][::-1] for line in lines.values()))
    end = re.sub(r"^[^\W_]+", "", one[len(one) - shared :])
    labels = {way: line[len(start) : len(line) - len(end)] for way, line in lines.items()}
    return start + ("{direction}" if any(labels.values()) else "") + end, labels


def learn_version(probe: SamplePuzzle, printed: str, prompts: list[str]) -> Version | None:
    """Return None if the output does not place the probe's words in a way that we can read."""
    lines = lines_of(without_prompts(printed, [(-1, prompt) for prompt in prompts]))
    for first in (0, 1):
        said = [with_fields(line_about(word, lines), at, first) for word, at in PLANTED.values()]
        found = {way: line for way, line in zip(PLANTED, said) if line}
        if len(found) >= 2:
            break
    else:
        return None
    template, labels = split_labels(found)
    if any("{" in label for label in labels.values()):
        return None
    top = next((n for n, line in enumerate(lines) if letters_of(line) == probe.grid.rows[0]), None)
    results = min(n for n, line in enumerate(lines) for w in probe.words if line_about(w, [line]))
    heading = lines[: results if top is None else top]
    return Version(template, line_about(ABSENT, lines), labels, first, heading, top is not None)
