"""Findings that need no failed check: rules that are broken, and weak or wrong tests."""

import builtins
from collections.abc import Iterator

from grader.grading.assess.scoring import Scored
from grader.grading.feedback.endings import ending_finding
from grader.grading.feedback.failed_tests import missing_function
from grader.grading.feedback.nudges import REMARKS
from grader.grading.model.assignment import Assignment
from grader.grading.model.finding import Finding
from grader.grading.model.result import rounded
from grader.grading.score.marks import ON_IMPORT
from grader.grading.score.rules import Use, rule_names
from grader.grading.score.shortcuts import CAP
from grader.grading.score.student_tests import NO_FUNCTION, TestsVerdict, bug_check, count_check
from grader.grading.source.parsing import called_name
from grader.grading.source.program import Program
from grader.grading.text import clip, counted, listed

MOST_HINTS = 3


def forfeited_checks(functions: list[str], scored: Scored) -> list[str]:
    lost = [name for name in functions if name in scored.shortcuts.forfeited]
    return [one.check.name for one in scored.judgement.outcomes if one.check.function in lost]


def cap_remarks(scored: Scored) -> list[str]:
    cap = scored.pack.assignment.fairness.cap
    return [REMARKS["cap"].format(cap=cap)] if any(c.name == CAP for c in scored.checks) else []


def banned_finding(kind: Use, lines: list[int], scored: Scored) -> Finding:
    """Return one finding for a construct in a file, with all its lines."""
    rules, forfeited = scored.pack.assignment.rules, scored.shortcuts.forfeited
    lost = [name for name, uses in forfeited.items() if kind in map(without_line, uses)]
    facts, form = {"name": clip(kind.name)}, kind.form
    if form == "import" and rules.allowed_imports:
        facts["allowed"] = listed(rules.allowed_imports)
    elif form == "import":
        form = "any import"
    remarks = [REMARKS["forfeited"].format(functions=listed(lost))] if lost else []
    return Finding(
        "banned-construct",
        file=kind.file,
        line=lines[0],
        lines=lines,
        cause=f"{kind.file} {kind.name or kind.form}",
        form=form,
        facts=facts,
        checks=[rule_names(rules)[kind.rule], CAP, *forfeited_checks(lost, scored)],
        remarks=remarks + cap_remarks(scored),
    )


def without_line(use: Use) -> Use:
    return use._replace(line=0)


def rule_findings(scored: Scored) -> Iterator[Finding]:
    program, names = scored.program, rule_names(scored.pack.assignment.rules)
    uses, lacking, guard = scored.breaches
    for kind in dict.fromkeys(map(without_line, uses)):
        lines = sorted({use.line for use in uses if without_line(use) == kind})
        yield banned_finding(kind, lines, scored)
    for function, construct in lacking:
        check = names[f"{function} {construct}"]
        if function not in program.routines:
            yield missing_function(function, program).explaining([check])
            continue
        finding = Finding(
            "missing-construct",
            cause=check,
            facts={"construct": construct},
            remarks=cap_remarks(scored),
        )
        finding = finding.explaining([check, CAP, *forfeited_checks([function], scored)])
        line = program.routines[function].lineno
        yield finding.within(program.file_of(function), function, line)
    if guard and guard.form == "no main":
        yield missing_function("main", program).explaining([names["guard"]])
    elif guard:
        finding = Finding("no-main-guard", form=guard.form, checks=[names["guard"], ON_IMPORT])
        yield finding.within(guard.file, "", guard.line or None)
    if (ending := scored.judgement.on_import) and not guard:
        file, line, _ = ending.frames[0]
        finding = Finding("no-main-guard", form="import", error=ending.error, checks=[ON_IMPORT])
        example = f"it stops with {ending.error}" if ending.error not in ("", "OSError") else ""
        yield finding.within(file, "", line)._replace(example=example)
    if scored.shortcuts.copied:
        yield Finding("hard-coded", file=program.main.name, checks=scored.shortcuts.copied)


def too_few(verdict: TestsVerdict, assignment: Assignment, wrong: list[str]) -> Iterator[Finding]:
    """`wrong` has the function of each wrong assert, which needs only to be put right."""
    needed = assignment.tests.asserts_per_function
    short = {n: count for n, count in verdict.counts.items() if count + wrong.count(n) < needed}
    if not verdict.counts:
        yield Finding("too-few-tests", form="no function", checks=[count_check(NO_FUNCTION)])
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
    if missed := sum(short.get(bug.function) == 0 for bug in assignment.bugs):
        points = rounded(assignment.tests.bug_points * missed / len(assignment.bugs))
        finding = finding.remarking(REMARKS["no asserts"].format(points=points))
    yield finding.within(assignment.tests.file, "", line)


def weak_tests(verdict: TestsVerdict, assignment: Assignment) -> Iterator[Finding]:
    hints: dict[str, list[str]] = {}
    for bug, caught in zip(assignment.bugs, verdict.caught):
        if not caught and (verdict.counts[bug.function] or not assignment.tests.count_points):
            hints.setdefault(bug.function, []).append(bug.hint)
    if not hints:
        return
    tips = " ".join(
        f"For {name}, no right assert checks {'; '.join(list(dict.fromkeys(own))[:MOST_HINTS])}."
        for name, own in hints.items()
    )
    facts = {"bugs": counted(verdict.caught.count(False), "bug"), "tips": tips}
    checks = list(map(bug_check, hints))
    yield Finding("weak-tests", file=assignment.tests.file, facts=facts, checks=checks)


def functions_on(line: int, program: Program) -> list[str]:
    calls = program.tests.calls_on(line) if program.tests else []
    return sorted(set(map(called_name, calls)) & program.routines.keys())


def failing_on_their_own(verdict: TestsVerdict, scored: Scored) -> list[int]:
    """Return the lines at which the tests stop on the student's own code, with no finding why."""
    program, assignment = scored.program, scored.pack.assignment
    explained = {one.check.function for one in scored.judgement.of_functions if not one.passed}
    if assignment.solution:  # These asserts met the solution's functions.
        explained |= {function.name for function in assignment.asserted}
    return [
        line
        for line in verdict.failed_lines
        if (names := functions_on(line, program))
        and explained.isdisjoint(set(names).union(*map(program.reached_from, names)))
    ]


def test_findings(verdict: TestsVerdict, scored: Scored) -> Iterator[Finding]:
    assignment = scored.pack.assignment
    file = assignment.tests.file
    for stop in verdict.stops:
        yield ending_finding(stop, file, assignment.limits)
    if not verdict.ran:
        return
    wrong = [name for line in verdict.wrong_lines for name in functions_on(line, scored.program)]
    if lines := verdict.wrong_lines:
        checks = [*map(count_check, wrong), *map(bug_check, wrong)]
        yield Finding("wrong-test", file=file, line=lines[0], lines=lines, checks=checks)
    elif not verdict.stops and (lines := failing_on_their_own(verdict, scored)):
        finding = Finding("wrong-test", form="own", lines=lines, command=f"python3 {file}")
        yield finding.within(file, "", lines[0])._replace(sure=False)
    yield from too_few(verdict, assignment, wrong)
    yield from weak_tests(verdict, assignment)
