"""Findings about what was handed in: a file that is absent, is not Python, or is other work."""

from difflib import get_close_matches

from grader.grading.assess.scoring import Scored
from grader.grading.model.assignment import Assignment
from grader.grading.model.finding import Finding
from grader.grading.score.marks import losses_in
from grader.grading.source.file_names import simplified
from grader.grading.source.program import Program
from grader.grading.submission import Submission
from grader.grading.text import clip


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


def with_reason(finding: Finding, submission: Submission) -> Finding:
    """A file that the program lacks may have been handed in, and be of no use."""
    if finding.code != "missing-file" or finding.cause not in submission.unusable:
        return finding
    return finding._replace(form="unusable", facts={"problem": submission.problems[finding.cause]})


def has_none_of_ours(submission: Submission, assignment: Assignment) -> bool:
    code = b"\n".join(submission.files.values())
    names = [function.name.rpartition(".")[2] for function in assignment.functions]
    return not any(name.encode() in code for name in names if not name.startswith("__"))


def is_other_work(submission: Submission, scored: Scored) -> bool:
    """It has another name and functions of its own, and nothing in it earns a point."""
    assignment = scored.pack.assignment
    earns = any(mark.score > 0 for mark in scored.checks if mark.group in ("output", "functions"))
    if earns or assignment.program not in submission.renamed or not assignment.functions:
        return False
    named = assignment.program[:-3].lower() in submission.renamed[assignment.program].lower()
    return not named and has_none_of_ours(submission, assignment)


def with_files(findings: list[Finding], submission: Submission, scored: Scored) -> list[Finding]:
    """What follows only from a file that is not there, or is not the one, is left unsaid."""
    name = scored.pack.assignment.program
    findings = [with_reason(finding, submission) for finding in findings]
    if is_other_work(submission, scored):
        facts, lost = {"name": clip(submission.renamed[name])}, list(losses_in(scored.checks))
        return [Finding("missing-file", file=name, form="other work", facts=facts, checks=lost)]
    if name in submission.files:
        return findings
    own = [f for f in findings if f.file in (None, name) and not f.function]
    checks = [check for finding in own for check in finding.checks]
    checks += [one.check.name for one in scored.judgement.cases]
    return [
        missing_file(name, submission).explaining(checks),
        *(f for f in findings if f not in own),
    ]


def is_for_another(submission: Submission, assignment: Assignment) -> bool:
    """Notice that -a was forgotten: it has neither the program's name nor any of its functions."""
    if assignment.program not in submission.renamed:
        return assignment.program not in submission.files
    theirs = simplified(submission.renamed[assignment.program])
    ours = simplified(assignment.program)
    named = ours in theirs or get_close_matches(ours, [theirs], 1, 0.8)
    return not named and has_none_of_ours(submission, assignment)


def which_assignment(assignment: Assignment) -> str:
    return f'This does not look like "{assignment.title}". Did you forget -a and your assignment?'
