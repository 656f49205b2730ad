"""Decide which of the instructor's tests a program passes.

One pytest session, with the stepwise copies of the files, gives every verdict. After a failure, the
shown tests run again in a child that has nothing hidden: all that a student reads comes from there.
"""

from __future__ import annotations

import builtins
import re
from collections.abc import Collection, Iterator
from functools import cached_property
from math import isfinite

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import NOT_RUN, Ending, Observation, Test
from grader.grading.model.verdict import CheckOutcome, Failure, Verdict
from grader.grading.run.jobs import ProgramRunner
from grader.grading.sandbox.jobs import RunAlone, RunTests, is_check
from grader.grading.sandbox.records import Tested
from grader.grading.suite.cutting import needed, with_only
from grader.grading.suite.failures import failure_of
from grader.grading.suite.files import TestFile, file_in, files_of, script_of
from grader.grading.suite.running import TestRun, TestRuns, run_tests, start_tests
from grader.grading.suite.tasks import alone, in_full, probed_test, task_for

PASSED = Verdict(1, True, True)
FAILED = Verdict(0, False, False)
OUR_DETAILS = ("waiting", "slow", "stuck", "outer loop", "files")  # Of a limit.


def outcome_in(test: str, file: TestFile, found: TestRuns) -> TestRun | None:
    """Return how a test went. It fails with any step that it needs."""
    own, whole = found.get(test), found.get(file.item_of(test))
    broken = [step for step, name in file.steps.items() if name in found and not found[name].passed]
    broken = [step for step in broken if not is_check(file.steps[step])]
    if broken and not (own and own.is_trick):
        for step in filter(needed(file, [test]).__contains__, broken):
            return found[file.steps[step]]
    if own and whole:  # pytest keeps what is printed until the whole function has run.
        return own._replace(tested=own.tested._replace(printed=whole.tested.printed))
    return own or (whole if whole and not whole.passed else None)


class SuiteRun:
    def __init__(self, runs: ProgramRunner, ids: Collection[str], task: RunTests) -> None:
        self.runs, self.assignment, self.ids = runs, runs.assignment, ids
        self.files, self.task = files_of(self.assignment), task
        self.whole = not self.assignment.checking.definitions_only
        self.found = self.run(in_full(self.assignment, task))
        steps = (run for name, run in self.found.items() if not is_check(name))
        self.on_import = next((discreet(run).ending for run in steps if run.ending.on_import), None)
        if self.on_import:  # The functions are still worth trying.
            self.whole = False
            self.found = self.run(task)

    def run(self, task: RunTests, shown: Assignment | None = None) -> TestRuns:
        """With `shown`, the child gets those files of tests and no hidden data."""
        assignment = shown or self.assignment
        return run_tests(self.runs, assignment, task, hidden=shown is None, whole=self.whole)[0]

    def outcome(self, test: str) -> TestRun | None:
        """Return None for a test that was not run."""
        return outcome_in(test, self.files[file_in(test)], self.found)

    def failure_of_file(self, name: str) -> TestRun | None:
        """Return what goes wrong in a file, outside its tests."""
        if self.on_import or self.assignment.checking.is_partial(name):
            return None
        file = self.files[name]
        steps = [step for step in file.steps.values() if not is_check(step)]
        others = [name, script_of(name), *steps, *file.split(self.ids)]
        return next(
            (self.found[n] for n in others if n in self.found and not self.found[n].passed), None
        )


def discreet(run: TestRun) -> TestRun:
    """A child that has hidden tests could put them into any text that it reports."""
    kind, error, detail, frames, _ = run.ending
    error = error if not error or hasattr(builtins, error) else "Exception"
    ending = Ending(kind, error, detail if detail in OUR_DETAILS else "", frames)
    return TestRun(Tested(run.tested.name, run.tested.outcome), ending)


def with_numbers(verdict: Verdict, run: TestRun) -> Verdict:
    """Gradescope also takes stars for a leaderboard. Any other text could hold a hidden test."""
    given = {} if run.is_trick else run.decorators
    score, value = given.get("score"), given.get("leaderboard_value")
    if isinstance(score, float) and isfinite(score):
        verdict = verdict._replace(score=score)
    if (isinstance(value, float) and isfinite(value)) or re.fullmatch(r"\*+", str(value)):
        verdict = verdict._replace(leaderboard=value)
    return verdict


class SuiteVerdicts:
    def __init__(self, runs: ProgramRunner, tests: list[Test]) -> None:
        self.tests, self.assignment = tests, runs.assignment
        ids = [test.id for test in tests]
        self.suite = SuiteRun(runs, ids, task_for(self.assignment, ids))
        self.outcomes = {test.id: run for test in tests if (run := self.suite.outcome(test.id))}

    def price(self, test: Test) -> tuple[bool, float, bool]:
        """One that is worth nothing comes last, as losing it would cost nothing."""
        worth = self.assignment.worth(test)
        return not worth, worth, test.hidden

    def charges(self) -> dict[str, TestRun]:
        """A file that fails as a whole, though none of its tests does, costs its cheapest test."""
        charges = {}
        for name in dict.fromkeys(test.file for test in self.tests):
            own = [test for test in self.tests if test.file == name]
            passing = [t for t in own if t.id in self.outcomes and self.outcomes[t.id].passed]
            failure = self.suite.failure_of_file(name)
            if failure and passing == own:
                charges[min(passing, key=self.price).id] = failure
        return charges

    @cached_property
    def shown(self) -> tuple[Assignment, TestRuns]:
        """The run of the shown tests, and the files that it had."""
        ended = [test for test in self.tests if test.id in self.outcomes and not test.hidden]
        ids = [test.id for test in ended if not self.outcomes[test.id].is_stopped]
        assignment = with_only(self.assignment, ids)
        return assignment, self.suite.run(task_for(assignment, ids), assignment)

    @cached_property
    def passing_alone(self) -> set[str]:
        """The first failing test of each function is tried by itself, to find shared state."""
        firsts: dict[str, Test] = {}
        for test in self.tests:
            if test.id in self.outcomes and self.outcomes[test.id].tested.outcome == "failed":
                firsts.setdefault(test.function, test)
        suite, each = self.suite, {}
        for test in firsts.values():
            own = alone(self.assignment, suite.task, test.id)
            each[test.id] = probed_test(suite.files[test.file], [test.id], own)
        task = RunAlone(suite.task, each)
        run = start_tests(suite.runs, self.assignment, task, hidden=True, whole=suite.whole)
        return {tested.name for tested in run.recorded(Tested) if tested.outcome == "passed"}

    def explained(self, test: Test, run: TestRun) -> tuple[TestRun, Failure]:
        if test.hidden:
            return run, failure_of(test, run, self.assignment)
        if not (run.is_stopped or run.is_trick):
            assignment, found = self.shown
            again = outcome_in(test.id, files_of(assignment)[test.file], found)
            if again and not again.passed:
                return again, failure_of(test, again, assignment)
        return discreet(run), failure_of(test, discreet(run), self.assignment)

    def each(self) -> Iterator[CheckOutcome[Test]]:
        charges = self.charges()
        for test in self.tests:
            run, verdict = self.outcomes.get(test.id), FAILED
            if test.id in charges:
                run = discreet(charges[test.id])
                failure = Failure("whole file", test.file)
            elif run is None or run.passed:
                verdict = with_numbers(PASSED, run) if run else FAILED
                yield CheckOutcome(test, Observation() if run else NOT_RUN, verdict)
                continue
            else:
                share = run.tested.share if 0 < run.tested.share < 1 and not run.is_trick else 0
                verdict = with_numbers(FAILED._replace(credit=share), run)
                is_shared = run.tested.outcome == "failed" and test.id in self.passing_alone
                run, failure = self.explained(test, run)
                failure = failure._replace(among_others=is_shared)
            seen = Observation(run.tested.printed, run.ending)
            yield CheckOutcome(test, seen, verdict._replace(failure=failure))


def judge_tests(
    runs: ProgramRunner, tests: list[Test]
) -> tuple[list[CheckOutcome[Test]], Ending | None]:
    """Also return how importing the program failed, if it did."""
    if not tests:
        return [], None
    verdicts = SuiteVerdicts(runs, tests)
    return list(verdicts.each()), verdicts.suite.on_import
