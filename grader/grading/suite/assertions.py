"""Read what an assert says. This only words a hint or an example, and decides no grade."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from grader.grading.model.assignment import Function
from grader.grading.model.check import Call, Test
from grader.grading.source.parsing import called_name, strings_in
from grader.grading.source.source import Source
from grader.grading.suite.files import TestFunction

SIGNS: dict[type, str] = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.In: "in",
    ast.NotIn: "not in",
}
EQUAL = ["", "List", "Tuple", "Dict", "Set", "Sequence", "MultiLine"]
# What each of unittest's methods says of its first two arguments.
METHODS = {
    **{f"assert{kind}Equal": "==" for kind in EQUAL},
    "assertNotEqual": "!=",
    "assertAlmostEqual": "about",
    "assertCountEqual": "same items",
    "assertLess": "<",
    "assertLessEqual": "<=",
    "assertGreater": ">",
    "assertGreaterEqual": ">=",
    "assertIs": "is",
    "assertIsNot": "is not",
    "assertIn": "in",
    "assertNotIn": "not in",
}
OF_NONE = {"assertIsNone": "is", "assertIsNotNone": "is not"}


class Assertion(NamedTuple):
    relation: str  # A sign, or one of: about, same items, true, false.
    operands: list[ast.expr]


def plain(node: ast.AST | str) -> str:
    """A student has no `self` to go by."""
    text = node if isinstance(node, str) else ast.unparse(node)
    return re.sub(r"\b(self|cls)\.(?=\w)", "", text)


def of_condition(test: ast.expr) -> list[Assertion]:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return [assertion for part in test.values for assertion in of_condition(part)]
    if isinstance(test, ast.UnaryOp):
        return [Assertion("false", [test.operand])]
    if not isinstance(test, ast.Compare) or test.ops[1:]:
        return [Assertion("true", [test])]
    sides = [test.left, *test.comparators]
    close = isinstance(test.ops[0], ast.Eq) and "approx" in map(called_name, sides)
    return [Assertion("about" if close else SIGNS[type(test.ops[0])], sides)]


def assertions_in(statement: ast.AST) -> list[Assertion]:
    """Return nothing for a statement that is no assert, or is one that we cannot read."""
    if isinstance(statement, ast.Assert):
        return of_condition(statement.test)
    call = statement.value if isinstance(statement, ast.Expr) else None
    if not isinstance(call, ast.Call) or not call.args:
        return []
    method = called_name(call)
    if method in OF_NONE:
        return [Assertion(OF_NONE[method], [call.args[0], ast.Constant(None)])]
    if method == "assertTrue":
        return of_condition(call.args[0])
    if method == "assertFalse":
        return [Assertion("false", call.args[:1])]
    if method in METHODS and len(call.args) > 1:
        return [Assertion(METHODS[method], call.args[:2])]
    return []


def message_of(statement: ast.stmt) -> str:
    """Return the fixed text of the message that the instructor gave an assert."""
    said = [statement.msg] if isinstance(statement, ast.Assert) and statement.msg else []
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        call = statement.value
        said = call.args[1 + (called_name(call) in METHODS) :]
        said += [keyword.value for keyword in call.keywords if keyword.arg == "msg"]
    return "".join(strings_in(said))


def expected_error(statement: ast.AST) -> ast.Call | None:
    """Return the assertRaises(...) or raises(...) that a statement opens or calls."""
    calls = [item.context_expr for item in getattr(statement, "items", [])]
    for call in [statement.value] if isinstance(statement, ast.Expr) else calls:
        if isinstance(call, ast.Call) and called_name(call).startswith(("raises", "assertRaises")):
            return call
    return None


def calls_in(test: Test) -> Iterator[Call]:
    """Yield each call on literals whose result the test compares with a literal."""
    for node in Source(test.file, test.code.encode()).nodes:
        for relation, sides in assertions_in(node):
            for call, result in zip(sides, reversed(sides)) if relation in ("==", "is") else ():
                own = called_name(call) == test.function
                if own and isinstance(call, ast.Call) and not call.keywords:
                    with suppress(ValueError, TypeError):
                        given = [ast.literal_eval(argument) for argument in call.args]
                        yield Call(given, ast.literal_eval(result), test.hidden, 0, test.function)


def calls_to(function: Function) -> list[Call]:
    """Return its own calls, and the plain ones in its tests."""
    in_tests = (call for test in function.numbered_tests for call in calls_in(test))
    return [*function.numbered_calls, *in_tests]


def arguments_by_name(helper: TestFunction, call: ast.Call) -> dict[str, ast.expr]:
    names = [parameter.arg for parameter in helper.args.args if parameter.arg != "self"]
    return dict(zip(names, call.args))
