"""Read the plain calls out of a check. They serve the hints and the handout."""

from __future__ import annotations

import ast
from contextlib import suppress

from grader.grading.model.assignment import Call, Function
from grader.grading.model.check import Check
from grader.grading.source.parsing import called_name, parsed


def sides_of(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Eq, ast.Is)):
        return [node.left, node.comparators[0]]
    if isinstance(node, ast.Call) and called_name(node) in ("assertEqual", "assertIs"):
        return node.args[:2]
    return []


def calls_in(check: Check) -> list[Call]:
    """Return each call on literals whose result the check compares with a literal."""
    if not check.test:
        return [Call(list(check.arguments), check.expected.value, check.hidden)]
    calls = []
    for sides in map(sides_of, ast.walk(parsed(check.steps, check.test.file))):
        for call, result in zip(sides, reversed(sides)):
            if (
                isinstance(call, ast.Call)
                and called_name(call) == check.function
                and not call.keywords
            ):
                with suppress(ValueError, TypeError):
                    given = [ast.literal_eval(argument) for argument in call.args]
                    calls.append(Call(given, ast.literal_eval(result), check.hidden))
    return calls


def calls_to(function: Function) -> list[Call]:
    tests = (check for check in function.checks if check.test)
    return [*function.calls, *(call for check in tests for call in calls_in(check))]
