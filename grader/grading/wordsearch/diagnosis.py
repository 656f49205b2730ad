"""Name the mistakes in a search, from everything it said about all the words.

Each step takes the wrong answers that it can explain and leaves the rest to the next.
What no step explains is a plain `wrong-answer`: a confident wrong hint is worse than none.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from itertools import compress, product
from typing import NamedTuple

from grader.grading.model.finding import Finding
from grader.grading.text import listed
from grader.grading.wordsearch.grid import DIAGONAL, STEPS, Cell, Grid, Match
from grader.grading.wordsearch.lookup import Lookup, illustrated, smallest

# A few words may go astray for some other reason without hiding the pattern in the rest.
MOSTLY = 0.8
# Looking for decoys takes a pass over the grid, so only this many wrong words are studied.
MOST_STUDIED = 300
SLIP_CODES = ["end-not-start", "mirrored-index", "row-column-swapped", "off-by-one"]


class PositionMistake(NamedTuple):
    """A way to get from a word's true cells to the cell that is reported."""

    end: bool = False
    mirror: str = ""  # What was reversed: the word's own "line", or the whole "grid".
    swap: bool = False
    shift: Cell = (0, 0)

    @property
    def codes(self) -> list[str]:
        return list(compress(SLIP_CODES, [self.end, self.mirror, self.swap, any(self.shift)]))

    def reports(self, match: Match, grid: Grid) -> Cell:
        row, column = match.cells[-1 if self.end else 0]
        if self.mirror == "grid" or (self.mirror and match.direction == "UP"):
            row = grid.height - 1 - row
        if self.mirror == "grid" or (self.mirror and match.direction == "BACKWARD"):
            column = grid.width - 1 - column
        if self.swap:
            row, column = column, row
        return row + self.shift[0], column + self.shift[1]

    def fits(self, lookup: Lookup, match: Match | None) -> bool:
        if match is None or lookup.given.cell is None:
            return False
        row, column = self.reports(match, lookup.grid)
        # An index that is out by one lands in the next row when it passes a row's end.
        carried = divmod(row * lookup.grid.width + column, lookup.grid.width)
        size = lookup.grid.height
        carried_down = divmod(column * size + row, size)[::-1]
        return lookup.given.cell in ((row, column), carried, carried_down)

    def explains(self, lookup: Lookup) -> bool:
        return not lookup.right and self.fits(lookup, lookup.match)


def slips(direction: str, evidence: int) -> list[PositionMistake]:
    """Return the slips worth trying. Two at once can fit anything, so they need more words."""
    mirrors = ["", "line", "grid"] if direction in ("BACKWARD", "UP") else [""]
    shifts = product((0, -1, 1), (0, -1, 1))
    every = [
        PositionMistake(*parts) for parts in product((False, True), mirrors, (False, True), shifts)
    ]
    return [slip for slip in every if len(slip.codes) <= (2 if evidence >= 3 else 1)]


def best_slips(direction: str, found: list[Lookup]) -> list[PositionMistake]:
    """Return the simplest slips that fit best, if they fit most words. The empty slip may."""
    if all(lookup.right for lookup in found):
        return [PositionMistake()]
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


def choose_slips(found: dict[str, list[Lookup]]) -> dict[str, PositionMistake]:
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


class Diagnosis:
    """The wrong answers that are still unexplained, and the findings so far."""

    def __init__(self, lookups: list[Lookup], labels: Mapping[str, str]) -> None:
        self.lookups = lookups
        self.names = {way: labels.get(way) or way for way in STEPS}  # As this version has them.
        self.open = sorted((s for s in lookups if not s.right), key=lambda s: s.check.hidden)
        del self.open[MOST_STUDIED:]
        self.findings: list[Finding] = []
        self.present: dict[str, list[Lookup]] = {direction: [] for direction in STEPS}
        for lookup in lookups:
            if match := lookup.match:
                self.present[match.direction].append(lookup)
        self.present = {direction: words for direction, words in self.present.items() if words}
        self.slips: dict[str, PositionMistake] = {}

    def explain(self, finding: Finding, wrong: list[Lookup], decoy: Match | None = None) -> None:
        if wrong:
            finding = finding.explaining([lookup.check.name for lookup in wrong])
            self.findings.append(illustrated(finding, smallest(wrong), decoy))
            done = set(map(id, wrong))
            self.open = [lookup for lookup in self.open if id(lookup) not in done]

    def explain_decoys(self, finding: Finding, taken: list[tuple[Lookup, Match]]) -> None:
        if taken:
            best = smallest([lookup for lookup, _ in taken])
            decoy = next(match for lookup, match in taken if lookup is best)
            self.explain(finding, [lookup for lookup, _ in taken], decoy)

    def named(self, directions: list[str]) -> dict[str, object]:
        if len(directions) == len(self.present) > 2:
            return {"words": "words in every direction", "Words": "Words in every direction"}
        return dict.fromkeys(["words", "Words"], f"{listed(map(self.names.get, directions))} words")

    def slip_finding(
        self, code: str, directions: list[str], wrong: list[Lookup], of: int
    ) -> Finding:
        first, shifts = wrong[0].first, {self.slips[direction].shift for direction in directions}
        facts = self.named(directions) | {"share": f"{len(wrong)} of {of}", "first": first}
        other_base = (-1, -1) if first else (1, 1)
        if code == "off-by-one" and shifts == {other_base} and len(directions) == len(self.slips):
            return Finding(code, form="base", facts=facts | {"theirs": 1 - first})
        return Finding(code, facts=facts)

    def found(self, direction: str) -> list[Lookup]:
        """Return a direction's words that were reported somewhere, but not at a decoy."""
        placed = [s for s in self.present[direction] if s.given.cell and s.given.whole]
        return [s for s in placed if s.right or not wrapped(s, s.given.direction)]

    def fractions(self) -> None:
        wrong = [lookup for lookup in self.open if not lookup.given.whole]
        self.explain(Finding("wrong-answer", cause="fraction", form="fraction"), wrong)

    def positions(self) -> None:
        found = {d: words for d in self.present if (words := self.found(d))}
        self.slips = choose_slips(found)
        for code in SLIP_CODES:
            directions = [d for d, slip in self.slips.items() if code in slip.codes]
            words = [s for d in directions for s in self.present[d]]
            fitting = [s for d in directions for s in self.present[d] if self.slips[d].explains(s)]
            wrong = [s for s in fitting if s.given.cell != s.expected.cell]
            if wrong:
                self.explain(self.slip_finding(code, directions, wrong, len(words)), wrong)

    def labels(self) -> None:
        wrong, names = [], []
        for direction, slip in self.slips.items():
            words = self.found(direction)
            label = Counter(s.given.direction for s in words).most_common(1)[0][0]
            called = [s for s in words if s.given.direction == label != s.expected.direction]
            renamed = list(filter(slip.explains, called))
            if label in STEPS and len(renamed) >= MOSTLY * len(words):
                wrong += renamed
                names.append(f"{self.names[direction]} words are called {self.names[label]}")
        if wrong:
            facts = {"swaps": listed(names)}
            self.explain(Finding("direction-swapped", facts=facts), wrong)

    def missed_directions(self) -> None:
        searched = [d for d in self.present if self.found(d)]
        if not searched and not any(s.given.cell for s in self.lookups):
            self.explain(Finding("wrong-answer", form="never found"), self.open)
        missed = [d for d in self.present if d not in searched and self.plainly_missed(d)]
        if missed and searched:
            wrong = [s for d in missed for s in self.present[d] if s.given.cell is None]
            facts = self.named(missed) | {"missed": len(wrong)}
            self.explain(Finding("direction-missed", facts=facts), wrong)

    def plainly_missed(self, direction: str) -> bool:
        """One missed word is no pattern if words that run other ways are missed as well."""
        missed = [s for s in self.present[direction] if not s.given.cell]
        others = [s for d in self.present if self.found(d) for s in self.present[d]]
        return len(missed) > 1 or (bool(missed) and all(s.given.cell for s in others))

    def decoys(self) -> None:
        wraps: list[tuple[Lookup, Match]] = []
        elsewhere: list[tuple[Lookup, Match]] = []  # They wrap, but not where it pointed.
        slants, invented = [], []
        for s in self.open:
            across = wrapped(s, s.given.direction) if s.given.cell else []
            slip = self.slips.get(s.given.direction, PositionMistake())
            pointed = [
                match for match in across if slip.fits(s, match) or PositionMistake().fits(s, match)
            ]
            absent = s.given.cell and not s.expected.cell
            if pointed or (absent and across):
                (wraps if pointed else elsewhere).append((s, (pointed or across)[0]))
            elif absent and (slanting := s.grid.matches(s.word, DIAGONAL)):
                slants.append((s, slanting[0]))
            elif absent:
                invented.append(s)
        # A search that finds words that are nowhere at all would "find" the decoys too.
        if len(invented) > len(wraps + slants):
            return
        self.explain_decoys(Finding("wraps-edge"), wraps if invented else wraps + elsewhere)
        self.explain_decoys(Finding("diagonal"), slants)
        lost = [s for s in self.open if not s.given.cell]
        hidden = [s for s in lost if (match := s.match) and wrapped(s, match.direction)]
        if len(hidden) >= MOSTLY * len(lost):
            self.explain(Finding("wraps-edge", form="hides"), hidden)

    def sizes(self) -> None:
        usual = Counter(s.grid.width for s in self.lookups).most_common(1)[0][0]
        unusual = [s for s in self.open if s.grid.width != usual]
        only_there = len(unusual) == len(self.open)
        ever_right = any(s.right and s.match for s in self.lookups if s.grid.width != usual)
        if any(assumes_width(s, usual) for s in unusual) or (only_there and not ever_right):
            self.explain(Finding("fixed-size"), unusual)

    def the_rest(self) -> None:
        outside = sum(bool(s.given.cell and not s.grid.holds(s.given.cell)) for s in self.open)
        form = "search"
        if 2 * outside > len(self.open):
            form = "outside"
        elif all(not s.expected.cell for s in self.open):
            form = "invented"
        elif all(not s.given.cell for s in self.open):
            form = "missed at edge" if all(map(touches_edge, self.open)) else "missed"
        self.explain(Finding("wrong-answer", cause="search", form=form), self.open)


def wrapped(lookup: Lookup, direction: str) -> list[Match]:
    return lookup.grid.wrapped_matches(lookup.word, [direction] if direction in STEPS else [])


def touches_edge(lookup: Lookup) -> bool:
    match = lookup.match
    return bool(match and any(map(lookup.grid.on_edge, match.cells)))


def assumes_width(lookup: Lookup, width: int) -> bool:
    """Return whether the answer is the right index, divided by some other grid's width."""
    cell = lookup.expected.cell
    index = cell[0] * lookup.grid.width + cell[1] if cell else 0
    return index > 0 and lookup.given.cell == divmod(index, width) != cell


def diagnose(lookups: list[Lookup], labels: Mapping[str, str] = {}) -> list[Finding]:
    """Return one finding for each mistake that the lookups show."""
    if all(lookup.right for lookup in lookups):
        return []
    diagnosis = Diagnosis(lookups, labels)
    diagnosis.fractions()
    diagnosis.positions()
    diagnosis.labels()
    diagnosis.missed_directions()
    diagnosis.decoys()
    diagnosis.sizes()
    diagnosis.the_rest()
    return diagnosis.findings
