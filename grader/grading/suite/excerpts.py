"""A test's own lines, without the trappings of a test runner, for a finding or the handout."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from grader.grading.source.parsing import called_name, is_docstring
from grader.grading.suite.assertions import SIGNS, assertions_in, plain
from grader.grading.suite.cutting import is_definition, needed, stand_ins_for
from grader.grading.suite.doctests import docstring_of
from grader.grading.suite.files import FUNCTIONS, TestFile, parameters_of, whole_of

SET_UP = ("setUpClass", "setup_class", "setUp", "setup_method", "setup_function")
AS_PYTHON = {sign: f"({{}}) {sign} ({{}})" for sign in SIGNS.values()}
AS_PYTHON |= {"true": "{}", "false": "not ({})"}


class Plainly(ast.NodeTransformer):
    def visit_Expr(self, statement: ast.Expr) -> ast.AST:
        """Write unittest's methods as the asserts that they stand for."""
        found = assertions_in(statement)
        if len(found) != 1 or found[0].relation not in AS_PYTHON:
            return statement
        relation, operands = found[0]
        condition = AS_PYTHON[relation].format(*map(ast.unparse, operands))
        return ast.parse(f"assert {condition}").body[0]

    def visit_With(self, block: ast.With) -> ast.AST | list[ast.stmt]:
        self.generic_visit(block)
        return block.body if called_name(block.items[0].context_expr) == "subTest" else block

    def visit_Assert(self, statement: ast.Assert) -> ast.AST:
        return ast.Assert(statement.test, None)


def row_as_assignments(mark: ast.Call, row: ast.expr) -> list[ast.stmt]:
    names, values = parameters_of(mark), [row]
    if isinstance(row, ast.Call) and called_name(row) == "param":
        values = row.args
    elif names[1:]:
        names, values = (names, row.elts) if hasattr(row, "elts") else ([", ".join(names)], [row])
    lines = (f"{name} = {ast.unparse(value)}" for name, value in zip(names, values))
    return ast.parse("\n".join(lines)).body


def own_steps(file: TestFile, test: str) -> list[ast.stmt]:
    """Return the statements of a test, or those of one part of it."""
    node = file.node_of(test)
    if not isinstance(node, FUNCTIONS):
        return [node] if node else []
    part = file.parts_of(whole_of(test)).get(test) if file.split([test]) else None
    table = file.table_of(node)
    if table and isinstance(part, ast.expr):
        steps = [step for step in node.body if not is_docstring(step)]  # It may quote other rows.
        return row_as_assignments(table[0], part) + steps
    return [part] if isinstance(part, ast.stmt) else node.body


def set_up_steps(file: TestFile, test: str) -> Iterator[ast.stmt]:
    """Yield what the file, its set-up and its fixtures do for a test."""
    node = file.node_of(test)
    fixtures = [p.arg for p in node.args.args] if isinstance(node, FUNCTIONS) else []
    steps = needed(file, [test], stand_ins=stand_ins_for(file, [test])) - {node}
    for step in sorted(steps, key=lambda step: step.lineno):
        is_fixture = isinstance(step, FUNCTIONS) and step.name in fixtures
        if isinstance(step, FUNCTIONS) and step.name in SET_UP:
            yield from step.body
        elif is_fixture or not is_definition(step):
            yield step


def is_idle(step: ast.stmt) -> bool:
    return is_docstring(step) or isinstance(step, ast.Pass)


def excerpt(file: TestFile, test: str, last_line: int = 0) -> str:
    """Return all that a test does or, with a `last_line`, what it does up to there."""
    if file.holds_doctests:
        return docstring_of(file.node_of(test)).strip()
    steps = own_steps(file, test)
    if any(step.lineno <= last_line for step in steps if file.node_of(test) is not step):
        steps = [step for step in steps if step.lineno <= last_line]
    steps = [step for step in [*set_up_steps(file, test), *steps] if not is_idle(step)]
    return plain(Plainly().visit(ast.parse("\n".join(map(ast.unparse, steps)))))
