"""Tests that have no assert. One that prints is graded by that, and one that cannot fail is not."""

import ast
from collections.abc import Collection

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Test
from grader.grading.source.parsing import (
    DEFINITIONS,
    bound_names,
    called_name,
    names_in,
    own_nodes,
    walk,
)
from grader.grading.source.program import Program, solution_of
from grader.grading.suite.excerpts import own_steps
from grader.grading.suite.files import FUNCTIONS, IMPORTS, files_of, functions_that, prints

FAILING = ("assert", "fail", "raises", "warns", "exit", "set_score")
CATCHING = {"AssertionError", "Exception", "BaseException"}


def swallows(node: ast.AST) -> bool:
    """Return whether this is a try that keeps a failed assert to itself."""
    handlers = node.handlers if isinstance(node, ast.Try) else []
    catching = [h for h in handlers if not h.type or CATCHING & names_in(ast.walk(h.type))]
    if not catching or "pytest" in names_in(ast.walk(node)):  # What pytest raises is no Exception.
        return False
    return not any(may_fail(handler.body, ()) for handler in catching)


def may_fail(body: list[ast.stmt], helpers: Collection[str]) -> bool:
    for node in walk(body, swallows):
        if isinstance(node, ast.Assert) and not isinstance(node.test, ast.Tuple):
            return True
        name = called_name(node)
        if isinstance(node, ast.Raise) or name in helpers or name.lstrip("_").startswith(FAILING):
            return True
    return False


def assertless(tests: list[Test], assignment: Assignment) -> list[Test]:
    """An instructor who has weighted a test has said what it is worth."""
    files = files_of(assignment)
    classes = [n for file in files.values() for n in file.statements if isinstance(n, ast.ClassDef)]
    trees = [file.tree for file in files.values()] + [ast.Module(c.body, []) for c in classes]
    helpers = functions_that(may_fail, trees)
    written = [t for t in tests if t.gradescope.keys() <= {"visibility"}]
    written = [test for test in written if not files[test.file].holds_doctests]
    written = [test for test in written if files[test.file].node_of(test.id)]
    return [t for t in written if not may_fail(own_steps(files[t.file], t.id), helpers)]


def returns(test: Test, assignment: Assignment) -> bool:
    steps = own_steps(files_of(assignment)[test.file], test.id)
    return any(isinstance(node, ast.Return) and node.value for node in own_nodes(steps))


def speaks(test: Test, assignment: Assignment) -> bool:
    """Return whether a test prints or returns anything."""
    files = files_of(assignment)
    printing = functions_that(prints, (file.tree for file in files.values()))
    return returns(test, assignment) or prints(own_steps(files[test.file], test.id), printing)


def compares(test: Test, assignment: Assignment) -> bool:
    """Return whether a test compares two values and throws the answer away."""
    for node in own_nodes(own_steps(files_of(assignment)[test.file], test.id)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Compare):
            return True
        if isinstance(node, ast.Assert) and isinstance(node.test, ast.Tuple):
            return True
    return False


def stubbed(assignment: Assignment, body: str) -> Program:
    """Return the solution with this body in every function, and with no other work."""
    files = {}
    for part in solution_of(assignment).parts:
        tree = ast.parse(part.text)
        tree.body = [top for top in tree.body if isinstance(top, (*DEFINITIONS, *IMPORTS))]
        for name in sorted(part.top_names - set(bound_names(tree.body))):
            tree.body += ast.parse(f"{name} = None").body
        for function in (node for node in ast.walk(tree) if isinstance(node, FUNCTIONS)):
            function.body = ast.parse(body).body
        files[part.name] = ast.unparse(tree).encode()
    return Program(assignment, files)
