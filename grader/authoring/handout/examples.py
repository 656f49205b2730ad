"""Write a shown check as an example for the handout, without the trappings of a test runner."""

import ast
import re
from collections.abc import Iterator

from grader.authoring.handout.starter import literal
from grader.grading.feedback.retelling import SET_UP, members_of, row_of
from grader.grading.model.assignment import Assignment, Function
from grader.grading.model.check import Test, call_text
from grader.grading.score.mismatch import example_in, plain, test_named
from grader.grading.source.assertions import SIGNS, assertions_of, expected_error
from grader.grading.source.literal_calls import calls_in
from grader.grading.source.parsing import Source, called_name, is_docstring, strings_in
from grader.grading.source.selection import IMPORTS, marked_name, mentions
from grader.grading.source.suite import Written, suite_of, with_earlier

MOST_LINES = 12
LONGEST = 600
TRUTH = {"_0": "{}", "not (_0)": "not {}"}


class Plainly(ast.NodeTransformer):
    def visit_Expr(self, statement: ast.Expr) -> ast.AST:
        """Write unittest's methods as the asserts that they stand for."""
        for own in assertions_of(statement, ())[:1]:
            operands = [ast.unparse(operand) for operand in own.operands]
            if own.relation in SIGNS.values() and len(operands) == 2:
                return ast.parse(f"assert ({operands[0]}) {own.relation} ({operands[1]})").body[0]
            if own.judge in TRUTH:
                return ast.parse("assert " + TRUTH[own.judge].format(f"({operands[0]})")).body[0]
        return statement

    def visit_With(self, block: ast.With) -> ast.AST | list[ast.stmt]:
        self.generic_visit(block)
        return block.body if called_name(block.items[0].context_expr) == "subTest" else block

    def visit_Assert(self, statement: ast.Assert) -> ast.AST:
        return ast.Assert(statement.test, None)


def lines_of(step: ast.stmt) -> Iterator[str]:
    if source := example_in(step):
        first, *rest = source.split("\n")
        yield from [f">>> {first}", *(f"... {line}" for line in rest)]
        yield from filter(None, strings_in(ast.walk(step))[:1])  # What it shows is the outermost.
    elif not (is_docstring(step) or "__session__" in ast.unparse(step)):
        yield plain(Plainly().visit(ast.parse(ast.unparse(step))))


def steps_of(written: Written, names: list[str]) -> Iterator[ast.stmt]:
    """Yield all that these tests do, from the top of their file."""
    for member in members_of(written, names):
        if marked_name(member) or getattr(member, "name", "") in SET_UP:
            yield from getattr(member, "body", [])
        elif not (hasattr(member, "name") or isinstance(member, (*IMPORTS, ast.Pass))):
            yield member
    for test in (test_named(written, name) for name in names):
        if isinstance(test, ast.FunctionDef):
            marks = [mark for mark in test.decorator_list if isinstance(mark, ast.Call)]
            yield from ast.parse("\n".join(line for mark in marks for line in row_of(mark))).body
            yield from test.body


def stands_alone(written: Written, name: str) -> bool:
    """One that is handed a fixture or a mock would be half an example."""
    test = test_named(written, name)
    if not isinstance(test, ast.FunctionDef):
        return test is not None
    marks = [mark for mark in test.decorator_list if isinstance(mark, ast.Call)]
    given = sum(len(row_of(mark)) for mark in marks) + ("." in name)
    return given == len(test.args.args) and all("patch" not in mentions(mark) for mark in marks)


def example_of(test: Test, assignment: Assignment) -> str:
    written = suite_of(assignment, test.file).written
    order = written.in_order([own.name for own in assignment.tests_of(test.file)])
    if test_named(written, test.name) and not stands_alone(written, test.name):
        return plain(ast.parse(test.code)) if test.code != "pass" else ""
    steps = steps_of(written, with_earlier(test, order))
    lines = [line for step in steps for line in lines_of(step)]
    text = re.sub(r"\bwith (pytest\.r|assertR)aises", "with raises", "\n".join(lines))
    # A set-up may make more than this test needs.
    made = re.findall(r"(?m)^(\w+) = (.*\n)", text)
    for name, rest in (one for one in made if len(re.findall(rf"\b{one[0]}\b", text)) == 1):
        if f"self.{name}" in assignment.suites[test.file]:
            text = text.replace(f"{name} = {rest}", "")
    return text


def examples_of(function: Function, assignment: Assignment) -> tuple[list[tuple[str, str]], str]:
    """Return calls with their results, and code for what a call cannot show. All are short."""
    calls, blocks = [], []
    for check in (check for check in function.checks if not check.hidden):
        code = example_of(check.test, assignment) if check.test else ""
        own = calls_in(check) if "\n" not in code else []
        calls += [(call_text(function.name, c.args, literal), literal(c.returns)) for c in own]
        if code and not own and code.count("\n") < MOST_LINES and len(code) <= LONGEST:
            blocks.append(code)
    short = [call for call in calls if len("".join(call)) <= LONGEST]
    errors = [code for code in blocks if any(map(expected_error, Source("", code.encode()).nodes))]
    usual = [] if short else [code for code in blocks if code not in errors]
    return short[:1], "\n\n".join(usual[:1] + errors[:1])
