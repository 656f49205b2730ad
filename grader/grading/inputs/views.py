"""Find what the instructor's tests of a function look at. A new check may look at nothing else.

A view is an expression. In it `result` is what the function returned, `it` the object that a
method was called on, `printed()` what was printed, and a parameter's name that argument afterwards.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

from grader.grading.model.assignment import Assignment, Function
from grader.grading.score.mismatch import example_in, test_named
from grader.grading.source.assertions import Assertion
from grader.grading.source.parsing import called_name, constants_in, name_of, variables_in
from grader.grading.source.sealing import is_literal
from grader.grading.source.suite import Written, suite_of

TOOLS = {
    "sorted",
    "list",
    "tuple",
    "set",
    "dict",
    "len",
    "str",
    "repr",
    "round",
    "bool",
    "sum",
    "abs",
}
WRAPPED = {"==": "{}", "is": "{}", "about": "{}", "same items": "sorted({}, key=repr)"}
WRAPPED |= {"true": "bool({})", "false": "bool({})"}
USUAL_TOLERANCE = 1e-9
MOST_VIEWS = 3


class Views(NamedTuple):
    texts: list[str]
    tolerance: float = USUAL_TOLERANCE


def tolerance_of(assertion: Assertion) -> float:
    """Go by the loosest reading of whatever numbers set how close the two values must be."""
    settings = [n for n in ast.walk(ast.parse(assertion.judge)) if isinstance(n, ast.keyword)]
    numbers = constants_in([*(setting.value for setting in settings), *assertion.operands[2:]])
    if assertion.judge.startswith("round"):
        numbers = constants_in(assertion.operands[1:-1]) or [0]
    by_places = re.search(r"round|AlmostEqual(?!.*delta)", assertion.judge)
    numbers = [10.0**-n if by_places else n for n in numbers if type(n) in (int, float)]
    return float(max([1e-6, *numbers]))


class Viewing(ast.NodeTransformer):
    """Rewrites an operand in the terms of a view."""

    def __init__(self, function: Function, scope: list[ast.AST]) -> None:
        self.name, self.depth = function.name.rpartition(".")[2], 0
        self.assigned = {
            ast.unparse(n.targets[0]): n.value for n in scope if isinstance(n, ast.Assign)
        }
        calls = [
            node for node in scope if isinstance(node, ast.Call) and called_name(node) == self.name
        ]
        parameters = function.parameters["." in function.name :]
        self.known = {
            ast.unparse(a): p for c in calls for a, p in zip(c.args, parameters) if name_of(a)
        }
        if "." in function.name:
            self.known |= {
                ast.unparse(c.func.value): "it" for c in calls if isinstance(c.func, ast.Attribute)
            }

    def visit(self, node: ast.AST) -> ast.AST:
        text = ast.unparse(node)
        if called_name(node) == self.name:
            return ast.Name("result", ast.Load())
        if re.fullmatch(r"[\w.]+\.(getvalue\(\)|readouterr\(\)\.out)|captured\.out", text):
            return ast.parse("printed()", mode="eval").body
        value = self.assigned.get(text)
        if text in self.known and called_name(value or node) != self.name:
            return ast.Name(self.known[text], ast.Load())
        if value and self.depth < 3:
            self.depth += 1
            return self.visit(deepcopy(value))
        return self.generic_visit(node)

    def view(self, operand: ast.expr) -> str:
        """Return nothing if it needs more than the call to make sense of it."""
        self.depth = 0
        tree = self.visit(deepcopy(operand))
        names = set(variables_in(ast.walk(tree), ast.Load)) - TOOLS
        bare = name_of(operand) if isinstance(operand, ast.Name) else ""
        ours = {"result", "it", "printed"} | (
            set(self.known.values()) if bare in self.known else set()
        )
        with_values = any(
            isinstance(n, ast.Call)
            and isinstance(n.func, ast.Attribute)
            and n.args
            and name_of(n.func.value) == "it"
            for n in ast.walk(tree)
        )
        return (
            ast.unparse(tree)
            if names and names <= ours and not with_values and ast.unparse(tree) != "it"
            else ""
        )


def assertions_in(written: Written, test: ast.stmt) -> Iterator[tuple[Assertion, list[ast.expr]]]:
    """Yield each with its operands. Those of a helper's assert are what the test passes to it."""
    nodes = list(ast.walk(test))
    own = set(nodes)
    for assertion in written.assertions:
        if assertion.statement in own:
            yield assertion, assertion.operands
            continue
        helper = written.parents[assertion.statement]
        if isinstance(helper, ast.FunctionDef):
            names = [parameter.arg for parameter in helper.args.args if parameter.arg != "self"]
            for call in (
                n for n in nodes if isinstance(n, ast.Call) and called_name(n) == helper.name
            ):
                given = dict(zip(names, call.args))
                yield (
                    assertion,
                    [
                        given[o.id]
                        for o in assertion.operands
                        if isinstance(o, ast.Name) and o.id in given
                    ],
                )


def views_in(function: Function, written: Written, test: ast.stmt) -> Iterator[tuple[str, float]]:
    loose = [
        top for top in written.tree.body if top.lineno < test.lineno and not hasattr(top, "name")
    ]
    before = loose[-6:] if isinstance(test, ast.With) else []
    scope = [node for top in [*before, test] for node in ast.walk(top)]
    examples = [
        ast.parse(example_in(step)).body[0]
        for step in getattr(test, "body", [])
        if example_in(step)
    ]
    viewing = Viewing(
        function, scope + [node for example in examples for node in ast.walk(example)]
    )
    for example in examples:
        if isinstance(example, ast.Expr) and (view := viewing.view(example.value)):
            yield from [(view, 0), ("printed()", 0)]
    for assertion, operands in assertions_in(written, test) if not examples else ():
        looked_at = [viewing.view(operand) for operand in operands if not is_literal(operand)]
        # An argument may also stand for the result that is expected, or be compared with it.
        if assertion.relation in WRAPPED and len(set(filter(None, looked_at))) == 1:
            tolerance = tolerance_of(assertion) if assertion.relation == "about" else 0
            yield WRAPPED[assertion.relation].format(max(looked_at)), tolerance


def views_of(function: Function, assignment: Assignment) -> Views:
    found = [("result", call.tolerance) for call in function.calls]
    for test in function.tests:
        written = suite_of(assignment, test.file).written
        if node := test_named(written, test.name):
            found += views_in(function, written, node)
    texts = list(dict.fromkeys(text for text, _ in found))
    # A whole value says all that a part of it does. But if a test lets its order go, so do we.
    if any(re.match(r"(sorted|set)\(result", text) for text in texts):
        texts = [text for text in texts if text != "result"]
    if "result" in texts:
        texts = [text for text in texts if text == "result" or "result" not in text]
    return Views(texts[:MOST_VIEWS], max([USUAL_TOLERANCE, *(tolerance for _, tolerance in found)]))
