"""Grade one submission: observe it, score it, explain the score, and gather one Result."""

from __future__ import annotations

from codecs import BOM_UTF8
from posixpath import basename

from grader.grading.assignment import Assignment
from grader.grading.checks.tests import no_test_checks
from grader.grading.program import Program
from grader.grading.result import Check, Result, rounded
from grader.grading.runner import Runner
from grader.grading.runs import SKIPPED, ProgramRunner
from grader.grading.score import score_program, unrun_checks, with_tests
from grader.grading.submission import Submission
from grader.hints.explain import explain, explain_nothing
from grader.packs import pack_for
from grader.text import clip, counted


def notes_on(assignment: Assignment, submission: Submission, checks: list[Check]) -> list[str]:
    notes = [f"Graded {clip(theirs)} as {ours}." for ours, theirs in submission.renamed.items()]
    if skipped := sum(check.skipped for check in checks):
        notes.append(f"{counted(skipped, 'check')} {SKIPPED}.")
    if assignment.server_only:
        notes.append(assignment.server_only)
    return notes


def as_saved(text: str, original: bytes) -> str:
    """Return an edited text with the line endings and the byte-order mark that the file had."""
    if b"\r\n" in original:
        text = text.replace("\n", "\r\n")
    return "\ufeff" + text if original.startswith(BOM_UTF8) else text


def grade(
    assignment: Assignment, submission: Submission, runner: Runner, search: bool = True
) -> Result:
    """Return the result as staff see it. Without `search`, no edits are tried, which is quicker."""
    pack, program = pack_for(assignment), None
    if assignment.program in submission.files:
        own_name = basename(submission.renamed.get(assignment.program, ""))
        program = Program(assignment, submission.files, own_name)
    if program is None or not program.attempted:
        checks = unrun_checks(assignment) + no_test_checks(assignment)
        return Result(
            assignment.title, checks, explain_nothing(pack, submission, checks), [], [], {}
        )
    runs = ProgramRunner(runner, assignment, program)
    scored = with_tests(pack, score_program(pack, runs))
    findings, drafts, gain = explain(pack, submission, scored, search)
    quotes = {
        f"{finding.file}:{finding.line}": clip(program.sources[finding.file].line(finding.line))
        for finding in findings
        if finding.line and finding.file in program.sources
    }
    repaired = {
        name: as_saved(draft.text, submission.files[name])
        for name, draft in drafts.items()
        if draft.text != program.sources[name].text
    }
    notes = notes_on(assignment, submission, scored.checks)
    return Result(
        assignment.title,
        scored.checks,
        findings,
        notes,
        runs.protections or [],
        quotes,
        repaired,
        rounded(gain),
    )
