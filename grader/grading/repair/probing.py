"""Send a program and its edited copies to the probe, and keep count of the work done."""

import ast
import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from grader.grading.inputs.fresh import Fresh, Script
from grader.grading.model.verdict import Judged
from grader.grading.run.jobs import Run
from grader.grading.run.perform import steps_of
from grader.grading.run.rows import imports_whole, libraries_of
from grader.grading.run.trials import solution_job
from grader.grading.score.scoring import Scored
from grader.grading.source.instrument import counting, with_marks
from grader.grading.source.parsing import LAZY_ANNOTATIONS, Source, compiled, lines_of_node
from grader.grading.source.program import Program
from grader.grading.source.suite import WHOLE_FILE, suite_of, with_earlier

Place = tuple[str, int]  # A file and a line.
Distances = dict[int, float]  # How far each check is from passing: 0 if it passes.

# The unit of work is one trip round a loop of student code.
STEPS_FOR_A_CHILD = 60_000
STEPS_FOR_A_LOST_CHILD = 3_000_000
# How many trips a check may make before it counts as endless, for each character of its input.
STEPS_IN_A_CALL, STEPS_IN_A_CASE, STEPS_AT_LEAST = 25, 60, 500
GENEROUS = 100  # Times as many, for a check that is known to end.
MOST_MEMORY_MB = 72
QUICK = 1500  # Steps. Two checks are tried first on each edit, and two more if they take fewer.
MOST_TESTS = 12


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
        quick = [index for index in own if self.steps[index] < 3 * self.steps[own[0]] + 1000]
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


class Candidate(NamedTuple):
    file: str
    piece: int  # Which top-level statement is replaced, or -1 for the solution's function.
    text: str  # Its new text, or that function's name.
    targets: list[int]  # The failing checks to try first.


def whole_lines(top: ast.stmt) -> range:
    first = min(node.lineno for node in [top, *getattr(top, "decorator_list", [])])
    return range(first, lines_of_node(top)[-1] + 1)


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


def usual_steps(check: Fresh) -> int:
    if isinstance(check, Script):
        return STEPS_AT_LEAST + STEPS_IN_A_CALL * len(check.text)
    in_a_case = STEPS_IN_A_CASE * (len(check.input) + len(check.expected.printed) // 4)
    in_a_case += STEPS_IN_A_CASE * sum(map(len, check.expected.written.values())) // 4
    return STEPS_AT_LEAST + STEPS_IN_A_CALL * len(check.steps) + in_a_case


def some_of(calls: list[Judged]) -> list[Judged]:
    """Of a long file of tests, take a few that pass and a few that fail for each function."""
    taken: Counter[tuple[str, bool]] = Counter()
    kept = []
    for one in calls:
        taken[one.check.function, one.verdict.same] += 1
        if not one.check.test or taken[one.check.function, one.verdict.same] <= MOST_TESTS:
            kept.append(one)
    return kept


class Prober:
    def __init__(self, scored: Scored, fresh: Sequence[Fresh]) -> None:
        """A repair must hold on the `fresh` checks too, so that it does not merely fit the rest."""
        self.runs, self.assignment, self.spent = scored.runs, scored.pack.assignment, 0
        self.checks: list[tuple[Any, ...]] = []
        self.libraries: set[str] = set()
        self.passing: set[int] = set()
        self.usual: list[int] = []
        self.subjects: list[str] = []
        self.limits: list[int] = []
        for one in some_of(scored.judgement.calls) + scored.judgement.cases:
            ends = one.seen.returned if one.check.steps else one.seen.ending.finished
            if one.verdict.exact and ends and not one.on_crlf:
                self.passing.add(len(self.checks))
            self.add(one.check, ends)
        self.graded = len(self.checks)
        for check in fresh:
            self.add(check, all(ending.finished for ending in scored.judgement.endings))

    def planned(self, check: Fresh) -> tuple[Any, ...]:
        """Return the probe's way to perform a check, its input, and what else it needs."""
        if isinstance(check, Script):
            return "script", "", (compiled(check.text, "<fresh>"), check.tolerance)
        wanted = check.expected
        if check.test:
            suite = suite_of(self.assignment, check.test.file)
            order = suite.in_order([test.name for test in self.assignment.tests_of(suite.file)])
            names = with_earlier(check.test, order)
            codes = suite.code(names, cut=check.test.after != WHOLE_FILE)
            self.libraries.update(libraries_of(suite, self.runs))
            return "test", "", (suite.file, codes, names, suite.opened(names))
        if check.steps:
            return "call", "", (steps_of(check), check.function, wanted.value, check.tolerance)
        status = wanted.status if self.assignment.output.exit_status else None
        details = list(check.argv), wanted.printed, dict(wanted.written), status
        return "program", check.input, details

    def add(self, check: Fresh, ends: bool) -> None:
        self.checks.append(self.planned(check))
        self.subjects.append(check.function)
        self.usual.append(usual_steps(check))
        self.limits.append(self.usual[-1] * (GENEROUS if ends else 1))

    def only_fits(self, before: Distances, after: Distances) -> bool:
        """Return whether edits pass all the checks of something, and yet not its fresh ones."""
        graded, fresh = range(self.graded), range(self.graded, len(self.checks))

        def failing(distances: Distances, indexes: range) -> set[str]:
            return {self.subjects[index] for index in indexes if distances.get(index)}

        return bool((failing(before, graded) - failing(after, graded)) & failing(after, fresh))

    def run(self, kind: str, program: Program, limits: list[int], steps: int, **more: Any) -> Run:
        self.spent += STEPS_FOR_A_CHILD
        memory = min(self.runs.limits.memory_mb, MOST_MEMORY_MB)
        return self.runs.on(program, memory_mb=memory, cpu_seconds=1, wait_seconds=0.5).run(
            kind,
            "",
            steps,
            pieces={part.name: pieces_of(part, kind == "baseline") for part in program.parts},
            checks=[(limit, *check) for limit, check in zip(limits, self.checks)],
            libraries=sorted(self.libraries),
            whole=bool(self.assignment.suites) and imports_whole(self.runs),
            call_main=self.runs.call_main,
            exact_types=self.assignment.values.exact_types,
            ignore_whitespace=self.assignment.output.ignore_whitespace,
            **more,
        )

    def baseline(self, program: Program, wanted: list[int]) -> Baseline:
        """Run these checks. One that ends the child counts as failing, on lines unknown."""
        run = self.run("baseline", program, self.limits, len(wanted), order=wanted)
        held = {one for [own] in run.recorded("held") for one in own}
        limits = {index: self.limits[index] for index in wanted}
        baseline = Baseline(dict.fromkeys(wanted, 1.0), limits, {}, held)
        records = run.recorded("covered")
        for index, (_, distance, steps, ran) in zip(wanted, records):
            baseline.distances[index], baseline.steps[index] = distance, steps
            baseline.ran[index] = {(file, line) for file, lines in ran for line in lines}
            self.spent += 2 * steps
        if len(records) < len(wanted):
            self.spent += STEPS_FOR_A_LOST_CHILD
        return baseline

    def first_baseline(self, program: Program) -> Baseline:
        """Leave out any check that is right in a way that the probe cannot tell."""
        baseline = self.baseline(program, list(range(len(self.checks))))
        for index in self.passing.intersection(baseline.failing):
            del baseline.distances[index]
        return baseline

    def attempt(
        self, program: Program, baseline: Baseline, candidates: list[Candidate], budget: int
    ) -> list[Distances]:
        """Return what each candidate changes, for as many as the budget allows: at least one."""
        # An edit that makes a check much slower than it was has most likely made it endless.
        limits = list(self.limits)
        for index, steps in baseline.steps.items():
            limits[index] = min(limits[index], max(3 * steps, self.usual[index]))
        job = {
            "candidates": [(c.file, c.piece, counting(c.text), c.targets) for c in candidates],
            "distances": baseline.distances,
            "order": sorted(baseline.distances, key=baseline.steps.__getitem__),
            "budget": budget,
        }
        if any(candidate.piece < 0 for candidate in candidates):
            job |= solution_job(self.assignment)
        run = self.run("candidates", program, limits, len(candidates), **job)
        records = run.recorded("tried")[: len(candidates)]
        spent = records[-1][0] if records else 0
        self.spent += max(0, spent)
        results = [{i: far for i, far in own if i in baseline.distances} for _, own in records]
        repaired = bool(results and results[-1]) and not any(results[-1].values())
        if len(records) < len(candidates) and spent <= budget and not repaired:
            self.spent += STEPS_FOR_A_LOST_CHILD  # One of them ended it.
            results.append({})
        return results
