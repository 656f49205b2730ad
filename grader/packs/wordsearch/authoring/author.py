"""The word search pack's part in setting an assignment."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from grader.authoring.author import Author, Order
from grader.packs.wordsearch.authoring.generate import make_inputs
from grader.packs.wordsearch.compare import READERS
from grader.packs.wordsearch.grid import STEPS
from grader.packs.wordsearch.pack import WordSearch
from grader.packs.wordsearch.version import Version
from grader.text import counted

ANSWERS = {
    "wordsearch": 'Each right answer, on your cases and on hidden ones. Saying "not found" for'
    " everything earns nothing.",
    "wordgrid": "On each case, yours or hidden: 60% for the words, 20% for the rows of the"
    " leftover grid and 20% for the summary lines.",
    "wordframe": "On each case, yours or hidden: half for knowing which words have a frame, and"
    " half for the rows of frozen letters.",
}


class WordSearchAuthor(Author):
    generates = True

    @cached_property
    def version(self) -> Version:
        return Version(**self.assignment.version)

    def inputs(self, order: Order) -> dict[str, str]:
        return make_inputs(self.assignment.puzzle, list(self.version.directions), *order)

    def directions_that_count(self) -> set[str]:
        """Where the settings do not say, the answers show whether a diagonal counts."""
        directions = set(STEPS if self.assignment.puzzle == "wordgrid" else self.version.counted)
        for case in self.assignment.cases:
            marks = (
                WordSearch(self.assignment)
                .judge_output(case, case.expected, case.expected, True)
                .evidence
            )
            directions |= (
                {s.match.direction for s in marks.sightings if s.match} if marks else set()
            )
        return directions

    def position_problems(self) -> Iterator[str]:
        directions = self.directions_that_count()
        for case in self.assignment.cases:
            for puzzle in READERS[self.assignment.puzzle].input(case.input):
                for word in puzzle.words:
                    places = len(puzzle.grid.matches(word, directions))
                    if places > 1:
                        yield f"{word} has {places} positions in {case.name}"

    def claims(self) -> dict[str, Iterator[str]]:
        if self.assignment.puzzle == "wordframe":  # There the rules say which frame a word claims.
            return {}
        cases = counted(len(self.assignment.cases), "case")
        return {f"no word has two positions in {cases}": self.position_problems()}

    def handout_parts(self) -> dict[str, str]:
        return {"answers": ANSWERS[self.assignment.puzzle]}
