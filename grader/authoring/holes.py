"""How much of the solution the checks reach, and how many small changes to it they catch."""

import ast
from collections.abc import Container, Iterator, Sequence
from itertools import chain, groupby
from time import monotonic
from typing import NamedTuple

from grader.authoring.catching import (
    MUTANTS_SHARE,
    Outcome,
    by_calls,
    by_others,
    by_tests,
    in_batches,
)
from grader.authoring.mutants import HINTS, is_respelt
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Check
from grader.grading.repair.expressions import expression_edits
from grader.grading.repair.scope import Scope, pieces_and_scopes
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.traces import traces_of
from grader.grading.runner import Runner
from grader.grading.source.edit import Edit
from grader.grading.source.parsing import Source, is_main_guard
from grader.grading.source.program import Program, solution_of
from grader.grading.source.watching import Branch, watched
from grader.grading.text import clip, counted

EVERYDAY = 1.2  # Dearer edits, such as a swap of two operands, too often change nothing.
MOST_IN_A_PLACE, MOST_LISTED = 60, 10
MOST_SECONDS = 60  # Only a slow solution needs as long.


class Change(NamedTuple):
    """A mutant of one file of the solution."""

    source: Source
    function: str
    line: int
    text: str  # Of that line.

    @property
    def shown(self) -> str:
        return f"{self.source.name}, line {self.line}:  {clip(self.text)}"

    @property
    def key(self) -> str:
        """It stays the same while other lines come and go."""
        return f"{self.function or self.source.name}: {self.text}"


def changes_in(scope: Scope) -> Iterator[Change]:
    steps = [s for s in scope.statements if not is_main_guard(s) and not isinstance(s, ast.Assert)]
    edits = [edit for step in steps for edit in expression_edits(scope, step)]
    edits = [edit for edit in edits if edit.cost <= EVERYDAY and edit.kind in HINTS]
    different: dict[str, Edit] = {}
    for edit in sorted(edits, key=lambda edit: edit.cost):
        if not is_respelt(scope.lines[edit.first - 1 : edit.last], list(edit.lines)):
            different.setdefault("\n".join(edit.applied(scope.lines)), edit)
    for text, edit in list(different.items())[:MOST_IN_A_PLACE]:
        source = Source(scope.source.name, text.encode())
        if not source.error:
            yield Change(source, scope.name, edit.line, edit.lines[0].strip())


def changes_to(assignment: Assignment) -> Iterator[Change]:
    """A pack has its own cases for the program, so there only graded functions are changed."""
    graded = {function.name for function in assignment.functions}
    for part in solution_of(assignment).parts:
        for _, top in pieces_and_scopes(part):
            scope = Scope(part, top)
            if scope.name in graded or not assignment.puzzle:
                yield from changes_in(scope)


def next_likeliest(checks: list[Check], function: str) -> list[list[Check]]:
    """Group the checks that are not a function's own, so that few changes need them all."""
    cases = [check for check in checks if not check.steps]
    others = [check for check in checks if check.steps and check.function != function]
    return [cases[:2], cases[2:], others]


def uncaught(changes: Sequence[Change], assignment: Assignment, runner: Runner) -> Iterator[Change]:
    seconds, checks = assignment.limits.cpu_seconds * MUTANTS_SHARE * 2, assignment.checks
    runs = ProgramRunner(runner, solution_of(assignment), cpu_seconds=seconds)
    changed = ({change.source.name: change.source.text.encode()} for change in changes)
    mutants = [Program(assignment, assignment.solution_files | files) for files in changed]
    called: list[list[Outcome]] = []
    for function, pairs in groupby(zip(changes, mutants), lambda pair: pair[0].function):
        own = [check for check in checks if check.function == function]
        called += by_calls(runs, [mutant for _, mutant in pairs], own)
    for change, mutant, *done in zip(changes, mutants, by_tests(runs, mutants, checks), called):
        groups = next_likeliest(checks, change.function)
        performed = (one for group in groups for one in by_others(runs, mutant, group))
        if all(one.passed for one in chain(*done, performed)):
            yield change


class Holes(NamedTuple):
    branches: list[Branch]
    reached: set[int]
    changes: list[Change]
    missed: list[Change]

    @property
    def unreached(self) -> list[Branch]:
        return [
            b for number, b in enumerate(self.branches) if b.missed and number not in self.reached
        ]

    @property
    def figures(self) -> tuple[str, str]:
        ways = sum(bool(branch.missed) for branch in self.branches)
        caught = len(self.changes) - len(self.missed)
        return f"{ways - len(self.unreached)} of {ways}", f"{caught} of {len(self.changes)}"


def holes_in(assignment: Assignment, runner: Runner, before: Holes | None = None) -> Holes:
    """What was caught `before` is not tried again."""
    copy = watched(solution_of(assignment))
    runs = ProgramRunner(runner, copy.program, cpu_seconds=30, output_kb=100_000)
    traces = traces_of(runs, assignment.checks, only_branches=True)
    reached = {number for _, trace in traces for number in trace.branches}
    waiting = before.missed if before else list(changes_to(assignment))
    changes, missed = list[Change](), list[Change]()
    for batch in in_batches(waiting, monotonic() + MOST_SECONDS):
        changes += batch
        missed += uncaught(batch, assignment, runner)
    return Holes(copy.branches, reached, before.changes if before else changes, missed)


def unreached_lines(holes: Holes, assignment: Assignment) -> Iterator[str]:
    sources = solution_of(assignment).sources
    for file, line, missed in holes.unreached[:MOST_LISTED]:
        yield f"{file}, line {line} {missed}:  {clip(sources[file].line(line), 80)}"
    if holes.unreached[MOST_LISTED:]:
        yield f"and {len(holes.unreached) - MOST_LISTED} more"


def report_holes(
    assignment: Assignment, name: str, harmless: Container[str], runner: Runner, listing: bool
) -> None:
    holes = holes_in(assignment, runner)
    missed = [change for change in holes.missed if change.key not in harmless]
    branches, mutants = holes.figures
    aside = len(holes.missed) - len(missed)
    lines = [
        f"Checks reach {branches} branches of the solution, and catch {mutants} small changes."
    ]
    if aside:
        lines.append(f"{counted(aside, 'other')} seemed harmless to `wsgrade strengthen`.")
    if listing:
        lines += unreached_lines(holes, assignment)
    if listing and missed:
        lines += ["Nothing catches these:", *(change.shown for change in missed[:MOST_LISTED])]
    if (missed or (holes.unreached and not harmless)) and not assignment.puzzle:
        lines.append(f"To add checks that close the holes:  wsgrade strengthen -a {name}")
    print("note    " + "\n        ".join(lines) if listing else "\n".join(lines))
