"""Code that is missing leaves loose ends beside the gap, such as a value that nothing reads."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from grader.grading.repair.scope import LOOPS
from grader.grading.source.parsing import (
    DEFINITIONS,
    blocks_in,
    own_nodes,
    parameters_in,
    read_in,
    variables_in,
)
from grader.grading.source.program import Program

LEAVING = (ast.Return, ast.Raise, ast.Break, ast.Continue)
ONLY_VALUES = (ast.Name, ast.Attribute, ast.Subscript, ast.BinOp, ast.Compare)
STARTS = (0, 1, "")  # What a variable has before a loop changes it, as do False and True.


class LooseEnd(NamedTuple):
    kind: str
    line: int
    name: str = ""  # Of the variable.


def assigned_by(statement: ast.AST) -> str:
    """Return the one variable that a statement gives a value to, if that is what it does."""
    if isinstance(statement, ast.AugAssign):
        return getattr(statement.target, "id", "")
    if isinstance(statement, ast.Assign) and len(statement.targets) == 1:
        return getattr(statement.targets[0], "id", "")
    return ""


def is_start(node: ast.AST) -> bool:
    value = node.value if isinstance(node, ast.Assign) else None
    return isinstance(value, ast.Constant) and value.value in STARTS


def shared_variables(function: ast.FunctionDef) -> set[str]:
    """Return those that another function may read or change at any time."""
    shared: set[str] = set()
    for node in (node for step in function.body for node in ast.walk(step)):
        if isinstance(node, (ast.Global, ast.Nonlocal)):
            shared.update(node.names)
        elif isinstance(node, DEFINITIONS):
            shared |= read_in(node)
    return shared


def last_unread_value(function: ast.FunctionDef) -> list[LooseEnd]:
    """Go through it backwards, keeping the variables that may yet be read.

    Beginners often set up a variable with a value that they do not need, so that is passed over.
    """
    unread, shared = [], shared_variables(function)

    def before(block: list[ast.stmt], wanted: set[str], by_loop: set[str]) -> set[str]:
        """`wanted` may be read after the block, and `by_loop` after a break or a continue."""
        for step in reversed(block):
            name = assigned_by(step)
            if name and name not in wanted | shared and not is_start(step):
                unread.append(LooseEnd("unread", step.lineno, name))
            if isinstance(step, (ast.Break, ast.Continue)):
                wanted = by_loop
            elif isinstance(step, LEAVING):
                wanted = read_in(step)
            elif isinstance(step, ast.If):
                ways = [before(way, wanted, by_loop) for way in (step.body, step.orelse)]
                wanted = read_in(step.test).union(*ways)
            elif isinstance(step, LOOPS):
                wanted = wanted | read_in(step)  # The next trip may read any of these.
                before(step.body, wanted, wanted)
            elif isinstance(step, ast.Assign):
                wanted = (wanted - {name}) | read_in(step)
            else:
                wanted = wanted | read_in(step)
        return wanted

    before(function.body, set(), set())
    return sorted(unread)[-1:]


def unchanged_variables(function: ast.FunctionDef) -> Iterator[LooseEnd]:
    """Yield the first use of each variable that is set up as for a loop, and never changed."""
    nodes = list(own_nodes(function.body))
    stores, others = Counter(variables_in(nodes)), shared_variables(function)
    others.update(parameters_in(ast.walk(function.args)))
    starts: dict[str, list[str]] = {}
    for node in nodes:
        if isinstance(node, ast.Assign) and is_start(node):
            starts.setdefault(assigned_by(node), []).append(ast.unparse(node.value))
    unchanged = {n for n, own in starts.items() if own == own[:1] * stores[n]} - others
    reads = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
    for read in sorted(reads, key=lambda node: node.lineno):
        if read.id in unchanged:
            unchanged.remove(read.id)
            yield LooseEnd("unchanged", read.lineno, read.id)


def wasted_lines(function: ast.FunctionDef) -> Iterator[LooseEnd]:
    statements = [node for node in own_nodes(function.body) if isinstance(node, ast.stmt)]
    for block in (block for owner in [function, *statements] for block in blocks_in(owner)):
        for step in block:
            if isinstance(step, LEAVING) and step is not block[-1]:
                yield LooseEnd("cuts off", step.lineno)
            if isinstance(step, ast.Expr) and isinstance(step.value, ONLY_VALUES):
                yield LooseEnd("no effect", step.lineno)


def loose_ends(program: Program) -> dict[tuple[str, int], LooseEnd]:
    """Return them by file and line."""
    found = {}
    for name, function in program.routines.items():
        for look in (unchanged_variables, last_unread_value, wasted_lines):
            for end in look(function):
                found[program.file_of(name), end.line] = end
    return found
