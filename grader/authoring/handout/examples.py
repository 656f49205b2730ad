"""Choose the shown checks that the handout gives as examples."""

import ast
import random
from collections.abc import Iterator
from itertools import groupby

from grader.authoring.handout.starter import literal
from grader.grading.model.assignment import Assignment, Function
from grader.grading.model.check import Case, Test, call_text
from grader.grading.run.solution import solution_runner
from grader.grading.runner import Runner
from grader.grading.score.draws import draws_of
from grader.grading.source.parsing import lines_of_node, parameters_in
from grader.grading.source.source import Source
from grader.grading.suite.assertions import calls_in, expected_error
from grader.grading.suite.excerpts import excerpt
from grader.grading.suite.files import FUNCTIONS, files_of

MOST_LINES = 12
LONGEST = 600


def shared_fixtures(test: Test, assignment: Assignment) -> Iterator[str]:
    """Yield those of a conftest.py that a test takes."""
    files = files_of(assignment)
    node = files[test.file].node_of(test.id)
    for name in parameters_in(ast.walk(node.args)) if isinstance(node, FUNCTIONS) else ():
        for file in (file for file in files.values() if file.name.endswith("conftest.py")):
            if fixture := file.function_called(name):
                yield ast.unparse(fixture)


def examples_of(function: Function, assignment: Assignment) -> tuple[list[tuple[str, str]], str]:
    """Return calls with their results, and code for what a call cannot show. All are short."""
    calls, blocks = [], []
    for test in (test for test in function.numbered_tests if not test.hidden):
        code = excerpt(files_of(assignment)[test.file], test.id)
        code = "\n".join([*shared_fixtures(test, assignment), code]) if code else ""
        own = list(calls_in(test)) if "\n" not in code else []
        calls += own
        if code and not own and code.count("\n") < MOST_LINES and len(code) <= LONGEST:
            blocks.append(code)
    calls += [call for call in function.calls if not call.hidden]
    texts = [(call_text(function.name, c.args, literal), literal(c.returns)) for c in calls]
    short = [text for text in texts if len("".join(text)) <= LONGEST]
    errors = [code for code in blocks if any(map(expected_error, Source("", code.encode()).nodes))]
    usual = [] if short else [code for code in blocks if code not in errors]
    return short[:1], "\n\n".join(usual[:1] + errors[:1])


def is_draw(call: ast.Call) -> bool:
    return ast.unparse(call.func).removeprefix("random.") in random.__all__


def order_of_draws(assignment: Assignment, case: Case | None, runner: Runner) -> list[str]:
    """Return the solution's calls to `random`, in the order in which a case first makes them."""
    runs = solution_runner(assignment, runner)
    written = [call for part in runs.program.parts for call in part.calls if is_draw(call)]
    written.sort(key=lambda call: (call.lineno, call.col_offset))
    draws = draws_of(runs, case) if case and written else []
    lines = {place: line for place, line, _ in draws}.values()  # A loop draws often at one place.
    made = [call for line, _ in groupby(lines) for call in written if line in lines_of_node(call)]
    never_made = [call for call in written if call.lineno not in lines]
    return list(map(ast.unparse, made + never_made))
