"""Mark a puzzle's output against the expected one: layout first, then the answers under it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.grading.model.verdict import Fault, Flaw, Verdict
from grader.grading.score import lines
from grader.grading.score.lines import NO_LINE
from grader.grading.wordsearch import facts, grid
from grader.grading.wordsearch.answers import Answer, Version
from grader.grading.wordsearch.facts import Fact, Pairing, pair_up
from grader.grading.wordsearch.flaws import order_flaws, pair_flaws, unglue, unpaired_flaws
from grader.grading.wordsearch.grid import Grid, Puzzle
from grader.grading.wordsearch.lookup import Lookup, lookup_of


class Framed(NamedTuple):
    """A word that fills a frame, and the line that wrongly says it does not, if there is one."""

    grid: Grid
    word: str
    denial: str


class Marks(NamedTuple):
    credit: float  # From 0 to 1.
    searched: bool | None  # Whether it claimed a word that is there; None if no word is.
    lookups: list[Lookup]
    flaws: list[Flaw]
    framed: Sequence[Framed] = ()


def expected_on(pairing: Pairing, topic: str) -> list[Fact]:
    return [f for f in [*(want for want, _ in pairing.pairs), *pairing.missing] if f.topic == topic]


def wrong_on(pairing: Pairing, topic: str) -> list[tuple[Fact, Fact]]:
    return [(a, b) for a, b in pairing.pairs if a.topic == topic and a.value != b.value]


def share_right(pairing: Pairing, topic: str) -> float:
    total = len(expected_on(pairing, topic))
    right = sum(a.topic == topic and a.value == b.value for a, b in pairing.pairs)
    return right / total if total else 1


def mark_words(pairing: Pairing, puzzles: list[Puzzle], version: Version) -> Marks:
    grid, facts = puzzles[0].grid, expected_on(pairing, "word")
    lookups = [
        lookup_of(grid, a.value, b.value, a.text, b.text, version)
        for a, b in pairing.pairs
        if isinstance(a.value, Answer) and isinstance(b.value, Answer)
    ]
    any_there = any(isinstance(fact.value, Answer) and fact.value.cell for fact in facts)
    searched = any(s.expected.cell and s.given.cell for s in lookups) if any_there else None
    return Marks(sum(s.right for s in lookups) / len(facts), searched, lookups, [])


def mark_rectangle(pairing: Pairing, puzzles: list[Puzzle], version: Version) -> Marks:
    """The words are worth three fifths; the leftover grid and the summary a fifth each."""
    words = mark_words(pairing, puzzles, version)
    rest = share_right(pairing, "leftover") + share_right(pairing, "summary")
    # Each block is made from the one before, so only the first that is wrong is a mistake.
    flaws = [
        Flaw(Fault.OTHER, "leftover", want.text, got.text, f"row {want.subject}")
        for want, got in wrong_on(pairing, "leftover")[:1]
    ] or [Flaw(Fault.OTHER, a.subject, a.text, b.text) for a, b in wrong_on(pairing, "summary")]
    credit = (3 * words.credit + rest) / 5
    return words._replace(credit=credit, flaws=flaws if words.credit == 1 else [])


def frame_flaws(pairing: Pairing, any_missed: bool) -> list[Flaw]:
    if absent := [fact for fact in pairing.missing if fact.topic == "absent"]:
        return [Flaw(Fault.OTHER, "no frame", absent[0].text, NO_LINE)]
    rows = [] if any_missed else wrong_on(pairing, "frozen")
    return [Flaw(Fault.OTHER, "frozen", want.text, got.text) for want, got in rows[:1]]


def mark_frames(pairing: Pairing, puzzles: list[Puzzle], version: Version) -> Marks:
    """Which words have a frame is worth half, and the frozen rows the other half."""
    words = {f"{n} {word}" for n, puzzle in enumerate(puzzles) for word in puzzle.words}
    absent = {fact.subject for fact in expected_on(pairing, "absent")}
    missed = [f for f in pairing.extra if f.topic == "absent" and f.subject in words - absent]
    wrong = {fact.subject for fact in missed + pairing.missing if fact.topic == "absent"}
    # Saying nothing is how a word is reported found, so it counts only where rows were printed.
    printed = {a.subject.split()[0] for a, _ in pairing.pairs if a.topic == "frozen"}
    right = sum(word.split()[0] in printed for word in words - wrong)
    credit = ((right / len(words) if words else 1) + share_right(pairing, "frozen")) / 2
    whole_rows = {row for puzzle in puzzles for row in puzzle.grid.rows}
    thawed = any(
        a.topic == "frozen" and b.value not in whole_rows and (b.value or not a.value)
        for a, b in pairing.pairs
    )
    searched = thawed if words - absent else None
    denials = {fact.subject: fact.text for fact in missed}
    framed = [
        Framed(puzzle.grid, word, denials.get(f"{number} {word}", ""))
        for number, puzzle in enumerate(puzzles)
        for word in puzzle.words
        if f"{number} {word}" not in absent and str(number) in printed
    ]
    return Marks(credit, searched, [], frame_flaws(pairing, bool(missed)), framed)


class Reader(NamedTuple):
    """How to read and mark one kind of puzzle."""

    input: Callable[[str], list[Puzzle]]
    output: Callable[[list[str], list[Puzzle], Version], list[Fact]]
    mark: Callable[[Pairing, list[Puzzle], Version], Marks]


READERS = {
    "wordsearch": Reader(grid.read_square, facts.square_facts, mark_words),
    "wordgrid": Reader(grid.read_rectangle, facts.rectangle_facts, mark_rectangle),
    "wordframe": Reader(grid.read_frames, facts.frame_facts, mark_frames),
}


class Expected:
    """A case's output, read as facts."""

    def __init__(self, kind: str, given: str, text: str, version: Version) -> None:
        self.text, self.lines, self.version = text, lines.lines_of(text), version
        self.reader = READERS[kind]
        self.puzzles = self.reader.input(given)
        self.facts = self.reader.output(self.lines, self.puzzles, version) if self.puzzles else []
        self.is_readable = any(fact.topic in ("word", "frozen") for fact in self.facts)
        # How much of the first line must be right for the rest of it to be taken for a prompt.
        self.width = self.puzzles[0].grid.width if self.puzzles and kind == "wordsearch" else 1000

    def mark(self, pairing: Pairing) -> Marks:
        return self.reader.mark(pairing, self.puzzles, self.version)

    def flaws(self, pairing: Pairing, printed: list[str], finished: bool) -> list[Flaw]:
        letters = self.puzzles[0].grid.text if self.puzzles else ""
        flaws = list(unpaired_flaws(pairing, letters, finished, self.version))
        for want, got in pairing.pairs:
            flaws += pair_flaws(want, got, self.version)
        return flaws + order_flaws(pairing, self.lines, printed) if finished else flaws

    def differs_only_in_positions(self, pairing: Pairing, printed: list[str]) -> bool:
        others = {
            want.place: got.text
            for want, got in pairing.pairs
            if isinstance(want.value, Answer) and want.value != got.value
        }
        return bool(others) and [others.get(i, t) for i, t in enumerate(self.lines)] == printed

    def compare(self, actual: str, finished: bool) -> Verdict:
        if actual == self.text:
            marks = self.mark(Pairing(list(zip(self.facts, self.facts)), [], []))
            return Verdict(marks.credit, False, False, [], evidence=marks)
        printed, flaws = unglue(lines.lines_of(actual), self.lines, self.width)
        pairing = pair_up(self.facts, self.reader.output(printed, self.puzzles, self.version))
        flaws += self.flaws(pairing, printed, finished)
        if finished and not pairing.extra:
            flaws += lines.last_break_flaws(self.text, actual)
        marks = self.mark(pairing)
        exact = marks.credit == 1 and self.differs_only_in_positions(pairing, printed)
        if finished:
            flaws += marks.flaws
        else:  # Words that a crash cut off say nothing about the search.
            marks = marks._replace(lookups=[s for s in marks.lookups if s.given_line])
        return Verdict(marks.credit, False, exact, flaws, evidence=marks)
