"""Tell the instructor what became of each test and each file. Nothing is dropped in silence."""

from collections.abc import Iterable, Sequence

from grader.authoring.tests.recording import Recording
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Check
from grader.grading.model.result import rounded
from grader.grading.suite.files import whole_of
from grader.grading.text import at_most, counted, listed, visible

MOST_NAMES = 12


def some(names: Iterable[str]) -> str:
    return visible(listed(at_most(names, MOST_NAMES)))


def print_failing(found: Recording) -> None:
    """Tests that stop for one reason, such as an import, are given together."""
    for why in dict.fromkeys(found.failing.values()):
        tests = [test for test, own in found.failing.items() if own == why]
        print(f"Not graded, for failing on the solution: {some(tests)}")
        print("\n".join(f"    {line}" for line in why.split("\n")))


def print_tests(found: Recording) -> None:
    print_failing(found)
    if found.skipped:
        print(f"Not graded, for being skipped or expected to fail: {some(found.skipped)}")
    if found.idle:
        print(f"Not graded, as they cannot fail: {some(found.idle)}")
    if speaking := [test.id for test in found.tests if test.says is not None]:
        print(f"Graded by what they print or return, as they have no assert: {some(speaking)}")
    for note in found.notes:
        print(f"Note: {visible(note)}.")
    graded = [test.id for test in found.tests]
    every = set(map(whole_of, [*graded, *found.failing, *found.skipped, *found.idle]))
    if every:
        parts = [f"{counted(len(found.tests), 'check')} made"]
        parts += [f"{len(found.failing)} failing"] if found.failing else []
        parts += [f"{len(found.skipped)} skipped"] if found.skipped else []
        parts += [f"{len(found.idle)} that cannot fail"] if found.idle else []
        print(f"{counted(len(every), 'test')} found: {', '.join(parts)}.")


def withheld_note(assignment: Assignment) -> str:
    ids = [test.id for test in assignment.graded_tests if test.withheld]
    if not ids:
        return ""
    return (
        f"Shown, but kept on the server: {some(ids)}.\n"
        "Each shares a set-up, a table or another statement with a hidden test, or needs one.\n"
        "Students see its name and score. To put it in check.pyz, give it values of its own."
    )


def tally(checks: Sequence[Check], noun: str) -> str:
    return f"{counted(len(checks), noun)}, {sum(check.hidden for check in checks)} hidden"


def print_points(assignment: Assignment) -> None:
    points, cases = assignment.points, assignment.cases
    rows = [("output", points["output"], tally(cases, "case"))]
    rows += [(f.name, f.points, tally(f.checks, "check")) for f in assignment.functions]
    task = f"{counted(len(assignment.bugs), 'bug')} to catch"
    task = "counted against their own functions" if assignment.tests.own_functions else task
    rows.append(("students' tests", points["tests"], task))
    rows.append(("rules", points["rules"], "bans, imports and the main guard"))
    graded = {f.name for f in assignment.functions if f.checks} | ({"output"} if cases else set())
    rows = [row for row in rows if row[1] or row[0] in graded]
    rows.append(("total", assignment.max_score, ""))
    width = max(len(name) for name, _, _ in rows)
    for name, worth, contents in rows:
        line = f"  {name:{width}} {counted(rounded(worth), 'point'):>13}"
        print(f"{line}: {contents}" if contents else line)
    if others := [function.name for function in assignment.functions if not function.checks]:
        print(f"  Needed by those checks, with no points of their own: {some(others)}")
