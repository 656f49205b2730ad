"""Make bugs by changing the solution a little, to score students' tests and to test our own."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from grader.model.assignment import Assignment, Bug, Function
from grader.packs import pack_for
from grader.repair.expressions import expression_edits
from grader.repair.scope import Edit, Scope
from grader.run.jobs import ProgramRunner
from grader.run.perform import CaseRunner, run_functions
from grader.run.runner import Runner
from grader.score.compare import judge_case
from grader.source.program import Program

MOST_TRIED = 40
MOST_KEPT = 4
EVERYDAY = 1.2  # Dearer edits, such as a swap of two operands, too often change nothing.
# The kinds of edit that we make, and what a student who misses one is told they never check.
HINTS = {
    "comparison": "values on both sides of a comparison, and right on its boundary",
    "range": "a case that depends on the very first or the very last item",
    "plus one": "a case in which being one out would show",
    "number": "a result that would change if a number in the code were one out",
    "operator": "a case in which every part of the calculation matters",
    "condition": "a case for each way that a condition can go",
    "value": "a case for each answer that it can give",
    "order": "a case in which the order matters",
    "call": "a case in which every step matters",
    "text": "the exact text of each result",
    "variable": "a case in which all the values differ",
}


class Mutant(NamedTuple):
    function: Function
    file: str
    edit: Edit
    code: str  # The whole of the changed function.

    @property
    def bug(self) -> Bug:
        return Bug(self.function.name, HINTS[self.edit.nudge], self.code)


def with_bug(assignment: Assignment, bug: Bug) -> Program:
    """Return the solution with the bug put in, straight after the function that it replaces."""
    files = assignment.solution_files
    solution = Program(assignment, files)
    home = solution.homes.get(bug.function, solution.main)
    lines = home.text.split("\n")
    end = home.functions[bug.function].end_lineno if bug.function in home.functions else len(lines)
    seeded = "\n".join([*lines[:end], f"correct = {bug.function}", bug.code, *lines[end:]])
    return Program(assignment, files | {home.name: seeded.encode()})


def mutants_of(function: Function, solution: Program) -> list[Mutant]:
    if function.name not in solution.homes:
        return []
    home, top = solution.homes[function.name], solution.functions[function.name]
    scope = Scope(home, top)
    edits = [edit for statement in scope.statements for edit in expression_edits(scope, statement)]
    original = scope.whole(top)
    mutants: dict[str, Mutant] = {}
    for edit in sorted(edits, key=lambda edit: edit.cost):
        lines = edit.applied(original, top.lineno - 1)
        if edit.nudge in HINTS and "".join("".join(lines).split()) != "".join(
            "".join(original).split()
        ):
            code = "\n".join(lines) + "\n"
            mutants.setdefault(code, Mutant(function, home.name, edit, code))
    return list(mutants.values())[:MOST_TRIED]


def mutant_runner(assignment: Assignment, mutant: Mutant, runner: Runner) -> ProgramRunner:
    """Many mutants never end, so they get little time."""
    limits = assignment.limits._replace(cpu_seconds=assignment.limits.cpu_seconds / 10)
    return ProgramRunner(
        runner, assignment._replace(limits=limits), with_bug(assignment, mutant.bug)
    )


def tried(
    assignment: Assignment, functions: list[Function], runner: Runner, dearest: float = 3
) -> Iterator[tuple[Mutant, set[int]]]:
    """Yield each mutant that runs, with the numbers of the calls that catch it."""
    pack, solution = pack_for(assignment), Program(assignment, assignment.solution_files)
    for function in functions:
        for mutant in mutants_of(function, solution):
            if mutant.edit.cost > dearest:
                break
            runs = mutant_runner(assignment, mutant, runner)
            outcomes = [] if runs.program.broken else run_functions(runs, [function])
            if any(o.returned for o in outcomes) and not any(o.ending.hit_limit for o in outcomes):
                yield mutant, {o.number for o in outcomes if not pack.judge_call(o).exact}


def make_bugs(assignment: Assignment, functions: list[Function], runner: Runner) -> list[Bug]:
    """Keep a few for each function that are caught by different calls, the subtlest first."""
    caught = [(mutant, calls) for mutant, calls in tried(assignment, functions, runner) if calls]
    bugs = []
    for function in functions:
        own = sorted(
            (item for item in caught if item[0].function is function), key=lambda item: len(item[1])
        )
        kept: list[tuple[Mutant, set[int]]] = []
        for new_kind_only in (True, False):
            for mutant, calls in own:
                kinds = {other.edit.nudge for other, _ in kept} if new_kind_only else set()
                if mutant.edit.nudge not in kinds and all(calls != other for _, other in kept):
                    kept.append((mutant, calls))
        bugs += [mutant.bug for mutant, _ in kept[:MOST_KEPT]]
    return bugs


def passes_every_case(assignment: Assignment, mutant: Mutant, runner: Runner) -> bool:
    pack, cases = pack_for(assignment), CaseRunner(mutant_runner(assignment, mutant, runner))
    return all(
        judge_case(pack, cases.run_case(case), []).verdict.exact for case in assignment.cases
    )


def survivors(assignment: Assignment, runner: Runner) -> list[Mutant]:
    """Return the mutants that no call and no case catches."""
    uncaught = [
        m for m, calls in tried(assignment, assignment.functions, runner, EVERYDAY) if not calls
    ]
    return [mutant for mutant in uncaught if passes_every_case(assignment, mutant, runner)]
