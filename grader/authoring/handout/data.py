"""Find the data that the solution holds, that hidden checks need, and that nobody has been told."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.authoring.secrecy.values import is_trivial
from grader.grading.assess.checks import judge
from grader.grading.model.assignment import Assignment
from grader.grading.packs import pack_for
from grader.grading.run.jobs import ProgramRunner
from grader.grading.runner import Runner
from grader.grading.source.parsing import CONTAINERS, called_name, constants_in, is_main_guard
from grader.grading.source.program import Program, solution_of
from grader.grading.source.source import Source

SCOPES = (ast.Module, ast.FunctionDef, ast.ClassDef)


class Datum(NamedTuple):
    value: ast.expr
    text: str  # As the handout gives it.
    values: list[object]


def is_literal(node: ast.AST) -> bool:
    """A table may also hold objects, as `[Item("tea", 3)]` does, or be made by a call."""
    if isinstance(node, ast.Call):
        parts = [*node.args, *(keyword.value for keyword in node.keywords)]
        makes = called_name(node) in ("dict", "set", "split") or called_name(node)[:1].isupper()
        owner = node.func.value if isinstance(node.func, ast.Attribute) else None
        return makes and all(map(is_literal, parts)) and not isinstance(owner, ast.Call)
    if isinstance(node, (*CONTAINERS, ast.UnaryOp, ast.BinOp)):
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        return all(map(is_literal, parts))
    return isinstance(node, ast.Constant)


def values_in(*nodes: ast.AST) -> list[object]:
    parts = [inner for node in nodes for inner in ast.walk(node)]
    values = constants_in(parts) + [part.arg for part in parts if isinstance(part, ast.keyword)]
    return [value for value in values if not is_trivial(value, ())]


def picks_a_row(test: ast.expr) -> bool:
    sides = [test.left, *test.comparators] if isinstance(test, ast.Compare) else []
    plain = all(isinstance(side, ast.Name) or is_literal(side) for side in sides)
    return plain and bool(values_in(*sides))


def row_of(step: ast.AST, source: Source) -> tuple[str, list[object]] | None:
    """For a row of a table that is written as `if`s, return its key in words and as values."""
    branch = source.parents[step]
    if isinstance(branch, ast.match_case):
        return f"for {ast.unparse(branch.pattern)}", values_in(branch.pattern)
    if not isinstance(branch, ast.If) or not picks_a_row(branch.test):
        return None
    if step in branch.orelse:
        return "otherwise", []
    return f"when {ast.unparse(branch.test)}", values_in(branch.test)


def is_set_once(step: ast.AST, source: Source) -> bool:
    """Return whether a step gives a name its first value, whatever the input."""
    block = source.parents[step]
    always = isinstance(block, SCOPES) or is_main_guard(block)
    return isinstance(step, (ast.Assign, ast.AnnAssign)) and always


def data_in(source: Source) -> Iterator[Datum]:
    """Yield each named value, each table, and each row of a table that is written as `if`s."""
    for node in source.nodes:
        if not isinstance(node, ast.expr) or not is_literal(node) or not values_in(node):
            continue
        step = source.parents[node]
        if is_literal(step) or node in source.annotations or isinstance(step, ast.keyword):
            continue
        text = ast.unparse(step if isinstance(step, ast.stmt) else node)
        place = f"in {function}, " if (function := source.function_at(node.lineno)) else ""
        is_result = isinstance(step, (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Return))
        if is_result and (row := row_of(step, source)):
            yield Datum(node, f"{text}  # {place}{row[0]}", values_in(node) + row[1])
        elif is_set_once(step, source) or (isinstance(node, CONTAINERS) and values_in(node)[1:]):
            yield Datum(node, text if is_result else ast.unparse(node), values_in(node))


def is_told(value: object, told: str) -> bool:
    return bool(re.search(rf"(?<![\w.]){re.escape(str(value))}(?!\w|\.\d)", told))


def without(datum: Datum, source: Source) -> bytes:
    lines, node = [line.encode() for line in source.lines], datum.value
    last = node.end_lineno or node.lineno
    line = (
        lines[node.lineno - 1][: node.col_offset] + b"None" + lines[last - 1][node.end_col_offset :]
    )
    return b"\n".join([*lines[: node.lineno - 1], line, *lines[last:]])


def data_to_tell(assignment: Assignment, told: str, runner: Runner) -> Iterator[str]:
    """A hidden check needs a value if the solution fails it without that."""
    solution, hidden = solution_of(assignment), [c for c in assignment.checks if c.hidden]
    for source in solution.parts if hidden else ():
        for datum in sorted(data_in(source), key=lambda datum: datum.value.lineno):
            if all(is_told(value, told) for value in datum.values):
                continue
            program = Program(assignment, solution.files | {source.name: without(datum, source)})
            judgement = judge(pack_for(assignment), ProgramRunner(runner, program), hidden)
            if not all(one.passed for one in judgement.outcomes):
                yield datum.text
