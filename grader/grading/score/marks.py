"""The points that each check earns, and those that are taken off afterwards."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from typing import Any

from grader.grading.model.assignment import Assignment, Function
from grader.grading.model.check import Call, Case, Check, Test
from grader.grading.model.result import TINY, Mark
from grader.grading.model.verdict import CheckOutcome, Fault, Flaw, Judgement, Verdict
from grader.grading.sandbox.values import same_output
from grader.grading.score.effects import EFFECTS
from grader.grading.score.lines import lines_of
from grader.grading.score.pack import Pack
from grader.grading.source.parsing import called_name, is_docstring
from grader.grading.source.program import Program
from grader.grading.suite.sentences import in_words
from grader.grading.text import clip, contrast

MOST_DIFF_LINES = 60
PLACEHOLDER = "No points, as this function gives the same result whatever it is asked."
UNCLEAN = "The output is right, but the run did not end cleanly."
LUCKY = "No points, as the program says this whatever it is asked."
SKIPPED = "Not run, for want of time."
ON_IMPORT = "code that fails on import"  # The name of its charge.
FROM_THE_PROGRAM = ["functions", "output", "rules", "tests"]

Losses = dict[str, float]  # By the name of the check.


def labelled_diff(
    expected: str, actual: str, labels: tuple[str, str] = ("expected", "yours")
) -> str:
    from difflib import unified_diff  # 3 ms that a right submission need not pay.

    def shown(text: str) -> list[str]:
        lines = [
            clip(line) + "<- ends in a space" if line.endswith(" ") else clip(line)
            for line in lines_of(text.replace("\r\n", "\n"))[:1000]
        ]
        if text and not text.endswith("\n"):
            lines.append("(no line break at the end)")
        return lines

    diff = list(unified_diff(shown(expected), shown(actual), *labels, n=1, lineterm=""))
    if len(diff) > MOST_DIFF_LINES:
        diff[MOST_DIFF_LINES:] = ["..."]
    return "\n".join(diff)


def describe_test(one: CheckOutcome[Test]) -> str:
    """Return the test's own lines, and what went wrong on the last of them."""
    failure, ending = one.verdict.failure, one.seen.ending
    if failure is None:
        return PLACEHOLDER
    sentence = in_words(failure) or f"it did not finish ({ending.error or ending.kind})"
    return "\n".join([*map(clip, failure.lines.splitlines()), sentence])


def describe_call(one: CheckOutcome[Call]) -> str:
    """Return the call, what it should give and what it did."""
    if one.seen.plain:
        did = repr(one.seen.value)
    elif one.seen.returned:
        did = f"something of type {one.seen.kind}"
    else:
        did = f"nothing ({one.seen.ending.error or one.seen.ending.kind})"
    return f"{clip(one.check.code, 200)}\n{contrast(repr(one.check.returns), did)}"


def as_student_sees_it(one: CheckOutcome[Case], judgement: Judgement) -> str:
    """Return what the program prints without our help."""
    return "" if judgement.never_called else (one.on_crlf or one.seen).printed


def effect_in_words(flaw: Flaw) -> str:
    fault, form, expected, actual, name = flaw
    if fault is Fault.STATUS:
        return f"the exit status is {actual}, and should be {expected}"
    if form == "text":
        return f"{name} differs:\n{labelled_diff(expected, actual)}"
    if form == "bytes":
        return f"{name} differs:\n{contrast(expected, actual)}"
    return f"{name} was not written" if form == "not written" else f"{name} was changed"


def describe_case(one: CheckOutcome[Case], judgement: Judgement) -> str:
    parts = [labelled_diff(one.check.expected, as_student_sees_it(one, judgement))]
    parts += [effect_in_words(flaw) for flaw in one.verdict.flaws if flaw.fault in EFFECTS]
    if one.check.errors not in ("", one.seen.errors):
        parts.append(f"standard error differs:\n{labelled_diff(one.check.errors, one.seen.errors)}")
    return "\n".join(filter(None, parts))


def difference(one: CheckOutcome[Any], judgement: Judgement) -> str:
    if isinstance(one.check, Case):
        return describe_case(one, judgement)
    return describe_call(one) if isinstance(one.check, Call) else describe_test(one)


def mark_of(
    one: CheckOutcome[Check],
    judgement: Judgement,
    assignment: Assignment,
    passed: bool,
    score: float,
) -> Mark:
    mark, skipped, detail = unrun_mark(one.check, assignment), one.seen.ending.kind == "skipped", ""
    if skipped:
        detail = SKIPPED
    elif not passed and not mark.hidden:
        detail = difference(one, judgement)
    elif passed and score < mark.max_score - TINY:
        detail = UNCLEAN if one.verdict.credit else LUCKY
    return mark._replace(
        passed=passed, score=score, detail=detail, skipped=skipped, unchecked=False
    )


def unrun_mark(check: Check, assignment: Assignment) -> Mark:
    group, points = "functions" if check.function else "output", assignment.worth(check)
    mark = Mark(
        check.name, group, False, check.hidden, 0, points, unchecked=True, label=check.label
    )
    if isinstance(check, Test) and (check.gradescope or check.withheld):
        in_sight = {"visibility": "visible"} if check.withheld else {}
        return mark._replace(gradescope={"name": check.title, **in_sight, **check.gradescope})
    return mark


def is_exact(one: CheckOutcome[Case], judgement: Judgement) -> bool:
    """A stray None is forgiven when the function that returned it has already been charged."""
    if one.on_crlf or judgement.never_called or not one.seen.ending.finished:
        return False
    if one.verdict.faults == {Fault.STRAY_NONE} and one.verdict.credit == 1:
        return judgement.lacks_an_answer
    return one.verdict.exact


def diff_agrees(one: CheckOutcome[Case], judgement: Judgement, loosely: bool) -> bool:
    """Return whether the student's own run would show no difference, in anything that is graded."""
    if one.verdict.faults & EFFECTS or one.check.errors not in ("", one.seen.errors):
        return False
    return same_output(one.check.expected, as_student_sees_it(one, judgement), loosely)


def output_marks(assignment: Assignment, judgement: Judgement) -> Iterator[Mark]:
    rubric = assignment.output
    for one in judgement.cases:
        count, passed = len(judgement.cases), diff_agrees(one, judgement, rubric.ignore_whitespace)
        score = 0.0
        if rubric.all_or_nothing:
            score = assignment.worth(one.check) if passed else 0
        elif one.verdict.credit:
            score = rubric.answer_points / count * one.verdict.credit
            if is_exact(one, judgement):
                score += rubric.exact_points / count
        yield mark_of(one, judgement, assignment, passed, score)


def is_placeholder(pack: Pack, calls: list[CheckOutcome[Call]]) -> bool:
    """Return whether a function says the same thing whatever it is asked, as `return ""` does."""
    if len({repr(one.check.returns) for one in calls}) < 2:
        return False
    if all(one.verdict.same for one in calls):
        return False
    if all(one.seen.returned for one in calls) and len({repr(c.seen.value) for c in calls}) == 1:
        return True
    return pack.only_guesses(calls)


def only_prints(function: ast.FunctionDef | None) -> bool:
    steps = [step for step in function.body if not is_docstring(step)] if function else []
    calls = [called_name(getattr(step, "value", step)) for step in steps]
    return set(calls) == {"print"}


def is_unwritten(function: str, tests: list[CheckOutcome[Check]], program: Program) -> bool:
    """An empty function changes no argument and returns None, which some tests are content with."""
    forms = {one.verdict.failure.form for one in tests if one.verdict.failure}
    if "printed instead" in forms and only_prints(program.routines.get(function)):
        return True
    return program.is_unwritten(function) and not all(one.verdict.same for one in tests)


def as_decorated(mark: Mark, test: Test, verdict: Verdict) -> Mark:
    """As on Gradescope, a score that a test sets may be past its weight, or below 0."""
    weight = test.gradescope.get("weight")
    if verdict.score is not None:
        mark = mark._replace(score=verdict.score * (mark.max_score / weight if weight else 1))
    if not mark.passed and "hide_errors" in test.gradescope:
        mark = mark._replace(detail=test.gradescope["hide_errors"])
    if verdict.leaderboard is not None:
        mark = mark._replace(
            gradescope={**mark.gradescope, "leaderboard_value": verdict.leaderboard}
        )
    return mark


def earns_nothing(function: Function, pack: Pack, program: Program, judgement: Judgement) -> bool:
    """A function that is not really written may still pass some checks, by luck."""
    if is_placeholder(pack, judgement.calls_to(function.name)):
        return True
    if not function.tests or program.assignment.is_weighted:  # Then the weights alone decide.
        return False
    return is_unwritten(function.name, judgement.of(function.name), program)


def function_marks(pack: Pack, program: Program, judgement: Judgement) -> Iterator[Mark]:
    # A slip of layout that the output has been charged for is not charged again.
    charged = {fault for one in judgement.cases for fault in one.verdict.faults}
    for function in program.assignment.functions:
        placeholder = earns_nothing(function, pack, program, judgement)
        for one in judgement.of(function.name):
            passed = one.verdict.credit == 1 and one.verdict.faults <= charged and not placeholder
            share: float = 1 if passed else 0
            if isinstance(one.check, Test) and not placeholder:  # Its subtests share its points.
                share = one.verdict.credit
            score = function.worth(one.check) * share
            mark = mark_of(one, judgement, program.assignment, passed, score)
            if placeholder and one.verdict.credit == 1:
                mark = mark._replace(detail=PLACEHOLDER)
            if isinstance(one.check, Test) and one.check.gradescope:
                mark = as_decorated(mark, one.check, one.verdict)
            yield mark


def deducted(checks: list[Mark], name: str, points: float, groups: list[str]) -> list[Mark]:
    """Take the points from the groups in turn, so that none goes under 0."""
    for group in groups:
        taken = min(points, sum(check.score for check in checks if check.group == group))
        if taken > TINY:
            checks = [*checks, Mark(name, group, False, False, -taken, 0)]
            points -= taken
    return checks


def losses_in(checks: list[Mark]) -> Losses:
    losses: Losses = {}
    for check in checks:
        if not check.full_marks:
            losses[check.name] = losses.get(check.name, 0) + check.max_score - check.score
    return losses


def less(losses: Losses, others: Mapping[str, float]) -> Losses:
    """Return what is left of each loss, where anything is."""
    left = {name: lost - others.get(name, 0) for name, lost in losses.items()}
    return {name: lost for name, lost in left.items() if lost > TINY}
