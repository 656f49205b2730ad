"""The whole way from a submission to its result. docs/design.md takes each stage in turn."""

import sys
import time

from grader.grading.assess.scoring import score_program, with_student_tests
from grader.grading.model.assignment import Assignment
from grader.grading.model.result import Result
from grader.grading.packs import pack_for
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.packages import packages_for
from grader.grading.runner import Runner
from grader.grading.source.program import program_in
from grader.grading.submission import Submission
from grader.grading.text import clip, counted

SECONDS = 420  # For starting checks. Gradescope allows 600 for everything.
AHEAD = (
    "An annotation in {} has a name that is not defined there. Python 3.14 allows that, so it "
    "costs nothing. An older Python stops there."
)


def notes_on(assignment: Assignment, submission: Submission) -> list[str]:
    notes = [f"Graded {clip(theirs)} as {ours}." for ours, theirs in submission.renamed.items()]
    if failing := assignment.checking.undecided:
        notes.append(
            f"Not graded, for failing on our own solution: {counted(len(failing), 'test')}."
        )
    return [*notes, assignment.server_only] if assignment.server_only else notes


def grade(
    assignment: Assignment, submission: Submission, runner: Runner, search: bool = True
) -> Result:
    """Return the result as staff see it. Without `search`, no edits are tried, which is quicker."""
    with runner.within(SECONDS):
        return result_of(assignment, submission, runner, search)


def result_of(
    assignment: Assignment, submission: Submission, runner: Runner, search: bool
) -> Result:
    pack, notes = pack_for(assignment), notes_on(assignment, submission)
    if assignment.suites:  # pytest loads while the files are read.
        runner.worker(packages_for(assignment, with_pytest=True))
    program, scored = program_in(submission, assignment), None
    if program and sys.version_info < (3, 14):
        notes += [AHEAD.format(part.name) for part in program.parts if part.looks_ahead]
    if program and program.attempted:
        scored = with_student_tests(score_program(pack, ProgramRunner(runner, program)))
    if scored and scored.flawless:
        title, protections = assignment.title, scored.protections
        return Result(title, scored.checks, [], notes, protections, {}, flags=scored.flags)

    # Loading the later stages would add a third to the time of a right submission.
    from grader.grading.assemble import assemble, nothing_to_grade
    from grader.grading.feedback.symptoms import placed_symptoms
    from grader.grading.mend.forgive import forgive
    from grader.grading.repair.proofs import Proofs, prove

    if scored is None:
        return nothing_to_grade(pack, submission)
    scored, mender = forgive(scored, submission.spare)  # From here on the score is final.
    found = placed_symptoms(scored)
    # No small edit brings back what mending had to leave out of the program.
    in_vain = any(slip.left_out and slip.file != assignment.tests.file for slip in mender.slips)
    in_vain |= time.monotonic() > runner.deadline
    proofs = prove(scored, found) if search and not in_vain else Proofs(found)
    return assemble(submission, scored, mender, proofs, notes)
