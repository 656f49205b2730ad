"""Make the stepwise copy of a file of tests. It shares out points, and shows values.

In it each step and each part of a test fails by itself, so that `assert f(3) == 9` becomes:

    if __tests__.wants("tests.py::assert 1"):
        with __tests__.step("tests.py::assert 1"):
            with __tests__:
                assert __tests__.returned("f(3)", f(3)) == 9
"""

from __future__ import annotations

import ast
import re
from collections.abc import Collection
from functools import lru_cache
from types import CodeType
from typing import Any

from grader.grading.source.instrument import is_assert
from grader.grading.source.parsing import called_name, compiled, is_docstring, own_nodes
from grader.grading.source.source import Source
from grader.grading.suite.files import TestFile


def at(place: Any, node: Any) -> Any:
    return ast.fix_missing_locations(ast.copy_location(node, place))


def hook(name: str, *arguments: Any) -> ast.Call:
    function = ast.Attribute(ast.Name("__tests__", ast.Load()), name, ast.Load())
    given = [one if isinstance(one, ast.expr) else ast.Constant(one) for one in arguments]
    return ast.Call(function, given, [])


def within(manager: ast.expr, statement: ast.stmt) -> ast.stmt:
    return ast.copy_location(
        ast.With([ast.withitem(at(statement, manager), None)], [statement]), statement
    )


def operands_of(node: ast.AST) -> list[ast.expr]:
    """Return the values on which a comparison or an assert passes judgement."""
    if isinstance(node, ast.Compare):
        return [node.left, *node.comparators]
    if isinstance(node, ast.Assert):
        return [node.test.operand if isinstance(node.test, ast.UnaryOp) else node.test]
    if isinstance(node, ast.Call) and called_name(node).startswith("assert"):
        return node.args
    return []


class Stepwise(ast.NodeTransformer):
    def __init__(self, file: TestFile, split: Collection[str], graded: Collection[str]) -> None:
        """`split` are the tests whose parts are checks, and `graded` what students write."""
        self.graded, self.operands = graded, set[ast.AST]()
        self.has_doctests = file.holds_doctests
        inside = (node for test in file.functions.values() for node in own_nodes(test.body))
        self.results = {node for node in inside if isinstance(node, ast.Return)}
        self.steps: dict[ast.AST, tuple[str, str]] = {s: (n, "") for s, n in file.steps.items()}
        for test in (test for test in split if not file.table_of(file.functions[test])):
            self.steps |= {part: (name, test) for name, part in file.parts_of(test).items()}

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.expr):
            return self.watched(node)
        if self.has_doctests and isinstance(node, ast.Expr) and is_docstring(node):
            text = re.sub(r"(?m)(?<=^>>> ).*", self.example, ast.literal_eval(node.value))
            return at(node, ast.Expr(ast.Constant(text)))
        self.operands.update(operands_of(node))
        asserting = isinstance(node, ast.stmt) and is_assert(node)
        new: Any = self.generic_visit(node)
        if node in self.results:
            new.value = at(node, hook("say", new.value))
        if asserting:
            new = within(ast.Name("__tests__", ast.Load()), new)
        if node in self.steps:
            name, test = self.steps[node]
            wanted = at(node, hook("wants", name))
            new = ast.copy_location(
                ast.If(wanted, [within(hook("step", name, test), new)], []), node
            )
        return new

    def watched(self, node: ast.expr) -> ast.AST:
        is_call = called_name(node) in self.graded
        is_operand = node in self.operands and not isinstance(node, (ast.Constant, ast.Starred))
        text = ast.unparse(node) if is_call or is_operand else ""
        self.operands.update(operands_of(node))
        self.generic_visit(node)
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print":
            node.func = at(node, hook("print").func)
        return at(node, hook("returned" if is_call else "seen", text, node)) if text else node

    def example(self, line: re.Match[str]) -> str:
        """A doctest may compare too, as in `>>> halve(4) == 2`."""
        body = Source("example", line[0].encode()).tree.body
        if len(body) == 1 and isinstance(body[0], ast.Expr) and "doctest:" not in line[0]:
            return ast.unparse(self.watched(body[0].value))
        return line[0]


@lru_cache(maxsize=64)
def stepwise(file: TestFile, split: tuple[str, ...], graded: frozenset[str]) -> CodeType:
    copy = file.copy()
    return compiled(Stepwise(copy, split, graded).visit(copy.tree), file.name)
