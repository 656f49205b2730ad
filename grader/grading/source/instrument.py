"""Rewrite a student's code so that it reports to the child's hooks as it runs."""

import ast
from collections.abc import Callable
from copy import copy
from functools import partial
from typing import NamedTuple

from grader.grading.source.parsing import (
    blocks_in,
    called_name,
    compiled,
    constants_in,
    name_of,
    names_in,
    parsed,
    strings_in,
)

# Each statement is wrapped in `with __step__(number):`, which the child supplies.
STEP = "__step__"
LEFT_ALONE = (ast.Return, ast.Break, ast.Continue, ast.Global, ast.Nonlocal, ast.Pass)


class Assert(NamedTuple):
    line: int
    text: str  # Without spacing, so that a copy looks like its original.
    names: set[str]
    strings: list[str]


def is_assert(node: ast.stmt) -> bool:
    if isinstance(node, ast.With):
        name = called_name(node.items[0].context_expr)
        return name == "raises" or name.startswith("assertRaises")
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        method = isinstance(node.value.func, ast.Attribute)
        return method and called_name(node.value).startswith("assert")
    return isinstance(node, ast.Assert)


def one_name_each(node: ast.stmt) -> list[ast.stmt]:
    """Split an import, so that one missing name does not lose the others."""
    if not isinstance(node, (ast.Import, ast.ImportFrom)):
        return [node]
    parts = [copy(node) for _ in node.names]
    for part, name in zip(parts, node.names):
        part.names = [name]
    return [*parts]


Wrap = Callable[[ast.stmt], list[ast.stmt]]


def rewrite_blocks(statement: ast.stmt, wrap: Wrap) -> None:
    for block in blocks_in(statement):
        block[:] = [new for old in block for new in wrap(old)]


def is_future(statement: ast.stmt) -> bool:
    """Nothing may come before such an import."""
    return getattr(statement, "module", "") == "__future__"


def with_marks(tree: ast.Module, file: str) -> ast.Module:
    """Each statement also passes its file and line to __ran__, just before it runs."""

    def marked(statement: ast.stmt) -> list[ast.stmt]:
        rewrite_blocks(statement, marked)
        if is_future(statement):
            return [statement]
        return [*parsed(f"__ran__({(file, statement.lineno)})", file).body, statement]

    return ast.Module([new for old in tree.body for new in marked(old)], [])


class Instrumented:
    """A test file in which every statement runs, and fails, on its own.

    `stalls` says which statements to fail without running, because they hit a limit before.
    """

    def __init__(
        self, tree: ast.Module, name: str, stalls: Callable[[ast.stmt], bool] = lambda node: False
    ) -> None:
        self.stalls = stalls
        self.asserts: list[Assert] = []
        tree.body = [new for old in tree.body for new in self.steps(False, old)]
        self.code = compiled(tree, name)

    def steps(self, watched: bool, node: ast.stmt) -> list[ast.stmt]:
        """In a `watched` block, such as a try, the student is waiting to catch an error."""
        return [self.step(part, watched) for part in one_name_each(node)]

    def step(self, node: ast.stmt, watched: bool) -> ast.stmt:
        if isinstance(node, LEFT_ALONE) or is_future(node):
            return node
        number = self.register(node) if is_assert(node) else None
        if self.stalls(node):
            node = ast.copy_location(ast.Raise(), node)
        elif number is None:
            rewrite_blocks(node, partial(self.steps, watched or isinstance(node, ast.Try)))
        if watched and number is None:
            return node
        call = ast.Call(ast.Name(STEP, ast.Load()), [ast.Constant(number)], [])
        call = ast.fix_missing_locations(ast.copy_location(call, node))
        return ast.copy_location(ast.With([ast.withitem(call, None)], [node]), node)

    def register(self, node: ast.stmt) -> int:
        parts = list(ast.walk(getattr(node, "test", node)))
        text = repr(([(type(part).__name__, name_of(part)) for part in parts], constants_in(parts)))
        self.asserts.append(Assert(node.lineno, text, names_in(parts), strings_in(parts)))
        return len(self.asserts) - 1
