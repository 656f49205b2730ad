"""Have a child run the instructor's tests."""

from __future__ import annotations

from typing import Any, NamedTuple

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Ending
from grader.grading.model.errors import GraderError
from grader.grading.run.jobs import ProgramRunner, Run
from grader.grading.run.records import read_literal
from grader.grading.sandbox.guards import TRICKS
from grader.grading.sandbox.jobs import RunAlone, RunTests, is_check
from grader.grading.sandbox.platforms import MEGABYTE
from grader.grading.sandbox.records import Began, Interrupted, Started, Tested, Used, Wrote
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


def start_tests(
    runs: ProgramRunner, assignment: Assignment, task: RunTests | RunAlone, hidden: bool, **job: Any
) -> Run:
    """`assignment` has the files of tests, which may have been cut."""
    files, tests = files_of(assignment).values(), task.tests if isinstance(task, RunAlone) else task
    steps = 2 * len(assignment.graded_tests) + sum(len(f.steps) + len(f.functions) for f in files)
    longer = sum(map(sum, tests.limits.values())) / runs.limits.cpu_seconds
    job |= {"room": ROOM, "tests": files_for(assignment), "with_pytest": True}
    return runs.run(task, "", 2 * (steps + longer), hidden, **job)


def runs_in(run: Run, runs: ProgramRunner) -> tuple[TestRuns, str]:
    """Return how each test went, and which one ended the child, if any did.

    A test that runs several times has passed if no run of it failed.
    """
    found: TestRuns = {}
    running: list[str] = []
    for record in run.records:
        if isinstance(record, Began):
            running.append(record.name)
        elif isinstance(record, Interrupted) and running:
            found[running[-1]] = TestRun(Tested(running[-1], "stopped"), runs.stopped(*record.stop))
        elif isinstance(record, Tested) and running[-1:] == [record.name]:
            earlier = found.get(running.pop())
            if not earlier or RANKS.get(record.outcome, 2) > RANKS.get(earlier.tested.outcome, 2):
                ending = runs.raised(record.raised) if record.outcome == "raised" else Ending()
                found[record.name] = TestRun(record, ending)
    for name in running[-1:]:
        found[name] = TestRun(Tested(name, "stopped"), run.early_ending)
    return found, "".join(running[-1:])


def run_tests(
    runs: ProgramRunner, assignment: Assignment, task: RunTests, hidden: bool, **job: Any
) -> tuple[TestRuns, Run]:
    """A time-out ends only its test. If one ends the whole child, start again without it."""
    stopped: TestRuns = {}
    while True:
        run = start_tests(
            runs, assignment, task._replace(allowance=runs.tally.allowance), hidden, **job
        )
        if task.collected and [type(record) for record in run.records] == [Started, Wrote, Used]:
            raise GraderError(f"pytest cannot start: {clip(run.printed.strip())}")
        found, last = runs_in(run, runs)
        is_new = last and last not in stopped and runs.allows(last)
        for name, own in found.items():
            if own.is_stopped:
                stopped[name] = own
                runs.charge(task.functions.get(name, name), runs.limits.of(name), own.ending)
        if not is_new or (job["whole"] and found[last].ending.on_import and not is_check(last)):
            return found | stopped, run
        task = task._replace(
            skipped=task.skipped | stopped.keys(),
            collected=[name for name in task.collected if name != last],
            scripts=[name for name in task.scripts if script_of(name) != last],
        )
