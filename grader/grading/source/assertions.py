"""Take an assert apart: the values that it is given, and the judgement that it passes on them."""

from __future__ import annotations

import ast
from collections.abc import Container
from typing import NamedTuple

from grader.grading.source.parsing import called_name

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
OF_ONE_VALUE = {
    "assertTrue": "_",
    "assertFalse": "not _",
    "assertIsNone": "_ is None",
    "assertIsNotNone": "_ is not None",
}
CLOSENESS = {"abs", "round", "approx", "pytest.approx", "isclose", "math.isclose"}
# These give no answer away.
NEGATIVE = {"!=", "is not", "not in", "true", "false", "not"}


class Assertion(NamedTuple):
    statement: ast.stmt
    relation: str  # A sign, or one of: about, same items, true, false, between, not.
    judge: str  # Python that is true if it holds. Its operands are _0, _1 and so on.
    operands: list[ast.expr]
    said: list[ast.expr]  # Its message.
    receiver: str = ""  # The name of the TestCase whose method is the judge.


def is_spread(call: ast.Call) -> bool:
    starred = any(isinstance(argument, ast.Starred) for argument in call.args)
    return starred or any(keyword.arg is None for keyword in call.keywords)


class Parts:
    """Writes an expression with a hole for each operand, which it collects."""

    def __init__(self, redefined: Container[str]) -> None:
        self.redefined = redefined
        self.operands: list[ast.expr] = []
        self.approximate = False

    def hole(self, node: ast.expr) -> str:
        self.operands.append(node)
        return f"_{len(self.operands) - 1}"

    def arguments(self, given: list[ast.expr], named: list[ast.keyword]) -> str:
        texts = [self.value(argument) for argument in given]
        for keyword in named:
            setting = keyword.arg != "expected" and isinstance(keyword.value, ast.Constant)
            text = ast.unparse(keyword.value) if setting else self.hole(keyword.value)
            texts.append(f"{keyword.arg}={text}")
        return ", ".join(texts)

    def value(self, node: ast.expr) -> str:
        name = called_name(node)
        if not isinstance(node, ast.Call) or name in self.redefined or is_spread(node):
            return self.hole(node)
        if name not in CLOSENESS or ast.unparse(node.func) not in CLOSENESS:
            return self.hole(node)
        self.approximate, gap = True, node.args[0] if node.args else None
        if name == "abs" and isinstance(gap, ast.BinOp) and isinstance(gap.op, ast.Sub):
            return f"abs({self.hole(gap.left)} - {self.hole(gap.right)})"
        return f"{ast.unparse(node.func)}({self.arguments(node.args, node.keywords)})"

    def condition(self, node: ast.expr) -> tuple[str, str]:
        """Return its relation and its text."""
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            relation, text = self.condition(node.operand)
            return {"true": "false", "==": "!="}.get(relation, "not"), f"not ({text})"
        relation, text = "true", self.value(node.left if isinstance(node, ast.Compare) else node)
        if isinstance(node, ast.Compare):
            for sign, side in zip(node.ops, node.comparators):
                text += f" {SIGNS[type(sign)]} {self.value(side)}"
            relation = "between" if node.ops[1:] else SIGNS[type(node.ops[0])]
        close = self.approximate and relation in ("true", "==", "<", "<=") and self.operands[1:]
        return "about" if close else relation, text


def of_condition(
    statement: ast.stmt, test: ast.expr, message: list[ast.expr], redefined: Container[str]
) -> list[Assertion]:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return [
            a for part in test.values for a in of_condition(statement, part, message, redefined)
        ]
    parts = Parts(redefined)
    relation, judge = parts.condition(test)
    return [Assertion(statement, relation, judge, parts.operands, message)]


def of_method(statement: ast.stmt, call: ast.Call, redefined: Container[str]) -> list[Assertion]:
    method, receiver = called_name(call), getattr(getattr(call.func, "value", None), "id", "")
    if not receiver or method in redefined or is_spread(call):
        return []
    message = [keyword.value for keyword in call.keywords if keyword.arg == "msg"]
    if method in OF_ONE_VALUE and call.args:
        test = ast.parse(OF_ONE_VALUE[method], mode="eval").body
        if isinstance(test, ast.Name):
            test = call.args[0]
        else:
            for part in ast.walk(test):
                ast.copy_location(part, call)
            setattr(test, "left" if isinstance(test, ast.Compare) else "operand", call.args[0])
        return of_condition(statement, test, message + call.args[1:], redefined)
    if method not in METHODS or len(call.args) < 2:
        return []
    parts, count = Parts(redefined), 3 if method == "assertAlmostEqual" else 2
    given = parts.arguments(call.args[:count], [k for k in call.keywords if k.arg != "msg"])
    relation = (
        "about" if parts.approximate and METHODS[method] in ("==", "<", "<=") else METHODS[method]
    )
    judge, message = f"{receiver}.{method}({given}) is None", message + call.args[count:]
    return [Assertion(statement, relation, judge, parts.operands, message, receiver)]


def assertions_of(statement: ast.stmt, redefined: Container[str]) -> list[Assertion]:
    """Return nothing for any other statement, and for an assert that is best left as it is."""
    if isinstance(statement, ast.Assert):
        message = [statement.msg] if statement.msg else []
        return of_condition(statement, statement.test, message, redefined)
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        return of_method(statement, statement.value, redefined)
    return []


def expected_error(statement: ast.AST) -> ast.Call | None:
    """Return the assertRaises(...) or raises(...) that a with statement opens."""
    for item in statement.items if isinstance(statement, ast.With) else ():
        name = called_name(item.context_expr)
        if isinstance(item.context_expr, ast.Call) and name.startswith(("raises", "assertRaises")):
            return item.context_expr
    return None
