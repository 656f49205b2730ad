"""Make a check of each line of a test that is only a list of asserts, and of each row of a table.

Each part then earns its own points, and half of them can be hidden. The parts of `test_x` are
called `test_x__1`, `test_x__2` and so on.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from copy import copy

from grader.grading.source.instrument import is_assert
from grader.grading.source.parsing import called_name, is_docstring, name_of, parameters_in
from grader.grading.source.selection import is_called_for_itself, is_test_function, mentions

MOST_PARTS = 500


def stands_alone(step: ast.stmt) -> bool:
    """Return whether this is an assert that keeps nothing for the next, in a name or in `self`."""
    for node in ast.walk(step):
        if isinstance(getattr(node, "ctx", None), ast.Store):
            return False
        own = isinstance(node, ast.Attribute) and name_of(node.value) == "self"
        if own and not name_of(node).startswith("assert"):
            return False
    return is_assert(step)


def by_assert(test: ast.FunctionDef) -> Iterator[ast.FunctionDef]:
    steps = [step for step in test.body if not is_docstring(step)]
    plain = parameters_in(ast.walk(test.args)) in ([], ["self"]) and not test.decorator_list
    if plain and steps[1:] and all(map(stands_alone, steps)):
        for step in steps:
            part = copy(test)
            part.body = [step]
            yield part


def by_row(
    test: ast.FunctionDef, mark: ast.Call, rows: list[ast.expr]
) -> Iterator[ast.FunctionDef]:
    if any(isinstance(row, ast.Starred) for row in rows):
        return
    settings = [keyword for keyword in mark.keywords if keyword.arg != "ids"]
    for row in rows:
        one_row = ast.Call(mark.func, [mark.args[0], ast.List([row], ast.Load())], settings)
        part = copy(test)
        part.decorator_list = [one_row if own is mark else own for own in test.decorator_list]
        yield part


class Splitter:
    def __init__(self, tree: ast.Module, text: str) -> None:
        self.tree, self.words = tree, Counter(re.findall(r"\w+", text))
        # What a set-up does happens once for a test, and would happen again for each part.
        self.has_set_up = any(map(is_called_for_itself, tree.body))
        self.spent: list[ast.stmt] = []

    def rows_of(self, table: ast.expr) -> list[ast.expr]:
        """A table may have a name, if nothing else uses it."""
        if isinstance(table, ast.Name) and self.words[table.id] == 2:
            for top in self.tree.body:
                if isinstance(top, ast.Assign) and name_of(top.targets[0]) == table.id:
                    rows = self.rows_of(top.value)
                    if not 1 < len(rows) <= MOST_PARTS or any(map(mentions_a_name, rows)):
                        return []
                    self.spent.append(top)
                    return rows
        return table.elts if isinstance(table, (ast.List, ast.Tuple)) else []

    def parts_of(self, test: ast.FunctionDef, has_set_up: bool) -> list[ast.FunctionDef]:
        parts = [] if has_set_up else list(by_assert(test))
        for mark in reversed(test.decorator_list):
            if isinstance(mark, ast.Call) and called_name(mark) == "parametrize" and mark.args[1:]:
                parts = parts or list(by_row(test, mark, self.rows_of(mark.args[1])))
        if not 1 < len(parts) <= MOST_PARTS:
            return [test]
        for number, part in enumerate(parts, 1):
            part.name = f"{test.name}__{number}"
        return parts

    def split(self, body: list[ast.stmt]) -> list[ast.stmt]:
        has_set_up = self.has_set_up or any(map(is_called_for_itself, body))
        done: list[ast.stmt] = []
        for top in body:
            if isinstance(top, ast.FunctionDef) and is_test_function(top):
                done += self.parts_of(top, has_set_up)
                continue
            if isinstance(top, ast.ClassDef) and self.is_by_itself(top):
                top.body = self.split(top.body)
            done.append(top)
        return [top for top in done if top not in self.spent]

    def is_by_itself(self, tests: ast.ClassDef) -> bool:
        """Among classes that inherit, one test may take the place of another with its name."""
        classes = [top for top in self.tree.body if isinstance(top, ast.ClassDef)]
        inherited = any(tests.name in map(name_of, other.bases) for other in classes)
        return not inherited and all(name_of(base) == "TestCase" for base in tests.bases)


def mentions_a_name(row: ast.expr) -> bool:
    """Such a row could mean something else further down the file."""
    return isinstance(row, ast.Starred) or bool(mentions(row) - {""})


def split_tests(tree: ast.Module, text: str) -> ast.Module:
    return ast.Module(Splitter(tree, text).split(tree.body), [])
