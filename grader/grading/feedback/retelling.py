"""Write a failed test out as a plain script, with no asserts, that prints what the test saw."""

from __future__ import annotations

import ast
import re

from grader.grading.model.verdict import Mismatch
from grader.grading.score.mismatch import SESSION, example_in, plain
from grader.grading.source.instrument import is_assert
from grader.grading.source.parsing import (
    blocks_in,
    bound_names,
    called_name,
    is_docstring,
    lines_of_node,
    name_of,
    parsed,
    variables_in,
)
from grader.grading.source.sealing import parametrized_names
from grader.grading.source.selection import (
    IMPORTS,
    is_plain_assignment,
    is_test_class,
    is_test_function,
    marked_name,
    narrowed,
)
from grader.grading.source.suite import Written

SET_UP = ("setUpClass", "setup_class", "setUp", "setup_method", "setup_function")
FIXTURES = {
    "tmp_path": "import pathlib, tempfile\ntmp_path = pathlib.Path(tempfile.mkdtemp())",
    "monkeypatch": "import pytest\nmonkeypatch = pytest.MonkeyPatch()",
}


def statements_of(text: str) -> list[ast.stmt]:
    return parsed(text, "try_it.py").body


def indented(lines: list[str]) -> list[str]:
    return ["    " + line for text in lines or ["pass"] for line in text.split("\n")]


def has_call(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Call) for part in ast.walk(node))


def is_fixture(node: ast.stmt) -> bool:
    return any("fixture" in ast.unparse(mark) for mark in getattr(node, "decorator_list", []))


def row_of(mark: ast.Call) -> list[str]:
    """Return the assignments that the first row of a parametrize mark makes."""
    names = parametrized_names(mark)
    if names is None or not isinstance(mark.args[1], ast.List):
        return []
    row = mark.args[1].elts[0]
    values = row.args if isinstance(row, ast.Call) and called_name(row) == "param" else [row]
    targets = getattr(names, "elts", [names])
    if isinstance(names, ast.Tuple) and values == [row]:
        values = getattr(row, "elts", [])
    return [f"{plain(target)} = {plain(value)}" for target, value in zip(targets, values)]


def members_of(written: Written, names: list[str]) -> list[ast.stmt]:
    """Return the statements that these tests need, with each class of tests opened up."""
    members: list[ast.stmt] = []
    for top in written.select(names, cut=True)[written.file].body:
        members += top.body if isinstance(top, ast.ClassDef) and is_test_class(top) else [top]
    return members


class Retelling:
    def __init__(self, written: Written, found: Mismatch, unrolled: bool, captured: bool) -> None:
        """If `unrolled`, a loop gives way to the values that its variables had at the failure.

        If `captured`, the script prints past whatever the test has put in place of the screen.
        """
        self.written, self.found, self.unrolled, self.captured = written, found, unrolled, captured
        self.failing = written.assertions[found.site] if found.site >= 0 else None
        self.fixtures = {f.name: f for f in written.tree.body if isinstance(f, ast.FunctionDef)}

    def showing(self, value: str) -> str:
        if self.captured:
            return f"import sys\nprint(repr({value}), file=sys.__stdout__)"
        return f"print(repr({value}))" if self.found.got[:1] in ("'", '"') else f"print({value})"

    def holds_failure(self, statement: ast.stmt) -> bool:
        return self.found.line in lines_of_node(statement)

    def fails(self, statement: ast.stmt) -> bool:
        return (
            self.failing.statement is statement if self.failing else self.holds_failure(statement)
        )

    def example(self, statement: ast.stmt) -> list[str]:
        source = example_in(statement)
        if not self.fails(statement):
            return [] if f"{SESSION}.error" in plain(statement) else [source]
        return [
            f"print(repr({source}))" if isinstance(statements_of(source)[0], ast.Expr) else source
        ]

    def raising(self, statement: ast.With) -> list[str]:
        body, caught = self.block(statement.body), statement.items[0].optional_vars
        if not self.fails(statement):
            keeping = [f"{plain(caught)} = error"] if caught else []
            return ["try:", *indented(body), "except Exception as error:", *indented(keeping)]
        if isinstance(statement.body[-1], ast.Expr):
            return [*body[:-1], self.showing(body[-1])]
        return body

    def assertion(self, statement: ast.stmt) -> list[str]:
        if example_in(statement):
            return self.example(statement)
        if isinstance(statement, ast.With):
            return self.raising(statement)
        own = [a for a in self.written.assertions if a.statement is statement]
        calls = [plain(part) for a in own for part in a.operands if has_call(part)]
        if not self.fails(statement):
            return [call for call in calls if "capsys" not in call]
        if not self.failing:
            return [self.showing(text) for text in calls or [self.found.subject]]
        if self.found.form == "printed" and "capsys" in self.written.variables(statement):
            return []  # It is on the screen already.
        return [self.showing(plain(self.failing.operands[self.found.operand]))]

    def compound(self, statement: ast.stmt, body: list[ast.stmt]) -> list[str]:
        head = next(line for line in plain(statement).split("\n") if not line.startswith("@"))
        if marked_name(statement) or (isinstance(statement, ast.With) and "subTest" in head):
            return self.block(body)
        if isinstance(statement, ast.For) and self.unrolled and self.holds_failure(statement):
            names = variables_in(ast.walk(statement.target))
            return [f"{n} = {value}" for n, value in self.found.where if n in names] + self.block(
                body
            )
        return [re.sub(r"\((self|cls)\b(, )?", "(", head, count=1), *indented(self.block(body))]

    def statement(self, statement: ast.stmt) -> list[str]:
        blocks, text = list(blocks_in(statement)), plain(statement)
        if is_assert(statement) and not (blocks and self.found.form == "error"):
            return self.assertion(statement)
        if isinstance(statement, ast.ClassDef):
            return [ast.unparse(statement)]
        if len(blocks) == 1:
            return (
                self.block(blocks[0])
                if is_assert(statement)
                else self.compound(statement, blocks[0])
            )
        if "__session__" in text:
            return [f"from {module} import *" for module in re.findall(r"vars\((\w+)\)", text)]
        return [] if "capsys" in text else [text]

    def block(self, body: list[ast.stmt]) -> list[str]:
        lines = []
        for statement in body:
            lines += self.statement(statement)
            if self.holds_failure(statement):
                break
        return lines

    def fixture(self, name: str) -> list[str]:
        if name not in self.fixtures:
            return [FIXTURES[name]] if name in FIXTURES else []
        lines = [
            line for given in self.fixtures[name].args.args for line in self.fixture(given.arg)
        ]
        for step in self.fixtures[name].body:
            value = getattr(step, "value", None)
            if isinstance(step, ast.Return) or isinstance(value, ast.Yield):
                made = value.value if isinstance(value, ast.Yield) else value
                return [*lines, f"{name} = {plain(made) if made else None}"]
            lines += self.statement(step)
        return lines

    def test(self, test: ast.FunctionDef) -> list[str]:
        parameters = [parameter.arg for parameter in test.args.args if parameter.arg != "self"]
        body, lines = self.block(test.body), []
        for mark in (mark for mark in reversed(test.decorator_list) if isinstance(mark, ast.Call)):
            lines += row_of(mark)
            if "patch" in ast.unparse(mark.func):
                has_value = len(mark.args) > 1 + (name_of(mark.func) == "object")
                bound = f" as {parameters.pop(0)}" if parameters and not has_value else ""
                body = [f"with {plain(mark)}{bound}:", *indented(body)]
        return [*lines, *(line for name in parameters for line in self.fixture(name)), *body]

    def script(self, names: list[str]) -> str:
        members = members_of(self.written, names)
        functions = {m.name: m for m in members if isinstance(m, ast.FunctionDef)}
        set_up = [functions[hook] for hook in SET_UP if hook in functions]
        lines = []
        for member in members:
            if not (is_test_function(member) or member in set_up or is_fixture(member)):
                lines += self.statement(member)
        for name in (name.rpartition(".")[2] for name in names):
            if name in functions:
                lines += [line for hook in set_up for line in self.block(hook.body)]
                lines += self.test(functions[name])
        return tidied("\n".join(lines))


def is_used(statement: ast.stmt, used: set[str]) -> bool:
    if hasattr(statement, "name") or (is_plain_assignment(statement) and not has_call(statement)):
        return not used.isdisjoint(bound_names([statement]))
    return not (is_docstring(statement) or isinstance(statement, ast.Pass))


def tidied(script: str) -> str:
    """Drop the imports, the helpers and the expected values that are no longer used."""
    body, before = statements_of(script), -1
    while len(body) != before:
        used = set(variables_in((node for step in body for node in ast.walk(step)), ast.Load))
        before = len(body)
        body = [part for step in body for part in narrowed(step, used) if is_used(part, used)]
    imports = dict.fromkeys(ast.unparse(step) for step in body if isinstance(step, IMPORTS))
    return "\n".join([*imports, *(ast.unparse(s) for s in body if not isinstance(s, IMPORTS))])
