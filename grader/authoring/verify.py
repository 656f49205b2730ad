"""`wsgrade verify`: prove that an assignment can be passed, but not for free, and is fair."""

from collections.abc import Iterable, Iterator

from grader.authoring.folder import Folder, load
from grader.authoring.mutants import judge_bug, survivors, with_bug
from grader.authoring.starter import assert_line, imports, starter_files
from grader.grade import grade
from grader.model.assignment import Assignment, Forgiveness
from grader.model.errors import GraderError
from grader.model.result import Result
from grader.packs import author_for, pack_for
from grader.report.terminal import as_text, report_lines
from grader.run.jobs import ProgramRunner
from grader.run.runner import Runner
from grader.score.scoring import score_program
from grader.score.student_tests import count_check
from grader.source.archives import is_clutter
from grader.source.program import solution_of
from grader.source.submission import Submission
from grader.text import clip, counted

MOST_SURVIVORS = 10


def grade_files(assignment: Assignment, files: dict[str, bytes], runner: Runner) -> Result:
    unforgiving = assignment._replace(mending=Forgiveness())  # A slip of our own must show.
    return grade(unforgiving, Submission(files, {}, {}), runner, search=False)


def solution_result(assignment: Assignment, folder: Folder, runner: Runner) -> Result:
    files, tests = assignment.solution_files, folder.solution / assignment.tests.file
    if assignment.has_tests and tests.exists():
        files[tests.name] = tests.read_bytes()
    result = grade_files(assignment, files, runner)
    if result.full_marks or not assignment.has_tests:
        return result
    # Whoever brings another solution need not write its tests: the graded calls will do.
    asserts = [assert_line(f, call) for f in assignment.functions for call in f.calls]
    head = imports(assignment, assignment.code_files)
    files[tests.name] = "\n".join([head, *asserts]).encode()
    result = grade_files(assignment, files, runner)
    own = solution_of(assignment).functions.keys()
    helpers = set(map(count_check, own - {function.name for function in assignment.functions}))
    return result._replace(
        checks=[c._replace(score=c.max_score) if c.name in helpers else c for c in result.checks],
        findings=[f for f in result.findings if not f.checks or not helpers.issuperset(f.checks)],
        notes=[f"The graded calls stood in for {tests}, which does not earn full marks."],
    )


def solution_problems(result: Result) -> Iterator[str]:
    # The report gives no example for a hidden check, so name the checks too.
    failed = [check for check in result.checks if not check.full_marks]
    if failed:
        names = ", ".join(check.name for check in failed)
        yield f"it loses points on {names}\n{as_text(report_lines(result, 30))}"
    if any(check.group in ("output", "functions") for check in failed):
        yield "if you changed the solution or a case on purpose, run `wsgrade verify --rewrite`"


def require_sound(name: str, assignment: Assignment, runner: Runner) -> None:
    """An assignment that marks its own solution down would misgrade everyone."""
    result = solution_result(assignment, Folder(name), runner)
    if failed := [check.name for check in result.checks if not check.full_marks]:
        problem = f"the assignment's own solution loses marks, first on {failed[0]}"
        raise GraderError(f"{problem}: see `wsgrade verify -a {name}`")


def starter_problems(assignment: Assignment, runner: Runner) -> Iterator[str]:
    score, _ = grade_files(assignment, starter_files(assignment), runner).total()
    if score:
        yield f"it scores {score}"


def bug_problems(assignment: Assignment, runner: Runner) -> Iterator[str]:
    for number, bug in enumerate(assignment.bugs, 1):
        name = f"bug {number} ({bug.function}: {bug.hint})"
        trial = judge_bug(assignment, bug, runner)
        errors = [one.seen.ending.error for one in trial.judged] or ["SyntaxError"]
        if all(error in ("NameError", "TypeError", "SyntaxError") for error in errors):
            yield f"{name} does not run: it stops with {errors[0]}"
        elif not trial.catches:
            runs = ProgramRunner(runner, with_bug(assignment, bug))
            marks = score_program(pack_for(assignment), runs).checks
            if all(mark.passed for mark in marks if mark.group != "rules"):
                yield f"{name} passes every case and call: add one that catches it"


def note_survivors(name: str, runner: Runner) -> None:
    """These may be holes in the instructor's own tests, or changes that make no difference."""
    found = list(survivors(load(name), runner))
    if found:
        print(f"note    nothing catches {counted(len(found), 'small change')} to the solution.")
        print("        Where one makes it wrong, add a call or a case that shows so:")
    for _, file, edit, _ in found[:MOST_SURVIVORS]:
        print(f"        {file}, line {edit.line}:  {clip(edit.lines[0].strip())}")


def place_problems(folder: Folder) -> Iterator[str]:
    if not (hidden := folder.path / "hidden").is_dir():
        yield f"there is no {hidden}. To have no hidden cases, make it and leave it empty"
    graded = {pair.input for pair in folder.pairs()}
    for place in ("public", "hidden"):
        for path in sorted((folder.path / place).rglob("*.[iI][nN]")):
            if path not in graded and not is_clutter(path.name):
                yield f"{path} is in a subfolder, and is not graded: move it up into {place}/"


def passes(claim: str, problems: Iterable[str]) -> bool:
    found = list(problems)
    print(f"{'FAILED' if found else 'ok':8}{claim}")
    for line in "\n".join(found).splitlines():
        print(f"        {line}".rstrip())
    return not found


def verify(name: str, runner: Runner) -> bool:
    assignment, folder = load(name), Folder(name)
    result = solution_result(assignment, folder, runner)
    solved = passes(f"the solution scores {assignment.max_score}", solution_problems(result))
    if solved and result.notes:
        print(f"note    {result.notes[0]}")
    results = [solved, passes("the starter scores 0", starter_problems(assignment, runner))]
    if assignment.bugs and solved:
        claim = f"the cases and calls catch all {counted(len(assignment.bugs), 'seeded bug')}"
        results.append(passes(claim, bug_problems(assignment, runner)))
    elif assignment.bugs:
        print("skipped the seeded bugs, which can be tried only in a solution that passes")
    if assignment.cases:
        results.append(passes("every case is where it will be graded", place_problems(folder)))
    claims = author_for(assignment, runner).claims()
    results += [passes(claim, problems) for claim, problems in claims.items()]
    return all(results)
