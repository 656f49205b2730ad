"""The word search pack: the core's questions, answered for the three puzzles."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

from grader.grading.model.check import PRINTED, Call, Case, Observation
from grader.grading.model.finding import Code, Finding
from grader.grading.model.verdict import CheckOutcome, Fault, Flaw, Judgement, Verdict
from grader.grading.run.jobs import ProgramRunner
from grader.grading.sandbox.values import same_output
from grader.grading.score.answers import Output, whole_lines
from grader.grading.score.cases import Ran, judge_answers
from grader.grading.score.outputs import without_prompts
from grader.grading.score.pack import Pack
from grader.grading.source.program import Program
from grader.grading.wordsearch import answers
from grader.grading.wordsearch.answers import Answer, Version, problem_with
from grader.grading.wordsearch.codes import CODES, LIKELY_EDITS
from grader.grading.wordsearch.flaws import answer_flaws
from grader.grading.wordsearch.grid import STEPS
from grader.grading.wordsearch.lookup import expected_answer, grid_in, lookup_of
from grader.grading.wordsearch.marking import READERS, Expected


def printed_instead(seen: Observation, expected: Answer, version: Version) -> bool:
    """A result line counts as the result in any wording."""
    texts = seen.printed.strip().rpartition("\n")[2], str(seen.value)
    said, given = (answers.read_answer(text, [expected.word], version) for text in texts)
    return bool(seen.printed) and (seen.kind == "NoneType" or said == expected != given)


def given_answer(value: Any, word: str, version: Version) -> Answer | None:
    if not version.absent and value in ("", None):
        return Answer(word, None)
    if not isinstance(value, str):
        return None
    named = answers.read_answer(value, [word], version)
    return named or answers.read_unnamed_answer(value, word, version)


def judge_answer(check: Call, seen: Observation, plain: Verdict, version: Version) -> Verdict:
    """Return the verdict on a call that searches a square puzzle, or else the `plain` one."""
    expected = expected_answer(check, version)
    if expected is None or not seen.returned:
        return plain
    printed = not plain.same and printed_instead(seen, expected, version)
    plain = plain._replace(printed_instead=printed)
    grid = grid_in(check.args, version)
    given = given_answer(seen.value, expected.word, version)
    if printed or grid is None or given is None or not seen.plain:
        return plain
    want, got = check.returns or "", seen.value or ""
    if not (want or got or plain.same):
        return plain  # One gives None for an absent word, and the other "".
    lookup = lookup_of(grid, expected, given, want, got, version)
    flaws = [] if plain.same else answer_flaws(expected, given, want, got.strip("\n"), version)
    if got != got.strip("\n") and not plain.same:
        flaws.append(Flaw(Fault.BLANK_LINE, "returned"))
    return Verdict(lookup.right, plain.same, lookup.right and not flaws, flaws, evidence=lookup)


# Every student, and every edited copy of a program, meets the same cases.
MOST_KEPT = 64
read_expected = lru_cache(maxsize=MOST_KEPT)(Expected)


class WordSearch(Pack):
    @cached_property
    def version(self) -> Version:
        version = Version(**self.assignment.version)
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

    def judge_outputs(self, runs: Sequence[Ran], program: Program) -> list[Verdict]:
        return [self.judge_output(case, seen, program) for case, seen in runs]

    def judge_output(self, case: Case, seen: Observation, program: Program) -> Verdict:
        expected = without_prompts(case.expected, case.prompts)
        printed = without_prompts(seen.printed, seen.prompts)
        if same_output(case.expected, seen.printed, self.assignment.output.ignore_whitespace):
            printed = expected
        wanted = read_expected(self.assignment.puzzle, case.input, expected, self.version)
        if wanted.is_readable:
            return wanted.compare(printed, seen.ending.finished and bool(seen.printed.strip()))
        lines = {PRINTED: whole_lines(Output(expected, ""), exactly=False)}
        return judge_answers([(case._replace(answers=lines), seen)], program)[0]

    def earns_nothing(self, cases: Sequence[CheckOutcome[Case]], program: Program) -> list[bool]:
        """To say "not found" earns credit only from a program that also finds words."""
        marks = [one.verdict.evidence for one in cases]
        searched = [own.searched if own else True for own in marks]
        finds = any(searched) or all(own is None for own in searched)
        return [not (finds if own is None else own) for own in searched]

    def only_guesses(self, calls: Sequence[CheckOutcome[Call]]) -> bool:
        lookups = [one.verdict.evidence for one in calls if one.verdict.evidence]
        is_asked = any(lookup.expected.cell for lookup in lookups)
        return is_asked and not any(lookup.given.cell for lookup in lookups)

    def judge_value(self, check: Call, seen: Observation) -> Verdict:
        return judge_answer(check, seen, super().judge_value(check, seen), self.version)

    def diagnose(
        self, judgement: Judgement, runs: ProgramRunner, found: list[Finding]
    ) -> list[Finding]:
        from grader.grading.feedback.evidence import Evidence
        from grader.grading.wordsearch.blame import with_symptoms  # It loads all of feedback/.

        return with_symptoms(judgement, Evidence(self, runs, judgement), found, self.version)

    def likely_edits(self) -> dict[str, list[str]]:
        return LIKELY_EDITS

    def fresh_inputs(self) -> list[str]:
        from grader.grading.wordsearch.generator.inputs import sample_inputs  # Students lack it.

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
