"""How a version of the word search words its answers, and what a line claims in any words."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from grader.grading.wordsearch.grid import DIAGONAL, STEPS, STRAIGHT, Cell, Grid, Match, line_from

FIELDS = {"word": r"[^\W\d_]+", "row": r"-?\d{1,9}", "column": r"-?\d{1,9}"}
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


class Version(NamedTuple):
    found: str = "{word}: ({direction}) row: {row} column: {column}"
    absent: str = "{word}: word not found"  # Empty if such a word gets no line.
    # Each direction that counts, and its label. Left empty, the expected output decides.
    directions: Mapping[str, str] = {}
    first: int = 0  # The number of the first row and the first column.
    heading: Sequence[str] = ()  # The lines above the grid.
    grid: bool = True  # Whether the grid is printed.
    search: str = "find_word"
    parse: str = "parse_word"
    reverse: str = "reverse_string"
    transpose: str = "transpose_string"

    def __hash__(self) -> int:
        return hash(repr(self))

    @property
    def counted(self) -> list[str]:
        return list(self.directions or STRAIGHT)

    @property
    def column_first(self) -> bool:
        return self.found.find("{column}") < self.found.find("{row}")

    def label(self, direction: str) -> str:
        if direction == "DIAGONAL" and self.directions.keys() & set(DIAGONAL):
            direction = next(way for way in DIAGONAL if way in self.directions)
        return self.directions.get(direction, direction)

    def direction(self, label: str) -> str:
        """Return the direction with this label, DIAGONAL if several have it, or else nothing."""
        ways = [way for way, own in self.directions.items() if own.upper() == label]
        return "DIAGONAL" if ways[1:] else "".join(ways)


SETTINGS = Version._fields


def are_text(values: Iterable[object]) -> bool:
    return all(isinstance(value, str) for value in values)


def problem_with(key: str, value: object) -> str:
    """Return what is wrong with a setting, or nothing."""
    if key not in SETTINGS:
        return f"is not a setting. The settings here are {', '.join(SETTINGS)}"
    if key == "directions":
        fits = isinstance(value, dict) and value.keys() <= STEPS.keys() and are_text(value.values())
        return "" if fits else f"must give a label in quotes to each of some of {', '.join(STEPS)}"
    if key == "heading":
        fits = isinstance(value, list) and are_text(value)
        return "" if fits else "must be a list of lines in quotes"
    if key == "first":
        return "" if type(value) is int and value in (0, 1) else "must be 0 or 1"
    if key == "grid":
        return "" if isinstance(value, bool) else "must be true or false"
    if not isinstance(value, str):
        return "must be text in quotes"
    if key == "found" and not all(f"{{{name}}}" in value for name in FIELDS):
        return "must hold {word}, {row} and {column}"
    lacks_word = key == "absent" and value and "{word}" not in value
    return "must hold {word}, or be empty" if lacks_word else ""


def filled(template: str, **values: object) -> str:
    """Unlike str.format, this leaves alone any other braces in an instructor's line."""
    return re.sub(r"\{(\w+)\}", lambda field: str(values.get(field[1], field[0])), template)


@cache
def pattern_of(template: str, labels: tuple[str, ...]) -> re.Pattern[str]:
    """Return a pattern for the lines that fill in a template."""
    pattern = re.escape(template.strip())
    for name, value in (FIELDS | {"direction": "|".join(map(re.escape, labels))}).items():
        field = re.escape(f"{{{name}}}")
        pattern = pattern.replace(field, f"(?P<{name}>{value})", 1).replace(field, f"(?P={name})")
    return re.compile(pattern, re.IGNORECASE)


LABELS.update({direction.replace("-", ""): direction for direction in DIAGONAL})


class Answer(NamedTuple):
    word: str
    cell: Cell | None  # Counting from 0. None says that the word was not found.
    direction: str = ""
    whole: bool = True  # False if its row or column has a fraction, where that is wrong.


def standard_line(answer: Answer, word: str, version: Version) -> str:
    """Return the answer in the handout's wording, with the word spelled as given."""
    if answer.cell is None:
        return filled(version.absent, word=word)
    row, column = (number + version.first for number in answer.cell)
    label = version.label(answer.direction)
    return filled(version.found, word=word, direction=label, row=row, column=column)


def read_direction(text: str, version: Version) -> str:
    names = WORD.findall(text)
    for name in [*map("".join, zip(names, names[1:])), *names]:
        if direction := version.direction(name) or LABELS.get(name):
            return direction
    if bracketed := re.search(r"\(([A-Z-]+)\)", text):
        from difflib import get_close_matches  # 3 ms that a right submission need not pay.

        misspelled = get_close_matches(bracketed[1], LABELS, 1, 0.8)
        return LABELS[misspelled[0]] if misspelled else bracketed[1]
    return ""


def read_cell(text: str, version: Version) -> Cell | None:
    numbers = [int(number) - version.first for number in re.findall(NUMBER, text)]
    if len(numbers) != 2:
        return None
    column_first = version.column_first
    if "COL" in text and "ROW" in text:
        column_first = text.find("COL") < text.find("ROW")
    return (numbers[1], numbers[0]) if column_first else (numbers[0], numbers[1])


def read_standard_answer(text: str, version: Version) -> Answer | None:
    """Return what a line says that is worded exactly as the version has it."""
    labels = tuple(version.directions.values())
    if parts := pattern_of(version.found, labels).fullmatch(text):
        cell = int(parts["row"]) - version.first, int(parts["column"]) - version.first
        label = parts.groupdict().get("direction", "")
        return Answer(parts["word"], cell, version.direction(label))
    if version.absent and (parts := pattern_of(version.absent, labels).fullmatch(text)):
        return Answer(parts["word"], None)
    return None


def read_answer(line: str, words: Container[str], version: Version) -> Answer | None:
    """Return what the line says about one of the words, if it is a result line at all."""
    text = line[:LONGEST_LINE].upper()
    if version.directions and (answer := read_standard_answer(text.strip(), version)):
        return answer if answer.word in words else None
    subject = next((name for name in WORD.finditer(text) if name[0] in words), None)
    if subject is None:
        return None
    rest = text[: subject.start()] + " " + text[subject.end() :]
    if cell := read_cell(rest, version):
        whole = not re.search(r"\d\.\d", rest)
        return Answer(subject[0], cell, read_direction(rest, version), whole)
    return Answer(subject[0], None) if re.search(ABSENT, rest) else None


def read_unnamed_answer(line: str, word: str, version: Version) -> Answer | None:
    """Return what a result line says that leaves its word out, or gives it backwards."""
    text = line[:LONGEST_LINE].upper().replace(word[::-1], "").strip(" :")
    starts_plainly = re.match(r"\(|(?:THE )?WORD\b|NOT\b|FOUND\b", text)
    return read_answer(f"{word} {text}", [word], version) if starts_plainly else None


def read_any_answer(line: str, version: Version) -> Answer | None:
    """Return what a line says that starts with its word, or is worded as the version has it."""
    text = line[:LONGEST_LINE].upper()
    standard = read_standard_answer(text.strip(), version) if version.directions else None
    return standard or read_answer(line, WORD.findall(text)[:1], version)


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


def is_right(given: Answer, expected: Answer, grid: Grid, counted: list[str]) -> bool:
    """Return whether the answer is the expected one, or another true position of the word."""
    if not given.whole:
        return False
    if given.cell is None or expected.cell is None:
        return given.cell == expected.cell
    if given.cell == expected.cell and given.direction in (expected.direction, ""):
        return True
    match = match_of(given, grid) if match_of(expected, grid) else None
    return bool(match and (match.direction in counted or given.direction == expected.direction))


def spelling(word: str, line: str) -> str:
    """Return the word in the capitals or small letters that the line gives it."""
    return next((name for name in WORD.findall(line) if name.upper() == word), word)


def wording_for(given: Answer, expected: Answer, line: str, version: Version) -> str | None:
    """Return how the assignment would word the given answer, right or wrong, if we can tell."""
    word = spelling(expected.word, line)
    if not given.whole:
        return None
    if line == standard_line(expected, word, version):
        given = given._replace(direction=given.direction or expected.direction)
        return standard_line(given, word, version)
    return line if given == expected else None
