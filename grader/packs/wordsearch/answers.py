"""What a result line claims, in whatever words a student put it."""

from __future__ import annotations

import re
from collections.abc import Container
from typing import NamedTuple

from grader.packs.wordsearch.grid import DIAGONAL, STEPS, STRAIGHT, Cell, Grid, Match, line_from

LONGEST_LINE = 600
WORD = re.compile(r"[^\W\d_]+")
NUMBER = r"(-?\d{1,9})(?:\.\d+)?"
ABSENT = r"NOT\W*(?:BE\W+)?FOUND|NOT (?:IN|PRESENT|THERE|FIND|EXIST)|NO MATCH|MISSING|ABSENT|N'T"
SYNONYMS = {
    "FORWARD": "FORWARDS RIGHT ACROSS HORIZONTAL",
    "BACKWARD": "BACKWARDS BACK LEFT REVERSE REVERSED",
    "UP": "UPWARD UPWARDS",
    "DOWN": "DOWNWARD DOWNWARDS VERTICAL",
    "DIAGONAL": "DIAG DIAGONALLY",
}
LABELS = {other: label for label, others in SYNONYMS.items() for other in [label, *others.split()]}
LABELS.update({direction.replace("-", ""): direction for direction in DIAGONAL})


class Answer(NamedTuple):
    word: str
    cell: Cell | None  # None says that the word was not found.
    direction: str = ""


def standard_line(answer: Answer, word: str) -> str:
    """Return the answer in the handout's wording, with the word spelled as given."""
    if answer.cell is None:
        return f"{word}: word not found"
    return f"{word}: ({answer.direction}) row: {answer.cell[0]} column: {answer.cell[1]}"


def read_direction(text: str) -> str:
    names = WORD.findall(text)
    for name in [*map("".join, zip(names, names[1:])), *names]:
        if name in LABELS:
            return LABELS[name]
    if bracketed := re.search(r"\(([A-Z-]+)\)", text):
        from difflib import get_close_matches

        misspelled = get_close_matches(bracketed[1], LABELS, 1, 0.8)
        return LABELS[misspelled[0]] if misspelled else bracketed[1]
    return ""


def read_cell(text: str) -> Cell | None:
    numbers = [int(number) for number in re.findall(NUMBER, text)]
    if len(numbers) != 2:
        return None
    column_first = 0 <= text.find("COL") < text.find("ROW")
    return (numbers[1], numbers[0]) if column_first else (numbers[0], numbers[1])


def read_answer(line: str, words: Container[str]) -> Answer | None:
    """Return what the line says about one of the words, if it is a result line at all."""
    text = line[:LONGEST_LINE].upper()
    subject = next((name for name in WORD.finditer(text) if name[0] in words), None)
    if subject is None:
        return None
    rest = text[: subject.start()] + " " + text[subject.end() :]
    if cell := read_cell(rest):
        return Answer(subject[0], cell, read_direction(rest))
    return Answer(subject[0], None) if re.search(ABSENT, rest) else None


def read_unnamed_answer(line: str, word: str) -> Answer | None:
    """Return what a result line says that leaves its word out, or gives it backwards."""
    text = line[:LONGEST_LINE].upper().replace(word[::-1], "").strip(" :")
    starts_plainly = re.match(r"\(|(?:THE )?WORD\b|NOT\b|FOUND\b", text)
    return read_answer(f"{word} {text}", [word]) if starts_plainly else None


def read_any_answer(line: str) -> Answer | None:
    """Return what a line that starts with its word says."""
    return read_answer(line, WORD.findall(line[:LONGEST_LINE].upper())[:1])


def match_of(answer: Answer, grid: Grid) -> Match | None:
    """Return the cells that an answer points at, if they do spell its word."""
    # Some versions of the course call every slanting word DIAGONAL.
    directions = DIAGONAL if answer.direction == "DIAGONAL" else [answer.direction]
    for direction in directions:
        if answer.cell and direction in STEPS:
            cells = line_from(answer.cell, direction, len(answer.word))
            if grid.spells(answer.word, cells):
                return Match(direction, cells)
    return None


def is_right(given: Answer, expected: Answer, grid: Grid, diagonals: bool = False) -> bool:
    """Return whether the answer is the expected one, or another true position of the word."""
    if given.cell is None or expected.cell is None:
        return given.cell == expected.cell
    if given.cell == expected.cell and given.direction in (expected.direction, ""):
        return True
    allowed = diagonals or given.direction in [*STRAIGHT, expected.direction]
    return allowed and bool(match_of(expected, grid) and match_of(given, grid))


def wording_for(given: Answer, expected: Answer, expected_line: str) -> str | None:
    """Return how the assignment would word the given answer, right or wrong, if we can tell."""
    word = expected_line[: len(expected.word)]
    if expected_line == standard_line(expected, word):
        return standard_line(given._replace(direction=given.direction or expected.direction), word)
    return expected_line if given == expected else None
