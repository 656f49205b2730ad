"""A sighting: what a program said about one word, beside the truth."""

from __future__ import annotations

from typing import NamedTuple

from grader.model.check import Check
from grader.model.finding import Finding
from grader.packs.wordsearch.answers import Answer, is_right, match_of
from grader.packs.wordsearch.drawing import draw
from grader.packs.wordsearch.grid import Grid, Match
from grader.packs.wordsearch.version import Version
from grader.score.layout import NO_LINE
from grader.text import clip, contrast


class Sighting(NamedTuple):
    grid: Grid
    expected: Answer
    given: Answer
    expected_line: str
    given_line: str
    right: bool
    first: int = 0  # The number that this version gives its first row.
    check: Check = Check("")  # The one that it came from.
    command: str = ""

    @property
    def word(self) -> str:
        return self.expected.word

    @property
    def match(self) -> Match | None:
        """Where the word is, if it is there and the assignment counts cells as we do."""
        return match_of(self.expected, self.grid)


def sighted(
    grid: Grid, want: Answer, got: Answer, line: str, own: str, version: Version
) -> Sighting:
    right = is_right(got, want, grid, version.counted)
    return Sighting(grid, want, got, line, own, right, version.first)


def smallest(sightings: list[Sighting]) -> Sighting:
    """Return the best example: one that may be shown, from a case file if possible, and short."""
    return min(sightings, key=lambda s: (s.check.hidden, bool(s.check.steps), len(s.word)))


def illustrated(finding: Finding, sighting: Sighting, decoy: Match | None = None) -> Finding:
    """Return the finding with this sighting as its example, drawing the word or its decoy."""
    if sighting.check.hidden:
        return finding.concealed()
    match = decoy or sighting.match
    legend = clip(sighting.word) + (", but this is no match" if decoy else "")
    check, cells = sighting.check, match.cells if match else []
    source = f"a call to {check.function}" if check.steps else check.name
    lines = contrast(sighting.expected_line or NO_LINE, sighting.given_line.rstrip() or NO_LINE)
    example = f"{clip(sighting.word)} in {source}:\n{lines}"
    picture = draw(sighting.grid, cells, legend, sighting.given.cell, sighting.first)
    return finding._replace(example=example, picture=picture, command=sighting.command)
