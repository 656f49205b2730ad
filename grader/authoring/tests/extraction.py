"""Write the tests that stand inside a solution, as doctests or as asserts, into a file of tests."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from grader.grading.model.assignment import module_name
from grader.grading.model.errors import GraderError
from grader.grading.source.instrument import is_assert
from grader.grading.source.parsing import (
    DEFINITIONS,
    bound_names,
    called_name,
    is_docstring,
    is_main_guard,
    lines_of_node,
    names_in,
    own_nodes,
    parameters_in,
)
from grader.grading.source.source import Source
from grader.grading.suite.doctests import doctest_file, example_text, examples_in
from grader.grading.suite.files import IMPORTS, is_test_class, is_test_function

READING = {"input", "argv", "stdin", "parse_args"}
FLAGS = {"NORMALIZE_WHITESPACE", "IGNORE_EXCEPTION_DETAIL", "DONT_ACCEPT_TRUE_FOR_1"}
STARTING = {"main", "print", "testmod", "exit"}


def mentions(node: ast.AST) -> set[str]:
    nodes = list(ast.walk(node))
    return names_in(nodes).union(parameters_in(nodes))


def docstrings(source: Source) -> Iterator[tuple[str, str]]:
    holders: list[tuple[str, Any]] = [("", source.tree), *source.classes.items()]
    holders += [*source.functions.items(), *source.methods]
    for name, node in sorted(holders, key=lambda holder: holder[0]):
        if ">>>" in (text := ast.get_docstring(node) or ""):
            yield name or "module", text


def inner_docstrings(
    body: list[ast.stmt], owners: tuple[str, ...] = ()
) -> Iterator[tuple[str, str]]:
    """Yield those of each class that stands in another, and of async functions."""
    for node in body:
        if isinstance(node, (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)):
            names, is_class = (*owners, node.name), isinstance(node, ast.ClassDef)
            inner = len(names) + is_class > 2 or isinstance(node, ast.AsyncFunctionDef)
            if inner and ">>>" in (text := ast.get_docstring(node) or ""):
                yield ".".join(names), text
            yield from inner_docstrings(node.body if is_class else [], names)


def is_expression(example: Any) -> bool:
    body = Source("example", example.source.encode()).tree.body
    return all(isinstance(s, ast.Expr) for s in body) and not re.search(r"\b_\b|:=", example.source)


def doctests(docstrings: list[tuple[str, str]], modules: list[str], source: Source) -> str:
    """Return a file with a test for each docstring or, if they only show values, for each example.

    Any of doctest's options for comparing that the source names is on.
    """
    tests, names = dict[str, str](), set[str]()
    for name, docstring in docstrings:
        try:
            examples = examples_in(docstring)
        except ValueError as error:
            raise GraderError(f"a doctest of {source.name} cannot be read: {error}") from None
        texts = [example_text(example.source, example.want) for example in examples]
        name = "test_" + re.sub(r"\W", "_", name)
        while name in names:  # A property shares its name with its setter.
            name += "_"
        names.add(name)
        if texts[1:] and all(map(is_expression, examples)):
            tests |= {f"{name}__{number}": text for number, text in enumerate(texts, 1)}
        elif texts:
            tests[name] = "".join(texts)
    return doctest_file(tests, modules, sorted(FLAGS & names_in(source.nodes)))


def is_test(top: ast.stmt) -> bool:
    """A solution may well have a `test_score(answers)` of its own."""
    if isinstance(top, ast.FunctionDef) and parameters_in(ast.walk(top.args)):
        return False
    named = is_test_function(top) or is_test_class(top)
    return named and any(isinstance(n, ast.stmt) and is_assert(n) for n in ast.walk(top))


def has_assert(statement: ast.stmt) -> bool:
    return any(isinstance(node, ast.Assert) for node in own_nodes([statement]))


def loose_tests(source: Source, steps: list[ast.stmt]) -> list[ast.stmt]:
    """Return the asserts among these statements, and what is done only to prepare for them."""
    working = [top for top in source.tree.body if isinstance(top, DEFINITIONS) and not is_test(top)]
    theirs = set[str]().union(*map(mentions, working))
    calling = {getattr(top, "name", "") for top in working}
    found: list[ast.stmt] = []
    waiting: list[ast.stmt] = []
    for step in steps:
        if mentions(step) & READING:  # From here on an assert checks the input, and tests nothing.
            break
        if has_assert(step):
            found, waiting = found + waiting + [step], []
        elif names_in(own_nodes([step])) & STARTING:
            continue
        elif not theirs.intersection(bound_names([step])):
            waiting.append(step)
    used = set[str]().union(*(mentions(step) for step in steps if step not in found))
    found = [
        step for step in found if has_assert(step) or not used.intersection(bound_names([step]))
    ]
    return found if any(calling & mentions(step) for step in found) else []


def tests_inside(source: Source) -> list[ast.stmt]:
    """Return the statements of a solution that only test it."""
    tests = list(filter(is_test, source.tree.body))
    steps: list[ast.stmt] = []
    for top in source.tree.body:
        steps += top.body if isinstance(top, ast.If) and is_main_guard(top) else [top]
    steps = [step for step in steps if not isinstance(step, (*DEFINITIONS, *IMPORTS))]
    steps = [step for step in steps if not is_docstring(step)]
    names = {getattr(test, "name", "") for test in tests}
    calls = [step for step in steps if called_name(getattr(step, "value", step)) in names]
    calls += [step for step in steps if tests and ast.unparse(step).startswith("unittest.main")]
    loose = loose_tests(source, [step for step in steps if step not in calls])
    return sorted([*tests, *calls, *loose], key=lambda statement: statement.lineno)


def asserts_file(source: Source, tests: list[ast.stmt]) -> str:
    names = set[str]().union(*map(mentions, tests)) & source.top_names - set(bound_names(tests))
    lines = [f"from {module_name(source.name)} import {name}" for name in sorted(names)]
    return "\n".join([*lines, *map(ast.unparse, tests)]) + "\n"


def without(source: Source, statements: list[ast.stmt]) -> str:
    """Every other line keeps its number."""
    lines = list(source.lines)
    for statement in statements:
        marks = getattr(statement, "decorator_list", [])
        for line in (line for node in [*marks, statement] for line in lines_of_node(node)):
            lines[line - 1] = ""
        if statement.col_offset:
            before = source.lines[statement.lineno - 1][: statement.col_offset]
            lines[statement.lineno - 1] = f"{before}pass"
    return "\n".join(lines)
