"""Narrow down where a mistake is, before any edit is tried."""

from __future__ import annotations

import ast
import math
from collections import Counter
from typing import NamedTuple

from grader.model.finding import Finding
from grader.repair.probing import Baseline, Candidate, Place, Prober
from grader.run.jobs import ProgramRunner
from grader.run.trials import run_test_file
from grader.source.instrument import Instrumented
from grader.source.parsing import parsed, variables_in
from grader.source.program import Program

ALL_STEPS = 500_000


class OwnAssert(NamedTuple):
    line: int
    function: str
    passed: bool


def own_asserts(runs: ProgramRunner, known_wrong: list[int]) -> list[OwnAssert]:
    """Run the student's asserts on the student's own code."""
    tests = runs.program.tests
    if tests is None or tests.error:
        return []
    file = Instrumented(parsed(tests.text, tests.name), tests.name)
    run = run_test_file(runs, "tests", file, 1)
    outcomes = [outcome for recorded, _ in run.recorded("asserts") for outcome in recorded]
    return [
        OwnAssert(file.asserts[number].line, calls[-1][0], passed)
        for number, passed, calls in outcomes
        if 0 <= number < len(file.asserts) and calls and calls[-1][0] in runs.program.functions
        if file.asserts[number].line not in known_wrong
    ]


def innermost(functions: set[str], program: Program) -> set[str]:
    """A function that calls a wrong one is wrong too, so leave it out."""
    return {name for name in functions if not (program.reached_from(name) - {name}) & functions}


def cured_by_swap(prober: Prober, program: Program, baseline: Baseline) -> set[str]:
    """Return the functions for which the solution's version makes a failing check pass."""
    required = prober.assignment.functions if prober.assignment.solution else []
    reached = {index: entered(baseline, index, program) for index in baseline.failing}
    candidates = []
    for name in (function.name for function in required if function.name in program.functions):
        targets = [index for index, functions in reached.items() if name in functions]
        if targets:
            candidates.append(Candidate("", -1, name, targets[:2]))
    results = prober.attempt(program, baseline, candidates, ALL_STEPS) if candidates else []
    return {
        candidate.text
        for candidate, distances in zip(candidates, results)
        if any(baseline.distances[index] and not far for index, far in distances.items())
    }


def entered(baseline: Baseline, index: int, program: Program) -> set[str]:
    """Return the functions that a check went into."""
    places = (p for p in baseline.ran.get(index, ()) if p[0] in program.sources)
    inside = ((program.sources[file].function_at(line), line) for file, line in places)
    return {name for name, line in inside if name and line > program.functions[name].lineno}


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


def lines_behind(finding: Finding, program: Program) -> set[Place]:
    """Return a finding's line and, for a crash, the lines that gave that line its values."""
    if finding.file not in program.sources or not finding.line:
        return set()
    source, lines = program.sources[finding.file], {finding.line}
    if not finding.error:
        return {(source.name, finding.line)}
    names = [node for node in source.nodes if isinstance(node, ast.Name)]
    names = [name for name in names if source.function_at(name.lineno) == finding.function]
    for _ in range(2):
        read = variables_in([name for name in names if name.lineno in lines], ast.Load)
        lines |= {n.lineno for n in names if n.id in read and isinstance(n.ctx, ast.Store)}
    return {(source.name, line) for line in lines}
