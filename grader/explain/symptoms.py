"""Everything that can be said of a scored program without trying any edit on it."""

from __future__ import annotations

from collections.abc import Iterator

from grader.explain.broken_rules import Forfeits, rule_findings
from grader.explain.causes import absorbed, follows_from, merged
from grader.explain.endings import syntax_finding
from grader.explain.weak_tests import test_findings
from grader.explain.wrong_output import output_findings
from grader.explain.wrong_values import function_findings
from grader.model.finding import Finding
from grader.score.pack import Pack
from grader.score.scoring import Scored
from grader.source.program import Program
from grader.source.submission import Submission


def missing_file(name: str, submission: Submission) -> Finding:
    facts = {"problem": submission.problems.get(name, "")}
    form = "unusable" if name in submission.unusable else ""
    return Finding("missing-file", file=name, cause=name, form=form, facts=facts)


def forgotten_files(program: Program) -> list[Finding]:
    """Return a finding for each required file that is imported, but was not handed in."""
    imported = {f"{module}.py" for part in program.parts for module in part.imports}
    return [
        Finding("missing-file", file=name, cause=name, form="imported")
        for name in program.assignment.files
        if name in imported and name not in program.sources
    ]


def symptoms(pack: Pack, scored: Scored) -> list[Finding]:
    """Return what is wrong with the program's output and its functions."""
    program, judgement, limits = scored.runs.program, scored.judgement, pack.assignment.limits
    if judgement is None:
        return [syntax_finding(source) for source in program.broken]
    found = output_findings(judgement, program, limits)
    found += function_findings(judgement, program, limits)
    if any(finding.error == "ModuleNotFoundError" for finding in found):
        found += forgotten_files(program)
    found = merged(pack.diagnose(judgement, program, found))
    return absorbed(found, lambda finding, cause: follows_from(finding, cause, program))


def other_findings(pack: Pack, submission: Submission, scored: Scored) -> Iterator[Finding]:
    """Yield what is wrong with the tests, and the rules that are broken."""
    assignment, program = pack.assignment, scored.runs.program
    if scored.breaches and scored.shortcuts and scored.judgement:
        forfeits = Forfeits(scored.shortcuts, scored.judgement)
        yield from rule_findings(scored.breaches, assignment.rules, program, forfeits)
        if scored.shortcuts.copied:
            yield Finding("hard-coded", file=program.main.name, checks=scored.shortcuts.copied)
    of_tests = [check.name for check in scored.checks if check.group == "tests"]
    if scored.tests:
        yield from test_findings(scored.tests, assignment)
    elif program.tests:
        yield syntax_finding(program.tests).explaining(of_tests)
    elif assignment.has_tests:
        yield missing_file(assignment.tests.file, submission).explaining(of_tests)
