"""`wsgrade strengthen`: add the hidden checks that the instructor did not think of."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.authoring.cases import files_of
from grader.authoring.folder import Folder, load_settings, load_unchecked
from grader.authoring.holes import MOST_LISTED, Holes, holes_in, unreached_lines
from grader.authoring.measuring import with_tests
from grader.authoring.strengthen import ledger
from grader.authoring.strengthen.additions import (
    Addition,
    Strengthener,
    entries_for,
    grown,
    new_cases,
    new_tests,
    why_not,
    with_progress,
)
from grader.authoring.strengthen.choosing import shortlist
from grader.authoring.strengthen.in_class import Differing, passes_all, who_differs
from grader.authoring.strengthen.ledger import Ledger
from grader.authoring.strengthen.questions import Question, answers_to, example_of, questions_for
from grader.authoring.tests.reading import read_suites
from grader.authoring.writing import updated_settings
from grader.grading.inputs.exploring import Explorer, Tried
from grader.grading.inputs.pool import Pool
from grader.grading.inputs.targets import MADE_BY_US
from grader.grading.model.assignment import PROGRAM, Assignment, sharing
from grader.grading.model.check import Test
from grader.grading.model.errors import GraderError
from grader.grading.run.solution import answered
from grader.grading.runner import Runner
from grader.grading.score.worked_out import with_templates
from grader.grading.source.files import (
    old_copies,
    read_text,
    write_together,
)
from grader.grading.source.program import Program, program_in
from grader.grading.submission import Submission
from grader.grading.text import counted


def with_full_marks(
    assignment: Assignment, submissions: list[Submission], runner: Runner
) -> list[Program]:
    graded = with_progress(submissions, "Grading the class")
    programs = filter(None, (program_in(submission, assignment) for submission in graded))
    return [program for program in programs if passes_all(assignment, program.files, runner)]


def with_additions(
    assignment: Assignment, folder: Folder, additions: list[Addition], text: str, runner: Runner
) -> Assignment:
    """Return the assignment as it will load once the new checks are written."""
    stored, after = load_unchecked(folder), assignment
    if not stored.checking.recorded:  # Tests inside its solution have never been graded.
        stored = stored.setting(
            checking={"left_out": list(read_suites(stored, {}).assignment.suites)}
        )
    new = {
        one.target.name: [Test(f"{MADE_BY_US}::{name}", True) for name in one.kept]
        for one in additions
    }
    functions = [
        own._replace(tests=[*f.tests, *new.get(f.name, [])], calls=f.calls, accepted=f.accepted)
        for own, f in zip(stored.functions, assignment.functions)
    ]
    if text:
        stored = stored._replace(
            functions=functions,
            clock=assignment.clock,
            limits=assignment.limits,
            output=assignment.output,
        )
        after, recording = with_tests(stored, folder.checks() | {MADE_BY_US: text}, runner)
        for test, why in recording.failing.items():
            if test.startswith(MADE_BY_US) and not after.checking.leaves_out(test):
                raise GraderError(f"the solution fails {test}, so nothing was changed: {why}")
        after = after._replace(functions=sharing(after.functions, assignment.points["functions"]))
    cases = assignment.cases + answered(after, new_cases(additions), runner)
    return with_templates(after._replace(cases=cases, hidden_data=assignment.hidden_data))


def with_accepted(assignment: Assignment, questions: list[Question]) -> Assignment:
    def rows(name: str, earlier: Sequence[Mapping[str, str]]) -> list[Mapping[str, str]]:
        own = [
            q for q in questions if q.function == name and all(q.kind != r["kind"] for r in earlier)
        ]
        return [*earlier, *({"kind": q.kind, "example": q.example} for q in own)]

    functions = [f._replace(accepted=rows(f.name, f.accepted)) for f in assignment.functions]
    return assignment._replace(functions=functions).setting(
        output={"accepted": rows("", assignment.output.accepted)}
    )


def changed_files(
    folder: Folder, stronger: Assignment, text: str, record: Ledger
) -> dict[Path, bytes | None]:
    """A case of ours that is no longer graded goes."""
    graded, pairs = {case.name for case in stronger.cases}, folder.pairs()
    gone = [pair for pair in pairs if pair.input.stem not in graded]
    new = [case for case in stronger.cases if all(case.name != pair.input.stem for pair in pairs)]
    files: dict[Path, bytes | None] = {
        folder.path / "hidden" / name: own for name, own in files_of(new).items()
    }
    for path in filter(Path.exists, files):
        raise GraderError(f"{path} is already there, so nothing was changed")
    files |= dict.fromkeys(path for pair in gone for path in pair.paths)
    if text:
        files[folder.path / "checks" / MADE_BY_US] = text.encode()
    stored = load_settings(folder)  # Its clock and its limits are for `verify --rewrite` to change.
    typed = read_text(folder.settings)
    settings = updated_settings(
        typed, stored, stronger._replace(clock=stored.clock, limits=stored.limits)
    )
    if settings != typed:
        files |= old_copies([folder.settings]) | {folder.settings: settings.encode()}
    return files | {folder.path / ledger.NAME: record.text().encode()}


def print_list(heading: str, lines: list[str]) -> None:
    if lines[MOST_LISTED + 1 :]:
        lines = [*lines[:MOST_LISTED], f"and {len(lines) - MOST_LISTED} more"]
    if lines:
        print("\n  ".join([heading, *lines]))


def print_report(before: Holes, after: Holes, harmless: list[str], assignment: Assignment) -> None:
    for name, old, new in zip(
        ("Branches reached", "Mutants caught"), before.figures, after.figures
    ):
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


class Explored(NamedTuple):
    pool: Pool
    inputs: list[Tried]
    differing: Differing
    questions: list[Question]


def explored(
    assignment: Assignment, programs: list[Program] | None, seed: int, runner: Runner
) -> Iterator[Explored]:
    explorer = Explorer(assignment, runner)
    names = [f.name for f in assignment.functions if f.points and f.name != PROGRAM]
    for target in explorer.targets([*names, ""] if assignment.cases else names):
        if reason := why_not(target):
            print(f"{target.name or 'The program'}: left as it is, since {reason}")
            continue
        pool = grown(explorer, target, seed)
        questions = questions_for(pool, None)
        asked = {question.kind for question in questions} | pool.accepted
        inputs = shortlist(pool, [one for one in pool.fair if not pool.open_kinds(one)])
        inputs += shortlist(
            pool, [one for one in pool.fair if set() < pool.open_kinds(one) <= asked]
        )
        inputs += [q.smallest for q in questions if q.smallest not in inputs]
        inputs.sort(key=lambda one: one.size)
        differing = who_differs(pool, inputs, with_progress(programs or [], "Trying the class"))
        # Where most of a class differs, the input is outside the task or the solution is wrong.
        doubtful = [
            o
            for o in inputs
            if not pool.open_kinds(o) and 2 * len(differing[o.key]) > len(programs or [])
        ]
        for one in doubtful[:1]:
            print(
                f"Not added, as most of the class differs: {example_of(one, pool)}. Is that right?"
            )
        inputs = [one for one in inputs if one not in doubtful]
        if programs is not None:  # Each question can now say what a yes would cost.
            questions = questions_for(pool, differing)
        yield Explored(pool, inputs, differing, questions)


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
    earlier = ledger.read_ledger(folder.path)
    if earlier.format == 1:  # What it added without a question has been dropped, and may be asked.
        graded = {
            *(t.id.partition("::")[2] for t in assignment.graded_tests),
            *(c.name for c in assignment.cases),
        }
        earlier = earlier._replace(added=[one for one in earlier.added if one.check in graded])
    programs = None if submissions is None else with_full_marks(assignment, submissions, runner)
    before = holes_in(assignment, runner)
    found = list(explored(assignment, programs, options.seed, runner))
    questions = [question for own in found for question in own.questions]
    settled = {
        *earlier.declined,
        *(q.key for own in found for q in own.questions if q.kind in own.pool.accepted),
    }
    answers = answers_to(questions, settled, options.accept)
    strengthener, additions = Strengthener(assignment, before, earlier), []
    for pool, inputs, differing, asked in found:
        accepted = [question for question in asked if answers.get(question.key)]
        pool.accepted |= {question.kind for question in accepted}
        additions.append(strengthener.addition_for(pool, inputs, accepted, differing))
        assignment = with_accepted(assignment, accepted)
        print(
            f"{pool.target.name or 'The program'}: {counted(len(additions[-1].kept), 'new check')}"
        )
    text = new_tests(additions, folder.checks().get(MADE_BY_US, ""), assignment)
    stronger = with_additions(assignment, folder, additions, text, runner)
    harmless = [change.key for change in strengthener.missed]
    print_report(before, holes_in(stronger, runner, before), harmless, assignment)
    if programs is not None:
        suspects = sorted(
            {n for own in found for numbers in own.differing.values() for n in numbers}
        )
        losing = sum(
            not passes_all(stronger, programs[n].files, runner)
            for n in with_progress(suspects, "Grading again")
        )
        print(f"{losing} of the {len(programs)} who passed every check would now lose points.")
    if waiting := sum(q.key not in settled and q.key not in answers for q in questions):
        print(f"{counted(waiting, 'question')} open, so not graded. To answer: --accept 1,3 or all")
    added = entries_for(additions)
    if options.dry_run:
        print(f"Nothing was written. This would add {counted(len(added), 'hidden check')}.")
        return 0
    declined = [key for key in dict.fromkeys([*earlier.declined, *answers]) if not answers.get(key)]
    write_together(
        changed_files(folder, stronger, text, Ledger([*earlier.added, *added], harmless, declined))
    )
    print(f"Added {counted(len(added), 'hidden check')}. {ledger.NAME} gives the reason for each.")
    print("Make the two zips again.")
    return 0
