"""A sighting: what a program said about one word, beside the truth."""

from __future__ import annotations

from typing import NamedTuple

from grader.model.finding import Finding
from grader.packs.wordsearch.answers import Answer, match_of
from grader.packs.wordsearch.drawing import draw
from grader.packs.wordsearch.grid import Grid, Match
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
    check: str = ""
    source: str = ""  # The case or the function that it came from.
    command: str = ""
    hidden: bool = False
    in_case: bool = False

    @property
    def word(self) -> str:
        return self.expected.word

    @property
    def match(self) -> Match | None:
        """Where the word is, if it is there and the assignment counts cells as we do."""
        return match_of(self.expected, self.grid)


def smallest(sightings: list[Sighting]) -> Sighting:
    """Return the best example: one that may be shown, from a case file if possible, and short."""
    return min(sightings, key=lambda s: (s.hidden, not s.in_case, len(s.word)))


def illustrated(finding: Finding, sighting: Sighting, decoy: Match | None = None) -> Finding:
    """Return the finding with this sighting as its example, drawing the word or its decoy."""
    if sighting.hidden:
        return finding.concealed()
    match = decoy or sighting.match
    legend = clip(sighting.word) + (", but this is no match" if decoy else "")
    return finding._replace(
        example=f"{clip(sighting.word)} in {sighting.source}:\n"
        + contrast(sighting.expected_line or NO_LINE, sighting.given_line.rstrip() or NO_LINE),
        picture=draw(
            sighting.grid, match.cells if match else [], legend, sighting.given.cell, sighting.first
        ),
        command=sighting.command,
    )
