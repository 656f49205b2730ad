"""Follow checks through a program."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.grading.model.check import Check, tests_by_file
from grader.grading.run.jobs import ProgramRunner, Run
from grader.grading.run.perform import steps_of
from grader.grading.run.rows import perform_rows, row_of
from grader.grading.source.program import Program
from grader.grading.source.suite import suite_of


class Trace(NamedTuple):
    """Where a check went in the solution."""

    entered: Sequence[str] = ()
    called: Sequence[str] = ()  # By the check itself.
    # A name, its arguments by parameter, its result, and a number for the object that it was on.
    examples: Sequence[tuple[str, str, str, int]] = ()
    branches: Sequence[int] = ()  # If the solution was a watched copy.


def traced_names(solution: Program) -> dict[tuple[str, int], str]:
    """Python knows a function by its first line, which may be that of a decorator."""
    names = {}
    for part in solution.parts:
        for name, node in [*part.functions.items(), *part.methods]:
            first = min([node.lineno, *(mark.lineno for mark in node.decorator_list)])
            names[part.name, first] = name
    return names


def run_alone(runs: ProgramRunner, check: Check, **details: object) -> Run:
    """Perform one check, for what its child records on the way."""
    if check.test:
        suite, row = (
            suite_of(runs.assignment, check.test.file),
            row_of(runs.assignment, [check.test]),
        )
        return perform_rows(runs, suite, [row], row.names, **details)[1]
    given = runs.sample if check.steps else check.input
    batch = given, list(check.argv), [(steps_of(check), check.function)]
    job = {"batches": [batch], "share": 1, "longest": 0, "longest_string": 0} | details
    if check.steps:
        return runs.run_imported("checks", 1, **job)
    return runs.run("checks", given, 1, **job)


def traces_of(
    runs: ProgramRunner, checks: list[Check], only_branches: bool = False
) -> Iterator[tuple[Check, Trace]]:
    traced = {} if only_branches else traced_names(runs.program)
    assignment = runs.assignment
    for check in (check for check in checks if not check.test):
        run = run_alone(runs, check, traced=traced)
        yield from ((check, Trace(*rest)) for _, *rest in run.recorded("traced"))
    for file, own in tests_by_file(checks).items():
        row = row_of(assignment, list(own))
        _, run = perform_rows(runs, suite_of(assignment, file), [row], row.names, traced=traced)
        traces = {name: Trace(*rest) for name, *rest in run.recorded("traced")}
        yield from ((check, traces[t.name]) for t, check in own.items() if t.name in traces)
