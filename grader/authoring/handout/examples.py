"""Choose the shown checks that the handout gives as examples."""

import ast
import builtins
import re
from collections.abc import Iterator

from grader.authoring.handout.starter import literal
from grader.grading.model.assignment import Assignment, Function
from grader.grading.model.check import Test, call_text
from grader.grading.source.parsing import (
    bound_names,
    imported_modules,
    is_docstring,
    name_of,
    parameters_in,
)
from grader.grading.source.source import Source
from grader.grading.suite.assertions import calls_in, expected_error
from grader.grading.suite.cutting import mentions
from grader.grading.suite.excerpts import excerpt
from grader.grading.suite.files import FUNCTIONS, IMPORTS, TestFunction, files_of

MOST_LINES = 12
LONGEST = 600
RAISES = "# raises"


def fixture_steps(fixture: TestFunction) -> list[ast.stmt]:
    """Return its work as plain steps, which leave its value under its name."""
    steps = [step for step in fixture.body if not is_docstring(step)]
    for place, step in enumerate(steps):
        value = step.value if isinstance(step, (ast.Return, ast.Expr)) else None
        if isinstance(value, ast.Yield):
            value = value.value
        elif not isinstance(step, ast.Return):
            continue
        named = f"{fixture.name} = {ast.unparse(value)}" if value else ""
        return steps[:place] + (
            [] if name_of(value or step) == fixture.name else ast.parse(named).body
        )
    return steps


def shared_fixtures(test: Test, assignment: Assignment) -> Iterator[str]:
    """Yield those of a conftest.py that a test takes."""
    files = files_of(assignment)
    node = files[test.file].node_of(test.id)
    for name in parameters_in(ast.walk(node.args)) if isinstance(node, FUNCTIONS) else ():
        for file in (file for file in files.values() if file.name.endswith("conftest.py")):
            if fixture := file.function_called(name):
                yield ast.unparse(fixture)


def plain_lines(steps: list[ast.stmt]) -> Iterator[str]:
    """Yield the steps as they are written with no test runner."""
    for step in steps:
        expecting = expected_error(step)
        if isinstance(step, FUNCTIONS) and "fixture" in mentions(step):
            yield from plain_lines(fixture_steps(step))
        elif expecting and expecting.args:
            error, *rest = map(ast.unparse, expecting.args)
            if isinstance(step, ast.With):
                *before, last = plain_lines(step.body)
            else:
                before, last = [], call_text("".join(rest[:1]), rest[1:], str)
            yield from [*before, f"{last}  {RAISES} {error}"]
        else:
            yield ast.unparse(step)


def runnable(test: Test, assignment: Assignment) -> str:
    """Return a test as code that runs beside the student's own, or nothing if it would not."""
    file = files_of(assignment)[test.file]
    code = excerpt(file, test.id)
    if file.holds_doctests or not code:
        return code
    steps = ast.parse("\n".join([*shared_fixtures(test, assignment), code])).body
    source = Source("example", "\n".join(plain_lines(steps)).encode())
    known = {*vars(builtins), *bound_names(source.nodes), *parameters_in(source.nodes)}
    known |= {function.name for function in assignment.functions}
    lacking, imports = source.names_read - known, []
    for step in (step for step in file.steps if isinstance(step, IMPORTS)):
        modules = set(imported_modules(step))
        if lacking.intersection(bound_names([step])) and modules.isdisjoint(helpers_of(assignment)):
            imports.append(ast.unparse(step))
            lacking.difference_update(bound_names([step]))
    return "" if lacking or source.error else "\n".join([*imports, source.text])


def helpers_of(assignment: Assignment) -> set[str]:
    """Return the modules that the tests have and students do not."""
    return {"gradescope_utils", *re.split(r"[/. ]", " ".join(files_of(assignment)))}


def examples_of(function: Function, assignment: Assignment) -> tuple[list[tuple[str, str]], str]:
    """Return calls with their results, and code for what a call cannot show. All are short."""
    calls, blocks = [], []
    for test in (test for test in function.numbered_tests if not test.hidden):
        code = runnable(test, assignment)
        is_one_line = "\n" not in excerpt(files_of(assignment)[test.file], test.id)
        own = list(calls_in(test)) if is_one_line else []
        calls += own
        if code and not own and code.count("\n") < MOST_LINES and len(code) <= LONGEST:
            blocks.append(code)
    calls += [call for call in function.calls if not call.hidden]
    texts = [(call_text(function.name, c.args, literal), literal(c.returns)) for c in calls]
    short = [text for text in texts if len("".join(text)) <= LONGEST]
    errors = [code for code in blocks if RAISES in code]
    usual = [] if short else [code for code in blocks if code not in errors]
    return short[:1], "\n\n".join(usual[:1] + errors[:1])
