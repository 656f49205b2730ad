"""A student's file, parsed but never run here, and the questions that checks ask about it."""

from __future__ import annotations
import __future__

import ast
import builtins
import warnings
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cached_property
from importlib.util import decode_source
from types import CodeType
from typing import Any

UNREADABLE = (SyntaxError, ValueError, LookupError, RecursionError, MemoryError)

LAZY_ANNOTATIONS = __future__.annotations.compiler_flag

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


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


def is_outline(statement: ast.stmt) -> bool:
    """Return whether a starter might have this statement, leaving aside any block under it."""
    value = getattr(statement, "value", None)
    if isinstance(statement, (ast.Assign, ast.Return)):
        return value is None or constants_in([value]) in ([None], [...])
    if isinstance(statement, ast.Expr):
        return is_docstring(statement) or called_name(statement.value) == "main"
    return isinstance(statement, (*DEFINITIONS, ast.Pass, ast.Import, ast.ImportFrom))


def annotates_ahead(body: list[ast.stmt], known: set[str]) -> bool:
    """Return whether an annotation has a name that is not yet defined, as Python 3.14 allows."""
    for index, step in enumerate(body):
        notes = [getattr(step, "annotation", None), getattr(step, "returns", None)]
        if isinstance(step, ast.FunctionDef):
            notes += [p.annotation for p in [*step.args.args, *step.args.kwonlyargs]]
        names = {name for note in notes if note for name in variables_in(ast.walk(note), ast.Load)}
        inner = step.body if isinstance(step, (ast.ClassDef, ast.FunctionDef)) else []
        inner = [s for s in inner if isinstance(s, (ast.FunctionDef, ast.AnnAssign))]
        if names - known or inner:
            known = known | set(bound_names(body[:index]))
            if (names - known and "*" not in known) or annotates_ahead(inner, known):
                return True
    return False


class Source:
    def __init__(self, name: str, content: bytes) -> None:
        self.name = name
        self.error: Exception | None = None
        self.text = content.decode(errors="replace")
        self.tree = ast.Module([], [])
        self.decoded = self.looks_ahead = False
        try:
            self.text, self.decoded = decode_source(content), True
            tree = parsed(self.text, name)
            self.looks_ahead = annotates_ahead(tree.body, set(vars(builtins)))
            self.code = compiled(tree, name, LAZY_ANNOTATIONS if self.looks_ahead else 0)
            self.tree = tree
        except UNREADABLE as error:
            self.error = error
            self.code = compiled("", name)
        self.lines = self.text.split("\n")

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.tree))

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

    @cached_property
    def annotations(self) -> set[ast.AST]:
        roots = [getattr(n, "annotation", None) or getattr(n, "returns", None) for n in self.nodes]
        return {node for root in roots if root for node in ast.walk(root)}

    @cached_property
    def functions(self) -> dict[str, ast.FunctionDef]:
        return {node.name: node for node in self.tree.body if isinstance(node, ast.FunctionDef)}

    @cached_property
    def classes(self) -> dict[str, ast.ClassDef]:
        return {node.name: node for node in self.tree.body if isinstance(node, ast.ClassDef)}

    @cached_property
    def methods(self) -> list[tuple[str, ast.FunctionDef]]:
        """Each under a name such as Tank.fill, which a property shares with its setter."""
        members = ((name, node) for name, own in self.classes.items() for node in own.body)
        return [(f"{name}.{n.name}", n) for name, n in members if isinstance(n, ast.FunctionDef)]

    @cached_property
    def routines(self) -> dict[str, ast.FunctionDef]:
        """The functions and the methods."""
        return self.functions | dict(reversed(self.methods))

    @cached_property
    def calls(self) -> list[ast.Call]:
        return [node for node in self.nodes if isinstance(node, ast.Call)]

    @cached_property
    def names_read(self) -> set[str]:
        return set(variables_in(self.nodes, ast.Load))

    @cached_property
    def imports(self) -> set[str]:
        nodes = self.nodes if "import" in self.text else []
        return {module for node in nodes for module in imported_modules(node)}

    @cached_property
    def top_names(self) -> set[str]:
        """The names that the file defines or imports outside its functions."""
        return set(bound_names(self.tree.body))

    @property
    def guarded(self) -> bool:
        return any(map(is_main_guard, self.tree.body))

    @cached_property
    def owners(self) -> dict[int, str]:
        named = [*self.functions.items(), *self.methods]
        return {line: name for name, node in named for line in lines_of_node(node)}

    def function_at(self, line: int) -> str:
        return self.owners.get(line, "")

    def line(self, number: int) -> str:
        return "".join(self.lines[number - 1 : number]).strip()

    @cached_property
    def attempted(self) -> bool:
        """Whether there is any work here, beyond a starter's outline."""
        loose = [n for n in own_nodes(self.tree.body) if called_name(n) not in ("", "main")]
        classes = any(isinstance(node, ast.ClassDef) for node in self.tree.body)
        working = any(map(does_something, self.functions.values()))
        return bool(self.error or loose or classes or working)

    @cached_property
    def begun(self) -> bool:
        """Whether anything at all has been added to an outline, even a constant."""
        guards = list(filter(is_main_guard, self.tree.body))
        steps = (n for n in self.nodes if isinstance(n, ast.stmt) and n not in guards)
        return bool(self.error) or not all(map(is_outline, steps))

    def loops_at(self, line: int) -> list[ast.For | ast.While]:
        """Return the loops around a line, outermost first."""
        loops = [node for node in self.nodes if isinstance(node, (ast.For, ast.While))]
        return [loop for loop in loops if line in lines_of_node(loop)]

    def is_definition(self, node: ast.stmt) -> bool:
        if isinstance(node, (ast.Assign, ast.AnnAssign)):
            return not any(called_name(part) in self.functions for part in own_nodes([node]))
        return isinstance(node, (*DEFINITIONS, ast.Import, ast.ImportFrom))

    @cached_property
    def definitions(self) -> list[CodeType]:
        """The statements that do none of the file's work, for when importing it goes wrong."""
        flags = self.code.co_flags & LAZY_ANNOTATIONS
        kept = filter(self.is_definition, self.tree.body)
        return [compiled(ast.Module([node], []), self.name, flags) for node in kept]

    def calls_on(self, line: int) -> list[ast.Call]:
        return [call for call in self.calls if line in lines_of_node(call)]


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
