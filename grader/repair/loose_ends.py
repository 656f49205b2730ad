"""Code that is missing leaves loose ends beside the gap, such as a value that nothing reads."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from grader.repair.scope import LOOPS
from grader.source.parsing import (
    DEFINITIONS,
    blocks_in,
    name_of,
    own_nodes,
    parameters_in,
    read_in,
)
from grader.source.program import Program

LEAVING = (ast.Return, ast.Raise, ast.Break, ast.Continue)
ONLY_VALUES = (ast.Name, ast.Attribute, ast.Subscript, ast.BinOp, ast.Compare)
STARTS = ("0", "1", "''", "[]", "False", "True")  # What a variable has before a loop changes it.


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
    return isinstance(node, ast.Assign) and ast.unparse(node.value) in STARTS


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
    starts = [node for node in nodes if isinstance(node, ast.Assign) and is_start(node)]
    # A list can also be changed through a method, an index, or a function that it is passed to.
    holders = [node.value for node in nodes if isinstance(node, (ast.Attribute, ast.Subscript))]
    passed = [given for node in nodes if isinstance(node, ast.Call) for given in node.args]
    changing = {*map(name_of, holders + passed), *parameters_in(ast.walk(function))}
    for name in sorted(set(map(assigned_by, starts)) - changing - shared_variables(function)):
        values = [ast.unparse(start.value) for start in starts if assigned_by(start) == name]
        uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == name]
        reads = [node.lineno for node in uses if isinstance(node.ctx, ast.Load)]
        if reads and len(set(values)) == 1 and len(uses) == len(reads) + len(values):
            yield LooseEnd("unchanged", min(reads), name)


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
