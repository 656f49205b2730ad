"""Everything that can be said of a scored program without trying any edit on it."""

from collections.abc import Iterator

from grader.explain.broken_rules import rule_findings
from grader.explain.causes import root_causes
from grader.explain.endings import syntax_finding, with_pace
from grader.explain.failed_checks import function_findings, output_findings
from grader.explain.origins import with_origin
from grader.explain.weak_tests import test_findings
from grader.model.finding import Finding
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


def symptoms(scored: Scored) -> list[Finding]:
    """Return what is wrong with the program's output and its functions."""
    program, judgement = scored.program, scored.judgement
    if program.broken:
        return [syntax_finding(source) for source in program.broken]
    found = [*output_findings(judgement, program), *function_findings(judgement, program)]
    if any(finding.error == "ModuleNotFoundError" for finding in found):
        found += forgotten_files(program)
    return root_causes(scored.pack.diagnose(judgement, program, found), program)


def placed_symptoms(scored: Scored) -> list[Finding]:
    """Running a case again, and watching it, gives some symptoms their line or their cause."""
    return [with_pace(with_origin(finding, scored), scored) for finding in symptoms(scored)]


def other_findings(submission: Submission, scored: Scored) -> Iterator[Finding]:
    """Yield the rules that are broken, and what is wrong with the tests."""
    assignment = scored.pack.assignment
    yield from rule_findings(scored)
    of_tests = [check.name for check in scored.checks if check.group == "tests"]
    if scored.tests:
        yield from test_findings(scored.tests, assignment)
    elif scored.program.tests:
        yield syntax_finding(scored.program.tests).explaining(of_tests)
    elif assignment.has_tests:
        yield missing_file(assignment.tests.file, submission).explaining(of_tests)
