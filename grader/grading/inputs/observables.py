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
from grader.grading.source.parsing import called_name, constants_in, name_of, read_in, variables_in
from grader.grading.source.source import Source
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

    @property
    def loose_tolerance(self) -> float:
        """For comparing two programs, which may round differently on the way."""
        return max(self.tolerance, 1e-6)


def without_approx(operand: ast.expr) -> ast.expr:
    if isinstance(operand, ast.Call) and called_name(operand) == "approx" and operand.args:
        return operand.args[0]
    return operand


def passes_values_to_it(node: ast.AST) -> bool:
    """As `it.count("a")` does, where "a" may mean nothing for another input."""
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)):
        return False
    return bool(node.args) and name_of(node.func.value) == "it"


def closeness(assertion: Assertion, statement: ast.AST) -> tuple[Assertion, float]:
    """Read an assert that two values are close as one about those two, with its tolerance.

    That is the loosest reading of whatever numbers say how close they must be.
    """
    relation, operands = assertion
    first, calls = operands[0], [node for node in ast.walk(statement) if isinstance(node, ast.Call)]
    settings = {k.arg: k.value for call in calls for k in call.keywords if k.arg in CLOSENESS}
    numbers = []
    if "places" in settings:
        numbers = [10.0**-n for n in constants_in([settings.pop("places")])]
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
    tolerance = float(max([1e-6, *numbers])) if relation == "about" else 0
    return Assertion(relation, list(map(without_approx, operands))), tolerance


class Rewriter(ast.NodeTransformer):
    """Rewrites an operand in the terms of an observable."""

    def __init__(self, function: Function, scope: list[ast.AST]) -> None:
        self.name, self.depth = function.name.rpartition(".")[2], 0
        assignments = [node for node in scope if isinstance(node, ast.Assign)]
        self.assigned = {ast.unparse(node.targets[0]): node.value for node in assignments}
        self.known: dict[str, str] = {}  # What an observable calls each of the test's variables.
        is_method = "." in function.name
        parameters = function.parameters[1:] if is_method else function.parameters
        calls = [n for n in scope if isinstance(n, ast.Call) and called_name(n) == self.name]
        for call in calls:
            self.known |= {ast.unparse(a): p for a, p in zip(call.args, parameters) if name_of(a)}
        for call in calls:
            if is_method and isinstance(call.func, ast.Attribute):
                self.known[ast.unparse(call.func.value)] = "it"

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
        ours, text = {"result", "it", "printed"}, ast.unparse(tree)
        if isinstance(operand, ast.Name) and operand.id in self.known:
            ours.update(self.known.values())
        if not names or not names <= ours or text == "it":
            return ""
        return "" if any(map(passes_values_to_it, ast.walk(tree))) else text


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
    tolerance = max([USUAL_TOLERANCE, *(own for _, own in found)])
    return Observables(texts[:MOST_OBSERVABLES], tolerance)
