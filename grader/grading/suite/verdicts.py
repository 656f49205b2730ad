"""Decide which of the instructor's tests a program passes. pytest has the last word.

1. The stepwise copies run, with every test. This finds endless loops and tricks.
2. The files run unchanged, under pytest and as scripts. A test that passes here has passed, and
   one that fails here has failed. The first run only shares out what failed as a whole: a file that
   could not be imported, or a test that is a list of asserts.
3. If a shown test has failed, it runs once more in a child that has nothing hidden. All that a
   student reads about it comes from there.
"""

from __future__ import annotations

import builtins
import re
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from math import isfinite

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import NOT_RUN, Ending, Observation, Test
from grader.grading.model.verdict import Failure, Judged, Verdict
from grader.grading.run.jobs import ProgramRunner
from grader.grading.sandbox.jobs import RunTests, is_check
from grader.grading.sandbox.records import Tested
from grader.grading.suite.cutting import needed, with_only
from grader.grading.suite.failures import failure_of
from grader.grading.suite.files import TestFile, file_in, files_of, script_of
from grader.grading.suite.running import TestRun, TestRuns, run_tests
from grader.grading.suite.tasks import alone, task_for, unchanged

PASSED = Verdict(1, True, True, genuine=None)
FAILED = Verdict(0, False, False, genuine=None)
OUR_DETAILS = ("waiting", "slow", "stuck", "outer loop", "files")  # Of a limit.


def stepwise_outcome(test: str, file: TestFile, found: TestRuns) -> TestRun | None:
    """Return how a test went in a stepwise run. It fails with any step that it needs."""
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
    """The first two runs."""

    def __init__(self, runs: ProgramRunner, functions: Mapping[str, str], task: RunTests) -> None:
        """`functions` has the id of each test, and what it is about."""
        self.runs, self.assignment, self.functions = runs, runs.assignment, functions
        self.files, self.task = files_of(self.assignment), task
        self.whole = not self.assignment.checking.definitions_only
        self.stepwise = self.run(task)
        steps = ((name, run) for name, run in reversed(self.stepwise.items()) if not is_check(name))
        self.import_failures = {file_in(name): run for name, run in steps if run.ending.on_import}
        if self.import_failures:  # The functions are still worth trying.
            self.whole = runs.importable = False
            self.stepwise = self.run(task)
        self.unchanged: TestRuns = {}

    def run(self, task: RunTests, shown: Assignment | None = None) -> TestRuns:
        """With `shown`, the child gets those files of tests and no hidden data."""
        assignment = shown or self.assignment
        found, _ = run_tests(self.runs, assignment, task, hidden=shown is None, whole=self.whole)
        return found

    def run_unchanged(self, ids: Collection[str]) -> None:
        """A file in which something never ends has failed already, and would only stop again."""
        looping = {file_in(name) for name, run in self.stepwise.items() if run.is_stopped}
        ids = [test for test in ids if file_in(test) not in looping]
        if ids and not self.import_failures:
            task = unchanged(self.assignment, self.task, ids)
            due = [*task.collected, *map(script_of, task.scripts)]
            self.unchanged = {name: TestRun(Tested(name, "stopped"), Ending()) for name in due}
            self.unchanged |= self.run(task)

    def outcome(self, test: str) -> TestRun | None:
        """Return None for a test that was not run."""
        file = self.files[file_in(test)]
        stepwise = stepwise_outcome(test, file, self.stepwise)
        if stepwise and (stepwise.is_trick or stepwise.tested.outcome == "missaid"):
            return stepwise
        wholes = [file.name, script_of(file.name)] if test in file.checks else [file.item_of(test)]
        runs = [self.unchanged[whole] for whole in wholes if whole in self.unchanged]
        decided = next((run for run in runs if not run.passed), runs[0] if runs else None)
        if decided is None or not (decided.passed or decided.is_trick or wholes == [test]):
            return stepwise
        # Where the two agree, the stepwise run has the values to show.
        agree = stepwise and stepwise.passed == decided.passed and not decided.is_trick
        return stepwise if agree else decided

    def failure_of_file(self, name: str) -> TestRun | None:
        """Return what goes wrong with a file, or a list of asserts in it, as a whole."""
        if self.import_failures or self.assignment.checking.is_partial(name):
            return self.import_failures.get(name)
        wholes = [name, script_of(name), *self.files[name].split(self.functions)]
        runs = (self.unchanged[whole] for whole in wholes if whole in self.unchanged)
        return next((run for run in runs if not run.passed), None)


def discreet(run: TestRun) -> TestRun:
    """A child that has hidden tests could put them into any text that it reports."""
    kind, error, detail, frames = run.ending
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


class Judge:
    def __init__(self, runs: ProgramRunner, tests: list[Test]) -> None:
        self.tests, self.assignment = tests, runs.assignment
        functions = {test.id: test.function for test in tests}
        self.suite = SuiteRun(runs, functions, task_for(self.assignment, functions))
        self.suite.run_unchanged(functions)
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
            if failure and passing and (passing == own or self.suite.import_failures):
                charges[min(passing, key=self.price).id] = failure
        return charges

    @cached_property
    def shown(self) -> tuple[Assignment, TestRuns]:
        """The third run, and the files that it had."""
        ended = [test for test in self.tests if test.id in self.outcomes and not test.hidden]
        ids = [test.id for test in ended if not self.outcomes[test.id].is_stopped]
        assignment = with_only(self.assignment, ids)
        return assignment, self.suite.run(task_for(assignment, ids), assignment)

    def passes_alone(self, test: Test) -> bool:
        found = self.suite.run(alone(self.assignment, self.suite.task, test.id))
        return test.id in found and all(run.passed for run in found.values())

    def explained(self, test: Test, run: TestRun) -> tuple[TestRun, Failure]:
        if test.hidden:
            return run, failure_of(test, run, self.assignment)
        if not (run.is_stopped or run.is_trick):
            assignment, found = self.shown
            again = stepwise_outcome(test.id, files_of(assignment)[test.file], found)
            if again and not again.passed:
                return again, failure_of(test, again, assignment)
        return discreet(run), failure_of(test, discreet(run), self.assignment)

    def judged(self) -> Iterator[Judged[Test]]:
        charges, tried_alone = self.charges(), set[str]()
        for test in self.tests:
            run, verdict = self.outcomes.get(test.id), FAILED
            if test.id in charges:
                run = discreet(charges[test.id])
                failure = Failure("import" if run.ending.on_import else "whole file", test.file)
            elif run is None or run.passed:
                verdict = with_numbers(PASSED, run) if run else FAILED
                yield Judged(test, Observation() if run else NOT_RUN, verdict)
                continue
            else:
                verdict = with_numbers(FAILED, run)
                run, failure = self.explained(test, run)
                if run.tested.outcome == "failed" and test.function not in tried_alone:
                    failure = failure._replace(among_others=self.passes_alone(test))
                    tried_alone.add(test.function)
            seen = Observation(run.tested.printed, run.ending)
            yield Judged(test, seen, verdict._replace(failure=failure))


def judge_tests(runs: ProgramRunner, tests: list[Test]) -> list[Judged[Test]]:
    return list(Judge(runs, tests).judged()) if tests else []
