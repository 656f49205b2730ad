"""`wsgrade verify`: prove that an assignment can be passed, but not for free, and is fair."""

from __future__ import annotations

from collections.abc import Iterator

from grader.authoring.folder import Folder, load, load_settings
from grader.authoring.solving import solve_all
from grader.authoring.starter import assert_line, imports, starter_files
from grader.grading.assignment import Assignment, Bug
from grader.grading.files import read_text, write_atomically
from grader.grading.grade import grade
from grader.grading.report import as_text, report_lines
from grader.grading.result import Result
from grader.grading.runner import Runner
from grader.grading.source import Source
from grader.grading.submission import Submission
from grader.packs.wordsearch.compare import compare
from grader.packs.wordsearch.grid import STEPS, STRAIGHT
from grader.packs.wordsearch.puzzles import READERS
from grader.text import counted


def grade_files(assignment: Assignment, files: dict[str, bytes], runner: Runner) -> Result:
    return grade(assignment, Submission(files, {assignment.tests.file: ""}, {}), runner)


def solution_problems(assignment: Assignment, folder: Folder, runner: Runner) -> Iterator[str]:
    files = {assignment.program: assignment.solution.encode()}
    tests = folder.solution / assignment.tests.file
    if assignment.has_tests and tests.exists():
        files[tests.name] = tests.read_bytes()
    result = grade_files(assignment, files, runner)
    if not result.full_marks and assignment.has_tests:
        # Whoever brings another solution need not write its tests: the graded calls will do.
        asserts = [assert_line(f, call) for f in assignment.functions for call in f.calls]
        files[tests.name] = "\n".join([imports(assignment), *asserts]).encode()
        result = grade_files(assignment, files, runner)
        required = {f"asserts for {function.name}" for function in assignment.functions}
        helpers = {c.name for c in result.checks if c.name.startswith("asserts for ")} - required
        result = result._replace(
            checks=[
                c._replace(score=c.max_score) if c.name in helpers else c for c in result.checks
            ],
            findings=[f for f in result.findings if f.code != "too-few-tests" or not helpers],
        )
        if result.full_marks:
            print(f"note    {tests} does not earn full marks, so the graded calls stood in for it")
    # The report gives no example for a hidden check, so name the checks too.
    failed = [check.name for check in result.checks if not check.full_marks]
    if failed:
        yield f"it loses points on {', '.join(failed)}\n{as_text(report_lines(result, 30))}"
    if any(c.group == "output" and c.name in failed for c in result.checks):
        yield "if you changed the solution or a case on purpose, run `wsgrade verify --rewrite`"


def starter_problems(assignment: Assignment, runner: Runner) -> Iterator[str]:
    score, _ = grade_files(assignment, starter_files(assignment), runner).total()
    if score:
        yield f"it scores {score}"


def seeded(solution: Source, bug: Bug) -> bytes:
    """Return the solution with the bug put in, straight after the function that it replaces."""
    lines, end = solution.text.split("\n"), solution.functions[bug.function].end_lineno
    return "\n".join([*lines[:end], f"correct = {bug.function}", bug.code, *lines[end:]]).encode()


def bug_problems(assignment: Assignment, runner: Runner) -> Iterator[str]:
    solution = Source(assignment.program, assignment.solution.encode())
    behaviour = assignment._replace(
        tests=assignment.tests._replace(count_points=0, bug_points=0),
        rules=assignment.rules._replace(points=0),
    )
    for number, bug in enumerate(assignment.bugs, 1):
        name = f"bug {number} ({bug.function}: {bug.hint})"
        result = grade_files(behaviour, {assignment.program: seeded(solution, bug)}, runner)
        unsound = [
            finding.title
            for finding in result.findings
            if finding.code in ("syntax-error", "wrong-signature", "timeout")
            or finding.title.endswith(("NameError", "TypeError"))
        ]
        if unsound:
            yield f"{name} does not run: {unsound[0]}"
        elif all(check.passed for check in result.checks):
            yield f"{name} passes every case and call: add one that catches it"


def directions_that_count(assignment: Assignment) -> set[str]:
    """Some versions of the course accept a diagonal. Their answers show which."""
    directions = set(STEPS if assignment.puzzle == "wordgrid" else STRAIGHT)
    for case in assignment.cases:
        marks = compare(assignment.puzzle, case.input, case.expected, case.expected, []).marks
        directions |= {match.direction for sighting in marks.sightings if (match := sighting.match)}
    return directions


def position_problems(assignment: Assignment) -> Iterator[str]:
    directions = directions_that_count(assignment)
    for case in assignment.cases:
        for puzzle in READERS[assignment.puzzle](case.input):
            for word in puzzle.words:
                places = len(puzzle.grid.matches(word, directions))
                if places > 1:
                    yield f"{word} has {places} positions in {case.name}"


def passes(claim: str, problems: Iterator[str]) -> bool:
    found = list(problems)
    print(f"{'FAILED' if found else 'ok':8}{claim}")
    for line in "\n".join(found).splitlines():
        print(f"        {line}".rstrip())
    return not found


def verify(name: str, runner: Runner) -> bool:
    assignment = load(name)
    solved = passes(
        f"the solution scores {assignment.max_score}",
        solution_problems(assignment, Folder(name), runner),
    )
    results = [solved, passes("the starter scores 0", starter_problems(assignment, runner))]
    if assignment.bugs and solved:
        claim = f"the cases and calls catch all {counted(len(assignment.bugs), 'seeded bug')}"
        results.append(passes(claim, bug_problems(assignment, runner)))
    if assignment.puzzle != "wordframe":  # There the rules say which frame a word claims.
        claim = f"no word has two positions in {counted(len(assignment.cases), 'case')}"
        results.append(passes(claim, position_problems(assignment)))
    return all(results)


def rewrite(name: str, runner: Runner) -> None:
    """Record every .out file anew. Nothing is written unless the solution answers them all."""
    folder = Folder(name)
    pairs = folder.pairs()
    inputs = {str(pair.input): read_text(pair.input) for pair in pairs}
    outputs = solve_all(load_settings(folder), inputs, runner)
    changed = 0
    for pair, text in zip(pairs, outputs.values()):
        if not pair.output.exists() or pair.output.read_bytes() != text.encode():
            write_atomically(pair.output, text.encode())
            changed += 1
    print(f"Rewrote {changed} of {counted(len(pairs), '.out file')}.")
