"""Record, as a folder loads, what an earlier release did not. `verify --rewrite` stores it."""

from grader.authoring.tests.assertless import assertless, speaks
from grader.authoring.tests.recording import run_everything
from grader.grading.model.assignment import Assignment
from grader.grading.runner import Runner


def with_what_tests_say(assignment: Assignment) -> Assignment:
    unrecorded = [test for test in assignment.graded_tests if test.says is None]
    ids = {test.id for test in assertless(unrecorded, assignment) if speaks(test, assignment)}
    if not ids:
        return assignment
    with Runner() as runner:
        found = run_everything(assignment, runner).stepwise
    says = {test: found[test].tested.said for test in ids & found.keys()}
    functions = [
        function._replace(tests=[t._replace(says=says.get(t.id, t.says)) for t in function.tests])
        for function in assignment.functions
    ]
    return assignment._replace(functions=functions)
