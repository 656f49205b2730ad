"""What the core asks about an assignment's subject. These answers suit any assignment.

A pack is a subclass that knows more. `grader.packs` says which one an assignment uses.
"""

from typing import Any

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Call, Observation
from grader.grading.model.finding import Code, Finding
from grader.grading.model.verdict import Judgement, Verdict
from grader.grading.sandbox.values import matches
from grader.grading.score.lines import judge_lines
from grader.grading.source.program import Program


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

    def judge_output(self, given: str, expected: str, printed: str, finished: bool) -> Verdict:
        """Judge two outputs with their prompts taken out. `finished` is false after a crash."""
        return judge_lines(expected, printed, finished, self.assignment.output.ignore_whitespace)

    def judge_value(self, call: Call, seen: Observation) -> Verdict:
        exact_types = self.assignment.values.exact_types
        same = seen.plain and matches(seen.value, call.returns, call.tolerance, exact_types)
        if exact_types and seen.kind != call.kind:
            same = False
        printed_instead = False
        if seen.printed and not same and call.returns is not None:
            last = seen.printed.strip().rpartition("\n")[2]
            printed_instead = seen.kind == "NoneType" or last == str(call.returns) != ""
        return Verdict(same, same, same, genuine=None, printed_instead=printed_instead)

    def diagnose(
        self, judgement: Judgement, program: Program, found: list[Finding]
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
