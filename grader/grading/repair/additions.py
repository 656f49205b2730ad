"""Edits that add what is missing: a check on a result, a part of a condition, or a swap."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from itertools import permutations, product

from grader.grading.repair.scope import Scope, own_expressions, with_names
from grader.grading.source.edit import Edit
from grader.grading.source.parsing import (
    blocks_in,
    called_name,
    is_text,
    name_of,
    read_in,
    strings_in,
    variables_in,
)
from grader.grading.source.program import Program

LONGEST_CHECK = 3  # Lines.
MOST_UNKNOWN = 2
JOINERS: dict[type, str] = {ast.And: "and", ast.Or: "or"}


def checked_results(solution: Program) -> Iterator[tuple[ast.Assign, ast.stmt]]:
    """Yield each call whose result the solution goes straight on to check, and that check."""
    statements = (n for part in solution.parts for n in part.nodes if isinstance(n, ast.stmt))
    for block in (block for statement in statements for block in blocks_in(statement)):
        for step, check in zip(block, block[1:]):
            if not (isinstance(step, ast.Assign) and isinstance(check, (ast.If, ast.While))):
                continue
            about_it = name_of(step.targets[0]) in read_in(check.test)
            if (
                about_it
                and called_name(step.value)
                and ast.unparse(check).count("\n") < LONGEST_CHECK
            ):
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
        names = {n.id for n in ast.walk(check) if isinstance(n, ast.Name)} - set(
            map(called_name, ast.walk(check))
        )
        for step in (step for step in own if called_name(step.value) == called_name(model.value)):
            known = dict(zip(roles_in(model), roles_in(step)))
            unknown = sorted(names - known.keys())
            choices = [*scope.numbers, *scope.constants] if len(unknown) <= MOST_UNKNOWN else []
            for chosen in permutations(choices, len(unknown)):
                text = with_names(ours, known | dict(zip(unknown, chosen)))
                cost = 1.3 if list(chosen) == unknown else 1.8
                edit = scope.insert_after(step, text, "no check", cost)
                yield edit._replace(change=(str(check.lineno), " ".join(chosen)))


def parts_of(test: ast.expr, joiner: type) -> list[ast.expr]:
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, joiner) else [test]


def variants_of(part: ast.Compare, test: ast.expr, scope: Scope) -> Iterator[tuple[str, float]]:
    """Yield a comparison as it is, and for other variables, each with its cost.

    One about a variable that the `test` already has is the likeliest.
    """
    tested = read_in(test)
    yield scope.text(part), 1.6
    for old, new in product(variables_in(ast.walk(part.left), ast.Load), scope.numbers):
        yield re.sub(rf"\b{old}\b", new, scope.text(part)), 1.4 if new in tested else 1.9


def like_its_neighbours(scope: Scope, statements: list[ast.stmt]) -> Iterator[Edit]:
    """A condition lacks a part that a longer one in the same function has."""
    tests = [s.test for s in scope.statements if isinstance(s, (ast.If, ast.While))]
    ran = [s.test for s in statements if isinstance(s, (ast.If, ast.While))]
    for test, (joiner, word) in product(ran, JOINERS.items()):
        count = len(parts_of(test, joiner))
        longer = [parts for other in tests if len(parts := parts_of(other, joiner)) > count]
        mixed = isinstance(test, ast.BoolOp) and count == 1
        own = scope.operand(test) if mixed else scope.text(test)
        for part in (part for parts in longer for part in parts if isinstance(part, ast.Compare)):
            for text, cost in variants_of(part, test, scope):
                yield scope.replace(test, f"{text} {word} {own}", "part", cost)


def flag_edits(scope: Scope, statement: ast.If | ast.While) -> Iterator[Edit]:
    """A variable that is True or False is left out of a test, or is not set in the last case."""
    assignments = [step for step in scope.statements if isinstance(step, ast.Assign)]
    flags = {name_of(s.targets[0]) for s in assignments if scope.text(s.value) in ("True", "False")}
    test = scope.text(statement.test)
    for flag in sorted(flags - read_in(statement.test) - {""}):
        for part in (flag, f"not {flag}"):
            yield scope.replace(statement.test, f"({test}) and {part}", "part", 1.4)
        if isinstance(statement, ast.If) and not statement.orelse:
            for value in (True, False):
                yield scope.insert_after(statement, f"else: {flag} = {value}", "no else", 1.5)


def other_value_edits(scope: Scope, statement: ast.stmt, labels: list[str]) -> Iterator[Edit]:
    """A test for one label should also take in another, whose output is wrong."""
    for node, _ in own_expressions(statement):
        if not (isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq)):
            continue
        if is_text(node.comparators[0]):
            for label in labels:
                either = f"({scope.text(node)} or {scope.text(node.left)} == {label!r})"
                yield scope.replace(node, either, "part", 1.3)


def last_piece_edits(scope: Scope, loop: ast.For) -> Iterator[Edit]:
    """A loop deals with each piece when it meets a separator, and none comes after the last."""
    tests = [node for node in ast.walk(loop) if isinstance(node, ast.Compare)]
    for test in (test for test in tests if name_of(loop.target) in read_in(test)):
        for separator in strings_in(test.comparators):
            longer = f"{scope.operand(loop.iter)} + {separator!r}"
            yield scope.replace(loop.iter, longer, "range", 1.3)


def defining_edits(scope: Scope) -> Iterator[Edit]:
    """A name that is never given a value most often stands for some size."""
    body = [step for step in getattr(scope.top, "body", []) if scope.has_own_lines(step)]
    lengths = [f"len({name})" for name in sorted(scope.containers)]
    sizes = [*lengths, *(f"int({length} ** 0.5)" for length in lengths)]
    sizes += [f"{length} // {number}" for length in lengths for number in scope.numbers]
    for name in sorted(scope.undefined):
        users = [step for step in body if name in read_in(step)]
        for user, size in product(users[:1], sizes):
            yield scope.insert_before(user, f"{name} = {size}", "start", 1.5)


def uncalled_edits(scope: Scope, statements: list[ast.stmt]) -> Iterator[Edit]:
    """A function that the student wrote and never calls is needed for some string or list."""
    for name, function in scope.source.functions.items():
        count = len(function.args.args)
        if name in scope.source.names_read or name == scope.name or not 0 < count <= MOST_UNKNOWN:
            continue
        for step, rest in product(statements, permutations(scope.numbers, count - 1)):
            for node, _ in own_expressions(step) if scope.has_own_lines(step) else ():
                if isinstance(node, ast.Name) and node.id in scope.containers:
                    call = f"{name}({', '.join([node.id, *rest])})"
                    yield scope.replace(node, call, "no call", 2)
                    yield scope.insert_before(step, f"{node.id} = {call}", "no call", 2.1)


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
