"""Send a program and its edited copies to the probe, and keep count of the work done."""

from __future__ import annotations

import marshal
from typing import Any, NamedTuple

from grader.model.assignment import Case
from grader.model.verdict import Judgement
from grader.run.jobs import ProgramRunner
from grader.run.trials import solution_job
from grader.source.instrument import counting
from grader.source.parsing import Source, lines_of_node
from grader.source.program import Program

Place = tuple[str, int]  # A file and a line.
Distances = dict[int, float]  # How far each check is from passing: 0 if it passes.

# The unit of work is one trip round a loop of student code.
STEPS_FOR_A_CHILD = 60_000
STEPS_FOR_A_LOST_CHILD = 3_000_000
# How many trips a check may make before it counts as endless, for each character of its input.
STEPS_IN_A_CALL, STEPS_IN_A_CASE, STEPS_AT_LEAST = 25, 60, 500
GENEROUS = 100  # Times as many, for a check that is known to end.
MOST_MEMORY_MB = 72


class Baseline(NamedTuple):
    distances: Distances
    steps: dict[int, int]
    ran: dict[int, set[Place]]

    @property
    def failing(self) -> list[int]:
        """The quickest first."""
        return sorted((i for i, far in self.distances.items() if far), key=self.steps.__getitem__)


class Candidate(NamedTuple):
    file: str
    piece: int  # Which top-level statement is replaced, or -1 for the solution's function.
    text: str  # Its new text, or that function's name.
    targets: list[int]  # The failing checks to try first.


def piece_lines(source: Source, index: int) -> range:
    top = source.tree.body[index]
    first = min(node.lineno for node in [top, *getattr(top, "decorator_list", [])])
    return range(first, lines_of_node(top)[-1] + 1)


def pieces_of(source: Source) -> list[tuple[int, str, bool]]:
    """Statements that share a line go with the first of them."""
    lines, pieces, done = source.text.split("\n"), [], 0
    for index, top in enumerate(source.tree.body):
        own = piece_lines(source, index)
        text = "\n".join(lines[own[0] - 1 : own[-1]]) if own[0] > done else ""
        pieces.append((own[0], counting(text), source.is_definition(top)))
        done = own[-1]
    return pieces


class Prober:
    def __init__(self, runs: ProgramRunner, judgement: Judgement, fresh: list[Case]) -> None:
        limits = runs.assignment.limits
        limits = limits._replace(
            memory_mb=min(limits.memory_mb, MOST_MEMORY_MB), cpu_seconds=1, wait_seconds=0.5
        )
        self.assignment, self.runner = runs.assignment._replace(limits=limits), runs.runner
        self.call_main = judgement.never_called
        self.spent = 0
        self.checks: list[tuple[Any, ...]] = []
        self.passing: set[int] = set()
        self.usual: list[int] = []
        self.limits: list[int] = []
        for outcome, verdict in judgement.calls:
            call, name = outcome.call, outcome.function.name
            details = True, name, marshal.dumps(call.args), call.returns, call.tolerance
            self.add(details, STEPS_IN_A_CALL * len(outcome.text), verdict.exact, outcome.returned)
        for case, printout, verdict, on_crlf in judgement.cases:
            ends = printout.ending.finished
            self.add_case(case, verdict.exact and ends and not on_crlf, ends)
        # A repair must hold on these too, so that it does not merely fit the checks.
        for case in fresh:
            self.add_case(case, False, all(ending.finished for ending in judgement.endings))

    def add_case(self, case: Case, passes: bool, ends: bool) -> None:
        size = STEPS_IN_A_CASE * (len(case.input) + len(case.expected) // 4)
        self.add((False, case.input, case.expected), size, passes, ends)

    def add(self, details: tuple[Any, ...], size: int, passes: bool, ends: bool) -> None:
        if passes:
            self.passing.add(len(self.checks))
        self.checks.append(details)
        self.usual.append(STEPS_AT_LEAST + size)
        self.limits.append(self.usual[-1] * (GENEROUS if ends else 1))

    def run(
        self, kind: str, program: Program, limits: list[int], steps: int, **details: object
    ) -> list[Any]:
        self.spent += STEPS_FOR_A_CHILD
        run = ProgramRunner(self.runner, self.assignment, program).run(
            kind,
            "",
            steps,
            codes={},
            pieces={part.name: pieces_of(part) for part in program.parts},
            checks=[(limit, *check) for limit, check in zip(limits, self.checks)],
            call_main=self.call_main,
            exact_types=self.assignment.values.exact_types,
            ignore_whitespace=self.assignment.output.ignore_whitespace,
            **details,
        )
        return [record for record in run.records if record[0] in ("covered", "tried")]

    def baseline(self, program: Program, wanted: list[int]) -> Baseline:
        """Run these checks. One that ends the child counts as failing, on lines unknown."""
        baseline = Baseline(dict.fromkeys(wanted, 1.0), {i: self.limits[i] for i in wanted}, {})
        records = self.run("baseline", program, self.limits, len(wanted), order=wanted)
        for index, (_, _, distance, steps, ran) in zip(wanted, records):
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
        swaps = any(candidate.piece < 0 for candidate in candidates)
        records = self.run(
            "candidates",
            program,
            limits,
            len(candidates),
            candidates=[
                (file, piece, counting(text), own) for file, piece, text, own in candidates
            ],
            distances=baseline.distances,
            order=sorted(baseline.distances, key=baseline.steps.__getitem__),
            budget=budget,
            solution=solution_job(self.assignment).get("solution") if swaps else {},
        )[: len(candidates)]
        spent = records[-1][1] if records else 0
        self.spent += max(0, spent)
        results = [
            {i: far for i, far in record[2] if i in baseline.distances} for record in records
        ]
        repaired = bool(results and results[-1]) and not any(results[-1].values())
        if (
            len(records) < len(candidates) and spent <= budget and not repaired
        ):  # One of them ended the child.
            self.spent += STEPS_FOR_A_LOST_CHILD
            results.append({})
        return results
