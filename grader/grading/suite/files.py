"""A file of the instructor's tests: its tests, their parts, and its steps outside any function.

Each has an id, which the settings store, so these must not change between releases:

    test_lab.py::Tanks.test_fill      a test function or method
    test_lab.py::test_fill__2         its second assert, or the second row of its parameters
    test_lab.py::assert 3             the third statement outside functions that asserts
    test_lab.py::exit 1               the first such statement that only sets the exit status
    test_lab.py::print 1              the first that only prints what it finds
    test_lab.py::loop 1               the first loop that calls each of some functions
"""

from __future__ import annotations

import ast
import builtins
import hashlib
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Union

from grader.grading.model.assignment import Assignment
from grader.grading.model.errors import GraderError
from grader.grading.source.instrument import is_assert, is_future, one_name_each
from grader.grading.source.parsing import (
    bound_names,
    called_name,
    is_docstring,
    is_main_guard,
    name_of,
    own_nodes,
    parsed,
    read_in,
    strings_in,
)

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
RUNNERS = re.compile(
    r"(unittest|pytest)\.main|(doctest\.)?test(mod|file)|.*(TestRunner|TestLoader|makeSuite)\b.*"
)
DOCTESTS = "_doctests.py"  # Ends the name of each file that we make from docstrings.
INNER = f"_inner{DOCTESTS}"
Does = Callable[[list[ast.stmt], Collection[str]], bool]
TestFunction = Union[ast.FunctionDef, ast.AsyncFunctionDef]


def whole_of(part: str) -> str:
    return re.sub(r"__\d+$", "", part)


def file_in(test: str) -> str:
    return test.partition("::")[0]


def script_of(file: str) -> str:
    """Return the id of a file's run as a script."""
    return f"{file}::script"


def is_test_function(node: ast.AST) -> bool:
    if not isinstance(node, FUNCTIONS):
        return False
    fixture = any("fixture" in (called_name(d), name_of(d)) for d in node.decorator_list)
    return node.name.startswith("test") and not fixture


def is_test_class(node: ast.AST) -> bool:
    members = node.body if isinstance(node, ast.ClassDef) else []
    return any(is_test_function(member) or is_test_class(member) for member in members)


def tests_in(body: list[ast.stmt], owner: str = "") -> Iterator[tuple[str, TestFunction]]:
    """Yield each test function that is written out, with its name."""
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from tests_in(node.body, f"{owner}{node.name}.")
        elif isinstance(node, FUNCTIONS) and is_test_function(node):
            yield owner + node.name, node


def starts_a_runner(node: ast.AST) -> bool:
    calls = (part for part in ast.walk(node) if isinstance(part, ast.Call))
    return any(RUNNERS.fullmatch(ast.unparse(call.func)) for call in calls)


def asserts(body: list[ast.stmt], helpers: Collection[str]) -> bool:
    """Return whether a block can fail a test, itself or through one of the helpers."""
    for node in own_nodes(body):
        if isinstance(node, ast.Raise) or (isinstance(node, ast.stmt) and is_assert(node)):
            return True
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in helpers:
            return True
    return False


def prints(body: list[ast.stmt], helpers: Collection[str]) -> bool:
    return any(called_name(node) in ("print", *helpers) for node in own_nodes(body))


def functions_that(does: Does, trees: Iterable[ast.Module]) -> set[str]:
    """Return those that do something, themselves or through another."""
    functions = [n for tree in trees for n in tree.body if isinstance(n, ast.FunctionDef)]
    found: set[str] = set()
    while more := {f.name for f in functions if does(f.body, found)} - found:
        found |= more
    return found


def only_imports(statement: ast.stmt) -> bool:
    """Return whether this is a try that only has a message of its own for an import that fails."""
    if not isinstance(statement, ast.Try) or statement.orelse or statement.finalbody:
        return False
    instead = {name for handler in statement.handlers for name in bound_names(handler.body)}
    imports = all(isinstance(step, IMPORTS) for step in statement.body)
    return imports and instead.isdisjoint(bound_names(statement.body))


def parameters_of(mark: ast.Call) -> list[str]:
    """Return the names that a parametrize mark fills."""
    return " ".join(strings_in(ast.walk(mark.args[0]))).replace(",", " ").split()


class TestFile:
    def __init__(self, name: str, text: str, helpers: Collection[str] = ()) -> None:
        """`helpers` are the functions of other files that assert."""
        try:
            self.tree = parsed(text, name)
        except SyntaxError as error:
            raise GraderError(f"the tests need a newer Python than this one: {error}") from None
        self.name, self.text, self.helpers = name, text, helpers
        self.functions = {
            f"{name}::{own}": node for own, node in tests_in(self.tree.body) if self.is_test(node)
        }
        self.holds_doctests = name.endswith(DOCTESTS) and "doctest_namespace" in text
        self.main = self.main_function()
        self.steps = {step: self.id_of_set_up(step) for step in self.flattened(self.tree.body)}
        self.starters: set[ast.stmt] = set()  # The steps that only set tests going.
        self.checks: dict[str, ast.stmt] = {}  # The steps that are tests.
        self.find_checks()

    @cached_property
    def statements(self) -> list[ast.stmt]:
        """All of them, the outer before the inner."""
        return [node for node in ast.walk(self.tree) if isinstance(node, ast.stmt)]

    def function_called(self, name: str) -> TestFunction | None:
        return next(
            (s for s in self.statements if isinstance(s, FUNCTIONS) and s.name == name), None
        )

    def copy(self) -> TestFile:
        return TestFile(self.name, self.text, self.helpers)

    def is_test(self, function: TestFunction) -> bool:
        """A function such as `test(got, wanted)` is no test, though each call to it is."""
        if function not in self.tree.body or function.decorator_list or not function.args.args:
            return True
        return len(re.findall(rf"(?<![\w.]){function.name}\(", self.text)) == 1

    def main_function(self) -> ast.FunctionDef | None:
        """Return `main` if its body can be taken for the script's own."""
        for top in self.tree.body:
            if isinstance(top, ast.FunctionDef) and top.name == "main":
                leaves = any(isinstance(n, (ast.Return, ast.Global)) for n in own_nodes(top.body))
                return None if leaves else top
        return None

    def flattened(self, body: list[ast.stmt]) -> Iterator[ast.stmt]:
        """Yield the statements that a script runs, with those of its main guard and its `main`."""
        body[:] = [part for statement in body for part in one_name_each(statement)]
        for step in body:
            if isinstance(step, (ast.If, ast.Try)) and (is_main_guard(step) or only_imports(step)):
                yield from self.flattened(step.body)
            elif self.main and body is not self.main.body and is_call_to_main(step):
                yield from self.flattened(self.main.body)
            elif step is not self.main and not (is_future(step) or is_docstring(step)):
                yield step

    def id_of_set_up(self, step: ast.stmt) -> str:
        imported = step.names[0].name if isinstance(step, IMPORTS) else ""
        return f"{self.name}::line {step.lineno}.{step.col_offset}{imported}"

    def find_checks(self) -> None:
        starting = {node.name for node in self.functions.values() if node in self.tree.body}
        helpers = {*self.helpers, *functions_that(asserts, [self.tree])} - starting
        counts, tests = Counter[str](), set(self.functions.values())
        has_asserts = any(
            asserts(block, helpers) for block in [list(self.steps), *(t.body for t in tests)]
        )
        for step in self.steps:
            if isinstance(step, (*IMPORTS, ast.ClassDef)) or step in tests:
                continue
            starts_tests = starts_a_runner(step) or starting & read_in(step)
            if starts_tests and not isinstance(step, ast.Assert):
                self.starters.add(step)
                starting.update(bound_names([step]))
            elif kind := (
                kind_of_check(step, helpers)
                or self.kind_of_print(step, has_asserts)
                or kind_of_loop(step)
            ):
                counts[kind] += 1
                self.steps[step] = f"{self.name}::{kind} {counts[kind]}"
                self.checks[self.steps[step]] = step

    @cached_property
    def printing_functions(self) -> set[str]:
        return functions_that(prints, [self.tree])

    def kind_of_print(self, step: ast.stmt, has_asserts: bool) -> str:
        """Beside asserts, a print is a test only under a condition or inside a helper."""
        if not prints([step], self.printing_functions) or read_in(step) <= set(vars(builtins)):
            return ""
        called = called_name(step.value) if isinstance(step, ast.Expr) else ""
        judges = isinstance(step, ast.If) or called in self.printing_functions
        return "print" if judges or not has_asserts else ""

    @property
    def is_script(self) -> bool:
        """A main guard that only hands over to a test runner would run the same tests again."""
        guarded = any(step not in self.tree.body for step in self.starters)
        asserting = any("::print " not in name for name in self.checks)
        return asserting or (guarded and not any(map(starts_a_runner, self.starters)))

    def table_of(self, test: TestFunction) -> tuple[ast.Call, list[ast.expr]] | None:
        """Return the first parametrize mark whose rows are written out, and those rows."""
        assignments = [top for top in self.tree.body if isinstance(top, ast.Assign)]
        named = {name_of(top.targets[0]): top.value for top in assignments}
        for mark in reversed(test.decorator_list):
            if isinstance(mark, ast.Call) and called_name(mark) == "parametrize" and mark.args[1:]:
                table = mark.args[1]
                if isinstance(table, ast.Name):
                    table = named.get(table.id, table)
                rows = table.elts if isinstance(table, (ast.List, ast.Tuple)) else []
                if rows[1:] and not any(isinstance(row, ast.Starred) for row in rows):
                    return mark, rows
        return None

    def parts_of(self, test: str) -> dict[str, ast.AST]:
        """Return the rows of a test that has a table, and otherwise its statements."""
        function = self.functions[test]
        table = self.table_of(function)
        parts = table[1] if table else [step for step in function.body if not is_docstring(step)]
        return {f"{test}__{number}": part for number, part in enumerate(parts, 1)}

    def split(self, ids: Iterable[str]) -> list[str]:
        """Return the test functions of which some of these are parts."""
        wholes = (whole_of(own) for own in ids if own not in self.functions)
        return [whole for whole in dict.fromkeys(wholes) if whole in self.functions]

    def item_of(self, test: str) -> str:
        """Return what pytest runs for a test: itself, or the function that it is an assert of."""
        for whole in self.split([test]):
            if not self.table_of(self.functions[whole]):
                return whole
        return test

    def node_of(self, test: str) -> ast.stmt | None:
        """A test that is inherited stands in another class. One that a loop makes is nowhere.

        pytest's settings may also make tests of functions with other names.
        """
        written = self.checks.get(test) or self.functions.get(test)
        name = re.split(r"::|\.", test)[-1]
        return written or self.functions.get(whole_of(test)) or self.function_called(name)


def is_call_to_main(step: ast.stmt) -> bool:
    return isinstance(step, ast.Expr) and ast.unparse(step) == "main()"


def kind_of_check(step: ast.stmt, helpers: Collection[str]) -> str:
    if asserts([step], helpers):
        return "assert"
    return "exit" if "exit" in map(called_name, own_nodes([step])) else ""


def kind_of_loop(step: ast.stmt) -> str:
    own = set(bound_names([step.target])) if isinstance(step, ast.For) else set()
    calls = (node for node in own_nodes([step]) if isinstance(node, ast.Call) and not node.args)
    return "loop" if any(getattr(call.func, "id", "") in own for call in calls) else ""


@lru_cache(maxsize=32)
def parsed_files(
    suites: tuple[tuple[str, str], ...], helpers: tuple[tuple[str, str], ...]
) -> Files:
    others = {name: TestFile(name, text) for name, text in helpers if name.endswith(".py")}
    asserting = functions_that(asserts, (file.tree for file in others.values()))
    return others | {name: TestFile(name, text, asserting) for name, text in suites}


Files = dict[str, TestFile]


def files_of(assignment: Assignment) -> Files:
    """Return the files of tests and the modules that help them. Change only a copy of one."""
    return parsed_files(tuple(assignment.suites.items()), tuple(assignment.helpers.items()))


def digest_of_tests(texts: dict[str, str]) -> str:
    return hashlib.sha256(repr(sorted(texts.items())).encode()).hexdigest()[:12]
