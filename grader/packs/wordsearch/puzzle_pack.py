"""The word search pack: the core's questions, answered for the three puzzles."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from grader.model.assignment import Case
from grader.model.check import Outcome
from grader.model.verdict import Judgement, Verdict
from grader.packs.wordsearch import answers
from grader.packs.wordsearch.expected import READERS, UNREAD, Expected
from grader.packs.wordsearch.grid import STEPS
from grader.packs.wordsearch.returned import grid_in, judge_answer
from grader.packs.wordsearch.version import Version, problem_with
from grader.score.pack import Pack
from grader.source.program import Program

if TYPE_CHECKING:
    from grader.model.finding import Code, Finding


class WordSearch(Pack):
    @cached_property
    def version(self) -> Version:
        version = Version(
            **self.assignment.version, whole_numbers=self.assignment.fairness.whole_numbers
        )
        if self.assignment.puzzle == "wordgrid" and not version.directions:
            return version._replace(directions={way: way for way in STEPS})
        return version

    def setting_problems(self) -> dict[str, str]:
        problems = {key: problem_with(key, value) for key, value in self.assignment.version.items()}
        return {key: problem for key, problem in problems.items() if problem}

    def belongs_to(self, case: Case) -> str:
        kinds = [kind for kind, reader in READERS.items() if reader.input(case.input)]
        return "" if self.assignment.puzzle in kinds else "".join(kinds[:1])

    def codes(self) -> dict[str, Code]:
        from grader.packs.wordsearch.codes import CODES

        return CODES

    def judge_output(self, case: Case, expected: str, printed: str, finished: bool) -> Verdict:
        wanted = Expected(self.assignment.puzzle, case.input, expected, self.version)
        if wanted.reader is UNREAD and self.assignment.output.aligned_lines:
            return super().judge_output(case, expected, printed, finished)
        return wanted.compare(printed, finished)

    def judge_call(self, outcome: Outcome) -> Verdict:
        return judge_answer(outcome, super().judge_call(outcome), self.version)

    def diagnose(
        self, judgement: Judgement, program: Program, found: list[Finding]
    ) -> list[Finding]:
        from grader.packs.wordsearch.blame import with_symptoms

        return with_symptoms(judgement, program, found, self.version)

    def fresh_inputs(self) -> list[str]:
        from grader.packs.wordsearch.authoring.inputs import sample_inputs

        puzzle, cases = self.assignment.puzzle, self.assignment.cases
        first = next((p for case in cases for p in READERS[puzzle].input(case.input)), None)
        if (
            first is None
            or not 5
            <= min(first.grid.width, first.grid.height)
            <= max(first.grid.width, first.grid.height)
            <= 30
        ):
            return []
        size = f"{first.grid.width}x{first.grid.height}"
        return sample_inputs(puzzle, tuple(self.version.directions), size)

    def assert_is_fair(self, arguments: tuple[Any, ...], strings: list[str]) -> bool:
        """It is if it expects a true position, though not the one that our solution gives."""
        grid, counted = grid_in(list(arguments), self.version), self.version.counted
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
