"""Decide which of the instructor's tests a program passes.

They first run in a row, as they would under plain Python, and whatever passes there has passed.
The rest run again, each with fresh files and modules, so that one failure costs no other test.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from grader.grading.model.check import Check, Observation, Test, tests_by_file
from grader.grading.model.verdict import Judged, Verdict
from grader.grading.run.jobs import MOST_STOPS, ProgramRunner
from grader.grading.run.perform import NOT_RUN
from grader.grading.run.rows import Row, perform_rows
from grader.grading.score.claimed import Outcome, outcome_of
from grader.grading.source.suite import WHOLE_FILE, suite_of, with_earlier

PASSED = Verdict(1, True, True, earnest=None)


def stops_on_import(seen: Observation) -> bool:
    frames = seen.ending.frames
    return bool(frames) and frames[0].function == "<module>" and seen.test.outcome != "raised"


def without_texts(seen: Observation) -> Observation:
    """A child that has run hidden tests could put them into anything that it reports."""
    return Observation(
        ending=seen.ending if seen.ending.hit_limit else seen.ending._replace(detail="")
    )


class FileJudge:
    def __init__(self, runs: ProgramRunner, file: str, tests: Iterable[Test], stops: Counter[str]):
        self.runs, self.suite, self.stops = runs, suite_of(runs.assignment, file), stops
        every = tests_by_file(runs.assignment.checks)[file].items()
        self.checks = {test.name: check for test, check in every}
        self.tests = {test.name: test for test, _ in every}
        self.order = self.suite.in_order(self.tests)
        self.wanted = {name for test in tests for name in with_earlier(test, self.order)}
        self.inside = {name for name, test in self.tests.items() if test.inside}

    def may_run(self, name: str) -> bool:
        return self.stops[self.checks[name].function] < MOST_STOPS

    def outcome(self, name: str, seen: Observation) -> Outcome:
        return outcome_of(name, seen, self.suite, self.inside)

    def note(self, name: str, seen: Observation) -> None:
        self.stops[self.checks[name].function] += seen.ending.hit_limit
        if stops_on_import(seen):
            self.runs.importable = False

    def in_a_row(self) -> dict[str, Observation]:
        """Carry on in another child whenever a test ends one."""
        seen: dict[str, Observation] = {}
        names = [name for name in self.order if name in self.wanted]
        partial = self.runs.assignment.checking.is_partial(self.suite.file)
        while waiting := [name for name in names if name not in seen and self.may_run(name)]:
            row = Row(waiting, cut=partial or len(waiting) < len(self.order))
            [done], _ = perform_rows(
                self.runs, self.suite, [row], self.inside.intersection(waiting)
            )
            for name, one in (done or {waiting[0]: Observation()}).items():
                seen[name] = one
                self.note(name, one)
        return {name: seen.get(name, NOT_RUN) for name in names}

    def row_for(self, name: str) -> Row:
        test = self.tests[name]
        return Row(with_earlier(test, self.order), cut=test.after != WHOLE_FILE)

    def alone(self, names: list[str]) -> dict[str, Observation]:
        """Hidden tests get a child of their own, so nothing of theirs can turn up in the rest."""
        seen: dict[str, Observation] = {}
        for hidden in (False, True):
            own = [name for name in names if self.tests[name].hidden == hidden]
            while waiting := [name for name in own if name not in seen and self.may_run(name)]:
                rows = [self.shown_only(self.row_for(name), hidden) for name in waiting]
                opened = {name for row in rows for name in row.names} & self.inside
                done, run = perform_rows(self.runs, self.suite, rows, opened)
                for name, row in zip(waiting, done):
                    seen[name] = row.get(name) or Observation(ending=run.early_ending)
                    self.note(name, seen[name])
        return seen

    def shown_only(self, row: Row, hidden: bool) -> Row:
        return row._replace(names=[n for n in row.names if hidden or not self.tests[n].hidden])

    def judged(self, name: str, seen: Observation) -> Judged:
        check, outcome = self.checks[name], self.outcome(name, seen)
        if outcome.passed:
            trusted = name in self.inside and not self.tests[name].inside
            return Judged(check, seen, PASSED._replace(trusted=trusted))
        from grader.grading.score.mismatch import (
            mismatch_of,  # A right submission need not load it.
        )

        found = mismatch_of(self.suite, name, seen, outcome.claim)
        return Judged(check, seen, Verdict(0, False, False, earnest=None, mismatch=found))

    def charged_for_the_row(self, name: str, in_row: Observation) -> Judged:
        """Return a test that fails only among the others, as seen with no hidden test about."""
        seen = in_row
        if not self.tests[name].hidden:
            seen = without_texts(in_row)
            shown = [n for n in self.order if not self.tests[n].hidden]
            row = Row(shown, cut=len(shown) < len(self.order) and not stops_on_import(in_row))
            runs = self.runs.on(self.runs.program)
            [done], _ = perform_rows(runs, self.suite, [row], self.inside.intersection(row.names))
            if name in done and not self.outcome(name, done[name]).passed:
                seen = done[name]
        if in_row.test.outcome == "not loaded":
            seen = seen._replace(test=seen.test._replace(outcome="not loaded"))
        one = self.judged(name, seen)
        return one._replace(verdict=one.verdict._replace(only_in_a_row=True))

    def judge(self) -> list[Judged]:
        in_row = self.in_a_row()
        outcomes = {name: self.outcome(name, seen) for name, seen in in_row.items()}
        failed = [name for name, outcome in outcomes.items() if not outcome.passed]
        undecided = {name for name in failed if outcomes[name].undecided}
        seen = in_row | {n: without_texts(in_row[n]) for n in failed if not self.tests[n].hidden}
        self.inside |= undecided
        seen |= self.alone([name for name in failed if not in_row[name].ending.hit_limit])
        again = [n for n in failed if self.outcome(n, seen[n]).undecided]
        self.inside.update(again)
        seen |= self.alone(again)
        judged = {name: self.judged(name, one) for name, one in seen.items()}
        spoiled = self.first_spoiled([n for n in failed if n not in undecided], in_row, judged)
        if spoiled:
            judged[spoiled] = self.charged_for_the_row(spoiled, in_row[spoiled])
        return list(judged.values())

    def first_spoiled(
        self, failed: list[str], in_row: dict[str, Observation], judged: dict[str, Judged]
    ) -> str:
        """Return the one test that pays for what goes wrong only when the whole file is run."""
        forgiven = [name for name in failed if judged[name].verdict.same]
        if not forgiven:
            return ""
        first = in_row[failed[0]]
        if first.test.outcome != "not loaded":
            return failed[0] if failed[0] in forgiven else ""
        if not stops_on_import(first) and forgiven != failed:  # The tests that need it pay for it.
            return ""
        return min(forgiven, key=lambda n: (self.checks[n].points, self.checks[n].hidden))


def judge_tests(runs: ProgramRunner, checks: list[Check]) -> list[Judged]:
    stops: Counter[str] = Counter()
    judged: dict[str, Judged] = {}
    for file, own in tests_by_file(checks).items():
        judged |= {one.check.name: one for one in FileJudge(runs, file, own, stops).judge()}
    return [judged[check.name] for check in checks]
