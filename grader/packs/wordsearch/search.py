"""Name the mistakes in a search, from everything it said about all the words.

Each step takes the wrong answers that it can explain and leaves the rest to the next.
What no step explains is a plain `wrong-answer`: a confident wrong hint is worse than none.
"""

from __future__ import annotations

from collections import Counter

from grader.hints.finding import Finding
from grader.packs.wordsearch.grid import DIAGONAL, STEPS, Match
from grader.packs.wordsearch.positions import MOSTLY, Slip, choose_slips
from grader.packs.wordsearch.sighting import Sighting, illustrated, smallest
from grader.text import listed

# Looking for decoys takes a pass over the grid, so only this many wrong words are studied.
MOST_STUDIED = 300

SLIPS = {
    "end-not-start": (
        "{} words are reported at their last letter, not their first",
        "A match of the reversed word starts where the word itself ends. How far away is its"
        " first letter?",
    ),
    "mirrored-index": (
        "{} words are reported at their place in the reversed text",
        "The index comes from a reversed string. Where is that letter in the original?",
    ),
    "row-column-swapped": (
        "Row and column are swapped for {} words",
        "Which of // and % gives the row? In a transposed puzzle the two trade places.",
    ),
    "off-by-one": (
        "The position of {} words is off by one",
        "Rows and columns count from 0, so the last of n things is number n - 1.",
    ),
}
WRAPS = Finding(
    "wraps-edge",
    "The search matches across an edge of the grid",
    "A word must fit inside one row or column, but a string has no edges. When a match runs past"
    " one, it does not count: keep looking after it.",
)
HIDES = WRAPS._replace(
    title="A false match across an edge hides the real word",
    advice="You rightly refuse a match that runs past an edge, but then stop. The word may come"
    " again further on.",
)
SLANTS = Finding(
    "diagonal",
    "The search accepts a word on a diagonal",
    "That direction does not count in this puzzle.",
)
FIXED_SIZE = Finding(
    "fixed-size",
    "A function works for only one size of puzzle",
    "Work the width out from the arguments: do not write the number into the code.",
)


class Diagnosis:
    """The wrong answers that are still unexplained, and the findings so far."""

    def __init__(self, sightings: list[Sighting]) -> None:
        self.sightings = sightings
        self.open = sorted((s for s in sightings if not s.right), key=lambda s: s.hidden)
        del self.open[MOST_STUDIED:]
        self.findings: list[Finding] = []
        self.present: dict[str, list[Sighting]] = {direction: [] for direction in STEPS}
        for sighting in sightings:
            if match := sighting.match:
                self.present[match.direction].append(sighting)
        self.present = {direction: words for direction, words in self.present.items() if words}
        self.slips: dict[str, Slip] = {}

    def explain(self, finding: Finding, wrong: list[Sighting], decoy: Match | None = None) -> None:
        if wrong:
            self.findings.append(illustrated(finding, smallest(wrong), decoy))
            done = set(map(id, wrong))
            self.open = [sighting for sighting in self.open if id(sighting) not in done]

    def explain_decoys(self, finding: Finding, taken: list[tuple[Sighting, Match]]) -> None:
        if taken:
            best = smallest([sighting for sighting, _ in taken])
            decoy = next(match for sighting, match in taken if sighting is best)
            self.explain(finding, [sighting for sighting, _ in taken], decoy)

    def name(self, directions: list[str]) -> str:
        return "all" if len(directions) == len(self.present) > 2 else listed(directions)

    def found(self, direction: str) -> list[Sighting]:
        """Return a direction's words that were reported somewhere, but not at a decoy."""
        return [
            s
            for s in self.present[direction]
            if s.given.cell and (s.right or not wrapped(s, s.given.direction))
        ]

    def positions(self) -> None:
        found = {d: words for d in self.present if (words := self.found(d))}
        self.slips = choose_slips(found)
        for code, (title, advice) in SLIPS.items():
            directions = [d for d, slip in self.slips.items() if code in slip.codes]
            words = [s for d in directions for s in self.present[d]]
            wrong = [
                s
                for d in directions
                for s in self.present[d]
                if not s.right
                and s.given.cell != s.expected.cell
                and self.slips[d].fits(s, s.match)
            ]
            if wrong:
                title = f"{title.format(self.name(directions))} ({len(wrong)} of {len(words)})"
                self.explain(Finding(code, title[0].upper() + title[1:], advice), wrong)

    def labels(self) -> None:
        wrong, names = [], []
        for direction, slip in self.slips.items():
            words = self.found(direction)
            label = Counter(s.given.direction for s in words).most_common(1)[0][0]
            renamed = [
                s
                for s in words
                if not s.right
                and s.given.direction == label != s.expected.direction
                and slip.fits(s, s.match)
            ]
            if label in STEPS and len(renamed) >= MOSTLY * len(words):
                wrong += renamed
                names.append(f"{direction} words are called {label}")
        if wrong:
            advice = "Follow the word from its first letter. Which way does it run?"
            self.explain(Finding("direction-swapped", listed(names), advice), wrong)

    def missed_directions(self) -> None:
        searched = [d for d in self.present if self.found(d)]
        if not searched and not any(s.given.cell for s in self.sightings):
            advice = "Try your search on one word that you can see in the first row."
            self.explain(Finding("wrong-answer", "No word is ever found", advice), self.open)
        missed = [d for d in self.present if d not in searched and self.plainly_missed(d)]
        if missed and searched:
            wrong = [s for d in missed for s in self.present[d] if s.given.cell is None]
            title = f"{listed(missed)} words are never found ({len(wrong)} missed)"
            advice = "Does your search look that way at all? Print the string that it looks in."
            self.explain(Finding("direction-missed", title, advice), wrong)

    def plainly_missed(self, direction: str) -> bool:
        """One missed word is no pattern if words that run other ways are missed as well."""
        missed = [s for s in self.present[direction] if not s.given.cell]
        others = [s for d in self.present if self.found(d) for s in self.present[d]]
        return len(missed) > 1 or (bool(missed) and all(s.given.cell for s in others))

    def decoys(self) -> None:
        wraps, slants, invented = [], [], []
        for s in self.open:
            across = wrapped(s, s.given.direction) if s.given.cell else []
            slip = self.slips.get(s.given.direction, Slip())
            pointed = [match for match in across if slip.fits(s, match) or Slip().fits(s, match)]
            absent = s.given.cell and not s.expected.cell
            if pointed or (absent and across):
                wraps.append((s, (pointed or across)[0]))
            elif absent and (slanting := s.grid.matches(s.word, DIAGONAL)):
                slants.append((s, slanting[0]))
            elif absent:
                invented.append(s)
        # A search that finds words that are nowhere at all would "find" the decoys too.
        if invented and not any(s.right and not s.expected.cell for s in self.sightings):
            return
        self.explain_decoys(WRAPS, wraps)
        self.explain_decoys(SLANTS, slants)
        lost = [s for s in self.open if not s.given.cell]
        hidden = [s for s in lost if (match := s.match) and wrapped(s, match.direction)]
        if len(hidden) >= MOSTLY * len(lost):
            self.explain(HIDES, hidden)

    def sizes(self) -> None:
        usual = Counter(s.grid.width for s in self.sightings).most_common(1)[0][0]
        unusual = [s for s in self.open if s.grid.width != usual]
        sound = {s.expected.direction for s in self.sightings if s.right}
        sound -= {s.expected.direction for s in self.open if s.grid.width == usual}
        only_there = all(s.expected.direction in sound for s in unusual)
        ever_right = any(s.right and s.match for s in self.sightings if s.grid.width != usual)
        if any(assumes_width(s, usual) for s in unusual) or (only_there and not ever_right):
            self.explain(FIXED_SIZE, unusual)

    def the_rest(self) -> None:
        title, advice = "A word is reported wrongly", "Follow your search by hand for this word."
        outside = [
            s.given.cell for s in self.open if s.given.cell and not s.grid.holds(s.given.cell)
        ]
        if 2 * len(outside) > len(self.open):
            title, advice = "A word is reported outside the grid", "Is that an index, not a row?"
            if any(min(cell) < 0 for cell in outside):
                advice = "What does find return when there is no match, and do you check for it?"
        elif all(not s.expected.cell for s in self.open):
            title = "A word that is not in the puzzle is reported as found"
            advice = "Every letter must match. What does find return when there is no match?"
        elif all(not s.given.cell for s in self.open):
            title = "A word that is in the puzzle is reported as not found"
            if all(touches_edge(s) for s in self.open):
                advice = (
                    "Each missed word touches an edge. Check where your search starts and stops."
                )
        self.explain(Finding("wrong-answer", title, advice, cause="search"), self.open)


def wrapped(sighting: Sighting, direction: str) -> list[Match]:
    return sighting.grid.wrapped_matches(sighting.word, [direction] if direction in STEPS else [])


def touches_edge(sighting: Sighting) -> bool:
    match = sighting.match
    return bool(match and any(map(sighting.grid.on_edge, match.cells)))


def assumes_width(sighting: Sighting, width: int) -> bool:
    """Return whether the answer is the right index, divided by some other grid's width."""
    cell = sighting.expected.cell
    index = cell[0] * sighting.grid.width + cell[1] if cell else 0
    return index > 0 and sighting.given.cell == divmod(index, width) != cell


def diagnose(sightings: list[Sighting]) -> list[Finding]:
    """Return one finding for each mistake that the sightings show."""
    if all(sighting.right for sighting in sightings):
        return []
    diagnosis = Diagnosis(sightings)
    diagnosis.positions()
    diagnosis.labels()
    diagnosis.missed_directions()
    diagnosis.decoys()
    diagnosis.sizes()
    diagnosis.the_rest()
    return diagnosis.findings
