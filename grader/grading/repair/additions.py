"""Edits that add what is missing: a check on a result, a term, or a swap."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from itertools import permutations

from grader.grading.repair.scope import Scope, own_expressions, with_names
from grader.grading.source.edit import Edit
from grader.grading.source.parsing import (
    blocks_in,
    called_name,
    name_of,
    read_in,
    strings_in,
)
from grader.grading.source.program import Program

LONGEST_CHECK = 3  # Lines.
MOST_UNKNOWN = 2


def checked_results(solution: Program) -> Iterator[tuple[ast.Assign, ast.stmt]]:
    """Yield each call whose result the solution goes straight on to check, and that check."""
    statements = (n for part in solution.parts for n in part.nodes if isinstance(n, ast.stmt))
    for block in (block for statement in statements for block in blocks_in(statement)):
        for step, check in zip(block, block[1:]):
            if not (isinstance(step, ast.Assign) and isinstance(check, (ast.If, ast.While))):
                continue
            about_it = name_of(step.targets[0]) in read_in(check.test)
            is_short = ast.unparse(check).count("\n") < LONGEST_CHECK
            if about_it and is_short and called_name(step.value):
                yield step, check


def roles_in(step: ast.Assign) -> list[str]:
    """Return the text of its target, of what its call is made on, and of each argument."""
    call = step.value
    owner = getattr(getattr(call, "func", None), "value", None)
    parts = [step.targets[0], *filter(None, [owner]), *getattr(call, "args", [])]
    return list(map(ast.unparse, parts))


def check_edits(scope: Scope, statements: list[ast.stmt], solution: Program) -> Iterator[Edit]:
    """Put the solution's check after a like call. Names that the call has need no guessing."""
    own = [s for s in statements if isinstance(s, ast.Assign) and scope.has_own_lines(s)]
    for model, check in checked_results(solution):
        ours = ast.unparse(check)
        names = {node.id for node in ast.walk(check) if isinstance(node, ast.Name)}
        names -= set(map(called_name, ast.walk(check)))
        for step in (step for step in own if called_name(step.value) == called_name(model.value)):
            known = dict(zip(roles_in(model), roles_in(step)))
            unknown = sorted(names - known.keys())
            choices = [*scope.numbers, *scope.constants] if len(unknown) <= MOST_UNKNOWN else []
            for chosen in permutations(choices, len(unknown)):
                text = with_names(ours, known | dict(zip(unknown, chosen)))
                cost = 1.3 if list(chosen) == unknown else 1.8
                edit = scope.insert_after(step, text, "no check", cost)
                yield edit._replace(change=(str(check.lineno), " ".join(chosen)))


def last_piece_edits(scope: Scope, loop: ast.For) -> Iterator[Edit]:
    """A loop deals with each piece when it meets a separator, and none comes after the last."""
    tests = [node for node in ast.walk(loop) if isinstance(node, ast.Compare)]
    for test in (test for test in tests if name_of(loop.target) in read_in(test)):
        for separator in strings_in(test.comparators):
            longer = f"{scope.operand(loop.iter)} + {separator!r}"
            yield scope.replace(loop.iter, longer, "range", 1.3)


def results_in(statement: ast.stmt) -> Iterator[ast.expr]:
    """Yield each value that it stores, returns, or puts into a text."""
    if isinstance(statement, (ast.Assign, ast.Return)) and statement.value:
        yield statement.value
    for node, _ in own_expressions(statement):
        if isinstance(node, ast.FormattedValue):
            yield node.value
        elif isinstance(node, ast.Call) and called_name(node) == "str":
            yield from node.args[:1]


def other_end_edits(scope: Scope, statement: ast.stmt) -> Iterator[Edit]:
    """An index is that of the wrong end of something, or is counted from the wrong end."""
    for node in filter(scope.may_be_number, results_in(statement)):
        # Any length that is already added or taken away may be so the wrong way round.
        index = scope.text(node).partition(" + len(")[0].partition(" - len(")[0]
        for name in sorted(scope.containers):
            yield scope.replace(node, f"{index} + len({name}) - 1", "other end", 2.3)
            yield scope.replace(node, f"{index} - len({name}) + 1", "other end", 2.4)
            yield scope.replace(node, f"len({name}) - 1 - {scope.operand(node)}", "other end", 2.4)


def swapping_edits(scope: Scope, statements: list[ast.stmt]) -> Iterator[Edit]:
    """Two values that are worked out together are the wrong way round, always or in one case."""
    simple = [s for s in statements if isinstance(s, ast.Assign) and s.lineno == s.end_lineno]
    for one, other in zip(simple, simple[1:]):
        together = other.lineno == one.lineno + 1 and scope.indent(one) == scope.indent(other)
        first, second = scope.text(one.targets[0]), scope.text(one.value)
        if together and (second, first) == (scope.text(other.targets[0]), scope.text(other.value)):
            lines = [f"temporary = {first}", f"{first} = {second}", f"{second} = temporary"]
            yield Edit(one.lineno, other.lineno, [scope.indent(one) + t for t in lines], "lost", 1)
        if not (together and all(isinstance(s.value, (ast.BinOp, ast.Name)) for s in (one, other))):
            continue
        pairs = ((one, other), (other, one))
        lines = [f"{scope.text(a.targets[0])} = {scope.text(b.value)}" for a, b in pairs]
        yield Edit(one.lineno, other.lineno, [scope.indent(one) + t for t in lines], "swapped", 1.3)
        for branch in (s for s in statements if isinstance(s, ast.If) and s.lineno > other.lineno):
            for block in (block for block in blocks_in(branch) if scope.has_own_lines(block[0])):
                yield scope.insert_before(block[0], "\n".join(lines), "swapped", 1.9)
