"""`wsgrade strengthen`: add the hidden checks that the instructor did not think of."""

from collections.abc import Iterator

from grader.authoring.cases import files_of
from grader.authoring.folder import Folder, load_unchecked
from grader.authoring.holes import MOST_LISTED, Holes, holes_in, unreached_lines
from grader.authoring.measuring import with_tests
from grader.authoring.strengthen import ledger
from grader.authoring.strengthen.additions import (
    Addition,
    Strengthener,
    entries_for,
    new_cases,
    new_tests,
    why_not,
    with_progress,
)
from grader.authoring.strengthen.disagreement import passes_all
from grader.authoring.tests.attribution import PROGRAM
from grader.authoring.tests.reading import read_suites
from grader.authoring.writing import updated_settings
from grader.grading.inputs.exploring import Explorer, Outcome, Tried
from grader.grading.inputs.layouts import case_of
from grader.grading.inputs.targets import MADE_BY_US, Target, script_of
from grader.grading.model.assignment import Assignment, sharing
from grader.grading.model.check import Test
from grader.grading.model.errors import GraderError
from grader.grading.run.solution import answered
from grader.grading.runner import Runner
from grader.grading.source.files import (
    Files,
    encoded,
    in_folder,
    keep_old_copy,
    read_text,
    write_all,
    write_atomically,
)
from grader.grading.source.program import Program, program_in
from grader.grading.submission import Submission
from grader.grading.text import clip, counted

MOST_DOUBTS = 3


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
    stored, found = (
        load_unchecked(folder),
        {addition.target.name: addition for addition in additions},
    )
    checks = folder.checks() | ({MADE_BY_US: text} if text else {})
    if not stored.checking.recorded:  # Tests inside its solution have never been graded.
        stored = stored.setting(
            checking={"left_out": list(read_suites(stored, {}).assignment.suites)}
        )
    functions = []
    for function in stored.functions:
        if addition := found.get(function.name):
            tests = [
                *function.tests,
                *(Test(f"{MADE_BY_US}::{name}", True) for name in addition.kept),
            ]
            function = function._replace(tests=tests, inferred=addition.rules)
        functions.append(function)
    after = assignment._replace(
        functions=[f._replace(inferred=g.inferred) for f, g in zip(assignment.functions, functions)]
    )
    if text:
        after, recording = with_tests(stored._replace(functions=functions), checks, runner)
        for test, why in recording.failing.items():
            if test.startswith(MADE_BY_US) and not after.checking.leaves_out(test):
                raise GraderError(f"the solution fails {test}, so nothing was changed: {why}")
        after = after._replace(functions=sharing(after.functions, assignment.points["functions"]))
    if "" in found:
        after = after.setting(output={"inferred": found[""].rules})
    cases = assignment.cases + answered(after, new_cases(additions), runner)
    return after._replace(cases=cases, hidden_data=assignment.hidden_data)


def shown(one: Tried, target: Target, assignment: Assignment) -> str:
    if target.name:
        lines, call = script_of(one.scenario, target.observables, assignment)
        return clip("; ".join([*lines, call]), 100)
    case = case_of(one.scenario[0])
    typed = f"input {case.input!r}" if case.has_input else ""
    return clip(" ".join([*case.argv, typed]).strip(), 100)


def answer_in_words(answer: Outcome) -> str:
    if answer.kind == "gives":
        return f"gives {clip(answer.text[1:-1], 80)}"
    return f"raises {clip(answer.text, 80)}" if answer.kind == "raises" else "gives no answer"


def class_lines(addition: Addition, assignment: Assignment, students: int) -> Iterator[str]:
    target, (differing, doubtful) = addition.target, addition.in_class
    for kept in addition.kept.values():
        if own := differing.get(kept.tried.key):
            text = shown(kept.tried, target, assignment)
            yield f"{text} is wrong in {counted(len(own), 'program')}"
    if doubtful:
        inputs = counted(len(doubtful), "input")
        yield f"Not added, as most programs differ there: {inputs}."
        yield "Either such an input is outside the task, or the solution is wrong:"
    for one, count, answer in doubtful[:MOST_DOUBTS]:
        ours, theirs = answer_in_words(one.outcome), answer_in_words(answer)
        yield f"  {shown(one, target, assignment)}"
        yield f"    the solution {ours}; {count} of {students} differ, and the commonest {theirs}"


def addition_lines(addition: Addition, assignment: Assignment, students: int) -> Iterator[str]:
    checks = counted(len(addition.kept), "new check")
    yield f"{addition.target.name or 'The program'}: {checks}, from {addition.tried:,} inputs"
    yield from (f"  inferred: {row.get('means', row['rule'])}" for row in addition.rules)
    yield from (f"  {line}" for line in class_lines(addition, assignment, students))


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
    print_list("Still not reached. Add a test, or correct what was inferred:", unreached)
    missed = [change.shown for change in after.missed if change.key not in harmless]
    print_list("Not caught, for want of room or because a check was deleted:", missed)
    aside = [change.shown for change in after.missed if change.key in harmless]
    print_list("Set aside as probably harmless, since no fair input tells them apart:", aside)


def save(folder: Folder, files: Files, settings: str) -> None:
    """The settings come last: until they are there, nothing else is graded."""
    for name in files:
        if name.startswith("hidden/") and (folder.path / name).exists():
            raise GraderError(f"{folder.path / name} is already there, so nothing was changed")
    write_all(folder.path, files)
    if settings != read_text(folder.settings):
        keep_old_copy(folder.settings)
        write_atomically(folder.settings, settings.encode())


def require_own(folder: Folder, assignment: Assignment) -> None:
    if assignment.puzzle:
        raise GraderError("a puzzle's traps come from its own generator: see `wsgrade generate`")
    for name in () if assignment.checking.recorded else ("checks", "given"):
        if (folder.path / name).exists():
            raise GraderError(f"{folder.path / name} would come to be graded: rename it first")


def strengthen(
    folder: Folder,
    assignment: Assignment,
    submissions: list[Submission] | None,
    seed: int,
    dry_run: bool,
    runner: Runner,
) -> int:
    explorer, earlier = Explorer(assignment, runner), ledger.read_ledger(folder.path)
    programs = with_full_marks(assignment, submissions or [], runner)
    before = holes_in(assignment, runner)
    strengthener, additions = Strengthener(explorer, before, earlier, seed), []
    names = [f.name for f in assignment.functions if f.checks and f.name != PROGRAM]
    if assignment.cases:
        names.append("")  # The whole program.
    for target in explorer.targets(names):
        if reason := why_not(target):
            print(f"{target.name or 'The program'}: left as it is, since {reason}")
            continue
        additions.append(strengthener.addition_for(target, programs))
        print("\n".join(addition_lines(additions[-1], assignment, len(programs))))
    text = new_tests(additions, folder.checks().get(MADE_BY_US, ""), assignment)
    stronger = with_additions(assignment, folder, additions, text, runner)
    harmless = [change.key for change in strengthener.missed]
    print_report(before, holes_in(stronger, runner, before), harmless, assignment)
    if submissions is not None:
        suspects = {
            number
            for addition in additions
            for own in addition.in_class.differing.values()
            for number in own
        }
        losing = sum(
            not passes_all(stronger, programs[number].files, runner)
            for number in with_progress(sorted(suspects), "Grading again")
        )
        print(f"{losing} of the {len(programs)} who passed every check would now lose points.")
    added = entries_for(additions)
    if dry_run:
        print(f"Nothing was written. This would add {counted(len(added), 'hidden check')}.")
        return 0
    files = in_folder("hidden", files_of(stronger.cases[len(assignment.cases) :]))
    files |= encoded({f"checks/{MADE_BY_US}": text} if text else {})
    files[ledger.NAME] = ledger.Ledger(earlier.added + added, harmless).text().encode()
    save(folder, files, updated_settings(read_text(folder.settings), assignment, stronger))
    print(f"Added {counted(len(added), 'hidden check')}. {ledger.NAME} gives the reason for each.")
    print(
        "What was inferred is in assignment.toml: correct it there. Then make the two zips again."
    )
    return 0
