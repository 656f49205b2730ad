"""Have a child run the instructor's tests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Ending
from grader.grading.model.errors import GraderError
from grader.grading.run.jobs import MOST_STOPS, ProgramRunner, Run
from grader.grading.run.records import read_literal
from grader.grading.sandbox.guards import TRICKS
from grader.grading.sandbox.jobs import RunTests, is_check
from grader.grading.sandbox.platforms import MEGABYTE
from grader.grading.sandbox.records import Began, Started, Tested, Wrote
from grader.grading.suite.files import files_of, script_of
from grader.grading.suite.tasks import files_for
from grader.grading.text import clip

ROOM = 8 * MEGABYTE
MOST_RESTARTS = 50
UNENDED = ("stopped", "skipped")
RANKS = {"skipped": 0, "passed": 1}  # Any other outcome is a failure, which outranks these.


class TestRun(NamedTuple):
    """How a test went, or a step, or the import or the run of a file."""

    tested: Tested
    ending: Ending

    @property
    def passed(self) -> bool:
        return self.tested.outcome == "passed"

    @property
    def is_stopped(self) -> bool:
        return self.tested.outcome == "stopped"

    @property
    def is_trick(self) -> bool:
        return self.tested.outcome in TRICKS

    @property
    def decorators(self) -> dict[str, Any]:
        found = read_literal(self.tested.decorators)[1]
        return found if isinstance(found, dict) else {}


TestRuns = dict[str, TestRun]  # By id.


def never_began(run: Run) -> bool:
    """Return whether the child did all that it could, and yet none of the student's code ran."""
    return [type(record) for record in run.records] == [Started, Wrote]


def start_tests(
    runs: ProgramRunner, assignment: Assignment, task: RunTests, hidden: bool, **job: Any
) -> Run:
    """`assignment` has the files of tests, which may have been cut."""
    files = files_of(assignment).values()
    steps = sum(task.shares.values()) + 2 * len(assignment.graded_tests)
    steps += sum(len(file.steps) + len(file.functions) for file in files)
    job |= {"room": ROOM, "tests": files_for(assignment), "with_pytest": True}
    run = runs.run(task, "", steps, hidden, **job)
    if task.stepwise and task.collected and never_began(run):
        raise GraderError(f"pytest cannot start: {clip(run.printed.strip())}")
    return run


def runs_in(run: Run, runs: ProgramRunner) -> tuple[TestRuns, str]:
    """Return how each test went, and which one ended the child, if any did.

    A test that runs several times has passed if no run of it failed.
    """
    found: TestRuns = {}
    running: list[str] = []
    for record in run.records:
        if isinstance(record, Began):
            running.append(record.name)
        elif isinstance(record, Tested) and running[-1:] == [record.name]:
            earlier = found.get(running.pop())
            if not earlier or RANKS.get(record.outcome, 2) > RANKS.get(earlier.tested.outcome, 2):
                ending = runs.raised(record.raised) if record.outcome == "raised" else Ending()
                found[record.name] = TestRun(record, ending)
    for name in running[-1:]:
        found[name] = TestRun(Tested(name, "stopped"), run.early_ending)
    return found, "".join(running[-1:])


def run_tests(
    runs: ProgramRunner,
    assignment: Assignment,
    task: RunTests,
    hidden: bool,
    functions: Mapping[str, str],
    whole: bool,
    **job: Any,
) -> tuple[TestRuns, Run]:
    """When a test ends its child, start again without it.

    `functions` has what each test is about. If its first two and its last do so, skip the rest.
    """
    stopped: TestRuns = {}
    ended: set[str | None] = set()  # The functions of which some test has come to its end.
    last_tests = {function: test for test, function in functions.items()}
    skipped = set[str]()
    while True:
        rest = without(task, {*stopped, *skipped})
        run = start_tests(runs, assignment, rest, hidden, whole=whole, **job)
        found, last = runs_in(run, runs)
        if last:
            on_import = found[last].ending.on_import and not is_check(last)
            if last in stopped or len(stopped) >= MOST_RESTARTS or (on_import and whole):
                return found | stopped, run
            stopped[last] = found[last]
        ended |= {functions.get(t) for t, one in found.items() if one.tested.outcome not in UNENDED}
        if not last and ended.isdisjoint(functions[test] for test in skipped):
            return found | stopped, run
        stops = Counter(functions.get(test) for test in stopped)
        endless = {own for own in stops if stops[own] >= MOST_STOPS} - ended
        skipped = {t for t, own in functions.items() if own in endless and t != last_tests[own]}


def without(task: RunTests, names: set[str]) -> RunTests:
    """Each name is that of a test, a step, a file or a file's run as a script."""
    return task._replace(
        skipped=task.skipped | names,
        collected=[file for file in task.collected if file not in names],
        scripts=[file for file in task.scripts if script_of(file) not in names],
    )
