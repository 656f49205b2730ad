"""Edits that add a line like one that the function has, as `col += 1` is like `row += 1`."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from itertools import islice, product

from grader.grading.repair.scope import Scope
from grader.grading.source.edit import Edit
from grader.grading.source.parsing import (
    blocks_in,
    called_name,
    name_of,
    read_in,
    strings_in,
    variables_in,
)

MOST_WAYS, MOST_TWINS = 200, 8  # Of those ways to rename, we try the nearest.


def partners_of(name: str, scope: Scope) -> list[str]:
    """Numbers that belong together, as a row and a column do, are named one after the other."""
    if name not in scope.numbers:
        return []
    at = scope.numbers.index(name)
    return scope.numbers[max(0, at - 1) : at] + scope.numbers[at + 1 : at + 2]


def is_short(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):
        return ast.unparse(statement).count("\n") == 1
    return isinstance(statement, (ast.Assign, ast.AugAssign))


def twins_of(model: ast.stmt, scope: Scope, labels: list[str]) -> Iterator[str]:
    """Yield it for the partners of its variables, and for the labels whose output is wrong."""
    nodes = list(ast.walk(model))
    names = variables_in(nodes) + variables_in(nodes, ast.Load)
    choices = {name: [name, *partners_of(name, scope)] for name in names}
    choices |= {text: labels for text in strings_in(nodes) if labels and text.isalpha()}
    # Attributes are renamed too, so that `self.x = x` has the twin `self.y = y`.
    parts = re.split(r"(\w+)", ast.unparse(model))
    ways = islice(product(*choices.values()), MOST_WAYS)
    twins = [dict(zip(choices, chosen)) for chosen in ways]
    twins.sort(key=lambda twin: sum(old != new for old, new in twin.items()))
    for twin in twins[:MOST_TWINS]:
        yield "".join(twin.get(part, part) for part in parts)


def is_update(statement: ast.stmt) -> bool:
    """Return whether it gives a variable a value that is worked out from the old one."""
    nodes = list(ast.walk(statement))
    reads_it = not set(variables_in(nodes)).isdisjoint(variables_in(nodes, ast.Load))
    return reads_it or isinstance(statement, ast.AugAssign)


def beside(model: ast.stmt, twin: str, scope: Scope) -> Edit:
    if isinstance(model, ast.If):
        return scope.insert_after(model, twin, "no guard", 1.6)._replace(shown=model.lineno)
    return scope.insert_after(model, twin, "no line", 1.5 if is_update(model) else 1.9)


def twin_edits(scope: Scope, statements: list[ast.stmt], labels: list[str]) -> Iterator[Edit]:
    """A twin that is missing belongs beside its model, or at either end of some branch."""
    models = [step for step in scope.statements if is_short(step) and scope.has_own_lines(step)]
    present = set(map(ast.unparse, models))
    branches = [block for s in statements if isinstance(s, ast.If) for block in blocks_in(s)]
    branches = [block for block in branches if all(map(scope.has_own_lines, block))]
    for model in models:
        for twin in twins_of(model, scope, labels):
            if twin not in present and model in statements:
                yield beside(model, twin, scope)
            if any(label in twin for label in labels) or (is_update(model) and twin in present):
                for block in branches:
                    yield scope.insert_before(block[0], twin, "no case", 1.7)
                    yield scope.insert_after(block[-1], twin, "no line", 1.7)


def fetching_edits(scope: Scope, statements: list[ast.stmt]) -> Iterator[Edit]:
    """A loop tests a value that is fetched before it, and never fetches the next."""
    fetches = [s for s in scope.statements if isinstance(s, ast.Assign) and called_name(s.value)]
    for loop in (s for s in statements if isinstance(s, ast.While)):
        tested = read_in(loop.test)
        for fetch in fetches:
            name, text = name_of(fetch.targets[0]), ast.unparse(fetch)
            if name in tested and fetch.lineno < loop.lineno and scope.has_own_lines(loop.body[-1]):
                further = f"{text[:-1]}, {name} + 1)"
                again = further if called_name(fetch.value) == "find" else text
                yield scope.insert_after(loop.body[-1], again, "no step", 1)
