"""Send a program and its edited copies to the probe, and keep count of the work done."""

from __future__ import annotations

import math
from collections import Counter
from functools import cached_property, lru_cache
from types import CodeType
from typing import Any, NamedTuple

from grader.grading.inputs.fresh import Script
from grader.grading.model.check import Call, Case, Check, Test
from grader.grading.run.jobs import ProgramRunner, Run
from grader.grading.run.perform import compiled_call
from grader.grading.run.trials import solution_pieces
from grader.grading.sandbox import jobs
from grader.grading.sandbox.distances import ENDLESS
from grader.grading.sandbox.jobs import Candidate
from grader.grading.sandbox.records import Attempted, Covered, Held
from grader.grading.source.instrument import with_marks
from grader.grading.source.parsing import LAZY_ANNOTATIONS, compiled, whole_lines
from grader.grading.source.program import Program, solution_of
from grader.grading.source.source import Source
from grader.grading.source.trips import counting
from grader.grading.suite.files import files_of
from grader.grading.suite.tasks import alone, files_for, probed_test, task_for

Place = tuple[str, int]  # A file and a line.
Distances = dict[int, float]  # How far each check is from passing: 0 if it passes.

# The unit of work is one trip round a loop of student code.
STEPS_FOR_A_CHILD = 60_000  # Starting one takes about as long.
STEPS_FOR_A_LOST_CHILD = 3_000_000  # One that had to be stopped has used all its time.
# How many trips a check may make before it counts as endless, for each character of its input.
STEPS_IN_A_CALL, STEPS_IN_A_CASE, STEPS_AT_LEAST = 25, 60, 500
GENEROUS = 100  # Times as many, for a check that is known to end.
SLOWER = 3  # How many times its own trips a check may make once the program is edited.
ABOUT_AS_QUICK = 1000  # Steps. Checks that differ by so few are as quick as each other.
OUTPUT_PER_INPUT = 4  # A character of output takes about a quarter of the work of one of input.
ROOM = 16 << 20  # Bytes, for the records of a whole batch.
QUICK = 1500  # Steps. Two checks are tried first on each edit, and two more if they take fewer.


class Baseline(NamedTuple):
    distances: Distances
    steps: dict[int, int]
    ran: dict[int, set[Place]]
    held: set[tuple[str, str, bool]]  # A function, a variable, and whether it held a container.

    def containers_in(self, function: str) -> set[str]:
        """Return the variables that were seen to hold strings or collections, and never numbers."""
        own = function.rpartition(".")[2] or "<module>"
        names = {name for where, name, _ in self.held if where == own}
        return {name for name in names if (own, name, False) not in self.held}

    @property
    def failing(self) -> list[int]:
        """The quickest first."""
        return sorted((i for i, far in self.distances.items() if far), key=self.steps.__getitem__)

    def quickest_through(self, place: Place) -> list[int]:
        """Return the failing checks to try first on an edit there. All are about as quick.

        Checks that fail in one way by one path are likely to be cured by one edit, so they vary.
        """
        own = [index for index in self.failing if place in self.ran.get(index, ())]
        quick = [i for i in own if self.steps[i] < SLOWER * self.steps[own[0]] + ABOUT_AS_QUICK]
        ways = {(self.distances[i], frozenset(self.ran[i])): i for i in reversed(quick)}
        varied = sorted(ways.values(), key=quick.index) if len(ways) > 1 else quick[:2]
        return varied[:2] + [index for index in varied[2:4] if self.steps[index] < QUICK]


def line_suspicion(baseline: Baseline) -> dict[Place, float]:
    """Rate each line from 0 to 1, by how much more failing checks run it than passing ones.

    This is the Ochiai measure.
    """
    failing, passing = Counter[Place](), Counter[Place]()
    for index, distance in baseline.distances.items():
        (failing if distance else passing).update(baseline.ran.get(index, ()))
    ratings = {place: count / math.sqrt(count + passing[place]) for place, count in failing.items()}
    highest = max(ratings.values(), default=1)
    return {place: rating / highest for place, rating in ratings.items()}


@lru_cache(maxsize=1024)
def piece_code(file: str, first_line: int, text: str, marked: bool) -> CodeType:
    """The programs that are tried share nearly all their pieces."""
    tree = Source(file, ("\n" * (first_line - 1) + counting(text)).encode()).tree
    return compiled(with_marks(tree, file) if marked else tree, file, LAZY_ANNOTATIONS)


def pieces_of(source: Source, marked: bool) -> list[tuple[CodeType, bool]]:
    """Statements that share a line go with the first of them."""
    pieces, done = [], 0
    for top in source.tree.body:
        own = whole_lines(top)
        text = "\n".join(source.lines[own[0] - 1 : own[-1]]) if own[0] > done else ""
        pieces.append((piece_code(source.name, own[0], text, marked), source.is_definition(top)))
        done = own[-1]
    return pieces


def usual_steps(check: Check | Script) -> int:
    if not isinstance(check, Case):
        return STEPS_AT_LEAST + STEPS_IN_A_CALL * len(check.code)
    written = len(check.expected) + sum(map(len, check.written.values()))
    return STEPS_AT_LEAST + STEPS_IN_A_CASE * (len(check.input) + written // OUTPUT_PER_INPUT)


class Prober:
    def __init__(self, runs: ProgramRunner, **limits: Any) -> None:
        self.runs, self.assignment, self.limits, self.spent = runs, runs.assignment, limits, 0
        self.checks: list[Check | Script] = []
        self.trips: list[int] = []

    def add(self, check: Check | Script, ends: bool) -> None:
        self.checks.append(check)
        self.trips.append(usual_steps(check) * (GENEROUS if ends else 1))

    @cached_property
    def tests(self) -> jobs.RunTests | None:
        ids = [check.id for check in self.checks if isinstance(check, Test)]
        if not ids:
            return None
        task = task_for(self.assignment, [test.id for test in self.assignment.graded_tests])
        return task._replace(collected=task_for(self.assignment, ids).collected)

    def probed(self, check: Check | Script) -> jobs.Probed:
        if isinstance(check, Script):
            return jobs.ProbedScript(compiled(check.code, "<fresh>"), check.tolerance)
        if isinstance(check, Call):
            code = compiled_call(check.code)
            return jobs.ProbedCall(check.function, code, check.returns, check.tolerance)
        if isinstance(check, Test):
            assert self.tests
            task = alone(self.assignment, self.tests, check.id)
            return probed_test(files_of(self.assignment)[check.file], [check.id], task)
        status = check.status if self.assignment.output.exit_status else None
        return jobs.ProbedCase(
            check.input, list(check.argv), check.expected, dict(check.written), status
        )

    def probeable(self) -> list[int]:
        """Return the checks that can be tried here: not a test that starts the program, say.

        A test that the solution cannot pass by itself may build on others, so they all run.
        """
        tests = {index: test for index, test in enumerate(self.checks) if isinstance(test, Test)}
        solution, failing = solution_of(self.assignment), []
        if self.tests and self.assignment.solution:
            failing = self.baseline(solution, list(tests)).failing
            for index in failing:
                file = files_of(self.assignment)[tests[index].file]
                ids = [test.id for test in self.assignment.graded_tests if test.file == file.name]
                ids = [] if tests[index].id in file.checks else ids
                self.probing.checks[index] = probed_test(file, ids, self.tests)
            failing = failing and self.baseline(solution, failing).failing
        return [index for index in range(len(self.checks)) if index not in failing]

    @cached_property
    def probing(self) -> jobs.Probing:
        checks, assignment = list(map(self.probed, self.checks)), self.assignment
        loosely = assignment.output.ignore_whitespace
        exact_types, tolerance = assignment.values
        return jobs.Probing(checks, self.trips, self.tests, exact_types, loosely, tolerance)

    def tightened(self, baseline: Baseline) -> jobs.Probing:
        """An edit that makes a check much slower than it was has most likely made it endless."""
        trips = list(self.trips)
        for index, steps in baseline.steps.items():
            trips[index] = min(trips[index], max(SLOWER * steps, usual_steps(self.checks[index])))
        return self.probing._replace(trips=trips)

    def run(self, task: jobs.Task, program: Program, steps: int) -> Run:
        self.spent += STEPS_FOR_A_CHILD
        assignment, marked = self.assignment, isinstance(task, jobs.Cover)
        runs = self.runs.on(program, self.runs.start, **self.limits)
        job: dict[str, Any] = {"pieces": {p.name: pieces_of(p, marked) for p in program.parts}}
        if self.tests:
            job |= {"tests": files_for(assignment), "with_pytest": True}
        whole = bool(assignment.suites) and not assignment.checking.definitions_only
        whole = whole and runs.start.importable
        return runs.run(task, "", steps, True, whole, room=ROOM, **job)

    def baseline(self, program: Program, wanted: list[int]) -> Baseline:
        """Run these checks. One that ends the child counts as failing, on lines unknown."""
        run = self.run(jobs.Cover(self.probing, wanted), program, len(wanted))
        held = {variable for record in run.recorded(Held) for variable in record.variables}
        trips = {index: self.trips[index] for index in wanted}
        baseline = Baseline(dict.fromkeys(wanted, ENDLESS), trips, {}, held)
        records = run.recorded(Covered)
        for index, (distance, steps, lines) in zip(wanted, records):
            baseline.distances[index], baseline.steps[index] = distance, steps
            baseline.ran[index] = set(lines)
            self.spent += 2 * steps
        if len(records) < len(wanted):
            self.spent += STEPS_FOR_A_LOST_CHILD
        return baseline

    def attempt(
        self, program: Program, baseline: Baseline, candidates: list[Candidate], budget: int
    ) -> list[Distances]:
        """Return what each candidate changes, for as many as the budget allows: at least one."""
        quickest_first = sorted(baseline.distances, key=baseline.steps.__getitem__)
        before = {index: baseline.distances[index] for index in quickest_first}
        swaps = any(candidate.piece < 0 for candidate in candidates)
        solution = solution_pieces(self.assignment) if swaps else {}
        task = jobs.TryRepairs(
            self.tightened(baseline), counted(candidates), before, budget, solution
        )
        records = self.run(task, program, len(candidates)).recorded(Attempted)[: len(candidates)]
        spent = records[-1].spent if records else 0
        self.spent += max(0, spent)
        results = [{i: far for i, far in one.distances if i in before} for one in records]
        repaired = bool(results and results[-1]) and not any(results[-1].values())
        if len(records) < len(candidates) and spent <= budget and not repaired:
            self.spent += STEPS_FOR_A_LOST_CHILD  # One of them ended it.
            results.append({})
        return results

    def try_mutants(
        self, baseline: Baseline, candidates: list[Candidate], every_check: bool
    ) -> list[Distances | None]:
        """One that ends the child counts as endless on its first check."""
        results: list[Distances | None] = []
        while waiting := candidates[len(results) :]:
            task = jobs.TryMutants(self.tightened(baseline), counted(waiting), every_check)
            run = self.run(task, self.runs.program, len(waiting) * len(self.checks))
            records = run.recorded(Attempted)
            results += [dict(one.distances) if one.compiles else None for one in records]
            for lost in waiting[len(records) :][:1]:
                results.append(dict.fromkeys(lost.targets[:1], ENDLESS))
        return results


def counted(candidates: list[Candidate]) -> list[Candidate]:
    return [candidate._replace(text=counting(candidate.text)) for candidate in candidates]
