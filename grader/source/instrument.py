"""Rewrite a student's test file so that every statement runs, and fails, on its own."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

from grader.source.parsing import called_name, compiled

# Each statement is wrapped in `with __step__(number):`, which the child supplies.
STEP = "__step__"
LEFT_ALONE = (ast.Return, ast.Break, ast.Continue, ast.Global, ast.Nonlocal, ast.Pass)


WHILE = re.compile(r"(?m)^([ \t]*while)\b(?![ \t]*\w+[ \t]*:=)")
FOR = re.compile(r"(?m)^([ \t]*for) (.+?) in\b(.+?):([ \t]*(?:#.*)?)$")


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


def names_in(nodes: list[ast.AST]) -> set[str]:
    return {getattr(node, "id", "") or getattr(node, "attr", "") for node in nodes}


def one_name_each(node: ast.stmt) -> list[ast.stmt]:
    """Split an import, so that one missing name does not lose the others."""
    if isinstance(node, ast.ImportFrom):
        return [ast.copy_location(ast.ImportFrom(node.module, [n], 0), node) for n in node.names]
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([name]), node) for name in node.names]
    return [node]


class Instrumented:
    """`stalls` says which statements to fail without running, because they hit a limit before."""

    def __init__(self, tree: ast.Module, name: str, stalls: Callable[[ast.stmt], bool]) -> None:
        self.stalls = stalls
        self.asserts: list[Assert] = []
        tree.body = self.block(tree.body)
        self.code: CodeType = compiled(tree, name)

    def block(self, body: list[ast.stmt], watched: bool = False) -> list[ast.stmt]:
        """In a `watched` block, such as a try, the student is waiting to catch an error."""
        return [self.step(part, watched) for node in body for part in one_name_each(node)]

    def step(self, node: ast.stmt, watched: bool) -> ast.stmt:
        if isinstance(node, LEFT_ALONE) or getattr(node, "module", "") == "__future__":
            return node
        number = self.register(node) if is_assert(node) else None
        if self.stalls(node):
            node = ast.fix_missing_locations(ast.copy_location(ast.Raise(), node))
        elif number is None:
            inner = watched or isinstance(node, ast.Try)
            for holder in [node, *getattr(node, "handlers", []), *getattr(node, "cases", [])]:
                for field in ("body", "orelse", "finalbody"):
                    if hasattr(holder, field):
                        setattr(holder, field, self.block(getattr(holder, field), inner))
        if watched and number is None:
            return node
        name, argument = ast.Name(STEP, ast.Load()), ast.Constant(number)
        call = ast.Call(name, [argument], [])
        wrapped = ast.With([ast.withitem(call, None)], [node])
        for new in (name, argument, call, wrapped):
            ast.copy_location(new, node)
        return wrapped

    def register(self, node: ast.stmt) -> int:
        parts = list(ast.walk(getattr(node, "test", node)))
        shape = [(type(p).__name__, getattr(p, "id", ""), getattr(p, "attr", "")) for p in parts]
        constants = [part.value for part in parts if isinstance(part, ast.Constant)]
        strings = [value for value in constants if isinstance(value, str)]
        self.asserts.append(Assert(node.lineno, repr((shape, constants)), names_in(parts), strings))
        return len(self.asserts) - 1


def counting_whiles(text: str) -> str:
    return WHILE.sub(r"\1 __trip__() and ", text)


@lru_cache(maxsize=4096)
def counting_line(line: str) -> str:
    """The copies of a program that are tried share nearly all their lines."""
    return FOR.sub(r"\1 __, (\2) in __zip__(__trips__, (\3)):\4", counting_whiles(line))


def counting(text: str) -> str:
    return "\n".join(map(counting_line, text.split("\n")))
