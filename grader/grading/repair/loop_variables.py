"""Edits for what beginners get wrong about the variable of a for loop."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from grader.grading.repair.scope import Scope
from grader.grading.source.edit import Edit
from grader.grading.source.parsing import lines_of_node, name_of, own_nodes, read_in, variables_in


def read_afterwards(scope: Scope, loop: ast.For) -> ast.stmt | None:
    """Return the statement after a loop that first reads its variable, if one does."""
    name, end = name_of(loop.target), lines_of_node(loop)[-1]
    for statement in (statement for statement in scope.statements if statement.lineno > end):
        if name in variables_in(ast.walk(statement)):
            return None
        if name in read_in(statement):
            return statement if scope.has_own_lines(statement) else None
    return None


def last_item_edits(scope: Scope, loop: ast.For) -> Iterator[Edit]:
    """The loop picks out an item, and then the last one is used in its place."""
    name = name_of(loop.target)
    items = scope.text(loop.iter)
    user = read_afterwards(scope, loop)
    if user is None:
        return
    for step in own_nodes(loop.body):
        if not (isinstance(step, ast.Assign) and name_of(step.targets[0])):
            continue
        kept, value = scope.text(step.targets[0]), scope.text(step.value)
        if value == name:
            yield scope.insert_before(user, f"{name} = {kept}", "last item", 1.2)
        elif name in read_in(step.value):
            found = f"next({name} for {name} in {items} if {value} == {kept})"
            yield scope.insert_before(user, f"{name} = {found}", "last item", 1.2)


def hiding_edits(scope: Scope, loop: ast.For) -> Iterator[Edit]:
    """The loop's variable has the name of a parameter, which is then lost."""
    unused = "item"
    while unused in scope.variables:
        unused += "_"
    for target in ast.walk(loop.target):
        if isinstance(target, ast.Name) and target.id in scope.parameters:
            yield scope.replace(target, unused, "hides", 1.1)


def loop_variable_edits(scope: Scope, loop: ast.For) -> Iterator[Edit]:
    yield from last_item_edits(scope, loop)
    yield from hiding_edits(scope, loop)
    if isinstance(loop.target, ast.Tuple):
        yield scope.replace(loop.iter, f"enumerate({scope.text(loop.iter)})", "index", 1.3)
