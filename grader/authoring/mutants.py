"""Change the solution a little, and see which checks notice. No student's score is made so."""

import ast
from collections.abc import Container, Iterator, Sequence
from textwrap import dedent
from typing import NamedTuple

from grader.grading.inputs.fresh import Script
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Check
from grader.grading.repair.expressions import expression_edits
from grader.grading.repair.probing import Distances, Prober
from grader.grading.repair.scope import Scope, pieces_and_scopes
from grader.grading.run.jobs import ProgramRunner
from grader.grading.runner import Runner
from grader.grading.sandbox.jobs import Candidate
from grader.grading.sandbox.values import same_output
from grader.grading.source.edit import Edit
from grader.grading.source.parsing import is_main_guard, whole_lines
from grader.grading.source.program import Program, solution_of, supplied_names
from grader.grading.source.source import Source
from grader.grading.text import clip

MOST_IN_A_PLACE = 60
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
    source: Source
    piece: int  # Which of its top-level statements is changed.
    function: str
    edit: Edit

    @property
    def text(self) -> str:
        """The line that is changed."""
        return self.edit.lines[0].strip()

    @property
    def shown(self) -> str:
        return f"{self.source.name}, line {self.edit.line}:  {clip(self.text)}"

    @property
    def key(self) -> str:
        """It stays the same while other lines come and go."""
        return f"{self.function or self.source.name}: {self.text}"

    def is_in(self, ran: Container[tuple[str, int]]) -> bool:
        """Return whether a check that ran those lines called the function that is changed."""
        functions = (node for node in self.source.nodes if isinstance(node, ast.FunctionDef))
        around = (node for node in functions if self.edit.line in whole_lines(node))
        return all((self.source.name, node.body[0].lineno) in ran for node in around)

    def code_of(self, statement: ast.stmt) -> str:
        own = whole_lines(statement)
        lines = self.edit.applied(self.source.lines[own[0] - 1 : own[-1]], own[0] - 1)
        return dedent("\n".join(lines) + "\n")

    def program(self, assignment: Assignment) -> Program:
        text = "\n".join(self.edit.applied(self.source.lines))
        return Program(assignment, assignment.solution_files | {self.source.name: text.encode()})


def is_respelt(original: Sequence[str], changed: Sequence[str]) -> bool:
    texts = ("".join(lines).replace("is not None", "!= None") for lines in (original, changed))
    one, other = (text.replace("is None", "== None") for text in texts)
    return same_output(one, other, True)


def mutants_in(scope: Scope, piece: int) -> list[Mutant]:
    steps = [s for s in scope.statements if not is_main_guard(s) and not isinstance(s, ast.Assert)]
    edits = [edit for step in steps for edit in expression_edits(scope, step) if edit.kind in HINTS]
    different: dict[object, Mutant] = {}
    for edit in sorted(edits, key=lambda edit: edit.cost):
        if not is_respelt(scope.lines[edit.first - 1 : edit.last], edit.lines):
            mutant = Mutant(scope.source, piece, scope.name, edit)
            different.setdefault((edit.first, *edit.lines), mutant)
    return list(different.values())[:MOST_IN_A_PLACE]


def mutants_of(assignment: Assignment) -> Iterator[Mutant]:
    """Within each function, those that a beginner is likeliest to write come first."""
    supplied = supplied_names(assignment)
    for part in solution_of(assignment).parts:
        for piece, top in pieces_and_scopes(part):
            if (scope := Scope(part, top)).name not in supplied:
                yield from mutants_in(scope, piece)


class MutantRunner:
    """Tries mutants on some checks, many to a child. Loops are bounded by count, not by time."""

    def __init__(
        self, assignment: Assignment, checks: Sequence[Check | Script], runner: Runner
    ) -> None:
        runs = ProgramRunner(runner, solution_of(assignment))
        self.prober, self.checks = Prober(runs), checks
        for check in checks:
            self.prober.add(check, ends=True)
        self.baseline = self.prober.baseline(runs.program, self.prober.probeable())
        # One that makes too many trips, say, cannot be tried in this way.
        self.usable = [index for index, far in self.baseline.distances.items() if not far]

    def distances(
        self, mutants: Sequence[Mutant], every_check: bool = False
    ) -> list[Distances | None]:
        """Return how far each is from passing the checks, or None if it does not compile."""
        candidates = []
        for mutant in mutants:
            text = mutant.code_of(mutant.source.tree.body[mutant.piece])
            reaching = [index for index in self.usable if mutant.is_in(self.baseline.ran[index])]
            own_first = sorted(reaching, key=lambda i: self.checks[i].function != mutant.function)
            candidates.append(Candidate(mutant.source.name, mutant.piece, text, own_first))
        return self.prober.try_mutants(self.baseline, candidates, every_check)
