"""What there is to make an edit from: a function's text, variables and statements."""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Union

from grader.grading.source.edit import Edit, indent_of
from grader.grading.source.parsing import (
    called_name,
    constants_in,
    is_docstring,
    lines_of_node,
    parameters_in,
    variables_in,
)
from grader.grading.source.source import Source

Node = Union[ast.stmt, ast.expr, ast.keyword]
LOOPS = (ast.For, ast.While)
ATOMS = (ast.Name, ast.Constant, ast.Call, ast.Subscript, ast.Attribute, ast.List, ast.JoinedStr)


def own_expressions(statement: ast.stmt) -> Iterator[tuple[ast.expr, ast.AST]]:
    """Yield each expression of a statement with its parent, but none from the blocks under it."""
    waiting: list[ast.AST] = [] if isinstance(statement, ast.FunctionDef) else [statement]
    for parent in waiting:
        for child in ast.iter_child_nodes(parent):
            if isinstance(child, (ast.expr, ast.keyword, ast.comprehension)):
                waiting.append(child)
            if isinstance(child, ast.expr):
                yield child, parent


class Scope:
    """A function, a method, or any other top-level statement of a file."""

    def __init__(self, source: Source, top: ast.stmt, containers: Iterable[str] = ()) -> None:
        """`containers` are the variables that are known, from a run, to be such."""
        self.source, self.top, self.lines = source, top, source.lines
        self.seen_as_containers = containers
        self.name = source.function_at(top.lineno)
        self.nodes = list(ast.walk(top))
        # Each is asked for dozens of times for every node.
        self.ends, self.text = cache(self.ends_of), cache(self.text_of)
        self.statements = sorted(
            (n for n in self.nodes if isinstance(n, ast.stmt) and not is_docstring(n)),
            key=lambda statement: statement.lineno,
        )

    @cached_property
    def parameters(self) -> list[str]:
        return [a.arg for a in self.top.args.args] if isinstance(self.top, ast.FunctionDef) else []

    @cached_property
    def variables(self) -> list[str]:
        nodes = self.nodes
        if not isinstance(self.top, ast.FunctionDef):
            loose = [s for s in self.source.tree.body if not isinstance(s, ast.FunctionDef)]
            nodes = [node for statement in loose for node in ast.walk(statement)]
        return list(dict.fromkeys(parameters_in(nodes) + variables_in(nodes)))

    @cached_property
    def undefined(self) -> set[str]:
        known = {*self.variables, *self.source.top_names, *vars(builtins), "__name__"}
        return {node.id for node in self.nodes if isinstance(node, ast.Name)} - known

    @cached_property
    def unused(self) -> set[str]:
        """The variables that get a value which nothing reads: a sign that some line needs them."""
        if not self.parameters:
            return set()
        counters = variables_in(node.target for node in self.nodes if isinstance(node, ast.For))
        return set(self.variables).difference(variables_in(self.nodes, ast.Load), counters)

    @cached_property
    def attributes(self) -> list[str]:
        """Those that the methods of its class give a value to."""
        owner = self.source.classes.get(self.name.rpartition(".")[0])
        nodes = [n for n in ast.walk(owner) if isinstance(n, ast.Attribute)] if owner else []
        return sorted({node.attr for node in nodes if isinstance(node.ctx, ast.Store)})

    @cached_property
    def constants(self) -> list[str]:
        """The function's own numbers, other than the smallest."""
        return sorted({str(n) for n in constants_in(self.nodes) if type(n) is int and n > 2})

    @cached_property
    def containers(self) -> set[str]:
        """The variables that are plainly strings or collections, to which nobody adds 1."""
        names = set(self.seen_as_containers)
        for node in self.nodes:
            if isinstance(node, (ast.Subscript, ast.Attribute)):
                names.add(getattr(node.value, "id", ""))
            elif isinstance(node, ast.Call) and called_name(node) == "len" and node.args:
                names.add(getattr(node.args[0], "id", ""))
            elif isinstance(node, ast.For):
                names.add(getattr(node.iter, "id", ""))
            elif isinstance(node, ast.Assign) and is_container(node.value):
                names.add(getattr(node.targets[0], "id", ""))
        return names & set(self.variables)

    @cached_property
    def numbers(self) -> list[str]:
        """The variables that may be numbers."""
        return [name for name in self.variables if name not in self.containers]

    @cached_property
    def fixed_indexes(self) -> list[str]:
        """The numbers that the function itself indexes with, such as the 1 of pair[1]."""
        indexes = [node.slice for node in self.nodes if isinstance(node, ast.Subscript)]
        return sorted({"0", "1", *(self.text(i) for i in indexes if isinstance(i, ast.Constant))})

    def may_be_number(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Name):
            return node.id not in self.containers
        if isinstance(node, ast.BinOp):
            return self.may_be_number(node.left) and self.may_be_number(node.right)
        if isinstance(node, ast.Call):
            return called_name(node) not in ("str", "input", "range", "print", "strip", "list")
        return isinstance(node, (ast.Subscript, ast.Attribute))

    def column(self, line: int, offset: int) -> int:
        """The tree counts bytes, and a string counts characters."""
        text = self.lines[line - 1]
        return offset if text.isascii() else len(text.encode()[:offset].decode(errors="ignore"))

    def ends_of(self, node: Node) -> tuple[int, int, int, int]:
        last = node.end_lineno or node.lineno
        start, end = self.column(node.lineno, node.col_offset), node.end_col_offset or 0
        return node.lineno, start, last, self.column(last, end)

    def text_of(self, node: Node) -> str:
        first, start, last, end = self.ends(node)
        return "\n".join([*self.lines[first - 1 : last - 1], self.lines[last - 1][:end]])[start:]

    def operand(self, node: ast.expr) -> str:
        """Return an expression's text, fit to stand beside an operator."""
        return self.text(node) if isinstance(node, ATOMS) else f"({self.text(node)})"

    def is_in_brackets(self, node: ast.expr) -> bool:
        first, start, last, end = self.ends(node)
        return self.lines[first - 1][:start].endswith("(") and self.lines[last - 1][end:][:1] == ")"

    def replace(self, node: Node, new: str, kind: str, cost: float) -> Edit:
        first, start, last, end = self.ends(node)
        text = self.lines[first - 1][:start] + new + self.lines[last - 1][end:]
        return Edit(first, last, text.split("\n"), kind, cost, change=(self.text(node), new))

    def between(self, left: ast.expr, right: ast.expr, new: str, kind: str, cost: float) -> Edit:
        """Replace the operator between two operands, keeping any brackets round them."""
        (*_, first, start), (last, end, *_) = self.ends(left), self.ends(right)
        gap = "".join([*self.lines[first - 1 : last - 1], self.lines[last - 1][:end]])[start:]
        middle = f"{')' * gap.count(')')} {new} {'(' * gap.count('(')}"
        text = self.lines[first - 1][:start] + middle + self.lines[last - 1][end:]
        return Edit(first, last, [text], kind, cost, change=(gap.strip(), new))

    def swap(self, one: ast.expr, other: ast.expr, kind: str, cost: float) -> Edit:
        (first, start, _, end), (_, other_start, _, other_end) = self.ends(one), self.ends(other)
        if first != other.end_lineno:
            return self.replace(one, self.text(one), kind, cost)  # No change: it is dropped.
        line = self.lines[first - 1]
        middle = self.text(other) + line[end:other_start] + self.text(one)
        return Edit(first, first, [line[:start] + middle + line[other_end:]], kind, cost)

    def indent(self, statement: ast.stmt) -> str:
        return indent_of(self.lines[statement.lineno - 1])

    def has_own_lines(self, statement: ast.stmt) -> bool:
        """Return whether it starts its line, unlike the `return` of `if x: return`."""
        return len(self.indent(statement)) == statement.col_offset

    def whole(self, statement: ast.stmt) -> list[str]:
        return [self.lines[number - 1] for number in lines_of_node(statement)]

    def insert_before(self, statement: ast.stmt, new: str, kind: str, cost: float) -> Edit:
        lines = [self.indent(statement) + text for text in new.split("\n")]
        return Edit(statement.lineno, statement.lineno - 1, lines, kind, cost)

    def insert_after(self, statement: ast.stmt, new: str, kind: str, cost: float) -> Edit:
        lines = [self.indent(statement) + text for text in new.split("\n")]
        end = lines_of_node(statement)[-1]
        return Edit(end + 1, end, lines, kind, cost, shown=end)


def with_names(text: str, names: dict[str, str]) -> str:
    """Rename variables in some code. An attribute of the same name stays as it is."""
    return re.sub(r"(?<![\w.\\])\w+", lambda word: names.get(word[0], word[0]), text)


def is_container(node: ast.expr) -> bool:
    if isinstance(node, ast.Constant):
        return isinstance(node.value, str)
    return isinstance(node, (ast.List, ast.Tuple, ast.Dict, ast.JoinedStr))


def pieces_and_scopes(source: Source) -> Iterator[tuple[int, ast.stmt]]:
    """Yield each top-level statement with its number. A class is taken a member at a time."""
    for piece, top in enumerate(source.tree.body):
        for scope in top.body if isinstance(top, ast.ClassDef) else [top]:
            yield piece, scope
