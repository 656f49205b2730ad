"""What has been written so far, and whether it works."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from grader.grading.feedback.evidence import Evidence
from grader.grading.model.assignment import PROGRAM
from grader.grading.model.check import NOT_RUN, Check
from grader.grading.model.finding import Finding
from grader.grading.model.result import (
    UNTRIED,
    UNWRITTEN,
    WITH_A_FINDING,
    WORKS,
    WRONG,
    WRONG_ELSEWHERE,
    WRONG_ON_HIDDEN,
)
from grader.grading.model.verdict import CheckOutcome, Judgement
from grader.grading.source.parsing import called_name, constants_in, does_something
from grader.grading.source.program import Program

NAMED_OTHERWISE = ("misnamed", "mended")  # Forms of missing-function.
NOT_STARTED = ("not-written", "no-input", "missing-function")


def is_stub(name: str, program: Program) -> bool:
    """`return 0` is a placeholder only in a required function that is given something."""
    node, required = program.routines[name], [f.name for f in program.assignment.functions]
    if does_something(node):
        return program.is_unwritten(name)  # It may be just as the starter has it.
    values = [step.value for step in node.body if isinstance(step, ast.Return) and step.value]
    given = [parameter for parameter in node.args.args if parameter.arg != "self"]
    return constants_in(values) in ([], [None]) or (name in required and bool(given))


def is_missed(name: str, judgement: Judgement, program: Program) -> bool:
    """A helper may be empty on purpose, unless its result is used."""
    if any(one.check.function == name for one in judgement.outcomes):
        return not all(one.passed for one in judgement.of(name))
    failing = {one.check.function for one in judgement.outcomes if one.verdict.credit < 1}
    used = name == "main" or any(
        called_name(call) == name and not isinstance(part.parents[call], ast.Expr)
        for part in program.parts
        for call in part.calls
    )
    return used and any(program.relies_on(function, name) for function in failing)


def unwritten_functions(judgement: Judgement, program: Program) -> Iterator[Finding]:
    for name, node in program.routines.items():
        if is_stub(name, program) and is_missed(name, judgement, program):
            finding = Finding("not-written", cause=name)
            finding = finding.within(program.file_of(name), name, node.lineno)
            yield finding.explaining([one.check.name for one in judgement.of(name)])


def unread_input(judgement: Judgement, program: Program) -> Finding | None:
    """If no run reads its input, nothing else about the output is worth saying."""
    cases = [one for one in judgement.cases if one.check.input.strip()]
    if not cases or not all(one.seen.unread and not one.passed for one in cases):
        return None
    finding = Finding("no-input", cause=PROGRAM, checks=[one.check.name for one in cases])
    ending = cases[0].seen.ending
    if ending.error == "FileNotFoundError" and ending.frames and "input" not in program.called:
        file, line, _ = ending.frames[-1]
        return finding.within(file, "", line)._replace(form="file", cause="file")
    if "input" not in program.called and not any("stdin" in part.text for part in program.parts):
        return finding
    return finding._replace(form="uncalled") if ending.kind == "finished" else None


def with_users(finding: Finding, judgement: Judgement, evidence: Evidence) -> Finding:
    """What is not written also explains the wrong answers of whatever calls it."""
    if finding.code != "not-written":
        return finding
    wrong = [one.check for one in judgement.outcomes if one.verdict.credit < 1]
    users = {c.function for c in wrong}
    users = {user for user in users if evidence.program.relies_on(user, finding.function)}
    checks = [check.name for check in wrong if check.function in users]
    return finding.explaining(evidence.showing(finding, checks))


def fails_elsewhere(check: Check, findings: list[Finding], program: Program) -> bool:
    """Return whether it lacks another required function, or passed after edits to those alone."""
    others = {function.name for function in program.assignment.functions} - {check.function}
    own = [finding for finding in findings if check.name in finding.checks]
    lacking = [f for f in own if f.code == "missing-function" and f.cause in others]
    cured = [f for f in own if f.fix and f.function in others]
    return bool(check.function and own) and len(lacking + cured) == len(own)


def has_finding(name: str, findings: list[Finding], program: Program) -> bool:
    sources = program.sources
    placed = [f for f in findings if f.file in sources and not f.mended]
    holders = {sources[f.file or ""].function_at(line) for f in placed for line in f.lines}
    return name in holders | {f.function for f in placed}


def counts_against(one: CheckOutcome[Check]) -> bool:
    """A test may be charged for its whole file, though it passes."""
    for_its_file = one.verdict.failure and one.verdict.failure.form == "whole file"
    return not (one.passed or for_its_file) or bool(one.on_crlf)


def progress_of(judgement: Judgement, findings: list[Finding], program: Program) -> dict[str, str]:
    if any(finding.form == "other work" for finding in findings):
        return {}
    lacking = {f.cause for f in findings if f.code in NOT_STARTED and f.form not in NAMED_OTHERWISE}
    if "main" in lacking and not any(one.verdict.credit for one in judgement.cases):
        lacking.add(PROGRAM)
    progress = {}
    for name in dict.fromkeys(
        [*(function.name for function in program.assignment.functions), PROGRAM]
    ):
        own = [one for one in judgement.outcomes if (one.check.function or PROGRAM) == name]
        ran = [one for one in own if one.seen != NOT_RUN]
        failed = list(filter(counts_against, ran))
        if name in lacking or name.partition(".")[0] in lacking:
            progress[name] = UNWRITTEN
        elif name == PROGRAM and judgement.never_called:
            progress[name] = WRONG
        elif failed and all(fails_elsewhere(one.check, findings, program) for one in failed):
            progress[name] = WRONG_ELSEWHERE
        elif failed:
            progress[name] = WRONG_ON_HIDDEN if all(one.check.hidden for one in failed) else WRONG
        elif len(ran) < len(own):
            progress[name] = UNTRIED
        elif own:
            progress[name] = WITH_A_FINDING if has_finding(name, findings, program) else WORKS
    return progress
