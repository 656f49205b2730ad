"""How much of the solution the checks reach, and how many small changes to it they catch."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from grader.authoring.mutants import Mutant, MutantRunner, mutants_of
from grader.grading.assess.checks import judge
from grader.grading.assess.traces import traces_of
from grader.grading.model.assignment import Assignment
from grader.grading.packs import pack_for
from grader.grading.run.jobs import ProgramRunner
from grader.grading.runner import Runner
from grader.grading.source.program import solution_of
from grader.grading.source.watching import Branch, watched
from grader.grading.text import at_most, clip, counted

EVERYDAY = 1.2  # Dearer edits, such as a swap of two operands, too often change nothing.
MOST_LISTED = 10


def changes_to(assignment: Assignment) -> list[Mutant]:
    """A pack has its own cases for the program, so there only graded functions are changed."""
    graded = {function.name for function in assignment.functions}
    everyday = (mutant for mutant in mutants_of(assignment) if mutant.edit.cost <= EVERYDAY)
    mutants = [m for m in everyday if m.function in graded or not assignment.puzzle]
    return [mutant for mutant in mutants if not mutant.program(assignment).broken]


def survives(mutant: Mutant, assignment: Assignment, runner: Runner) -> bool:
    runs = ProgramRunner(runner, mutant.program(assignment))
    return all(one.passed for one in judge(pack_for(assignment), runs, assignment.checks).outcomes)


def uncaught(mutants: Sequence[Mutant], assignment: Assignment, runner: Runner) -> list[Mutant]:
    tester = MutantRunner(assignment, assignment.checks, runner)
    tried = zip(mutants, tester.distances(mutants))
    missed = [mutant for mutant, found in tried if not any((found or {}).values())]
    if len(tester.usable) == len(assignment.checks):
        return missed
    return [mutant for mutant in missed if survives(mutant, assignment, runner)]


class Coverage(NamedTuple):
    branches: list[Branch]
    reached: set[int]
    changes: list[Mutant]
    missed: list[Mutant]

    @property
    def unreached(self) -> list[Branch]:
        numbered = enumerate(self.branches)
        return [branch for n, branch in numbered if branch.missed and n not in self.reached]

    @property
    def figures(self) -> tuple[str, str]:
        ways = sum(bool(branch.missed) for branch in self.branches)
        caught = len(self.changes) - len(self.missed)
        return f"{ways - len(self.unreached)} of {ways}", f"{caught} of {len(self.changes)}"


def coverage_of(assignment: Assignment, runner: Runner, before: Coverage | None = None) -> Coverage:
    """What was caught `before` is not tried again."""
    copy = watched(solution_of(assignment))
    runs = ProgramRunner(runner, copy.program, cpu_seconds=30, output_kb=100_000)
    traces = traces_of(runs, assignment.checks, only_branches=True)
    reached = {number for trace in traces for number in trace.branches}
    changes = before.changes if before else changes_to(assignment)
    missed = uncaught(before.missed if before else changes, assignment, runner)
    return Coverage(copy.branches, reached, changes, missed)


def unreached_lines(coverage: Coverage, assignment: Assignment) -> Iterator[str]:
    sources = solution_of(assignment).sources
    for file, line, missed in coverage.unreached:
        yield f"{file}, line {line} {missed}:  {clip(sources[file].line(line), 80)}"


def report_coverage(
    assignment: Assignment, name: str, harmless: Container[str], runner: Runner, listing: bool
) -> None:
    coverage = coverage_of(assignment, runner)
    missed = [change for change in coverage.missed if change.key not in harmless]
    branches, mutants = coverage.figures
    caught = f", and catch {mutants} small changes" if coverage.changes else ""
    aside = len(coverage.missed) - len(missed)
    lines = [f"Checks reach {branches} branches of the solution{caught}."]
    if aside:
        lines.append(f"{counted(aside, 'other')} seemed harmless to `wsgrade strengthen`.")
    if listing:
        lines += at_most(unreached_lines(coverage, assignment), MOST_LISTED)
    if listing and missed:
        lines.append("Nothing catches these:")
        lines += at_most((change.shown for change in missed), MOST_LISTED)
    if (missed or (coverage.unreached and not harmless)) and not assignment.puzzle:
        lines.append(f"To add checks that close the holes:  wsgrade strengthen -a {name}")
    print("note    " + "\n        ".join(lines) if listing else "\n".join(lines))
