"""`wsgrade strengthen`: add the hidden checks that the instructor did not think of."""

from typing import NamedTuple

from grader.authoring.coverage import MOST_LISTED, Coverage, coverage_of, unreached_lines
from grader.authoring.folder import Folder
from grader.authoring.secrecy.storing import store_observed
from grader.authoring.strengthen import ledger
from grader.authoring.strengthen.additions import (
    Strengthener,
    entries_for,
    new_tests,
    with_progress,
)
from grader.authoring.strengthen.exploring import Explored, explore_all
from grader.authoring.strengthen.in_class import passes_all
from grader.authoring.strengthen.ledger import Ledger
from grader.authoring.strengthen.questions import answers_to
from grader.authoring.strengthen.saving import changed_files, with_accepted, with_additions
from grader.authoring.together import write_together
from grader.grading.inputs.targets import MADE_BY_US
from grader.grading.model.assignment import Assignment
from grader.grading.model.errors import GraderError
from grader.grading.runner import Runner
from grader.grading.source.program import Program, program_in
from grader.grading.submission import Submission
from grader.grading.text import at_most, counted
from grader.upgrades.formats import has_old_ledger
from grader.upgrades.recording import still_graded


def with_full_marks(
    assignment: Assignment, submissions: list[Submission], runner: Runner
) -> list[Program]:
    graded = with_progress(submissions, "Grading the class")
    programs = filter(None, (program_in(submission, assignment) for submission in graded))
    return [program for program in programs if passes_all(assignment, program.files, runner)]


def print_list(heading: str, lines: list[str]) -> None:
    if lines:
        print("\n  ".join([heading, *at_most(lines, MOST_LISTED)]))


def print_report(
    before: Coverage, after: Coverage, harmless: list[str], assignment: Assignment
) -> None:
    names = ["Branches reached", "Mutants caught"]
    for name, old, new in zip(names, before.figures, after.figures):
        print(f"{name}: {old} before, {new} now")
    unreached = list(unreached_lines(after, assignment))
    print_list("Still not reached. Add a test, or accept a question:", unreached)
    missed = [change.shown for change in after.missed if change.key not in harmless]
    print_list("Not caught, for want of room or because a check was deleted:", missed)
    aside = [change.shown for change in after.missed if change.key in harmless]
    print_list("Set aside, since no input that is graded tells them apart:", aside)


def require_own(folder: Folder, assignment: Assignment) -> None:
    if assignment.puzzle:
        raise GraderError("a puzzle's traps come from its own generator: see `wsgrade generate`")
    for name in () if assignment.checking.recorded else ("checks", "given"):
        if (folder.path / name).exists():
            raise GraderError(f"{folder.path / name} would come to be graded: rename it first")


def earlier_runs(folder: Folder, assignment: Assignment) -> Ledger:
    earlier = ledger.read_ledger(folder.path)
    return still_graded(earlier, assignment) if has_old_ledger(folder.path) else earlier


def print_losers(
    stronger: Assignment, programs: list[Program], found: list[Explored], runner: Runner
) -> None:
    suspects = {n for own in found for numbers in own.differing.values() for n in numbers}
    again = with_progress([programs[number] for number in sorted(suspects)], "Grading again")
    losing = sum(not passes_all(stronger, program.files, runner) for program in again)
    print(f"{losing} of the {len(programs)} who passed every check would now lose points.")


class Options(NamedTuple):
    seed: int
    accept: str | None
    dry_run: bool


def strengthen(
    folder: Folder,
    assignment: Assignment,
    submissions: list[Submission] | None,
    options: Options,
    runner: Runner,
) -> int:
    earlier = earlier_runs(folder, assignment)
    programs = None if submissions is None else with_full_marks(assignment, submissions, runner)
    before = coverage_of(assignment, runner)
    found = list(explore_all(assignment, programs, options.seed, runner))
    questions = [question for own in found for question in own.questions]
    settled = {q.key for own in found for q in own.questions if q.kind in own.pool.accepted}
    settled.update(earlier.declined)
    answers = answers_to(questions, settled, options.accept)
    strengthener, additions = Strengthener(assignment, before, earlier), []
    for pool, inputs, differing, asked in found:
        accepted = [question for question in asked if answers.get(question.key)]
        pool.accepted |= {question.kind for question in accepted}
        additions.append(strengthener.addition_for(pool, inputs, accepted, differing))
        assignment = with_accepted(assignment, accepted)
        new = counted(len(additions[-1].kept), "new check")
        print(f"{pool.target.name or 'The program'}: {new}")

    text = new_tests(additions, folder.checks().get(MADE_BY_US, ""), assignment)
    stronger = with_additions(assignment, folder, additions, text, runner)
    harmless = [change.key for change in strengthener.missed]
    print_report(before, coverage_of(stronger, runner, before), harmless, assignment)
    if programs is not None:
        print_losers(stronger, programs, found, runner)
    if waiting := sum(q.key not in settled and q.key not in answers for q in questions):
        print(f"{counted(waiting, 'question')} open, so not graded. To answer: --accept 1,3 or all")
    added = entries_for(additions)
    if options.dry_run:
        print(f"Nothing was written. This would add {counted(len(added), 'hidden check')}.")
        return 0
    declined = [key for key in dict.fromkeys([*earlier.declined, *answers]) if not answers.get(key)]
    record = Ledger([*earlier.added, *added], harmless, declined)
    write_together(folder.path, changed_files(folder, stronger, text, record))
    store_observed(folder, runner)
    print(f"Added {counted(len(added), 'hidden check')}. {ledger.NAME} gives the reason for each.")
    print("Make the two zips again.")
    return 0
