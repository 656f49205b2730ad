"""What a program said about one word, beside the truth, with a picture in plain ASCII."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.grading.model.check import Call, Case
from grader.grading.model.finding import Finding
from grader.grading.score.lines import NO_LINE
from grader.grading.text import clip, contrast
from grader.grading.wordsearch.answers import Answer, Version, is_right, match_of, read_any_answer
from grader.grading.wordsearch.grid import Cell, Grid, Match, Puzzle, make_puzzle, read_square

MOST_COLUMNS = 22
MOST_ROWS = 15


def near(wanted: list[int], size: int, most: int) -> range:
    """Return at most `most` rows or columns, with the first wanted ones in view."""
    start = max(0, min(min(wanted) - 1, size - most))
    return range(start, min(size, start + most))


def draw(
    grid: Grid, cells: list[Cell], legend: str, pointed: Cell | None = None, first: int = 0
) -> str:
    """Return the rows that matter, with `cells` in [ ] and the student's cell in ( )."""
    if pointed and not grid.holds(pointed):
        pointed = None
    marked = cells + ([pointed] if pointed else [])
    if not marked:
        return ""
    columns = near([column for _, column in cells or marked], grid.width, MOST_COLUMNS)

    def show(cell: Cell) -> str:
        marks = "()" if cell == pointed else "[]" if cell in cells else "  "
        return marks[0] + grid.rows[cell[0]][cell[1]] + marks[1]

    lines = ["    " + "".join(f"{(column + first) % 100:2} " for column in columns)]
    rows = sorted({row for row, _ in marked})[:MOST_ROWS]
    for row in rows:
        if row > rows[0] and row - 1 not in rows:
            lines.append("  :")
        lines.append(f"{row + first:3} " + "".join(show((row, column)) for column in columns))
    key = [f"[ ] {legend}"] if cells else []
    if pointed:
        key.append("( ) where you pointed")
    return "\n".join(line.rstrip() for line in [*lines, "    " + "   ".join(key)])


class Lookup(NamedTuple):
    grid: Grid
    expected: Answer
    given: Answer
    expected_line: str
    given_line: str
    right: bool
    first: int = 0  # The number that this version gives its first row.
    check: Case | Call = Case("", "", "", False)  # The one that it came from.
    command: str = ""

    @property
    def word(self) -> str:
        return self.expected.word

    @property
    def match(self) -> Match | None:
        """Where the word is, if it is there and the assignment counts cells as we do."""
        return match_of(self.expected, self.grid)


def lookup_of(
    grid: Grid, want: Answer, got: Answer, line: str, own: str, version: Version
) -> Lookup:
    right = is_right(got, want, grid, version.counted)
    return Lookup(grid, want, got, line, own, right, version.first)


def smallest(lookups: list[Lookup]) -> Lookup:
    """Return the best example: one that may be shown, from a case file if possible, and short."""
    return min(lookups, key=lambda s: (s.check.hidden, bool(s.check.function), len(s.word)))


def searches_for(lookup: Lookup, direction: str) -> list[list[str]]:
    """Return the two ways to look in a direction: each a text and a word, as Python writes them."""
    text, word = lookup.grid.text, lookup.word
    if direction in ("UP", "DOWN"):
        text = "".join(map("".join, zip(*lookup.grid.rows)))
    if direction in ("UP", "BACKWARD"):
        text = text[::-1]
    return [[repr(text), repr(word)], [repr(text[::-1]), repr(word[::-1])]]


def illustrated(finding: Finding, lookup: Lookup, decoy: Match | None = None) -> Finding:
    """Return the finding with this lookup as its example, drawing the word or its decoy."""
    if lookup.check.hidden:
        return finding.concealed()
    match = decoy or lookup.match
    legend = clip(lookup.word) + (", but this is no match" if decoy else "")
    check, cells = lookup.check, match.cells if match else []
    source = f"a call to {check.function}" if check.function else check.name
    lines = contrast(lookup.expected_line or NO_LINE, lookup.given_line.rstrip() or NO_LINE)
    example = f"{clip(lookup.word)} in {source}:\n{lines}"
    picture = draw(lookup.grid, cells, legend, lookup.given.cell, lookup.first)
    finding = finding.knowing(check=check.name, given=lookup.given_line)
    if decoy:
        finding = finding.knowing(searches=searches_for(lookup, decoy.direction))
    return finding._replace(example=example, picture=picture, command=lookup.command)


def grids_in(value: Any) -> list[Puzzle]:
    """A puzzle is passed as one string, as a list of rows, or as lists of letters."""
    if isinstance(value, (list, tuple)) and all(isinstance(row, (str, list)) for row in value):
        return make_puzzle(["".join(map(str, row)).upper() for row in value], [])
    return read_square(value) if isinstance(value, str) else []


def grid_in(arguments: Sequence[Any], version: Version) -> Grid | None:
    given = "".join(map(str, arguments[:1]))
    if version.directions:
        given = max(arguments, key=lambda value: len(str(value)), default="")
    return next((puzzle.grid for puzzle in grids_in(given)), None)


def expected_answer(check: Call, version: Version) -> Answer | None:
    wanted, words = check.returns, [a for a in check.args if isinstance(a, str)]
    if check.function == version.search and not version.absent and not wanted and words:
        return Answer(min(words, key=len).upper(), None)
    return read_any_answer(wanted, version) if isinstance(wanted, str) else None
