"""Run the instructor's tests in a child. The tests of a row share one loading of their file."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Claim, Ending, Observation, Test, TestRun
from grader.grading.run.jobs import ProgramRunner, Run, pieces_for
from grader.grading.sandbox.platforms import MEGABYTE
from grader.grading.source.program import Program
from grader.grading.source.suite import WHOLE_FILE, Suite, suite_of, with_earlier

ROOM = 32 * MEGABYTE  # For the values that the tests compare.


class Row(NamedTuple):
    names: list[str]
    cut: bool = True  # Whether the file is cut down to what these tests need.
    mutant: Program | None = None  # To stand in for the solution, in this row.


def row_of(assignment: Assignment, tests: list[Test]) -> Row:
    """Return the row for some tests of one file, with those whose work they go on from."""
    file = tests[0].file
    order = suite_of(assignment, file).in_order([test.name for test in assignment.tests_of(file)])
    needed = {name for test in tests for name in with_earlier(test, order)}
    if any(test.after == WHOLE_FILE for test in tests):
        needed = set(order)
    names = [name for name in order if name in needed]
    return Row(names, cut=assignment.checking.is_partial(file) or names != order)


def libraries_of(suite: Suite, runs: ProgramRunner) -> list[str]:
    own = {*runs.program.aliases, *runs.program.modules, *runs.assignment.given_modules}
    own |= {file.removesuffix(".py") for file in suite.trees}
    names = []
    for node in suite.statements:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [
                node.module,
                *(f"{node.module}.{a.name}" for a in node.names if a.name == "mock"),
            ]
    return [name for name in names if name not in own]


def imports_whole(runs: ProgramRunner) -> bool:
    return runs.importable and not runs.assignment.checking.definitions_only


def run_on(runs: ProgramRunner, suite: Suite, kind: str, steps: int, **details: object) -> Run:
    whole = imports_whole(runs)
    job = {
        "file": suite.file,
        "libraries": libraries_of(suite, runs),
        "pieces": pieces_for(runs.program, whole),
        "whole": whole,
        "room": ROOM,
        "traced": None,
    }
    return runs.run(kind, "", steps + 5, **job | details)


def observations_in(run: Run, runs: ProgramRunner) -> Iterator[tuple[dict[str, Observation], bool]]:
    """Yield what was seen in each row, and whether the row came to its end."""
    seen: dict[str, Observation] = {}
    ending = Ending()
    for kind, *fields in run.records:
        if kind == "raised":
            ending = runs.raised(*fields)
        elif kind == "tested":
            name, printed, claims, *rest = fields
            how = TestRun([Claim(*claim) for claim in claims], *rest)
            seen[name], ending = Observation(printed, ending, test=how), Ending()
        elif kind == "row":
            yield seen, True
            seen = {}
    yield seen, False


def perform_rows(
    runs: ProgramRunner, suite: Suite, rows: list[Row], opened: Collection[str], **details: object
) -> tuple[list[dict[str, Observation]], Run]:
    """Return what was seen as far as the child got. It is given the literals of `opened` tests."""
    code_of, planned = cache(suite.code), []
    for names, cut, mutant in rows:
        pieces = pieces_for(mutant, imports_whole(runs)) if mutant else {}
        planned.append((code_of(tuple(names), cut), names, pieces, mutant.files if mutant else {}))
    steps = sum(len(row.names) + 1 for row in rows)
    run = run_on(runs, suite, "suite", steps, rows=planned, opened=suite.opened(opened), **details)
    done = []
    for row, (seen, ended) in zip(rows, observations_in(run, runs)):
        if not ended:  # The test that was running is the one that ended the child.
            running = next((name for name in row.names if name not in seen), row.names[-1])
            seen[running] = Observation(ending=run.early_ending)
        done.append({name: seen[name] for name in row.names if name in seen})
    return done, run
