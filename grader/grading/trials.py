"""Run a student's asserts against right, senseless and buggy versions of each function."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from grader.grading.assignment import Bug
from grader.grading.instrument import STEP, Assert, Instrumented, names_in
from grader.grading.runs import MOST_STOPS, Runs
from grader.grading.source import Source, compiled, own_nodes
from grader.hints.errors import Ending

MOST_RESTARTS = 10
# An assert tests a function if one of these, put in its place, makes the assert fail.
SENSELESS = ["def {}(*given): return '?'", "def {}(*given): return given[0]"]
# A helper may return anything, so no value is sure to be wrong for it.
BROKEN = ["def {}(*given, **named): raise RuntimeError"]

Key = tuple[int, int]  # An assert's number, and how many times it had run before.


class Executed(NamedTuple):
    """One execution of an assert. An assert in a loop has several."""

    statement: Assert
    passed: bool
    calls: str


class Trials(NamedTuple):
    executed: dict[Key, Executed]
    sensitive: dict[str, set[Key]]  # By function: the executions that a senseless version fails.
    catches: list[set[Key]]  # For each bug: the executions that it fails.
    errors: list[int]  # Lines, other than asserts, that failed.
    stops: list[Ending]


def keyed(numbers: Iterable[int]) -> list[Key]:
    seen: Counter[int] = Counter()
    keys = []
    for number in numbers:
        keys.append((number, seen[number]))
        seen[number] += 1
    return keys


def passing(outcomes: list[tuple[int, bool]]) -> set[Key]:
    keys = keyed(number for number, _ in outcomes)
    return {key for key, (_, passed) in zip(keys, outcomes) if passed}


def stalls(node: ast.stmt, stops: list[Ending], tests: Source) -> bool:
    """A statement that hit a limit is not run again, nor a function that did so twice."""
    if not stops:
        return False
    lines, functions = set(), Counter[str]()
    for stop in stops:
        lines.update([frame.line for frame in stop.frames if frame.file == tests.name][-1:])
        functions.update([frame.function for frame in stop.frames if frame.file != tests.name][:1])
    if hasattr(node, "body"):
        return isinstance(node, (ast.While, ast.For)) and node.lineno in lines
    if any(node.lineno <= line <= (node.end_lineno or 0) for line in lines):
        return True
    return any(functions[name] >= MOST_STOPS for name in names_in(list(own_nodes([node]))))


def run_trials(
    runs: Runs, tests: Source, tested: list[str], module_names: set[str], reworded: bool
) -> Trials:
    assignment = runs.assignment
    required = {function.name: len(function.parameters) for function in assignment.functions}
    senseless = [
        Bug(name, "", code.format(name))
        for name in tested
        for code in (SENSELESS if name in required else BROKEN)
    ]
    versions = [(b.function, compiled(b.code, "bug")) for b in senseless + assignment.bugs]
    imports = [a.name for n in tests.nodes if isinstance(n, ast.Import) for a in n.names]
    imports += [n.module for n in tests.nodes if isinstance(n, ast.ImportFrom) and n.module]
    stops: list[Ending] = []
    while len(stops) <= MOST_RESTARTS:
        file = Instrumented(tests, reworded, lambda node: stalls(node, stops, tests))
        run = runs.run_imported(
            "tests",
            len(versions) + 2,
            tests=file.code,
            step=STEP,
            tests_file=tests.name,
            imports=[name for name in imports if name not in module_names],
            module_names=module_names,
            tested=tested,
            swapped=required if assignment.solution else {},
            solution=compiled(assignment.solution, "solution"),
            # The last trial repeats the first: an assert that fails by chance catches nothing.
            versions=[*versions, ("", None)],
        )
        if [record[0] for record in run.records] == ["asserts"] + ["trial"] * (len(versions) + 1):
            break
        stops.append(run.early_ending)
        if not run.ending.frames or run.ending in stops[:-1]:
            return Trials({}, {}, [], [], stops)
    else:
        return Trials({}, {}, [], [], stops)

    _, outcomes, errors = run.records[0]
    *trials, again = (passing(record[1]) for record in run.records[1:])
    executed = {
        key: Executed(file.asserts[number], passed and key in again, calls)
        for key, (number, passed, calls) in zip(keyed(o[0] for o in outcomes), outcomes)
        if 0 <= number < len(file.asserts)
    }
    failing = [executed.keys() - passed for passed in trials]
    sensitive: dict[str, set[Key]] = {name: set() for name in tested}
    for version, keys in zip(senseless, failing):
        sensitive[version.function] |= keys
    return Trials(executed, sensitive, failing[len(senseless) :], errors, stops)
