"""What may be unfair about a sound assignment. Students should be told all that is graded."""

import ast
from collections.abc import Iterator

from grader.authoring.handout.outlines import is_abstract
from grader.authoring.summary import some
from grader.grading.assess.traces import traces_of
from grader.grading.model.assignment import PROGRAM, Assignment
from grader.grading.model.check import Test
from grader.grading.run.solution import solution_runner
from grader.grading.runner import Runner
from grader.grading.source.parsing import constants_in, names_in
from grader.grading.source.program import solution_of, supplied_names
from grader.grading.source.source import Source
from grader.grading.suite.assertions import assertions_in
from grader.grading.suite.doctests import docstring_of, examples_in
from grader.grading.text import listed


def unexercised(assignment: Assignment, runner: Runner) -> list[str]:
    runs = solution_runner(assignment, runner)
    solution = runs.program
    if any("subprocess" in text for text in assignment.test_code):
        return []  # We cannot follow a test into another process.
    reached = {name for trace in traces_of(runs, assignment.checks) for name in trace.entered}
    reached |= supplied_names(assignment)
    written = [name for name, node in solution.routines.items() if not is_abstract(node)]
    return [name for name in written if name not in reached]


def undescribed(assignment: Assignment, handout: str) -> list[str]:
    """A special method needs no words of its own, nor does one that the handout speaks of."""
    names = [f.name for f in assignment.functions if f.checks and not f.about and f.name != PROGRAM]
    bare = {name: name.rpartition(".")[2] for name in names}
    return [name for name in names if not bare[name].startswith("__") and bare[name] not in handout]


def values_expected_exactly(test: Source) -> Iterator[str]:
    """Yield what its doctests show, and what its asserts compare with ==, short of any call."""
    for example in examples_in(docstring_of(next(iter(test.tree.body), None))):
        if "..." not in example.want:
            yield example.want
    for relation, sides in (one for node in test.nodes for one in assertions_in(node)):
        for side in sides:
            has_call = any(isinstance(node, ast.Call) for node in ast.walk(side))
            if relation == "==" and not has_call and "approx" not in test.text:
                yield ast.unparse(side)


def compares_floats(test: Test, assignment: Assignment) -> bool:
    """A half or a quarter is exact however it is worked out, and so is what has been rounded."""
    function = solution_of(assignment).routines.get(test.function)
    code = Source("", test.code.encode())
    if "round" in names_in([*code.nodes, *(ast.walk(function) if function else ())]):
        return False
    expected = Source("", "\n".join(values_expected_exactly(code)).encode())
    return any(type(value) is float and value * 1024 % 1 for value in constants_in(expected.nodes))


def cautions(assignment: Assignment, handout: str, runner: Runner) -> Iterator[str]:
    if names := unexercised(assignment, runner):
        yield f"nothing exercises {listed(names)}: students need not write it, and it earns nothing"
    if names := undescribed(assignment, handout):
        yield f"students get no description of {some(names)}: add a docstring, or an `about`"
    answers = {repr((case.expected, case.written, case.status)) for case in assignment.cases}
    if len(answers) == 1 and assignment.cases[1:]:
        yield "every case has the same answer, so a program that only prints it passes them all"
    if names := [test.id for test in assignment.graded_tests if compares_floats(test, assignment)]:
        advice = "Another right formula may differ in the last digit: use pytest.approx or round"
        verb = "compares" if len(names) == 1 else "compare"
        yield f"{some(names)} {verb} floats exactly. {advice}"
