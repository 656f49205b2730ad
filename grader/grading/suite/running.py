"""Have a child run the instructor's tests."""

from __future__ import annotations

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
    whole: bool,
    **job: Any,
) -> tuple[TestRuns, Run]:
    """When a test ends its child, start again without it."""
    stopped: TestRuns = {}
    while True:
        run = start_tests(runs, assignment, task, hidden, whole=whole, **job)
        found, last = runs_in(run, runs)
        if not last or last in stopped or len(stopped) + 1 >= MOST_STOPS:
            return found | stopped, run
        if whole and found[last].ending.on_import and not is_check(last):
            return found | stopped, run
        stopped[last] = found[last]
        task = task._replace(
            skipped=task.skipped | {last},
            collected=[name for name in task.collected if name != last],
            scripts=[name for name in task.scripts if script_of(name) != last],
        )
