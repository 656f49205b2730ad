"""Where the instructor's tests use a constant's name, a student may give it any value."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from grader.grading.model.assignment import Assignment
from grader.grading.source.parsing import called_name, read_in
from grader.grading.source.program import solution_of
from grader.grading.source.source import Source
from grader.grading.suite.excerpts import own_steps
from grader.grading.suite.files import files_of


def constants_of(source: Source) -> Iterator[tuple[str, object]]:
    for top in (top for top in source.tree.body if isinstance(top, ast.Assign)):
        with suppress(ValueError, TypeError):
            if isinstance(top.value, ast.Call) and called_name(top.value) == "range":
                value = range(*map(ast.literal_eval, top.value.args))
            else:
                value = ast.literal_eval(top.value)
            if isinstance(target := top.targets[0], ast.Tuple):
                yield from zip(map(ast.unparse, target.elts), value)
            else:
                yield ast.unparse(target), value


class Naming(ast.NodeTransformer):
    """Puts a name for each value that is one of the constants."""

    def __init__(self, names: dict[str, str]) -> None:
        self.names = names

    def visit(self, node: ast.AST) -> ast.AST:
        name = self.names.get(ast.unparse(node)) if isinstance(node, ast.expr) else None
        return ast.Name(name) if name else self.generic_visit(node)


class Constants:
    def __init__(self, function: str, assignment: Assignment) -> None:
        self.function, files = function.rpartition(".")[2], files_of(assignment)
        tests = assignment.function(function).tests
        steps = [step for test in tests for step in own_steps(files[test.file], test.id)]
        nodes = [node for step in steps for node in ast.walk(step)]
        named = {word for text in assignment.test_code for word in read_in(ast.parse(text))}
        named |= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        pairs = (pair for part in solution_of(assignment).parts for pair in constants_of(part))
        self.names = {repr(value): name for name, value in pairs if name in named}
        self.places, in_calls = set[int](), set[ast.AST]()
        for call in (
            n for n in nodes if isinstance(n, ast.Call) and called_name(n) == self.function
        ):
            self.places |= {n for n, given in enumerate(call.args) if self.has_one(given)}
            in_calls.update(ast.walk(call))
        self.in_results = any(self.is_one(node) for node in nodes if node not in in_calls)

    def is_one(self, node: ast.AST) -> bool:
        return (getattr(node, "id", "") or getattr(node, "attr", "")) in self.names.values()

    def has_one(self, node: ast.AST) -> bool:
        return any(map(self.is_one, ast.walk(node)))

    def in_result(self, value: ast.expr) -> str:
        return ast.unparse(Naming(self.names).visit(value) if self.in_results else value)

    def in_call(self, text: str) -> str:
        call = ast.parse(text, mode="eval").body
        if not (self.places and isinstance(call, ast.Call)):
            return text
        for place in self.places & set(range(len(call.args))):
            call.args[place] = Naming(self.names).visit(call.args[place])  # type: ignore[call-overload]
        return ast.unparse(call)
