"""Run the instructor's tests on the solution, to learn how each of them can be graded."""

import ast
from collections.abc import Collection
from itertools import pairwise
from typing import Any, NamedTuple

from grader.authoring.tests.reading import Suites, as_written
from grader.grading.model.assignment import Assignment, Function
from grader.grading.model.check import Observation, Test
from grader.grading.run.jobs import ProgramRunner, Run
from grader.grading.run.rows import Row, perform_rows, run_on
from grader.grading.run.solution import solution_runner
from grader.grading.run.traces import Trace, traced_names
from grader.grading.runner import Runner
from grader.grading.score.claimed import outcome_of
from grader.grading.score.mismatch import mismatch_of
from grader.grading.score.sentences import in_words
from grader.grading.source.parsing import own_nodes, variables_in
from grader.grading.source.selection import marked_name
from grader.grading.source.suite import WHOLE_FILE, suite_of, with_earlier
from grader.grading.text import clip

TRACED_SECONDS = 5


class Recording(NamedTuple):
    tests: list[Test]  # Those that pass, in the order in which they run.
    traces: dict[str, Trace]  # By id, as are the next two.
    seen: dict[str, Observation]
    failing: dict[str, str]  # With the error. A whole file goes by its name.
    skipped: list[str]
    notes: list[str]
    written: set[str]  # The files that the tests write.


class Recorder:
    def __init__(self, runs: ProgramRunner, suites: Suites, file: str, into: Recording) -> None:
        self.runs, self.suites, self.file, self.into = runs, suites, file, into
        self.suite = suite_of(runs.assignment, file)
        self.inside: set[str] = set()
        self.cut = runs.assignment.checking.is_partial(file)

    def id(self, name: str) -> str:
        return f"{self.file}::{name}"

    def discover(self) -> Run:
        codes = self.suite.code(list(self.suite.tests), cut=False)
        return run_on(self.runs, self.suite, "discovery", len(self.suite.tests), codes=codes)

    def names(self) -> list[str]:
        """If the file does not load, each test that is written in it will say why."""
        written, found = self.suite.tests, self.discover().recorded("found")
        names = [name for name in written if marked_name(written[name]) or not found]
        names += [name for own in found for name in own[0]]
        methods = {name.rpartition(".")[2] for name in names}
        idle = [name for name in written if name.rpartition(".")[2] not in methods]
        for owner in dict.fromkeys(name.partition(".")[0] for name in idle):
            self.into.notes.append(f"{self.file}: no test runner would run what is in {owner}")
        if not names:
            self.into.notes.append(f"{self.file} has no test in it")
        leaves_out = self.runs.assignment.checking.leaves_out
        return self.suite.in_order([name for name in names if not leaves_out(self.id(name))])

    def perform(self, rows: list[Row], opened: Collection[str]) -> list[Observation]:
        """Return what the last test of each row did."""
        seen: list[Observation] = []
        while waiting := rows[len(seen) :]:
            done, run = perform_rows(self.runs, self.suite, waiting, opened)
            stopped = Observation(ending=run.early_ending)
            seen += [own.get(row.names[-1], stopped) for row, own in zip(waiting, done)]
        return seen

    def passes(self, name: str, seen: Observation, opened: Collection[str]) -> bool:
        return outcome_of(name, seen, self.suite, opened).passed

    def failures(
        self, names: list[str], opened: Collection[str], cut: bool
    ) -> dict[str, Observation]:
        """Run the tests in a row, as far as one child gets."""
        [done], _ = perform_rows(self.runs, self.suite, [Row(names, cut)], opened)
        self.into.seen.update({self.id(name): seen for name, seen in done.items()})
        return {name: seen for name, seen in done.items() if not self.passes(name, seen, opened)}

    def why(self, name: str, seen: Observation) -> str:
        ending = seen.ending
        if ending.hit_limit:
            return f"it is stopped at a limit ({ending.kind})"
        if (
            seen.test.outcome == "not loaded"
            or ending.frames
            or (ending.error and not seen.test.lines)
        ):
            place = "".join(f" ({frame.file}, line {frame.line})" for frame in ending.frames[-1:])
            return clip(f"{ending.error}: {ending.detail}".removesuffix(": ")) + place
        claim = outcome_of(name, seen, self.suite, [name]).claim
        return in_words(mismatch_of(self.suite, name, seen, claim)) or f"it stops ({ending.kind})"

    def passing(self, names: list[str]) -> list[str]:
        """Take out each test that fails, until the rest pass in a row."""
        while names and (failed := self.failures(names, names, self.cut)):
            # One step that fails outside any test stops them all. Only those that need it are lost.
            stopped = [name for name, seen in failed.items() if seen.test.outcome == "not loaded"]
            alone = dict(zip(stopped, self.perform([Row([name]) for name in stopped], stopped)))
            lost = {
                name: seen
                for name, seen in (failed | alone).items()
                if not self.passes(name, seen, names)
            }
            if not lost and not self.cut:
                self.into.failing[self.id("(outside the tests)")] = self.why(
                    stopped[0], failed[stopped[0]]
                )
                self.cut = True
                continue
            for name, seen in (lost or failed).items():
                if seen.test.outcome == "skipped":
                    self.into.skipped.append(self.id(name))
                else:
                    self.into.failing[self.id(name)], self.cut = self.why(name, seen), True
            names = [name for name in names if name not in (lost or failed)]
        return names

    def find_inside(self, names: list[str]) -> None:
        """A test keeps its literals only if it cannot be judged without them."""
        while failed := self.failures(names, self.inside, self.cut).keys() - self.inside:
            self.inside |= failed

    def find_earliest(self, names: list[str]) -> dict[str, str]:
        """Return, for each test that cannot stand alone, how far back it must start."""
        places, after, reach = {name: place for place, name in enumerate(names)}, {}, 0
        waiting = names
        while waiting:
            rows = [Row(names[max(0, places[name] - reach) : places[name] + 1]) for name in waiting]
            waiting = []
            for row, seen in zip(rows, self.perform(rows, self.inside)):
                name = row.names[-1]
                if self.passes(name, seen, self.inside):
                    after[name] = row.names[0] if row.names[1:] else ""
                elif reach >= places[name]:
                    after[name] = WHOLE_FILE
                else:
                    waiting.append(name)
            reach = 2 * reach or 1
        return after

    def trace(self, names: list[str]) -> None:
        """Tracing is slow, and decides no score. So a test that it holds up goes without."""
        runs = self.runs.on(self.runs.program, cpu_seconds=TRACED_SECONDS, output_kb=100_000)
        runs.importable, traced = self.runs.importable, traced_names(runs.program)
        while names:
            [done], run = perform_rows(
                runs, self.suite, [Row(names, self.cut)], names, traced=traced
            )
            self.into.traces.update(
                {self.id(name): Trace(*rest) for name, *rest in run.recorded("traced")}
            )
            self.into.written.update(name for _, files in run.recorded("left") for name, _ in files)
            names = names[max(1, len(done)) :]

    def looks_back(self, name: str, earlier: str) -> bool:
        """`assert data == [3, 1]` passes by itself, but is about the call in the assert before."""
        tests = [self.suite.tests.get(own) for own in (name, earlier)]
        if self.into.traces.get(self.id(name), Trace()).called:
            return False
        loose = [test.body for test in tests if isinstance(test, ast.With)]
        variables = [set(variables_in(own_nodes(body), ast.Load)) for body in loose]
        ours = set(variables_in(own_nodes(self.suite.tree.body)))
        return len(loose) == 2 and bool(variables[0] & variables[1] & ours)

    def record(self) -> None:
        names = self.passing(self.names())
        if not names:
            return
        self.find_inside(names)
        after = self.find_earliest(names)
        self.trace(names)
        for earlier, name in pairwise(names):
            if self.looks_back(name, earlier) and not after[name]:
                after[name] = after[earlier] or earlier
        for name in names:
            written = self.suites.tests.get(self.id(name), Test(self.file, name))
            test = Test(self.file, name, written.hidden, after[name], name in self.inside)
            self.into.tests.append(as_written(test, self.suites))

    def needing_hidden(self, tests: list[Test]) -> set[str]:
        """Return the shown tests that do not pass without the hidden ones."""
        order = [test.name for test in tests]
        shown = [test.name for test in tests if not test.hidden]
        needing = {t.name for t in tests if not set(with_earlier(t, order)) <= set(shown)}
        self.inside = {test.name for test in tests if test.inside}
        while names := [name for name in shown if name not in needing]:
            [done], _ = perform_rows(self.runs, self.suite, [Row(names)], self.inside)
            failed = {
                name for name, seen in done.items() if not self.passes(name, seen, self.inside)
            }
            if not failed:
                break
            needing |= failed
        return set(map(self.id, needing))


def runs_for(assignment: Assignment, runner: Runner) -> ProgramRunner:
    """Until the tests have been run, anything in the solution may turn out to be graded."""
    solution = solution_runner(assignment, runner).program
    every = [Function(name, [], "", [], 0) for name in solution.homes]
    return solution_runner(assignment._replace(functions=every), runner)


def works_on_import(runs: ProgramRunner, suites: Suites) -> bool:
    """Return whether the solution has no main guard, and so stops when a test imports it."""
    stacks: list[Any] = []
    for file in runs.assignment.suites:
        run = Recorder(runs, suites, file, blank_recording()).discover()
        stacks += [stack for _, _, stack in run.recorded("raised")]
    return any(stack and stack[0][2] == "<module>" for stack in stacks)


def blank_recording() -> Recording:
    return Recording([], {}, {}, {}, [], [], set())


def record(suites: Suites, runner: Runner) -> tuple[Assignment, Recording]:
    """Return the assignment with what was learnt of its tests as a whole, and the rest."""
    digest = {"recorded": suites.digest, "failing": [], "definitions_only": False}
    assignment, found = suites.assignment.setting(checking=digest), blank_recording()
    if works_on_import(runs_for(assignment, runner), suites):
        assignment = assignment.setting(checking={"definitions_only": True})
    found.notes.extend(suites.notes)
    for file, why in suites.unreadable.items():
        if not assignment.checking.leaves_out(file):
            found.failing[file] = f"Python cannot read it: {why}"
    for file in assignment.suites:
        if not assignment.checking.leaves_out(file):
            Recorder(runs_for(assignment, runner), suites, file, found).record()
    return assignment.setting(checking={"failing": list(found.failing)}), found
