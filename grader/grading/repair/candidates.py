"""Every edit worth trying on the lines of one function that a failing check runs."""

from __future__ import annotations

import ast
import re
from collections.abc import Container, Iterator
from itertools import islice, permutations, product
from typing import NamedTuple

from grader.grading.model.assignment import Assignment, Function
from grader.grading.repair.additions import (
    LONGEST_CHECK,
    check_edits,
    last_piece_edits,
    other_end_edits,
    swapping_edits,
)
from grader.grading.repair.expressions import expression_edits
from grader.grading.repair.scope import Scope, own_expressions, with_names
from grader.grading.repair.statements import statement_edits
from grader.grading.source.edit import Edit
from grader.grading.source.parsing import (
    called_name,
    is_docstring,
    is_text,
    lines_of_node,
    strings_in,
)
from grader.grading.source.program import Program
from grader.grading.suite.assertions import calls_to
from grader.grading.text import shared_start

MOST_RENAMINGS = 24
LONGEST_LABEL = 12


# The part that each kind of statement has, which one from the solution may replace.
PARTS = {ast.If: "test", ast.While: "test", ast.For: "iter"}
SIMPLE_STATEMENTS = (ast.Assign, ast.AugAssign, ast.Return, ast.Expr)
MOST_REPEATS = 4
MOST_RENAMINGS = 6  # Of a line of the solution's, into the student's variables. They multiply.
IN_SEVERAL_PLACES = 0.6  # Added to an edit's cost: less than a second edit, as it is one mistake.
# How many characters on each side of a difference to look for in a string. The surest is first.
CONTEXTS = ((4, 4), (4, 0), (0, 4), (1, 1), (1, 0), (0, 1), (0, 0))
USES_THE_UNUSED = 0.9  # Taken off the cost: a variable that nothing reads was meant for something.
# A string that is added to itself in a loop fills the memory, which is slow to find out.
DOUBLES = 3
DOUBLING = re.compile(r"(?m)^\s*(\w+) (?:\+= |= (?:.*\+ )?\1 \+ )(?:.*\+ )?\1\b(?![\[.])")
WORD = re.compile(r"\w+")


def part_of(statement: ast.stmt) -> ast.expr | None:
    if isinstance(statement, SIMPLE_STATEMENTS):
        return statement.value
    return getattr(statement, PARTS.get(type(statement), ""), None)


def renamings(node: ast.AST, ours: Scope, theirs: Scope) -> Iterator[str]:
    """Yield a piece of the solution in the student's names. Parameters go by their position."""
    names = list(dict.fromkeys(n.id for n in ast.walk(node) if isinstance(n, ast.Name)))
    if any(n in ours.source.top_names and n not in theirs.source.top_names for n in names):
        return
    same_job = ours.name == theirs.name
    fixed = dict(zip(ours.parameters, theirs.parameters)) if same_job else {}
    free = [name for name in names if name in ours.variables and name not in fixed]
    choices = [name for name in theirs.variables if name not in fixed.values()]
    text = ast.unparse(node)
    for chosen in islice(permutations(choices, len(free)), MOST_RENAMINGS):
        yield with_names(text, fixed | dict(zip(free, chosen)))


def unfinished_end(scope: Scope) -> ast.stmt | None:
    """Return a function's last statement, unless that returns."""
    last = getattr(scope.top, "body", [scope.top])[-1]
    return last if scope.has_own_lines(last) and not isinstance(last, ast.Return) else None


def borrowed_edits(scope: Scope, statements: list[ast.stmt], solution: Program) -> Iterator[Edit]:
    """Put each part of the solution's function in place of one like it, or add it as a line."""
    name = scope.name or "main"
    if name not in solution.routines:
        return
    ours = Scope(solution.homes[name], solution.routines[name])
    places = [step for step in statements if step is not scope.top and scope.has_own_lines(step)]
    labels = [
        text for text in strings_in(ours.nodes) if text.isalpha() and len(text) <= LONGEST_LABEL
    ]
    for node in (node for step in statements for node, _ in own_expressions(step)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value in labels:
            yield from (scope.replace(node, f'"{label}"', "text", 1.6) for label in labels)
    for model in ours.statements[1:]:
        part = part_of(model)
        texts = list(renamings(part, ours, scope)) if part else []
        for statement in statements:
            conditions = {type(statement), type(model)} <= {ast.If, ast.While}
            if (theirs := part_of(statement)) and (type(statement) is type(model) or conditions):
                yield from (scope.replace(theirs, text, "expression", 2.4) for text in texts)
        if isinstance(model, ast.Return) and (last := unfinished_end(scope)):
            yield from (scope.insert_after(last, f"return {t}", "no return", 1.5) for t in texts)
        if isinstance(model, SIMPLE_STATEMENTS):
            for text, statement in product(
                islice(renamings(model, ours, scope), MOST_RENAMINGS), places
            ):
                yield scope.insert_after(statement, text, "no line", 2.9)
        elif isinstance(model, ast.If) and len(lines_of_node(model)) <= LONGEST_CHECK:
            for text, statement in product(
                islice(renamings(model, ours, scope), MOST_RENAMINGS), places
            ):
                yield scope.insert_before(statement, text, "no case", 2.7)


def empty_case_edits(scope: Scope, function: Function) -> Iterator[Edit]:
    """Guard against an empty string or list, or a 0, with what our calls expect for it."""
    body = [step for step in getattr(scope.top, "body", []) if not is_docstring(step)]
    if not body or not scope.has_own_lines(body[0]):
        return
    for call in calls_to(function):
        for name, value in zip(scope.parameters, call.args):
            if not value and value is not None:
                test = f"len({name}) == 0" if hasattr(value, "__len__") else f"{name} == 0"
                guard = f"if {test}: return {call.returns!r}"
                yield scope.insert_before(body[0], guard, "empty", 1.7)


def differences(expected: str, actual: str) -> Iterator[tuple[str, str]]:
    """Yield the text to change and what it should be, with less and less around it."""
    start = shared_start(expected, actual)
    end = shared_start(expected[start:][::-1], actual[start:][::-1])
    old, new = actual[start : len(actual) - end], expected[start : len(expected) - end]
    if re.fullmatch(r"[\d.-]*", old + new):
        return
    for left, right in CONTEXTS:
        before, after = actual[max(0, start - left) : start], actual[len(actual) - end :][:right]
        if before + old + after:
            yield before + old + after, before + new + after


def text_edits(
    scope: Scope, statement: ast.stmt, texts: list[tuple[str, str]], prompts: list[str]
) -> Iterator[Edit]:
    """`texts` holds lines as they were expected, each with what the program gave for it."""
    for node, parent in own_expressions(statement):
        if isinstance(node, ast.Call) and called_name(node) == "input":
            yield from (scope.replace(node, f"input({p!r})", "text", 1) for p in prompts)
        if is_text(node) and not isinstance(parent, ast.JoinedStr):
            text = scope.text(node)
            for expected, actual in texts:
                changes = [(old, new) for old, new in differences(expected, actual) if old in text]
                for old, new in changes[:2]:
                    yield scope.replace(node, text.replace(old, new, 1), "text", 1.2)
    printing = any(called_name(node) == "print" for node in ast.walk(statement))
    if printing and statement is not scope.top and scope.has_own_lines(statement):
        for expected, _ in texts:
            yield scope.insert_before(statement, f"print({expected!r})", "no print", 2.2)


class Clues(NamedTuple):
    assignment: Assignment
    solution: Program | None
    texts: list[tuple[str, str]]  # Lines as expected, each with what the program gave for it.


def joined(scope: Scope, edits: list[Edit]) -> Edit:
    lines = scope.lines[edits[0].first - 1 : edits[-1].last]
    for edit in reversed(edits):
        lines = edit.applied(lines, edits[0].first - 1)
    first = edits[0]
    return Edit(
        first.first, edits[-1].last, lines, first.kind, first.cost + IN_SEVERAL_PLACES, first.shown
    )


def repeated(scope: Scope, edits: list[Edit]) -> Iterator[Edit]:
    """A mistake is often copied, and undoing only one copy may help nothing."""
    alike: dict[tuple[str, str], dict[int, Edit]] = {}
    for edit in edits:
        if edit.change and edit.last <= edit.first and edit.cost <= 2:
            alike.setdefault(edit.change, {}).setdefault(edit.first, edit)
    for by_line in alike.values():
        copies = [by_line[line] for line in sorted(by_line)]
        for one, other in zip(copies, copies[1:]):
            if other.first == one.first + 1:
                yield joined(scope, [one, other])
        if 2 <= len(copies) <= MOST_REPEATS:
            yield joined(scope, copies)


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
    edits: list[Edit] = []
    if clues.solution:
        edits += borrowed_edits(scope, statements, clues.solution)
        edits += check_edits(scope, statements, clues.solution)
    edits += swapping_edits(scope, statements)
    for statement in statements:
        edits += expression_edits(scope, statement)
        edits += other_end_edits(scope, statement)
        if isinstance(statement, ast.For):
            edits += last_piece_edits(scope, statement)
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
