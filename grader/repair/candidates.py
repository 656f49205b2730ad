"""Every edit worth trying on the lines of one function that a failing check runs."""

from __future__ import annotations

import ast
import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from grader.model.assignment import Assignment
from grader.repair.borrowed import borrowed_edits, empty_case_edits, text_edits
from grader.repair.expressions import expression_edits
from grader.repair.scope import Scope
from grader.repair.statements import statement_edits
from grader.source.edit import Edit
from grader.source.program import Program

MOST_REPEATS = 4
USES_THE_UNUSED = 0.9
# A string that is added to itself in a loop fills the memory, which is slow to find out.
DOUBLES = 3
DOUBLING = re.compile(r"(?m)^\s*(\w+) (?:\+= |= (?:.*\+ )?\1 \+ )(?:.*\+ )?\1\b(?![\[.])")
WORD = re.compile(r"\w+")


class Clues(NamedTuple):
    assignment: Assignment
    solution: Program | None
    texts: list[tuple[str, str]]  # Lines as expected, each with what the program gave for it.


def joined(scope: Scope, edits: list[Edit]) -> Edit:
    lines = scope.lines[edits[0].first - 1 : edits[-1].last]
    for edit in reversed(edits):
        lines = edit.applied(lines, edits[0].first - 1)
    return Edit(edits[0].first, edits[-1].last, lines, edits[0].kind, edits[0].cost + 0.6)


def repeated(scope: Scope, edits: list[Edit]) -> Iterator[Edit]:
    """A mistake is often copied, and undoing only one copy may help nothing."""
    alike: dict[tuple[str, str], dict[int, Edit]] = {}
    for edit in edits:
        if edit.change and edit.first == edit.last and edit.cost <= 2:
            alike.setdefault(edit.change, {}).setdefault(edit.first, edit)
    for by_line in alike.values():
        copies = [by_line[line] for line in sorted(by_line)]
        for one, other in zip(copies, copies[1:]):
            if other.first == one.first + 1:
                yield joined(scope, [one, other])
        if 2 <= len(copies) <= MOST_REPEATS:
            yield joined(scope, copies)


def renamed(scope: Scope) -> Iterator[Edit]:
    """Change every use of a name that is never defined."""
    for old in sorted(scope.undefined):
        word = re.compile(rf"(?<![\w.]){old}\b")
        numbers = sorted(n.lineno for n in scope.nodes if isinstance(n, ast.Name) and n.id == old)
        for new in scope.variables:
            lines = tuple(word.sub(new, line) for line in scope.lines[numbers[0] - 1 : numbers[-1]])
            yield Edit(numbers[0], numbers[-1], lines, "variable", 0.9)


def reweighed(scope: Scope, edit: Edit) -> Edit:
    new = "\n".join(edit.lines)
    if not scope.unused and not (scope.containers and "+" in new and "=" in new):
        return edit
    old, cost = "\n".join(scope.lines[edit.first - 1 : edit.last]), edit.cost
    if any(name in scope.unused and name not in WORD.findall(old) for name in WORD.findall(new)):
        cost = max(1, cost - USES_THE_UNUSED)
    doubled = DOUBLING.search(new)
    if doubled and doubled[1] in scope.containers and not DOUBLING.search(old):
        cost += DOUBLES
    return edit if cost == edit.cost else edit._replace(cost=cost)


def edits_in(scope: Scope, ran: Container[int], clues: Clues) -> list[Edit]:
    """Return each different edit once, at its lowest cost."""
    statements = [s for s in scope.statements if s.lineno in ran or s is scope.top]
    edits = list(renamed(scope))
    if clues.solution:
        edits += borrowed_edits(scope, statements, clues.solution)
    for statement in statements:
        edits += expression_edits(scope, statement)
        edits += statement_edits(scope, statement)
        edits += text_edits(scope, statement, clues.texts, list(clues.assignment.output.prompts))
    for function in clues.assignment.functions:
        if function.name == scope.name:
            edits += empty_case_edits(scope, function)
    edits += list(repeated(scope, edits))
    different: dict[tuple[int, int, tuple[str, ...]], Edit] = {}
    for edit in sorted((reweighed(scope, edit) for edit in edits), key=lambda edit: edit.cost):
        if list(edit.lines) != scope.lines[edit.first - 1 : edit.last]:
            different.setdefault((edit.first, edit.last, tuple(edit.lines)), edit)
    return list(different.values())
