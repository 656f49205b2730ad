"""The word search pack: the core's questions, answered for the three puzzles."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from grader.model.check import Check, Observation
from grader.model.finding import Code, Finding
from grader.model.verdict import Judgement, Verdict
from grader.packs.wordsearch import answers
from grader.packs.wordsearch.codes import CODES
from grader.packs.wordsearch.expected import READERS, UNREAD, Expected
from grader.packs.wordsearch.grid import STEPS
from grader.packs.wordsearch.returned import grid_in, judge_answer
from grader.packs.wordsearch.version import Version, problem_with
from grader.score.pack import Pack
from grader.source.program import Program


class WordSearch(Pack):
    @cached_property
    def version(self) -> Version:
        whole_numbers = self.assignment.fairness.whole_numbers
        version = Version(**self.assignment.version, whole_numbers=whole_numbers)
        if self.assignment.puzzle == "wordgrid" and not version.directions:
            return version._replace(directions={way: way for way in STEPS})
        return version

    def setting_problems(self) -> dict[str, str]:
        problems = {key: problem_with(key, value) for key, value in self.assignment.version.items()}
        return {key: problem for key, problem in problems.items() if problem}

    def belongs_to(self, given: str) -> str:
        kinds = [kind for kind, reader in READERS.items() if reader.input(given)]
        return "" if self.assignment.puzzle in kinds else "".join(kinds[:1])

    def codes(self) -> dict[str, Code]:
        return CODES

    def judge_output(self, given: str, expected: str, printed: str, finished: bool) -> Verdict:
        wanted = Expected(self.assignment.puzzle, given, expected, self.version)
        if wanted.reader is UNREAD and self.assignment.output.aligned_lines:
            return super().judge_output(given, expected, printed, finished)
        return wanted.compare(printed, finished)

    def judge_value(self, check: Check, seen: Observation) -> Verdict:
        return judge_answer(check, seen, super().judge_value(check, seen), self.version)

    def diagnose(
        self, judgement: Judgement, program: Program, found: list[Finding]
    ) -> list[Finding]:
        from grader.packs.wordsearch.blame import with_symptoms  # It loads all of explain/.

        return with_symptoms(judgement, program, found, self.version)

    def fresh_inputs(self) -> list[str]:
        from grader.packs.wordsearch.authoring.inputs import sample_inputs  # Students lack it.

        puzzle, cases = self.assignment.puzzle, self.assignment.cases
        grid = next((p.grid for case in cases for p in READERS[puzzle].input(case.input)), None)
        if grid is None or not all(5 <= side <= 30 for side in (grid.width, grid.height)):
            return []
        return sample_inputs(puzzle, tuple(self.version.directions), f"{grid.width}x{grid.height}")

    def assert_is_fair(self, arguments: tuple[Any, ...], strings: list[str]) -> bool:
        """It is if it expects a true position, though not the one that our solution gives."""
        grid, counted = grid_in(arguments, self.version), self.version.counted
        for text in strings:
            answer = answers.read_any_answer(text, self.version)
            match = answers.match_of(answer, grid) if grid and answer else None
            if grid and answer and match and match.direction in counted:
                return len(grid.matches(answer.word, counted)) > 1
        return False

    def reworded(self, text: str) -> str:
        answer = answers.read_any_answer(text, self.version)
        if answer is None:
            return text
        return answers.standard_line(answer, answers.spelling(answer.word, text), self.version)
