"""The seeded bugs that a student's own tests should catch. Ours are mutants of the solution."""

import ast
from textwrap import indent

from grader.authoring.mutants import HINTS, Mutant, MutantRunner, mutants_of
from grader.grading.assess.checks import judge
from grader.grading.model.assignment import Assignment, Bug, Function
from grader.grading.model.verdict import Judgement
from grader.grading.packs import pack_for
from grader.grading.run.jobs import ProgramRunner
from grader.grading.runner import Runner
from grader.grading.sandbox.distances import CRASHED, ENDLESS
from grader.grading.source.parsing import names_in
from grader.grading.source.program import Program, solution_of

MOST_TRIED, MOST_KEPT = 40, 4


def with_bug(assignment: Assignment, bug: Bug) -> Program:
    """Return the solution with the bug put in, straight after the function or class that has it."""
    solution, (owner, _, method) = solution_of(assignment), bug.function.rpartition(".")
    home = solution.homes.get(bug.function, solution.main)
    top = home.classes.get(owner) or home.functions.get(bug.function)
    added, end = f"correct = {bug.function}\n{bug.code}", top.end_lineno if top else len(home.lines)
    if owner:  # Inside a function, so that the method's name hides no other.
        added = indent(f"{added}\nreturn {method}", "    ")
        added = f"def with_bug():\n{added}\n{bug.function} = with_bug()"
    seeded = "\n".join([*home.lines[:end], added, *home.lines[end:]])
    return Program(assignment, solution.files | {home.name: seeded.encode()})


def judged_with(bug: Bug, assignment: Assignment, runner: Runner) -> Judgement:
    """Return how its function's checks go on the solution with the bug put in."""
    runs = ProgramRunner(runner, with_bug(assignment, bug))
    return judge(pack_for(assignment), runs, assignment.function(bug.function).checks)


def can_stand_alone(name: str, node: ast.FunctionDef) -> bool:
    """A bug in a method is written outside its class."""
    words = names_in(ast.walk(node))
    private = any(word.startswith("__") and not word.endswith("__") for word in words)
    return "." not in name or not (node.decorator_list or private or "super" in words)


def subtlest(caught: list[tuple[Mutant, set[int]]]) -> list[Mutant]:
    """Keep a few that are caught by different checks, and by the fewest. Prefer different kinds."""
    kept: list[tuple[Mutant, set[int]]] = []
    for new_kind_only in (True, False):
        for mutant, checks in sorted(caught, key=lambda item: len(item[1])):
            kinds = {other.edit.kind for other, _ in kept} if new_kind_only else set()
            if mutant.edit.kind not in kinds and all(checks != other for _, other in kept):
                kept.append((mutant, checks))
    return [mutant for mutant, _ in kept[:MOST_KEPT]]


def bugs_for(function: Function, assignment: Assignment, runner: Runner) -> list[Bug]:
    node = solution_of(assignment).routines.get(function.name)
    if node is None or not can_stand_alone(function.name, node):
        return []
    mutants = [m for m in mutants_of(assignment) if m.function == function.name][:MOST_TRIED]
    tester, caught = MutantRunner(assignment, function.checks, runner), []
    for mutant, found in zip(mutants, tester.distances(mutants, every_check=True)):
        if found and min(found.values()) < CRASHED and 0 < max(found.values()) < ENDLESS:
            caught.append((mutant, {index for index, far in found.items() if far}))
    return [Bug(function.name, HINTS[m.edit.kind], m.code_of(node)) for m in subtlest(caught)]


def make_bugs(assignment: Assignment, functions: list[Function], runner: Runner) -> list[Bug]:
    return [bug for function in functions for bug in bugs_for(function, assignment, runner)]
