"""Follow checks through the solution."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.model.check import Check
from grader.run.jobs import ProgramRunner
from grader.run.perform import steps_of
from grader.run.rows import Row, perform_rows
from grader.source.program import Program
from grader.source.suite import suite_of, with_earlier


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
            names[part.name, min([node.lineno, *(mark.lineno for mark in node.decorator_list)])] = (
                name
            )
    return names


def traces_of(runs: ProgramRunner, checks: list[Check]) -> Iterator[tuple[Check, Trace]]:
    traced, assignment = traced_names(runs.program), runs.assignment
    for check in (check for check in checks if not check.test):
        batch = (
            check.input or runs.sample * bool(check.steps),
            list(check.argv),
            [(steps_of(check), check.function)],
        )
        run = runs.run(
            "checks",
            batch[0],
            2,
            batches=[batch],
            share=1,
            longest=0,
            longest_string=0,
            traced=traced,
        )
        yield from ((check, Trace(*rest)) for _, *rest in run.recorded("traced"))
    for file in dict.fromkeys(check.test.file for check in checks if check.test):
        suite = suite_of(assignment, file)
        order = suite.in_order([test.name for test in assignment.tests_of(file)])
        own = {check.test.name: check for check in checks if check.test and check.test.file == file}
        needed = {
            name for check in own.values() if check.test for name in with_earlier(check.test, order)
        }
        names = [name for name in order if name in needed]
        row = Row(names, assignment.checking.is_partial(file) or names != order)
        _, run = perform_rows(runs, suite, [row], names, traced=traced)
        yield from (
            (own[name], Trace(*rest)) for name, *rest in run.recorded("traced") if name in own
        )
