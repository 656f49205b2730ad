"""Explain wrong rows and columns by the one slip that fits all the words of a direction."""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

from grader.packs.wordsearch.grid import Cell, Grid, Match
from grader.packs.wordsearch.sighting import Sighting

# A few words may go astray for some other reason without hiding the pattern in the rest.
MOSTLY = 0.8


class Slip(NamedTuple):
    """A way to get from a word's true cells to the cell that is reported."""

    end: bool = False
    mirror: str = ""  # What was reversed: the word's own "line", or the whole "grid".
    swap: bool = False
    shift: Cell = (0, 0)

    @property
    def codes(self) -> list[str]:
        parts = {
            "end-not-start": self.end,
            "mirrored-index": self.mirror,
            "row-column-swapped": self.swap,
            "off-by-one": any(self.shift),
        }
        return [code for code, present in parts.items() if present]

    def reports(self, match: Match, grid: Grid) -> Cell:
        row, column = match.cells[-1 if self.end else 0]
        if self.mirror == "grid" or (self.mirror and match.direction == "UP"):
            row = grid.height - 1 - row
        if self.mirror == "grid" or (self.mirror and match.direction == "BACKWARD"):
            column = grid.width - 1 - column
        if self.swap:
            row, column = column, row
        return row + self.shift[0], column + self.shift[1]

    def fits(self, sighting: Sighting, match: Match | None) -> bool:
        if match is None or sighting.given.cell is None:
            return False
        row, column = self.reports(match, sighting.grid)
        # An index that is out by one lands in the next row when it passes a row's end.
        carried = divmod(row * sighting.grid.width + column, sighting.grid.width)
        size = sighting.grid.height
        carried_down = divmod(column * size + row, size)[::-1]
        return sighting.given.cell in ((row, column), carried, carried_down)

    def explains(self, sighting: Sighting) -> bool:
        return not sighting.right and self.fits(sighting, sighting.match)


def slips(direction: str, evidence: int) -> list[Slip]:
    """Return the slips worth trying. Two at once can fit anything, so they need more words."""
    mirrors = ["", "line", "grid"] if direction in ("BACKWARD", "UP") else [""]
    shifts = product((0, -1, 1), (0, -1, 1))
    every = [Slip(*parts) for parts in product((False, True), mirrors, (False, True), shifts)]
    return [slip for slip in every if len(slip.codes) <= (2 if evidence >= 3 else 1)]


def best_slips(direction: str, found: list[Sighting]) -> list[Slip]:
    """Return the simplest slips that fit best, if they fit most words. The empty slip may."""
    if all(sighting.right for sighting in found):
        return [Slip()]
    # Words at some other true position say nothing about how positions are worked out.
    evidence = [(s, s.match) for s in found if not s.right or s.given.cell == s.expected.cell][:60]
    scores = {
        slip: (sum(slip.fits(*item) for item in evidence), -len(slip.codes))
        for slip in slips(direction, len(evidence))
    }
    best = max(scores.values())
    if best[0] < MOSTLY * len(evidence):
        return []
    return [slip for slip, score in scores.items() if score == best]


def choose_slips(found: dict[str, list[Sighting]]) -> dict[str, Slip]:
    """Return each direction's slip. A tie is settled by the other directions, or left open."""
    candidates = {direction: best_slips(direction, words) for direction, words in found.items()}
    certain = [options[0].codes for options in candidates.values() if len(options) == 1]
    chosen = {}
    for direction, options in candidates.items():
        if len(found[direction]) == 1 and not all(candidates.values()):
            continue  # Where other words fit nothing, one that does is likely to be chance.
        options = [slip for slip in options if slip.codes in certain] or options
        if len({tuple(slip.codes) for slip in options}) == 1:
            chosen[direction] = options[0]
    return chosen
