"""What the core asks about an assignment's subject. These answers suit any assignment.

A pack is a subclass that knows more. `grading/packs.py` says which one an assignment uses.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import NOT_RUN, Call, Case, Observation
from grader.grading.model.finding import Code, Finding
from grader.grading.model.verdict import CheckOutcome, Judgement, Verdict
from grader.grading.sandbox.values import matches
from grader.grading.score.cases import Ran, ignores_input, judge_answers
from grader.grading.source.program import Program

if TYPE_CHECKING:
    from grader.grading.run.jobs import ProgramRunner


class Pack:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment

    def codes(self) -> dict[str, Code]:
        """Return its own findings and wordings, which are added to the catalogue."""
        return {}

    def setting_problems(self) -> dict[str, str]:
        """Return what is wrong with each bad key of the settings' `version` table."""
        return dict.fromkeys(self.assignment.version, "is a setting only where there is a pack")

    def belongs_to(self, given: str) -> str:
        """Return the name of another assignment, if an input is plainly for that one."""
        return ""

    def judge_outputs(self, runs: Sequence[Ran], program: Program) -> list[Verdict]:
        """Judge the answers of all the cases, which can be told only beside one another."""
        return judge_answers(runs, program)

    def earns_nothing(self, cases: Sequence[CheckOutcome[Case]], program: Program) -> list[bool]:
        """Return, for each case, whether anything that is right in it is so only by luck."""
        ran = [(one.check, one.seen) for one in cases if one.seen != NOT_RUN]
        return [ignores_input(ran, program)] * len(cases)

    def only_guesses(self, calls: Sequence[CheckOutcome[Call]]) -> bool:
        """Return whether a function gives only such results as are sometimes right for free."""
        return False

    def judge_value(self, call: Call, seen: Observation) -> Verdict:
        exact_types = self.assignment.values.exact_types
        same = seen.plain and matches(seen.value, call.returns, call.tolerance, exact_types)
        if exact_types and seen.kind != call.kind:
            same = False
        printed_instead = False
        if seen.printed and not same and call.returns is not None:
            last = seen.printed.strip().rpartition("\n")[2]
            printed_instead = seen.kind == "NoneType" or last == str(call.returns) != ""
        return Verdict(same, same, same, printed_instead=printed_instead)

    def diagnose(
        self, judgement: Judgement, runs: ProgramRunner, found: list[Finding]
    ) -> list[Finding]:
        """Return the findings so far, with its own symptoms added or put in their place."""
        return found

    def likely_edits(self) -> dict[str, list[str]]:
        """Return the kinds of edit that most often cure each of its own findings."""
        return {}

    def fresh_inputs(self) -> list[str]:
        """Return a few inputs that no case has, the same each time, to try a repair on."""
        return []

    def assert_is_fair(self, arguments: tuple[Any, ...], strings: list[str]) -> bool:
        """Return whether an assert that fails on the solution expects another right answer."""
        return False

    def reworded(self, text: str) -> str:
        """Return a string from a student's assert as the handout would word it."""
        return text
