"""Make bugs by changing the solution a little, to score students' tests and to test our own."""

import ast
from collections.abc import Iterator, Sequence
from textwrap import dedent, indent
from time import monotonic
from typing import NamedTuple

from grader.authoring.catching import MUTANTS_SHARE, Outcome, by_calls, by_tests, in_batches
from grader.grading.model.assignment import Assignment, Bug, Function
from grader.grading.repair.expressions import expression_edits
from grader.grading.repair.scope import Scope
from grader.grading.run.jobs import ProgramRunner
from grader.grading.runner import Runner
from grader.grading.sandbox.values import same_output
from grader.grading.source.edit import Edit
from grader.grading.source.program import Program, solution_of

MOST_TRIED = 40
MOST_KEPT = 4
MOST_SECONDS = 20  # For one function. Only a slow solution needs as long.
# The kinds of edit that we make, and what a student who misses one is told they never check.
HINTS = {
    "comparison": "values on both sides of a comparison, and right on its boundary",
    "range": "a case that depends on the very first or the very last item",
    "plus one": "a case whose answer would change if you counted one too many or too few",
    "number": "values just below, on and just above each number that matters",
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
        return Bug(self.function.name, HINTS[self.edit.kind], self.code)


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


def can_stand_alone(name: str, node: ast.FunctionDef) -> bool:
    """A bug in a method is written outside its class."""
    words = {getattr(part, "id", "") or getattr(part, "attr", "") for part in ast.walk(node)}
    private = any(word.startswith("__") and not word.endswith("__") for word in words)
    return "." not in name or not (node.decorator_list or private or "super" in words)


def is_respelt(original: list[str], changed: list[str]) -> bool:
    texts = ("".join(lines).replace("is not None", "!= None") for lines in (original, changed))
    one, other = (text.replace("is None", "== None") for text in texts)
    return same_output(one, other, True)


def mutants_of(function: Function, solution: Program) -> list[Mutant]:
    top = solution.routines.get(function.name)
    if top is None or not can_stand_alone(function.name, top):
        return []
    home = solution.homes[function.name]
    scope = Scope(home, top)
    edits = [edit for statement in scope.statements for edit in expression_edits(scope, statement)]
    original = scope.whole(top)
    mutants: dict[str, Mutant] = {}
    for edit in sorted(edits, key=lambda edit: edit.cost):
        lines = edit.applied(original, top.lineno - 1)
        if edit.kind in HINTS and not is_respelt(original, lines):
            code = dedent("\n".join(lines) + "\n")
            mutants.setdefault(code, Mutant(function, home.name, edit, code))
    return list(mutants.values())[:MOST_TRIED]


class BugTrial(NamedTuple):
    """How checks went on the solution with a bug put in. None ran if it does not compile."""

    outcomes: Sequence[Outcome]

    @property
    def catches(self) -> set[str]:
        return {one.check.name for one in self.outcomes if not one.passed}

    @property
    def runs(self) -> bool:
        return any(one.seen.returned for one in self.outcomes)


def try_bugs(
    assignment: Assignment, bugs: list[Bug], runner: Runner, share: float = 1
) -> list[BugTrial]:
    """Perform the checks of the one function that they are all in, with a share of the time."""
    checks, seconds = assignment.function(bugs[0].function).checks, assignment.limits.cpu_seconds
    runs = ProgramRunner(runner, solution_of(assignment), cpu_seconds=seconds * share)
    programs = [with_bug(assignment, bug) for bug in bugs]
    sound = [program for program in programs if not program.broken]
    both = zip(sound, by_tests(runs, sound, checks), by_calls(runs, sound, checks))
    outcomes = {program: tested + called for program, tested, called in both}
    return [BugTrial(outcomes.get(program, [])) for program in programs]


def tried(
    assignment: Assignment, function: Function, runner: Runner
) -> Iterator[tuple[Mutant, set[str]]]:
    """Yield each mutant that runs, with the checks that catch it."""
    deadline, mutants = monotonic() + MOST_SECONDS, mutants_of(function, solution_of(assignment))
    for batch in in_batches(mutants, deadline):
        trials = try_bugs(assignment, [mutant.bug for mutant in batch], runner, MUTANTS_SHARE)
        for mutant, trial in zip(batch, trials):
            if trial.runs and not any(one.seen.ending.hit_limit for one in trial.outcomes):
                yield mutant, trial.catches


def make_bugs(assignment: Assignment, functions: list[Function], runner: Runner) -> list[Bug]:
    """Keep a few for each function that are caught by different calls, the subtlest first."""
    bugs = []
    for function in functions:
        caught = [(mutant, calls) for mutant, calls in tried(assignment, function, runner) if calls]
        kept: list[tuple[Mutant, set[str]]] = []
        for new_kind_only in (True, False):
            for mutant, calls in sorted(caught, key=lambda item: len(item[1])):
                kinds = {other.edit.kind for other, _ in kept} if new_kind_only else set()
                if mutant.edit.kind not in kinds and all(calls != other for _, other in kept):
                    kept.append((mutant, calls))
        bugs += [mutant.bug for mutant, _ in kept[:MOST_KEPT]]
    return bugs
