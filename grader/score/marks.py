"""The `output` group: what the whole program printed for each case."""

from __future__ import annotations

from grader.model.assignment import Assignment
from grader.model.check import Outcome
from grader.model.result import Mark
from grader.model.verdict import Fault, JudgedCall, JudgedCase, Judgement
from grader.run.jobs import SKIPPED
from grader.run.perform import planned_calls
from grader.score.layout import lines_of, same_output
from grader.text import abridged, clip, contrast

MOST_DIFF_LINES = 60


FROM_THE_PROGRAM = ["functions", "output", "rules", "tests"]


Losses = dict[str, float]  # By the name of the check.


def labelled_diff(expected: str, actual: str) -> str:
    from difflib import unified_diff  # 3 ms that a right submission need not pay.

    def shown(text: str) -> list[str]:
        lines = [
            clip(line) + "<- ends in a space" if line.endswith(" ") else clip(line)
            for line in lines_of(text.replace("\r\n", "\n"))[:1000]
        ]
        if text and not text.endswith("\n"):
            lines.append("(no line break at the end)")
        return lines

    diff = list(unified_diff(shown(expected), shown(actual), "expected", "yours", n=1, lineterm=""))
    if len(diff) > MOST_DIFF_LINES:
        diff[MOST_DIFF_LINES:] = ["..."]
    return "\n".join(diff)


def is_exact(judged: JudgedCase, judgement: Judgement) -> bool:
    """A stray None is forgiven when the function that returned it has already been charged."""
    if judged.on_crlf or judgement.never_called or not judged.printout.ending.finished:
        return False
    verdict = judged.verdict
    if verdict.faults == {Fault.STRAY_NONE} and verdict.credit == 1:
        return any(call.returns_no_answer for call in judgement.calls)
    return verdict.exact


def as_student_sees_it(judged: JudgedCase, judgement: Judgement) -> str:
    """Return what the program prints without our help."""
    return "" if judgement.never_called else (judged.on_crlf or judged.printout).text


def output_checks(assignment: Assignment, judgement: Judgement) -> list[Mark]:
    rubric, checks = assignment.output, []
    earnest = [judged.verdict.earnest for judged in judgement.cases]
    # Where a case cannot tell a real answer from a lucky one, the other cases decide.
    earnest_elsewhere = any(earnest) or all(claim is None for claim in earnest)
    for judged in judgement.cases:
        case, verdict = judged.case, judged.verdict
        answer, exact = rubric.answer_points / len(earnest), rubric.exact_points / len(earnest)
        printed = as_student_sees_it(judged, judgement)
        passed = same_output(case.expected, printed, rubric)
        score = 0.0
        if rubric.all_or_nothing:
            score = (answer + exact) * passed
        elif earnest_elsewhere if verdict.earnest is None else verdict.earnest:
            score = answer * verdict.credit + exact * is_exact(judged, judgement)
        check = Mark(case.name, "output", passed, case.hidden, score, answer + exact)
        if judged.printout.ending.kind == "skipped":
            check = check._replace(detail=SKIPPED, skipped=True)
        elif not passed and not case.hidden:
            check = check._replace(detail=labelled_diff(case.expected, printed))
        elif passed and not check.full_marks:
            check = check._replace(detail="The output is right, but the run did not end cleanly.")
        checks.append(check)
    return checks


def unrun_output_checks(assignment: Assignment) -> list[Mark]:
    each = assignment.points["output"] / (len(assignment.cases) or 1)
    return [Mark(case.name, "output", False, case.hidden, 0, each) for case in assignment.cases]


def describe(outcome: Outcome) -> str:
    """Return the call, what it should return and what it did."""
    if outcome.plain:
        did = repr(outcome.value)
    elif outcome.returned:
        did = f"something of type {outcome.kind}"
    else:
        did = f"nothing ({outcome.ending.error or outcome.ending.kind})"
    return f"{clip(outcome.text, 200)}\n{contrast(repr(outcome.call.returns), did)}"


def is_placeholder(calls: list[JudgedCall]) -> bool:
    """Return whether a function says the same thing whatever it is asked, as `return ""` does."""
    outcomes = [call.outcome for call in calls]
    if len({repr(outcome.call.returns) for outcome in outcomes}) < 2:
        return False
    if all(call.verdict.same for call in calls):
        return False
    if all(o.returned for o in outcomes) and len({repr(o.value) for o in outcomes}) == 1:
        return True
    earnest = {call.verdict.earnest for call in calls}
    return False in earnest and True not in earnest


def call_check(outcome: Outcome, passed: bool) -> Mark:
    points = outcome.function.points / len(outcome.function.calls)
    hidden = outcome.call.hidden
    label = f"{outcome.function.name}, hidden call {outcome.number}"
    if not hidden:
        label = (
            f"{outcome.function.name}({', '.join(abridged(repr(a)) for a in outcome.call.args)})"
        )
    return Mark(outcome.check, "functions", passed, hidden, points * passed, points, label=label)


def function_checks(assignment: Assignment, judgement: Judgement) -> list[Mark]:
    # A slip of layout that the output has been charged for is not charged again.
    charged = {fault for judged in judgement.cases for fault in judged.verdict.faults}
    checks = []
    for function in assignment.functions:
        calls = judgement.calls_to(function.name)
        placeholder = is_placeholder(calls)
        for outcome, verdict in calls:
            passed = verdict.credit == 1 and verdict.faults <= charged and not placeholder
            check = call_check(outcome, passed)
            if outcome.ending.kind == "skipped":
                check = check._replace(detail=SKIPPED, skipped=True)
            elif not passed and not outcome.call.hidden:
                check = check._replace(detail=describe(outcome))
            checks.append(check)
    return checks


def unrun_function_checks(assignment: Assignment) -> list[Mark]:
    return [call_check(outcome, False) for outcome in planned_calls(assignment.functions)]


def deducted(checks: list[Mark], name: str, points: float, groups: list[str]) -> list[Mark]:
    """Take the points from the groups in turn, so that none goes under 0."""
    for group in groups:
        taken = min(points, sum(check.score for check in checks if check.group == group))
        if taken > 1e-9:
            checks = [*checks, Mark(name, group, False, False, -taken, 0)]
            points -= taken
    return checks


def losses_in(checks: list[Mark]) -> Losses:
    losses: Losses = {}
    for check in checks:
        if not check.full_marks:
            losses[check.name] = losses.get(check.name, 0) + check.max_score - check.score
    return losses
