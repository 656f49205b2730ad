"""`wsgrade verify`: prove that an assignment can be passed, but not for free, and is fair."""

from collections.abc import Iterable, Iterator

from grader.authoring.bugs import judged_with, with_bug
from grader.authoring.cautions import cautions
from grader.authoring.folder import Folder, load
from grader.authoring.handout.finishing import finished
from grader.authoring.handout.public import public_part
from grader.authoring.handout.starter import assert_line, imports, starter_files
from grader.authoring.packs import author_for
from grader.authoring.summary import print_points, some, withheld_note
from grader.grading.assess.scoring import score_program
from grader.grading.feedback.terminal import as_text, report_lines
from grader.grading.grade import grade
from grader.grading.model.assignment import Assignment, Forgiveness
from grader.grading.model.errors import GraderError
from grader.grading.model.result import Result
from grader.grading.packs import pack_for
from grader.grading.run.jobs import ProgramRunner
from grader.grading.runner import Runner
from grader.grading.score.student_tests import count_check
from grader.grading.source.archives import is_clutter
from grader.grading.source.files import read_text
from grader.grading.source.program import solution_of
from grader.grading.submission import Submission
from grader.grading.suite.assertions import calls_to
from grader.grading.text import counted


def grade_files(assignment: Assignment, files: dict[str, bytes], runner: Runner) -> Result:
    unforgiving = assignment._replace(mending=Forgiveness())  # A slip of our own must show.
    return grade(unforgiving, Submission(files, {}, {}), runner, search=False)


def graded_with(assignment: Assignment, tests: bytes, runner: Runner) -> Result:
    """Nobody need write tests for a helper of the solution's, which students do not have."""
    files = assignment.solution_files | {assignment.tests.file: tests}
    result = grade_files(assignment, files, runner)
    own = solution_of(assignment).functions.keys()
    helpers = set(map(count_check, own - {function.name for function in assignment.functions}))
    return result._replace(
        checks=[c._replace(score=c.max_score) if c.name in helpers else c for c in result.checks],
        findings=[f for f in result.findings if not f.checks or not helpers.issuperset(f.checks)],
    )


def solution_result(assignment: Assignment, folder: Folder, runner: Runner) -> Result:
    if assignment.tests.own_functions:  # No test of ours would fit a student's functions.
        assignment = assignment.setting(tests={"count_points": 0})
    if not assignment.has_tests:
        return grade_files(assignment, assignment.solution_files, runner)
    tests = folder.solution / assignment.tests.file
    result = graded_with(assignment, tests.read_bytes() if tests.exists() else b"", runner)
    if result.full_marks:
        return result
    # Whoever brings another solution need not write its tests: the graded checks will do.
    asserts = [assert_line(f, call) for f in assignment.asserted for call in calls_to(f)]
    plain = "\n".join([imports(assignment, assignment.code_files), *asserts])
    own = [text for name, text in folder.checks().items() if name in assignment.suites]
    results = [
        graded_with(assignment, text.encode(), runner) for text in [plain, "\n".join(own)] if text
    ]
    note = f"The graded calls stood in for {tests}, which does not earn full marks."
    return max(results, key=lambda result: result.total()[0])._replace(notes=[note])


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


def finishing_problems(assignment: Assignment, runner: Runner) -> Iterator[str]:
    program = assignment.setting(tests={"count_points": 0, "bug_points": 0})
    result = grade_files(program, finished(assignment, starter_files(assignment)), runner)
    for finding in result.findings[:1] if not result.full_marks else ():
        yield f"with the solution's function bodies put in, it loses points: {finding.title}"


def bug_problems(assignment: Assignment, runner: Runner) -> Iterator[str]:
    for number, bug in enumerate(assignment.bugs, 1):
        name = f"bug {number} ({bug.function}: {bug.hint})"
        judgement = judged_with(bug, assignment, runner)
        errors = [ending.error for ending in judgement.endings]
        if errors and all(error in ("NameError", "TypeError") for error in errors):
            yield f"{name} does not run: it stops with {errors[0]}"
        elif all(one.passed for one in judgement.outcomes):
            runs = ProgramRunner(runner, with_bug(assignment, bug))
            marks = score_program(pack_for(assignment), runs).checks
            if all(mark.passed for mark in marks if mark.group != "rules"):
                yield f"{name} passes every case and call: add one that catches it"


def place_problems(folder: Folder) -> Iterator[str]:
    if not (hidden := folder.path / "hidden").is_dir():
        yield f"there is no {hidden}. To have no hidden cases, make it and leave it empty"
    graded = {path for pair in folder.pairs() for path in pair.paths}
    for place in ("public", "hidden"):
        for path in sorted((folder.path / place).rglob("*")):
            is_case = path.suffix.lower() in (".in", ".args") and not is_clutter(path.name)
            if is_case and path not in graded:
                yield f"{path} is in a subfolder, and is not graded: move it up into {place}/"


def passes(condition: str, problems: Iterable[str]) -> bool:
    found = list(problems)
    print(f"{'FAILED' if found else 'ok':8}{condition}")
    for line in "\n".join(found).splitlines():
        print(f"        {line}".rstrip())
    return not found


def failing_problems(assignment: Assignment) -> Iterator[str]:
    if failing := assignment.checking.undecided:
        yield f"these fail on the solution: {some(failing)}"
        yield "put each right, or list it under left_out in assignment.toml"
        yield "then run `wsgrade verify --rewrite`, which also gives their errors"


def public_problems(assignment: Assignment, runner: Runner) -> Iterator[str]:
    public = public_part(assignment).setting(tests={"count_points": 0})
    result = grade_files(public, assignment.solution_files, runner)
    if failed := [check.label or check.name for check in result.checks if not check.full_marks]:
        yield f"with no hidden test or hidden data, it fails {some(failed)}"
        yield "hide those too, or show what they need"


def say(verdict: str, text: str) -> None:
    print(f"{verdict:8}" + text.replace("\n", "\n" + " " * 8))


def verify(name: str, runner: Runner) -> bool:
    assignment, folder = load(name), Folder(name)
    result = solution_result(assignment, folder, runner)
    solved = passes(f"the solution scores {result.total()[1]}", solution_problems(result))
    for note in result.notes[:1] if solved and not assignment.checking.undecided else ():
        say("note", note)
    results = [solved, passes("the starter scores 0", starter_problems(assignment, runner))]
    if solved and assignment.starter:
        problems = finishing_problems(assignment, runner)
        results.append(passes("the starter can be finished", problems))
    if assignment.suites or assignment.checking.failing:
        results.append(passes("every test is graded or left out", failing_problems(assignment)))
    if assignment.checking.left_out:
        say("note", f"left out: {some(assignment.checking.left_out)}")
    if solved and (assignment.suites or assignment.given):
        results.append(passes("the solution passes check.pyz", public_problems(assignment, runner)))
    if solved and (note := withheld_note(assignment)):
        say("note", note)
    if assignment.bugs and solved:
        condition = f"the cases and calls catch all {counted(len(assignment.bugs), 'seeded bug')}"
        results.append(passes(condition, bug_problems(assignment, runner)))
    elif assignment.bugs:
        print("skipped the seeded bugs, which can be tried only in a solution that passes")
    if assignment.cases:
        results.append(passes("every case is where it will be graded", place_problems(folder)))
    conditions = author_for(assignment, runner).conditions()
    results += [passes(condition, problems) for condition, problems in conditions.items()]
    if solved and not assignment.puzzle:  # A pack writes its own handout, and vouches for it above.
        page = folder.path / "handout.md"
        for caution in cautions(assignment, read_text(page) if page.exists() else "", runner):
            say("warning", caution)
    if any(f.own_points is not None or f.points_of_tests for f in assignment.functions):
        print_points(assignment)
    return all(results)
