"""Run scenarios on the solution, on a copy of it or on a student's program."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from types import CodeType
from typing import Any, NamedTuple

from grader.grading.assess.traces import traces_of
from grader.grading.inputs.layouts import case_of, steps_of
from grader.grading.inputs.shapes import Scenario, Step, size_of
from grader.grading.inputs.targets import (
    MADE_BY_US,
    Target,
    is_plain,
    script_of,
    steps_in,
    target_of,
)
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Check
from grader.grading.run.jobs import ProgramRunner, Run, pieces_to_import
from grader.grading.run.records import read_literal
from grader.grading.runner import Runner
from grader.grading.sandbox.jobs import Explore
from grader.grading.sandbox.records import Explored
from grader.grading.source.parsing import compiled, constants_in, is_docstring, walk
from grader.grading.source.program import Program, solution_of
from grader.grading.source.source import Source
from grader.grading.source.trips import counting
from grader.grading.source.watching import perturbed, watched

TRIPS, LONGEST = 20_000, 4000  # Round loops; and characters in an answer.
MOST_STOPS = 3
OUR_CASES = "more-"


class Outcome(NamedTuple):
    kind: str  # One of gives, raises, endless, unwritable and unknown.
    text: str = ""  # The observables that it gives, as a list, or the name of the error.
    line: int = 0  # That raised it.


class WholeRun(NamedTuple):
    """What is seen of a run of the whole program, in the order in which the child reports it."""

    printed: str = ""
    status: int = 0
    written: Sequence[tuple[str, bytes]] = ()
    unread: str = ""


class Tried(NamedTuple):
    scenario: Scenario
    outcome: Outcome
    trips: int = 0
    branches: Sequence[int] = ()
    comparisons: str = "[]"  # Each is a place, and its two sides.
    reads: Sequence[tuple[int, str]] = ()

    @property
    def key(self) -> str:
        """The same for two that have the same input."""
        return repr(self.scenario)

    @property
    def size(self) -> float:
        return sum(2 + size_of(list(step.args.values())) for step in self.scenario)

    @property
    def compared(self) -> list[tuple[int, Any, Any]]:
        return list_in(self.comparisons)

    @property
    def seen(self) -> list[Any]:
        """The value of each observable, if it gave any."""
        return list_in(self.outcome.text) if self.outcome.kind == "gives" else []

    @property
    def whole_run(self) -> WholeRun:
        return WholeRun(*self.seen)


@lru_cache(maxsize=20_000)
def list_in(text: str) -> list[Any]:
    return read_literal(text)[1] or []


@lru_cache(maxsize=10_000)
def code_of(script: str) -> CodeType:
    return compiled(script, "<scenario>")


def counted_pieces(parts: Iterable[Source], whole: bool) -> dict[str, Any]:
    """Counting is done on the text, which may defeat it. The watchdog is then the only limit."""
    copies = ((part, Source(part.name, counting(part.text).encode())) for part in parts)
    return {p.name: pieces_to_import(p if copy.error else copy, whole) for p, copy in copies}


class Explorer:
    def __init__(self, assignment: Assignment, runner: Runner) -> None:
        self.assignment, self.runner, self.solution = assignment, runner, solution_of(assignment)
        self.watched = watched(self.solution)

    @cached_property
    def constants(self) -> set[Any]:
        """What the solution may compare its input with. An index is none of those."""
        trees = [part.tree for part in self.solution.parts]
        nodes = walk(trees, lambda node: isinstance(node, ast.Subscript) or is_docstring(node))
        values = constants_in(nodes)
        return {*values, *(-value for value in values if isinstance(value, (int, float)))}

    @cached_property
    def perturbed(self) -> Program:
        return perturbed(self.solution)

    def trial(self, target: Target, scenario: Scenario) -> tuple[CodeType | None, str, list[str]]:
        if not target.name:
            case = case_of(scenario[0]) if scenario[0].layout[2:] else scenario[0].layout[0]
            return None, case.input, list(case.argv)
        lines, call = script_of(scenario, target.observables, self.assignment)
        if lines:  # An error on the way is never the one that a test expects.
            lines = ["try:", *(f" {line}" for line in lines), "except Exception: raise Warning"]
        lines += [f"result = {call}", f"seen = [{', '.join(target.observables.texts)}]"]
        return code_of("\n".join(lines)), "", []

    def whole(self, target: Target, program: Program) -> bool:
        """A file that has no main guard may start its work when it is imported."""
        return not target.name or all(part.guarded for part in program.parts)

    def run(
        self, target: Target, program: Program, scenarios: Sequence[Scenario], seed: int, trips: int
    ) -> Run:
        runs, whole = ProgramRunner(self.runner, program), self.whole(target, program)
        inputs = [self.trial(target, scenario) for scenario in scenarios]
        task = Explore(inputs, trips, LONGEST, (-1) ** seed)
        pieces = counted_pieces(program.parts, whole)
        job: dict[str, Any] = {
            "pieces": pieces,
            "room": 16 << 20,
            "seed": seed if program.may_use_chance else None,
        }
        return runs.run(task, "", len(inputs), True, whole, **job)

    def tried(
        self,
        target: Target,
        program: Program,
        scenarios: Sequence[Scenario],
        seed: int = 0,
        trips: int = TRIPS,
    ) -> list[Tried]:
        """Carry on past an input that ends the child, but not past many. The rest are not known."""
        done: list[Tried] = []
        for _ in range(MOST_STOPS):
            if waiting := scenarios[len(done) :]:
                records = self.run(target, program, waiting, seed, trips).recorded(Explored)
                for scenario, record in zip(waiting, records):
                    done.append(Tried(scenario, Outcome(*record.outcome), *record[1:]))
                if len(records) < len(waiting):
                    done.append(Tried(waiting[len(records)], Outcome("endless")))
        return done + [Tried(scenario, Outcome("unknown")) for scenario in scenarios[len(done) :]]

    def program_target(self) -> Target:
        """Which input() reads a line is known only once the case has been run."""
        cases = [case for case in self.assignment.cases if not case.name.startswith(OUR_CASES)]
        whole = [(Step("", {}, (case,)),) for case in cases if len(case.input) <= LONGEST]
        runs = self.tried(Target("", []), self.solution, whole)
        tried_cases = [one.scenario[0].layout[0] for one in runs]
        steps = steps_of(tried_cases, [one.reads for one in runs], self.solution.main)
        return Target("", [(step,) for step in steps if step.args])

    def targets(self, names: Sequence[str]) -> list[Target]:
        """Our own earlier checks are examples only where the instructor has none."""
        assignment, functions = self.assignment, []
        for function in assignment.functions:
            own = [test for test in function.tests if test.file != MADE_BY_US]
            tests = own if own or function.calls else function.tests
            functions.append(function._replace(tests=tests))
        wanted = [f for f in functions if f.name in names or "." in f.name]
        checks: list[Check] = [test for function in wanted for test in function.tests]
        runs = ProgramRunner(self.runner, self.solution, cpu_seconds=30)
        rows = [row for trace in traces_of(runs, checks) for row in steps_in(trace, assignment)]
        routines = self.solution.routines
        plain = [[step for step in row if is_plain(step.name, routines)] for row in rows]
        targets = [target_of(f, plain, assignment) for f in functions if f.name in names]
        return [*targets, self.program_target()] if "" in names else targets
