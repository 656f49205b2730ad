"""Fill an assignment in from what its solution does on the instructor's tests and cases."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from math import ceil, inf
from typing import NamedTuple

from grader.authoring.secrecy.observed import Observed
from grader.authoring.secrecy.rows import follow_tests
from grader.authoring.summary import some
from grader.authoring.tests.attribution import tested_functions
from grader.authoring.tests.reading import read_suites
from grader.authoring.tests.recording import Recording, record
from grader.grading.inputs.targets import MADE_BY_US
from grader.grading.model.assignment import Assignment
from grader.grading.model.errors import GraderError
from grader.grading.run.perform import start_calls, start_case
from grader.grading.run.solution import LARGEST_KB, answered, solution_runner
from grader.grading.runner import Runner
from grader.grading.sandbox.jobs import Seconds, is_check
from grader.grading.sandbox.records import Called, Ran
from grader.grading.suite.files import file_in
from grader.grading.suite.tasks import task_for
from grader.grading.suite.verdicts import SuiteRun

HEADROOM, LEAST_HEADROOM = 100, 5  # Times what the solution needs.
STEPS = (1, 2, 3, 5, 10)  # Seconds. With few steps, most machines choose the same one.
LONGEST_SECONDS = 60
TIGHTEST = 2  # Times what the solution needs. A limit under that is taken for an oversight.


class Measured(NamedTuple):
    assignment: Assignment
    found: Recording
    lost: Mapping[str, Sequence[str]] = {}  # The hidden tests that were not found again.

    @property
    def outcomes(self) -> object:
        return self.assignment.cases, [test.id for test in self.found.tests]


def with_listed_tests(
    stored: Assignment, checks: dict[str, str], observed: Observed, runner: Runner
) -> Measured:
    """Return the assignment with its tests listed as they are now."""
    suites = read_suites(stored, checks)
    assignment, found = record(suites, runner)
    if stored.checking.recorded:  # One of ours whose row is gone was meant to go.
        ours = {test.id for test in stored.graded_tests}
        found.tests[:] = [t for t in found.tests if t.file != MADE_BY_US or t.id in ours]
    rows, doubtful, lost, renamed = follow_tests(stored, suites, found.tests, observed)
    limits = {renamed.get(name, name): own for name, own in stored.limits.checks.items()}
    assignment = assignment.setting(limits={"checks": limits})
    if doubtful:
        found.notes.append(f"hidden, as a hidden test may have become them: {some(doubtful)}")
    functions = tested_functions(assignment, found, rows, runner)
    homes = [function.file for function in functions if function.file]
    files = list(dict.fromkeys([*assignment.files, *homes]))
    return Measured(assignment._replace(functions=functions, files=files), found, lost)


def measure(assignment: Assignment, checks: dict[str, str], runner: Runner) -> Measured:
    assignment, found, _ = with_listed_tests(assignment, checks, Observed(), runner)
    cases = answered(assignment, assignment.cases, runner)
    return Measured(assignment._replace(cases=cases), found)


def without_leftovers(assignment: Assignment, checks: dict[str, str], runner: Runner) -> Measured:
    """A file that the solution writes, and does as well without, is an answer and not data."""
    best = measure(assignment, checks, runner)
    written = best.found.written.union(*(case.written for case in best.assignment.cases))
    for name in sorted(written & assignment.given.keys()):
        given = {other: data for other, data in best.assignment.given.items() if other != name}
        try:
            tried = measure(assignment._replace(given=given), checks, runner)
        except GraderError:
            continue
        if tried.outcomes == best.outcomes:
            best = tried
    return best


def this_minute() -> str:
    return datetime.now().isoformat(timespec="minutes")


def seconds_for(used: float) -> float:
    """A right program may be far slower than the solution, but an endless one must end."""
    generous = next((step for step in STEPS if step >= HEADROOM * used), STEPS[-1])
    return max(generous, min(LONGEST_SECONDS, ceil(LEAST_HEADROOM * used)))


def seconds_used(assignment: Assignment, runner: Runner) -> dict[str, Seconds]:
    """Return the solution's time on each case and test. Its calls go under the empty name."""
    runs, used = solution_runner(assignment, runner), dict[str, Seconds]()

    def note(name: str, seconds: Seconds) -> None:
        cpu, wait = map(max, zip(seconds, used.get(name, seconds)))
        used[name] = cpu, wait

    for case in assignment.cases:
        for ran in start_case(runs, case).recorded(Ran):
            note(case.name, ran.seconds)
    if calls := [call._replace(hidden=True) for call in assignment.graded_calls]:
        for called in start_calls(runs, calls).recorded(Called):
            note("", called.seconds)
    if ids := [test.id for test in assignment.graded_tests]:
        firsts = {file_in(test): test for test in reversed(ids)}
        for name, run in SuiteRun(runs, ids, task_for(assignment, ids)).found.items():
            if name in ids or not is_check(name):  # What prepares for a file is its first test's.
                note(name if name in ids else firsts.get(file_in(name), ""), run.tested.seconds)
    return used


def with_fitting_limits(assignment: Assignment, runner: Runner, spare: float = inf) -> Assignment:
    """Give each check a limit that suits the solution's time on it.

    One that already has `spare` times what the solution needs is left as the instructor has it.
    """
    limits = assignment.limits
    checks = {name: dict(own) for name, own in limits.checks.items()}
    for name, used in seconds_used(assignment, runner).items():
        for key, needed, now in zip(("cpu_seconds", "wait_seconds"), used, limits.of(name)):
            if needed * spare > now and (fitting := seconds_for(needed)) > now:
                checks.setdefault(name, {})[key] = fitting
    cases, usual = assignment.cases, checks.pop("", {})
    sizes = [len(case.expected.encode()) + sum(map(len, case.written.values())) for case in cases]
    needed_kb = LEAST_HEADROOM * max(sizes, default=0) // 1024
    output_kb = min(LARGEST_KB, max(limits.output_kb, needed_kb))
    return assignment.setting(limits={**usual, "checks": checks, "output_kb": output_kb})
