"""Fill an assignment in from what its solution does on the instructor's tests and cases."""

import math
from typing import NamedTuple

from grader.authoring.tests.attribution import tested_functions
from grader.authoring.tests.reading import read_suites
from grader.authoring.tests.recording import Recording, record
from grader.grading.model.assignment import Assignment, Limits
from grader.grading.model.errors import GraderError
from grader.grading.run.perform import start_case
from grader.grading.run.solution import answered, solution_runner
from grader.grading.runner import Runner
from grader.grading.sandbox.records import Ran

HEADROOM = 5  # Times what the solution needs. A student's program may be slower, and still right.
LONGEST_SECONDS = 60


class Measured(NamedTuple):
    assignment: Assignment
    found: Recording

    @property
    def outcomes(self) -> object:
        return self.assignment.cases, [test.id for test in self.found.tests]


def with_tests(assignment: Assignment, checks: dict[str, str], runner: Runner) -> Measured:
    suites = read_suites(assignment, checks)
    assignment, found = record(suites, runner)
    functions = tested_functions(
        assignment, found, bool(suites.assignment.checking.recorded), runner
    )
    homes = [function.file for function in functions if function.file]
    files = list(dict.fromkeys([*assignment.files, *homes]))
    return Measured(assignment._replace(functions=functions, files=files), found)


def measure(assignment: Assignment, checks: dict[str, str], runner: Runner) -> Measured:
    assignment, found = with_tests(assignment, checks, runner)
    return Measured(
        assignment._replace(cases=answered(assignment, assignment.cases, runner)), found
    )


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


def limits_for(measured: Measured, runner: Runner) -> Limits:
    """Only a solution that takes a fifth of a limit, by the child's own count, raises it."""
    limits, cases = measured.assignment.limits, measured.assignment.cases
    runs = solution_runner(measured.assignment, runner)
    used = [ran.seconds for case in cases for ran in start_case(runs, case).recorded(Ran)]
    working, waiting = map(max, zip((0, 0), *used, *measured.found.seconds))
    sizes = [len(case.expected.encode()) + sum(map(len, case.written.values())) for case in cases]
    return limits._replace(
        cpu_seconds=min(LONGEST_SECONDS, max(limits.cpu_seconds, math.floor(HEADROOM * working))),
        wait_seconds=min(LONGEST_SECONDS, max(limits.wait_seconds, math.floor(HEADROOM * waiting))),
        output_kb=min(
            100_000, max([limits.output_kb, *(HEADROOM * size // 1024 for size in sizes)])
        ),
    )
