"""Findings about a student's own tests."""

import builtins
from collections.abc import Iterator

from grader.explain.endings import ending_finding
from grader.model.assignment import Assignment
from grader.model.finding import Finding
from grader.score.student_tests import TestsVerdict, bug_check, count_check
from grader.text import counted, listed

MOST_HINTS = 3


def too_few(verdict: TestsVerdict, assignment: Assignment) -> Iterator[Finding]:
    needed = assignment.tests.asserts_per_function
    short = {name: count for name, count in verdict.counts.items() if count < needed}
    if not short or not assignment.tests.count_points:
        return
    # With no asserts for a function, its bugs go uncaught for that same reason.
    checks = [*map(count_check, short), *(bug_check(name) for name in short if not short[name])]
    has = listed(f"{name} has {count}" for name, count in short.items())
    facts = {"needed": counted(needed, "assert"), "short": has}
    line, form, error = None, "", ""
    if verdict.broken_lines:
        (line, error), form = verdict.broken_lines[0], "broken"
        # Only the type is told: the message comes from a child that holds the solution.
        error = error if hasattr(builtins, error) else "an error"
    finding = Finding("too-few-tests", form=form, facts=facts, error=error, checks=checks)
    yield finding.within(assignment.tests.file, "", line)


def weak_tests(verdict: TestsVerdict, assignment: Assignment) -> Iterator[Finding]:
    hints: dict[str, list[str]] = {}
    for bug, caught in zip(assignment.bugs, verdict.caught):
        if not caught and (verdict.counts[bug.function] or not assignment.tests.count_points):
            hints.setdefault(bug.function, []).append(bug.hint)
    if not hints:
        return
    tips = " ".join(
        f"For {name} you never check {'; '.join(list(dict.fromkeys(own))[:MOST_HINTS])}."
        for name, own in hints.items()
    )
    facts = {"bugs": counted(verdict.caught.count(False), "bug"), "tips": tips}
    checks = list(map(bug_check, hints))
    yield Finding("weak-tests", file=assignment.tests.file, facts=facts, checks=checks)


def test_findings(verdict: TestsVerdict, assignment: Assignment) -> Iterator[Finding]:
    file = assignment.tests.file
    for stop in verdict.stops:
        yield ending_finding(stop, file, assignment.limits)
    if not verdict.ran:
        return
    if lines := verdict.wrong_lines:
        yield Finding("wrong-test", file=file, line=lines[0], lines=lines)
    yield from too_few(verdict, assignment)
    yield from weak_tests(verdict, assignment)
