"""Run a student's asserts against right, senseless and buggy versions of each function."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from grader.grading.model.assignment import Assignment, Bug
from grader.grading.model.check import Ending
from grader.grading.model.verdict import Start
from grader.grading.run.jobs import ProgramRunner, Run, pieces_to_import
from grader.grading.sandbox.jobs import Pieces, RunAsserts
from grader.grading.sandbox.records import Asserted
from grader.grading.source.instrument import Assert, Instrumented
from grader.grading.source.parsing import (
    compiled,
    libraries_in,
    lines_of_node,
    names_in,
    own_nodes,
    parsed,
)
from grader.grading.source.program import solution_of
from grader.grading.source.source import Source
from grader.grading.source.trips import counting_whiles

MOST_RESTARTS = 10
# An assert tests a function if one of these, put in its place, makes the assert fail.
SENSELESS = ["def {}(*given): return '?'", "def {}(*given): return given[0]"]
NEVER = ["def {}(*given): return False"]
OF_ANY_KIND = [f"def {{}}(*given, **named): return {value}" for value in ("'?'", None, "given[0]")]
# A helper may return anything, so no value is sure to be wrong for it.
BROKEN = ["def {}(*given, **named): raise RuntimeError"]

Key = tuple[int, int]  # An assert's number, and how many times it had run before.


class Executed(NamedTuple):
    """One execution of an assert. An assert in a loop has several."""

    statement: Assert
    passed: bool
    calls: tuple[tuple[str, str], ...]  # Each function called since the last assert, with what.

    def is_about(self, function: str) -> bool:
        return function in self.statement.names or any(name == function for name, _ in self.calls)


class Trials(NamedTuple):
    """What the asserts did against every version of every function."""

    executed: dict[Key, Executed]
    sensitive: dict[str, set[Key]]  # By function: the executions that a senseless version fails.
    catches: list[set[Key]]  # For each bug: the executions that it fails.
    errors: list[tuple[int, str]]  # Each line that failed before it tested anything, and how.
    stops: list[Ending]
    start: Start


def keyed(numbers: Iterable[int]) -> list[Key]:
    seen: Counter[int] = Counter()
    keys = []
    for number in numbers:
        keys.append((number, seen[number]))
        seen[number] += 1
    return keys


def passing(trial: Asserted) -> set[Key]:
    keys = keyed(number for number, _, _ in trial.outcomes)
    return {key for key, (_, passed, _) in zip(keys, trial.outcomes) if passed}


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
    if any(line in lines_of_node(node) for line in lines):
        return True
    return any(functions[name] >= 2 for name in names_in(own_nodes([node])))


def needs_pytest(tests: Source) -> bool:
    """It does if it imports pytest, or has tests that it does not start itself."""
    started = tests.names_read
    if any(ast.unparse(call.func) == "unittest.main" for call in tests.calls):
        started = started | {name for name, node in tests.classes.items() if node.bases}
    named = [name for name in tests.routines if re.search(r"(^|\.)test|_test$", name)]
    return "pytest" in tests.imports or any(n.partition(".")[0] not in started for n in named)


def run_test_file(runs: ProgramRunner, file: Instrumented, **changes: Any) -> Run:
    """With no `changes` to the task, the file meets the student's own functions."""
    program, tests = runs.program, runs.program.sources[file.code.co_filename]
    own = program.modules | runs.assignment.given_modules
    libraries = libraries_in([tests.tree], own | program.aliases)
    task = RunAsserts(
        file.code, needs_pytest(tests), libraries, program.aliases - own, list(program.functions)
    )._replace(**changes)
    steps = (len(task.versions) + 1) * (1 + task.pytest * len(file.asserts))
    return runs.run_imported(task, steps, with_pytest=task.pytest)


def senseless_versions(assignment: Assignment, tested: list[str]) -> list[Bug]:
    codes = dict.fromkeys(tested, BROKEN)
    for function in assignment.asserted:
        codes[function.name] = SENSELESS
        if any(call.returns is True for call in function.calls):
            codes[function.name] = SENSELESS + NEVER
        if function.signature:  # It may return anything, and be given its arguments by name.
            codes[function.name] = OF_ANY_KIND
    bugs = ((name, code) for name in tested for code in codes[name])
    return [Bug(name, "", code.format(name.rpartition(".")[2])) for name, code in bugs]


def solution_pieces(assignment: Assignment) -> Pieces:
    return {
        part.name: pieces_to_import(part, part.guarded) for part in solution_of(assignment).parts
    }


def with_the_solution(assignment: Assignment) -> dict[str, object]:
    """Return what puts the solution's functions in place of the student's, where we have it."""
    if not assignment.solution:
        return {}
    return {
        "swapped": {
            f.name: None if f.signature else len(f.parameters) for f in assignment.asserted
        },
        "replaced": [f.name for f in assignment.functions if f.name.isidentifier()],
        "solution": solution_pieces(assignment),
    }


@lru_cache(maxsize=256)
def code_of_bug(text: str) -> CodeType:
    """Every student of a class meets the same bugs."""
    return compiled(counting_whiles(text), "bugs.toml")


def run_trials(
    runs: ProgramRunner, tests: Source, tested: list[str], reword: Callable[[ast.Module], None]
) -> Trials:
    senseless = senseless_versions(runs.assignment, tested)
    bugs = senseless + runs.assignment.bugs
    # The last trial repeats the first: an assert that fails by chance catches nothing.
    changes = [(bug.function, code_of_bug(bug.code)) for bug in bugs]
    versions = [*changes, ("", None)]
    job = with_the_solution(runs.assignment) | {"tested": tested, "versions": versions}
    stops: list[Ending] = []
    while len(stops) <= MOST_RESTARTS:
        tree = parsed(tests.text, tests.name)
        reword(tree)
        file = Instrumented(tree, tests.name, lambda node: stalls(node, stops, tests))
        run = run_test_file(runs, file, **job)
        runs = runs.started(run.start)
        if len(run.recorded(Asserted)) == len(versions) + 1 and run.ending == Ending():
            return read_trials(run, file, senseless, stops)
        stops.append(run.early_ending)
        if not run.ending.frames or run.ending in stops[:-1]:
            break
    return Trials({}, {}, [], [], stops, runs.start)


def read_trials(run: Run, file: Instrumented, senseless: list[Bug], stops: list[Ending]) -> Trials:
    (outcomes, errors), *others = run.recorded(Asserted)
    *trials, again = map(passing, others)
    executed = {
        key: Executed(file.asserts[number], passed and key in again, tuple(calls))
        for key, (number, passed, calls) in zip(keyed(o[0] for o in outcomes), outcomes)
        if 0 <= number < len(file.asserts)
    }
    failing = [executed.keys() - passed for passed in trials]
    sensitive: dict[str, set[Key]] = {version.function: set() for version in senseless}
    for version, keys in zip(senseless, failing):
        sensitive[version.function] |= keys
    return Trials(executed, sensitive, failing[len(senseless) :], errors, stops, run.start)
