"""Parse Python, and answer small questions about the nodes of its syntax tree."""

from __future__ import annotations
import __future__

import ast
import warnings
from collections.abc import Callable, Container, Iterable, Iterator
from types import CodeType
from typing import Any

UNREADABLE = (SyntaxError, ValueError, LookupError, RecursionError, MemoryError)

LAZY_ANNOTATIONS = __future__.annotations.compiler_flag

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
CONTAINERS = (ast.Dict, ast.List, ast.Set, ast.Tuple)


def compiled(code: ast.Module | str, name: str, flags: int = 0) -> CodeType:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        result: CodeType = compile(code, name, "exec", flags, dont_inherit=True, optimize=0)
        return result


def parsed(text: str, name: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(text, name)


def name_of(node: ast.AST) -> str:
    """Return `f` for f or x.f, and nothing for any other node."""
    return getattr(node, "id", "") or getattr(node, "attr", "")


def names_in(nodes: Iterable[ast.AST]) -> set[str]:
    return set(map(name_of, nodes))


def called_name(node: ast.AST) -> str:
    return name_of(node.func) if isinstance(node, ast.Call) else ""


def variables_in(nodes: Iterable[ast.AST], use: type = ast.Store) -> list[str]:
    """Return each variable that these nodes give a value to or, with ast.Load, read."""
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)]


def read_in(node: ast.AST) -> set[str]:
    return set(variables_in(ast.walk(node), ast.Load))


def parameters_in(nodes: Iterable[ast.AST]) -> list[str]:
    return [node.arg for node in nodes if isinstance(node, ast.arg)]


def constants_in(nodes: Iterable[ast.AST]) -> list[Any]:
    return [node.value for node in nodes if isinstance(node, ast.Constant)]


def strings_in(nodes: Iterable[ast.AST]) -> list[str]:
    return [value for value in constants_in(nodes) if isinstance(value, str)]


def is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str)


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def blocks_in(statement: ast.stmt) -> Iterator[list[ast.stmt]]:
    parts = [*getattr(statement, "handlers", []), *getattr(statement, "cases", [])]
    for holder in [statement, *parts]:
        for name in ("body", "orelse", "finalbody"):
            if getattr(holder, name, None):
                yield getattr(holder, name)


def walk(roots: Iterable[ast.AST], skip: Callable[[ast.AST], bool]) -> Iterator[ast.AST]:
    """Yield these nodes and all below them, but for those to skip and what they hold."""
    waiting = list(roots)
    for node in waiting:
        if not skip(node):
            yield node
            waiting += ast.iter_child_nodes(node)


def own_nodes(body: list[ast.stmt]) -> Iterator[ast.AST]:
    """Yield the nodes that run with a block, leaving out those inside its definitions."""
    return walk(body, lambda node: isinstance(node, DEFINITIONS))


def is_main_guard(node: ast.AST) -> bool:
    if not isinstance(node, ast.If):
        return False
    parts = {getattr(n, "id", None) or getattr(n, "value", None) for n in ast.walk(node.test)}
    return {"__name__", "__main__"} <= parts


def imported_modules(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name.partition(".")[0] for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [(node.module or ".").partition(".")[0] or "."]
    if isinstance(node, ast.Call) and called_name(node) == "__import__" and node.args:
        return [str(getattr(node.args[0], "value", "a module by name"))]
    return []


def bound_names(body: Iterable[ast.AST]) -> Iterator[str]:
    """Yield the names that a block gives a value to, leaving out those inside its definitions."""
    waiting: list[ast.AST] = list(body)
    for node in waiting:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield node.name
            continue
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.alias):
            yield (node.asname or node.name).partition(".")[0]
        waiting += ast.iter_child_nodes(node)


def lines_of_node(node: ast.stmt | ast.expr) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def does_something(function: ast.FunctionDef) -> bool:
    """Return whether a function is more than a starter's placeholder."""
    steps = [s.value if isinstance(s, (ast.Expr, ast.Return)) else s for s in function.body]
    return any(step and not isinstance(step, (ast.Pass, ast.Raise, ast.Constant)) for step in steps)


def code_in(node: ast.AST) -> list[object]:
    """Return what stays the same while comments, docstrings and layout change."""
    code: list[object] = []
    for own in walk([node], is_docstring):
        children = [child for child in ast.iter_child_nodes(own) if not is_docstring(child)]
        values = [v for _, v in ast.iter_fields(own) if not isinstance(v, (ast.AST, list))]
        code += [type(own), len(children), *map(repr, values)]
    return code


def libraries_in(trees: Iterable[ast.Module], own: Container[str]) -> list[str]:
    """Return what they import, less our `own`. `from unittest import mock` names a module too."""
    names = []
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [name for name in dict.fromkeys(names) if name.partition(".")[0] not in own]


def whole_lines(top: ast.stmt) -> range:
    first = min(node.lineno for node in [top, *getattr(top, "decorator_list", [])])
    return range(first, lines_of_node(top)[-1] + 1)
