"""One of a student's files: parsed but never run here, with what it defines and imports."""

from __future__ import annotations

import ast
import builtins
from functools import cached_property
from importlib.util import decode_source
from types import CodeType

from grader.grading.source.parsing import (
    DEFINITIONS,
    LAZY_ANNOTATIONS,
    UNREADABLE,
    bound_names,
    called_name,
    compiled,
    constants_in,
    does_something,
    imported_modules,
    is_docstring,
    is_main_guard,
    lines_of_node,
    own_nodes,
    parsed,
    variables_in,
)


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
    def calls_on_import(self) -> list[ast.Call]:
        loose = [step for step in self.tree.body if not is_main_guard(step)]
        return [node for node in own_nodes(loose) if isinstance(node, ast.Call)]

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

    def read_on(self, line: int) -> list[str]:
        """Return the variables and attributes that a line reads, from left to right."""
        found = [
            n for n in self.nodes if isinstance(n, (ast.Name, ast.Attribute)) and n.lineno == line
        ]
        read = [
            n
            for n in found
            if isinstance(n.ctx, ast.Load) or isinstance(self.parents[n], ast.AugAssign)
        ]
        return list(dict.fromkeys(map(ast.unparse, sorted(read, key=lambda n: n.col_offset))))

    def calls_on(self, line: int) -> list[ast.Call]:
        return [call for call in self.calls if line in lines_of_node(call)]
