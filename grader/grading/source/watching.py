"""Make copies of a solution that report their branches and comparisons, or that are perturbed."""

from __future__ import annotations

import ast
from typing import Any, NamedTuple

from grader.grading.source.parsing import called_name, is_main_guard, parsed, read_in
from grader.grading.source.program import Program
from grader.grading.source.source import Source

ORDERING = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


class Branch(NamedTuple):
    file: str
    line: int
    missed: str  # Says that it is never taken. Empty for a way that there is no need to take.


class Watched(NamedTuple):
    program: Program
    branches: list[Branch]  # By number.
    comparisons: list[tuple[int, bool]]  # The line of each, and whether it may be a threshold.


def hook(name: str, at: ast.stmt | ast.expr, *arguments: ast.expr) -> ast.Call:
    """Return a call to a function that the child supplies."""
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(arguments), []), at)


def numbered(name: str, number: int, node: ast.expr, *more: int) -> ast.Call:
    return hook(name, node, ast.Constant(number), node, *map(ast.Constant, more))


class Watching(ast.NodeTransformer):
    def __init__(self) -> None:
        self.file = ""
        self.branches = list[Branch]()
        self.comparisons = list[tuple[int, bool]]()

    def fork(self, node: Any, taken: str, passed: str) -> int:
        self.branches += [Branch(self.file, node.lineno, missed) for missed in (taken, passed)]
        return len(self.branches) - 2

    def visit_test(self, node: Any) -> Any:
        if is_main_guard(node) or (isinstance(node, ast.While) and not read_in(node.test)):
            node.body = list(map(self.visit, node.body))
            return node
        self.generic_visit(node)
        number = self.fork(node.test, "is never true", "is never false")
        node.test = numbered("__branch__", number, node.test)
        return node

    visit_If = visit_While = visit_IfExp = visit_test

    def visit_For(self, node: ast.For) -> ast.For:
        self.generic_visit(node)
        number = self.fork(node, "never has anything to go through", "never gets to its end")
        node.iter = numbered("__each__", number, node.iter)
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.comprehension:
        self.generic_visit(node)
        for place, test in enumerate(node.ifs):
            number = self.fork(test, "is never true", "is never false")
            node.ifs[place] = numbered("__branch__", number, test)
        return node

    def entering(self, node: Any, missed: str) -> Any:
        """A docstring stays first, since a test may look for it."""
        self.generic_visit(node)
        step = ast.Expr(hook("__branch__", node, ast.Constant(self.fork(node, missed, ""))))
        documented = isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None
        node.body.insert(int(documented), step)
        return node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> Any:
        return self.entering(node, "never catches anything")

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        abstract = any("abstract" in ast.unparse(mark) for mark in node.decorator_list)
        return self.entering(node, "" if abstract else "is never called")

    def visit_Compare(self, node: ast.Compare) -> ast.Compare:
        self.generic_visit(node)
        sides = [node.left, *node.comparators]
        plain = not all(isinstance(side, (ast.Subscript, ast.Call)) for side in sides)
        for index, sign in enumerate(node.ops):
            if not isinstance(sign, (ast.Is, ast.IsNot)):
                place, searches = len(self.comparisons), isinstance(sign, (ast.In, ast.NotIn))
                self.comparisons.append((node.lineno, isinstance(sign, ORDERING) and plain))
                sides[index] = numbered("__side__", place, sides[index], 0)
                sides[index + 1] = numbered("__side__", place, sides[index + 1], 1 + searches)
        node.left, *node.comparators = sides
        return node

    def visit_Call(self, node: ast.Call) -> ast.Call:
        """min and max compare too, and so set many a threshold."""
        self.generic_visit(node)
        plain = not any(isinstance(argument, ast.Starred) for argument in node.args)
        if called_name(node) in ("min", "max") and len(node.args) == 2 and plain:
            place = len(self.comparisons)
            self.comparisons.append((node.lineno, True))
            node.args = [numbered("__side__", place, side, n) for n, side in enumerate(node.args)]
        return node


class Perturbing(ast.NodeTransformer):
    def perturbed(self, node: Any) -> Any:
        self.generic_visit(node)
        return hook("__perturbed__", node, node)

    visit_BinOp = visit_Set = visit_SetComp = perturbed

    def visit_Call(self, node: ast.Call) -> Any:
        if called_name(node) in ("round", "format"):
            for place, argument in enumerate(node.args):
                if not isinstance(argument, ast.Starred):
                    node.args[place] = hook("__perturbed__", argument, argument, ast.Constant(True))
        return self.perturbed(node)

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.FormattedValue:
        self.generic_visit(node)
        if node.format_spec:
            node.value = hook("__perturbed__", node.value, node.value, ast.Constant(True))
        return node

    def visit_arg(self, node: ast.arg) -> ast.arg:
        return node  # Its annotation is never run.


def rewritten(source: Source, change: ast.NodeTransformer) -> bytes:
    tree = change.visit(parsed(source.text, source.name))
    return ast.unparse(ast.fix_missing_locations(tree)).encode()


def watched(solution: Program) -> Watched:
    watching, files = Watching(), {}
    for part in solution.parts:
        watching.file = part.name
        files[part.name] = rewritten(part, watching)
    return Watched(Program(solution.assignment, files), watching.branches, watching.comparisons)


def perturbed(solution: Program) -> Program:
    files = {part.name: rewritten(part, Perturbing()) for part in solution.parts}
    return Program(solution.assignment, files)
