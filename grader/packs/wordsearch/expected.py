"""Compare a puzzle's output with the expected output: layout first, then the answers under it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from grader.model.verdict import Flaw, Verdict
from grader.packs.wordsearch import facts, marking, puzzles
from grader.packs.wordsearch.answers import Answer
from grader.packs.wordsearch.facts import Fact, Pairing, pair_up, plain_facts
from grader.packs.wordsearch.flaws import order_flaws, pair_flaws, unglue, unpaired_flaws
from grader.packs.wordsearch.puzzles import Puzzle
from grader.packs.wordsearch.version import Version
from grader.score import layout


class Reader(NamedTuple):
    """How to read and mark one kind of puzzle."""

    input: Callable[[str], list[Puzzle]]
    output: Callable[[list[str], list[Puzzle], Version], list[Fact]]
    mark: Callable[[Pairing, list[Puzzle], Version], marking.Marks]


READERS = {
    "wordsearch": Reader(puzzles.read_square, facts.square_facts, marking.mark_words),
    "wordgrid": Reader(puzzles.read_rectangle, facts.rectangle_facts, marking.mark_rectangle),
    "wordframe": Reader(puzzles.read_frames, facts.frame_facts, marking.mark_frames),
}
UNREAD = Reader(lambda given: [], lambda lines, *_: plain_facts(lines), marking.mark_lines)


class Expected:
    """A case's output read as facts, or as plain lines if it holds no answers that we know."""

    def __init__(self, kind: str, given: str, text: str, version: Version) -> None:
        self.text, self.lines, self.version = text, layout.lines_of(text), version
        self.reader = READERS[kind]
        self.puzzles = self.reader.input(given)
        self.facts = self.reader.output(self.lines, self.puzzles, version) if self.puzzles else []
        if not any(fact.topic in ("word", "frozen") for fact in self.facts):
            self.reader, self.facts = UNREAD, plain_facts(self.lines)
        # How much of the first line must be right for the rest of it to be taken for a prompt.
        self.width = self.puzzles[0].grid.width if self.puzzles and kind == "wordsearch" else 1000

    def mark(self, pairing: Pairing) -> marking.Marks:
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
            return Verdict(marks.credit, False, False, [], marks.searched, evidence=marks)
        printed, flaws = unglue(layout.lines_of(actual), self.lines, self.width)
        pairing = pair_up(self.facts, self.reader.output(printed, self.puzzles, self.version))
        flaws += self.flaws(pairing, printed, finished)
        if finished and not pairing.extra:
            flaws += layout.last_break_flaws(self.text, actual)
        marks = self.mark(pairing)
        exact = marks.credit == 1 and self.differs_only_in_positions(pairing, printed)
        if finished:
            flaws += marks.flaws
        else:  # Words that a crash cut off say nothing about the search.
            marks = marks._replace(sightings=[s for s in marks.sightings if s.given_line])
        return Verdict(marks.credit, False, exact, flaws, marks.searched, evidence=marks)
