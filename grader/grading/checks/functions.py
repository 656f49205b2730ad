"""The `functions` group: what each required function returned when we called it."""

from __future__ import annotations

from grader.grading.observe import Outcome, planned_calls
from grader.grading.runs import SKIPPED
from grader.model.assignment import Assignment
from grader.model.result import Check
from grader.model.verdict import JudgedCall, Judgement
from grader.text import abridged, clip, contrast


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


def call_check(outcome: Outcome, passed: bool) -> Check:
    points = outcome.function.points / len(outcome.function.calls)
    hidden = outcome.call.hidden
    label = f"{outcome.function.name}, hidden call {outcome.number}"
    if not hidden:
        label = (
            f"{outcome.function.name}({', '.join(abridged(repr(a)) for a in outcome.call.args)})"
        )
    return Check(outcome.check, "functions", passed, hidden, points * passed, points, label=label)


def function_checks(assignment: Assignment, judgement: Judgement) -> list[Check]:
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


def unrun_function_checks(assignment: Assignment) -> list[Check]:
    return [call_check(outcome, False) for outcome in planned_calls(assignment.functions)]
