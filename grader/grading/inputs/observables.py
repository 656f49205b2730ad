"""Find what the instructor's tests of a function look at. A new check may look at nothing else.

An observable is an expression. In it `result` is what the function returned, `it` the object that a
method was called on, `printed()` what was printed, and a parameter's name that argument afterwards.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from copy import deepcopy
from itertools import product
from typing import NamedTuple

from grader.grading.model.assignment import Assignment, Function
from grader.grading.model.check import Test
from grader.grading.source.parsing import (
    Source,
    called_name,
    constants_in,
    name_of,
    read_in,
    variables_in,
)
from grader.grading.suite.assertions import Assertion, arguments_by_name, assertions_in
from grader.grading.suite.doctests import docstring_of, examples_in
from grader.grading.suite.excerpts import own_steps, set_up_steps
from grader.grading.suite.files import TestFile, files_of

TOOLS = {"sorted", "list", "tuple", "set", "dict", "len", "str", "repr"}
TOOLS |= {"round", "bool", "sum", "abs"}
WRAPPED = {"==": "{}", "is": "{}", "about": "{}", "same items": "sorted({}, key=repr)"}
WRAPPED |= {"true": "bool({})", "false": "bool({})"}
USUAL_TOLERANCE = 1e-9
MOST_OBSERVABLES = 3
CLOSENESS = ("places", "delta", "abs", "rel", "abs_tol", "rel_tol")


class Observables(NamedTuple):
    texts: list[str]
    tolerance: float = USUAL_TOLERANCE


def closeness(assertion: Assertion, statement: ast.AST) -> tuple[Assertion, float]:
    """Read an assert that two values are close as one about those two, with its tolerance.

    That is the loosest reading of whatever numbers say how close they must be.
    """
    relation, operands = assertion
    first, calls = operands[0], [node for node in ast.walk(statement) if isinstance(node, ast.Call)]
    settings = {k.arg: k.value for call in calls for k in call.keywords if k.arg in CLOSENESS}
    numbers = (
        [10.0**-n for n in constants_in([settings.pop("places")])] if "places" in settings else []
    )
    numbers += constants_in(settings.values())
    if isinstance(first, ast.Call) and first.args:
        gap, name = first.args[0], called_name(first)
        if name == "abs" and isinstance(gap, ast.BinOp) and relation in ("<", "<="):
            relation, operands, numbers = "about", [gap.left, gap.right], constants_in(operands[1:])
        elif name == "round" and relation == "==":
            numbers = [10.0**-n for n in constants_in(first.args[1:]) or [0]]
            relation, operands = "about", [gap, operands[1]]
        elif name == "isclose" and relation == "true":
            relation, operands = "about", first.args[:2]
    for call in (call for call in calls if called_name(call) == "assertAlmostEqual"):
        numbers += [10.0**-n for n in constants_in(call.args[2:3]) if type(n) is int]
    operands = [
        o.args[0] if isinstance(o, ast.Call) and called_name(o) == "approx" and o.args else o
        for o in operands
    ]
    return Assertion(relation, operands), float(max([1e-6, *numbers])) if relation == "about" else 0


class Rewriter(ast.NodeTransformer):
    """Rewrites an operand in the terms of an observable."""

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

    def observable(self, operand: ast.expr) -> str:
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


def asserted_by(nodes: list[ast.AST], files: list[TestFile]) -> Iterator[tuple[Assertion, float]]:
    """The operands of a helper's assert are what the test passes to it."""
    for node in nodes:
        yield from (closeness(assertion, node) for assertion in assertions_in(node))
    for call, file in product([node for node in nodes if isinstance(node, ast.Call)], files):
        if helper := file.function_called(called_name(call)):
            given = arguments_by_name(helper, call)
            for (relation, operands), tolerance in asserted_by(list(helper.body), []):
                passed = [given[name_of(o)] for o in operands if name_of(o) in given]
                yield Assertion(relation, passed), tolerance


def observables_in(
    function: Function, test: Test, assignment: Assignment
) -> Iterator[tuple[str, float]]:
    files = files_of(assignment)
    file, steps = files[test.file], own_steps(files[test.file], test.id)
    if file.holds_doctests:
        examples = examples_in(docstring_of(file.node_of(test.id)))
        steps = [s for example in examples for s in Source("", example.source.encode()).tree.body]
    nodes = [node for step in steps for node in ast.walk(step)]
    before = set_up_steps(file, test.id) if test.id in file.checks else []
    rewriter = Rewriter(function, [node for step in before for node in ast.walk(step)] + nodes)
    for step in steps if file.holds_doctests else ():
        if isinstance(step, ast.Expr) and (observable := rewriter.observable(step.value)):
            yield from [(observable, 0), ("printed()", 0)]
    for (relation, operands), tolerance in asserted_by(nodes, list(files.values())):
        looked_at = [rewriter.observable(operand) for operand in operands if read_in(operand)]
        # An argument may also stand for the result that is expected, or be compared with it.
        if relation in WRAPPED and len(set(filter(None, looked_at))) == 1:
            yield WRAPPED[relation].format(max(looked_at)), tolerance


def observables_of(function: Function, assignment: Assignment) -> Observables:
    found = [("result", call.tolerance) for call in function.calls]
    for test in function.tests:
        found += observables_in(function, test, assignment)
    texts = list(dict.fromkeys(text for text, _ in found))
    # A whole value says all that a part of it does. But if a test lets its order go, so do we.
    if any(re.match(r"(sorted|set)\(result", text) for text in texts):
        texts = [text for text in texts if text != "result"]
    if "result" in texts:
        texts = [text for text in texts if text == "result" or "result" not in text]
    return Observables(
        texts[:MOST_OBSERVABLES], max([USUAL_TOLERANCE, *(tolerance for _, tolerance in found)])
    )
