"""Grade one submission: mend it, observe it, score it, explain the score, and gather one Result."""

from __future__ import annotations

from posixpath import basename

from grader.model.assignment import Assignment
from grader.model.result import Result
from grader.packs import pack_for
from grader.run.jobs import ProgramRunner
from grader.run.runner import Runner
from grader.score.scoring import score_program, with_tests
from grader.source.program import Program
from grader.source.submission import Submission
from grader.text import clip


def notes_on(assignment: Assignment, submission: Submission) -> list[str]:
    notes = [f"Graded {clip(theirs)} as {ours}." for ours, theirs in submission.renamed.items()]
    return [*notes, assignment.server_only] if assignment.server_only else notes


def grade(
    assignment: Assignment, submission: Submission, runner: Runner, search: bool = True
) -> Result:
    """Return the result as staff see it. Without `search`, no edits are tried, which is quicker."""
    pack, scored = pack_for(assignment), None
    if assignment.program in submission.files:
        own_name = basename(submission.renamed.get(assignment.program, ""))
        program = Program(assignment, submission.files, own_name)
        if program.attempted:
            scored = with_tests(
                pack, score_program(pack, ProgramRunner(runner, assignment, program))
            )
    notes = notes_on(assignment, submission)
    if scored and scored.flawless:
        return Result(assignment.title, scored.checks, [], notes, scored.runs.protections or [], {})
    # Loading all that mends and explains would add a third to the time of a right submission.
    from grader.report.assemble import flawed_result, nothing_to_grade

    if scored is None:
        return nothing_to_grade(pack, submission)
    return flawed_result(pack, submission, scored, notes, search)
