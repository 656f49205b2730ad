"""The points that each check earns, and those that are taken off afterwards."""

import ast
from collections.abc import Iterator, Mapping

from grader.grading.model.assignment import Output
from grader.grading.model.check import Check
from grader.grading.model.result import TINY, Mark
from grader.grading.model.verdict import Fault, Flaw, Judged, Judgement
from grader.grading.run.jobs import SKIPPED
from grader.grading.sandbox.values import same_output
from grader.grading.score.effects import EFFECTS
from grader.grading.score.lines import lines_of
from grader.grading.score.sentences import in_words
from grader.grading.source.parsing import does_something
from grader.grading.source.program import Program
from grader.grading.text import clip, contrast

MOST_DIFF_LINES = 60
MOST_STEPS = 8
PLACEHOLDER = "No points, as this function gives the same result whatever it is asked."
IN_A_ROW = "with the other tests, "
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


def describe_test(one: Judged) -> str:
    found = one.verdict.mismatch
    if found is None:
        return PLACEHOLDER
    sentence = (
        in_words(found) or f"it did not finish ({one.seen.ending.error or one.seen.ending.kind})"
    )
    steps = [clip(step) for step in found.steps[-MOST_STEPS:] if step != found.after]
    return "\n".join([*steps, IN_A_ROW + sentence if one.verdict.only_in_a_row else sentence])


def describe(one: Judged) -> str:
    """Return the steps, what they should give and what they did."""
    if one.check.test:
        return describe_test(one)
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


def effect_in_words(flaw: Flaw) -> str:
    fault, form, expected, actual, name = flaw
    if fault is Fault.STATUS:
        return f"the exit status is {actual}, and should be {expected}"
    if form == "text":
        return f"`{name}` differs:\n{labelled_diff(expected, actual)}"
    if form == "bytes":
        return f"`{name}` differs:\n{contrast(expected, actual)}"
    return f"`{name}` was not written" if form == "not written" else f"`{name}` was changed"


def difference(one: Judged, judgement: Judgement) -> str:
    if one.check.steps:
        return describe(one)
    parts = [labelled_diff(one.check.expected.printed, as_student_sees_it(one, judgement))]
    parts += [effect_in_words(flaw) for flaw in one.verdict.flaws if flaw.fault in EFFECTS]
    return "\n".join(filter(None, parts))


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
        passed = passed and not one.verdict.faults & EFFECTS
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


def is_unwritten(function: str, tests: list[Judged], program: Program) -> bool:
    """An empty function changes no argument and returns None, which some tests are content with."""
    node = program.routines.get(function)
    if node is None or does_something(node) or any(isinstance(s, ast.Raise) for s in node.body):
        return False
    return not all(one.verdict.same for one in tests)


def function_marks(program: Program, judgement: Judgement) -> Iterator[Mark]:
    # A slip of layout that the output has been charged for is not charged again.
    charged = {fault for one in judgement.cases for fault in one.verdict.faults}
    for function in program.assignment.functions:
        calls = judgement.calls_to(function.name)
        placeholder = is_placeholder([one for one in calls if not one.check.test])
        if function.tests and is_unwritten(function.name, calls, program):
            placeholder = True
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
