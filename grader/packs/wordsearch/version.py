"""How one version of the word search words its answers. The defaults are the course's own."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from grader.packs.wordsearch.grid import DIAGONAL, STEPS, STRAIGHT

FIELDS = {"word": r"[^\W\d_]+", "row": r"-?\d{1,9}", "column": r"-?\d{1,9}"}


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
    whole_numbers: bool = False  # From the assignment's fairness settings, and not from this table.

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


SETTINGS = Version._fields[:-1]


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
