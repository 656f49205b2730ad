"""Choose which tests are hidden."""

from collections import Counter
from collections.abc import Collection, Mapping

from grader.authoring.secrecy.values import SharedValues
from grader.authoring.summary import some
from grader.authoring.tests.recording import Recording
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Test
from grader.grading.run.solution import solution_runner
from grader.grading.runner import Runner
from grader.grading.sandbox.records import Traced
from grader.grading.suite.cutting import shown_part
from grader.grading.suite.files import files_of, whole_of
from grader.grading.suite.tasks import steps_for, task_for
from grader.grading.suite.verdicts import SuiteRun


def with_hidden(assignment: Assignment, hidden: Collection[str]) -> Assignment:
    functions = [
        function._replace(tests=[t._replace(hidden=t.id in hidden) for t in function.tests])
        for function in assignment.functions
    ]
    return assignment._replace(functions=functions)


def half_of(
    assignment: Assignment, groups: Mapping[str, set[str]], in_sequence: Collection[str]
) -> set[str]:
    """Return every second test of each function or, if each builds on the last, its later half.

    The tests of a group count as one, and are hidden only if that suits each of their functions.
    """
    files, shown = files_of(assignment), set[str]()
    # Classes that inherit a test share its text, so it cannot be hidden for only one of them.
    nodes = {test.id: files[test.file].node_of(test.id) for test in assignment.graded_tests}
    sharing = Counter(nodes[test] for test in set(map(whole_of, nodes)) & nodes.keys())
    for function in assignment.functions:
        firsts = list(dict.fromkeys(min(groups[test.id]) for test in function.tests))
        for place, first in enumerate(firsts):
            later = 2 * place >= len(firsts) if function.name in in_sequence else place % 2
            if not (later and nodes[first] and sharing[nodes[first]] < 2):
                shown |= groups[first]
    return nodes.keys() - shown


def needing_hidden(assignment: Assignment, found: Recording, runner: Runner) -> list[Test]:
    """Return the shown tests that fail without the hidden ones, or that only look back at one."""
    shown = [test for test in assignment.graded_tests if not test.hidden]
    hidden = {test.id for test in assignment.graded_tests if test.hidden}
    if not shown:
        return []
    cut, ids = shown_part(assignment), [test.id for test in shown]
    suite = SuiteRun(solution_runner(cut, runner), ids, task_for(cut, ids))
    files = files_of(assignment)

    def looks_back(test: Test) -> bool:
        """`assert data == [3, 1]` passes by itself, but is about the call in an earlier assert."""
        calls_nothing = not found.traces.get(test.id, Traced()).called
        return calls_nothing and not hidden.isdisjoint(steps_for(files[test.file], test.id))

    return [t for t in shown if not (run := suite.outcome(t.id)) or not run.passed or looks_back(t)]


def hiding(
    assignment: Assignment, listed: dict[str, bool], found: Recording, runner: Runner
) -> Assignment:
    """Hide half of the tests, unless the instructor has said which.

    A test that was `listed` before stays as it was, unless it now needs one that is hidden.
    """
    marked = {test.id for test in found.tests if test.hidden or listed.get(test.id)}
    has_chosen = any(
        "visibility" in test.gradescope or (test.hidden and "hide_errors" not in test.gradescope)
        for test in found.tests
    )
    free = set() if has_chosen else {test.id for test in found.tests} - listed.keys()
    groups = SharedValues(assignment, [test.id for test in found.tests]).groups() if free else {}

    def chosen(in_sequence: Collection[str]) -> set[str]:
        half = half_of(assignment, groups, in_sequence) if free else set()
        alone = {test for test in half if groups[test] <= free}
        return marked | alone | {test for test in free if groups[test] & marked}

    hidden = chosen(())
    if needing := needing_hidden(with_hidden(assignment, hidden), found, runner):
        hidden = chosen({test.function for test in needing})
        while needing := needing_hidden(with_hidden(assignment, hidden), found, runner):
            hidden |= {test.id for test in needing}
            hidden |= {test for test in free if groups[test] & hidden}
    if together := [t.id for t in found.tests if t.id in free - hidden and groups[t.id] - {t.id}]:
        found.notes.append(f"shown together, as they share a set-up or a table: {some(together)}")
    return with_hidden(assignment, hidden)
