"""The points that each check earns, and those that are taken off afterwards."""

from collections.abc import Iterator, Mapping

from grader.model.assignment import Function, Output
from grader.model.check import Check
from grader.model.result import TINY, Mark
from grader.model.verdict import Fault, Judged, Judgement
from grader.run.jobs import SKIPPED
from grader.sandbox.values import same_output
from grader.score.lines import lines_of
from grader.text import clip, contrast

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


def describe(one: Judged) -> str:
    """Return the steps, what they should give and what they did."""
    if one.seen.plain:
        did = repr(one.seen.value)
    elif one.seen.returned:
        did = f"something of type {one.seen.kind}"
    else:
        did = f"nothing ({one.seen.ending.error or one.seen.ending.kind})"
    return f"{clip(one.check.steps, 200)}\n{contrast(repr(one.check.expected.value), did)}"


def as_student_sees_it(one: Judged, judgement: Judgement) -> str:
    """Return what the program prints without our help."""
    return "" if judgement.never_called else (one.on_crlf or one.seen).printed


def difference(one: Judged, judgement: Judgement) -> str:
    if one.check.steps:
        return describe(one)
    return labelled_diff(one.check.expected.printed, as_student_sees_it(one, judgement))


def mark_of(one: Judged, judgement: Judgement, passed: bool, score: float) -> Mark:
    check, skipped, detail = one.check, one.seen.ending.kind == "skipped", ""
    if skipped:
        detail = SKIPPED
    elif not passed and not check.hidden:
        detail = difference(one, judgement)
    elif passed and score < check.points - TINY:
        detail = "The output is right, but the run did not end cleanly."
    name, group, points, label = check.name, check.group, check.points, check.label
    return Mark(name, group, passed, check.hidden, score, points, detail, skipped, label=label)


def unrun_mark(check: Check) -> Mark:
    name, group, label = check.name, check.group, check.label
    return Mark(name, group, False, check.hidden, 0, check.points, unchecked=True, label=label)


def is_exact(one: Judged, judgement: Judgement) -> bool:
    """A stray None is forgiven when the function that returned it has already been charged."""
    if one.on_crlf or judgement.never_called or not one.seen.ending.finished:
        return False
    if one.verdict.faults == {Fault.STRAY_NONE} and one.verdict.credit == 1:
        return any(call.returns_no_answer for call in judgement.calls)
    return one.verdict.exact


def output_marks(rubric: Output, judgement: Judgement) -> Iterator[Mark]:
    claims = [one.verdict.earnest for one in judgement.cases]
    for one in judgement.cases:
        earnest, printed = one.verdict.earnest, as_student_sees_it(one, judgement)
        if earnest is None:  # It cannot tell a real answer from a lucky one, so the others decide.
            earnest = any(claims) or all(claim is None for claim in claims)
        passed = same_output(one.check.expected.printed, printed, rubric.ignore_whitespace)
        score = 0.0
        if rubric.all_or_nothing:
            score = one.check.points if passed else 0
        elif earnest:
            score = rubric.answer_points / len(claims) * one.verdict.credit
            if is_exact(one, judgement):
                score += rubric.exact_points / len(claims)
        yield mark_of(one, judgement, passed, score)


def is_placeholder(calls: list[Judged]) -> bool:
    """Return whether a function says the same thing whatever it is asked, as `return ""` does."""
    if len({repr(one.check.expected.value) for one in calls}) < 2:
        return False
    if all(one.verdict.same for one in calls):
        return False
    if all(one.seen.returned for one in calls) and len({repr(c.seen.value) for c in calls}) == 1:
        return True
    earnest = {one.verdict.earnest for one in calls}
    return False in earnest and True not in earnest


def function_marks(functions: list[Function], judgement: Judgement) -> Iterator[Mark]:
    # A slip of layout that the output has been charged for is not charged again.
    charged = {fault for one in judgement.cases for fault in one.verdict.faults}
    for function in functions:
        calls = judgement.calls_to(function.name)
        placeholder = is_placeholder(calls)
        for one in calls:
            passed = one.verdict.credit == 1 and one.verdict.faults <= charged and not placeholder
            yield mark_of(one, judgement, passed, one.check.points if passed else 0)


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
