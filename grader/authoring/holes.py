"""How much of the solution the checks reach, and how many small changes to it they catch."""

import ast
from collections.abc import Container, Iterator
from time import monotonic
from typing import NamedTuple

from grader.authoring.mutants import HINTS, MUTANTS_SHARE, is_respelt
from grader.model.assignment import Assignment
from grader.packs import pack_for
from grader.repair.expressions import expression_edits
from grader.repair.scope import Scope, pieces_and_scopes
from grader.run.jobs import ProgramRunner
from grader.run.rows import Row, perform_rows
from grader.run.runner import Runner
from grader.run.traces import traces_of
from grader.score.claimed import outcome_of
from grader.score.compare import judge
from grader.source.parsing import Source, is_main_guard
from grader.source.program import Program, solution_of
from grader.source.suite import suite_of
from grader.source.watching import Branch, watched
from grader.text import clip, counted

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


def changes_to(assignment: Assignment) -> Iterator[Change]:
    """A pack has its own cases for the program, so there only graded functions are changed."""
    graded = {function.name for function in assignment.functions}
    for part in solution_of(assignment).parts:
        for _, top in pieces_and_scopes(part):
            scope, texts = Scope(part, top), set[str]()
            if assignment.puzzle and scope.name not in graded:
                continue
            steps = [
                step
                for step in scope.statements
                if not is_main_guard(step) and not isinstance(step, ast.Assert)
            ]
            edits = [edit for step in steps for edit in expression_edits(scope, step)]
            for edit in sorted(edits, key=lambda edit: edit.cost):
                text = "\n".join(edit.applied(part.lines))
                wanted = (
                    edit.cost <= EVERYDAY and edit.kind in HINTS and len(texts) < MOST_IN_A_PLACE
                )
                if (
                    wanted
                    and text not in texts
                    and not is_respelt(part.lines[edit.first - 1 : edit.last], list(edit.lines))
                ):
                    texts.add(text)
                    yield Change(
                        Source(part.name, text.encode()),
                        scope.name,
                        edit.line,
                        edit.lines[0].strip(),
                    )


def is_caught(change: Change, assignment: Assignment, runner: Runner) -> bool:
    """Stop at the first failure, and do not ask why it is one."""
    files = assignment.solution_files | {change.source.name: change.source.text.encode()}
    seconds = assignment.limits.cpu_seconds * MUTANTS_SHARE * 2
    runs = ProgramRunner(runner, Program(assignment, files), cpu_seconds=seconds)
    for file in assignment.suites:
        suite, tests = suite_of(assignment, file), assignment.tests_of(file)
        names, inside = suite.in_order([t.name for t in tests]), [t.name for t in tests if t.inside]
        rows = [Row(names, assignment.checking.is_partial(file))] if names else []
        for done in perform_rows(runs, suite, rows, inside)[0] if rows else ():
            if not all(outcome_of(name, seen, suite, True).passed for name, seen in done.items()):
                return True
    calls = [check for check in assignment.checks if check.steps and not check.test]
    cases = [check for check in assignment.checks if not check.steps]
    groups = [
        [c for c in calls if c.function == change.function],
        cases[:2],
        cases[2:],
        [c for c in calls if c.function != change.function],
    ]
    judged = (one for own in groups if own for one in judge(pack_for(assignment), runs, own).judged)
    return not all(one.verdict.exact and one.seen.ending.finished for one in judged)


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
    reached = {
        number for _, trace in traces_of(runs, assignment.checks) for number in trace.branches
    }
    changes, missed, deadline = [], [], monotonic() + MOST_SECONDS
    for change in before.missed if before else changes_to(assignment):
        if not change.source.error and monotonic() < deadline:
            changes.append(change)
            missed += [] if is_caught(change, assignment, runner) else [change]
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
    lines += (
        [f"{counted(aside, 'other')} seemed harmless to `wsgrade strengthen`."] if aside else []
    )
    if listing:
        lines += unreached_lines(holes, assignment)
        lines += ["Nothing catches these:"] * bool(missed) + [c.shown for c in missed[:MOST_LISTED]]
    if (missed or (holes.unreached and not harmless)) and not assignment.puzzle:
        lines.append(f"To add checks that close the holes:  wsgrade strengthen -a {name}")
    print("note    " * listing + ("\n" + " " * 8 * listing).join(lines))
