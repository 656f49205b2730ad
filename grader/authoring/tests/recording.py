"""Run the instructor's tests on the solution, to learn which of them can be graded."""

import re
from typing import Any, NamedTuple

from grader.authoring.settings import DECORATORS
from grader.authoring.tests.assertless import assertless, compares, returns, speaks, stubbed
from grader.authoring.tests.listing import notes_on, written_tests
from grader.authoring.tests.reading import Suites, as_written, hidden_files
from grader.grading.assess.traces import by_test, traced_names
from grader.grading.model.assignment import Assignment, Function
from grader.grading.model.check import Test
from grader.grading.model.result import rounded
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.solution import solution_runner
from grader.grading.runner import Runner
from grader.grading.sandbox.jobs import is_check
from grader.grading.sandbox.records import Traced, Wrote
from grader.grading.source.program import solution_of
from grader.grading.suite.failures import failure_of
from grader.grading.suite.files import file_in, files_of, script_of, whole_of
from grader.grading.suite.running import TestRun, run_tests
from grader.grading.suite.sentences import in_words
from grader.grading.suite.tasks import in_pytests_order, task_for
from grader.grading.suite.verdicts import SuiteRun
from grader.grading.text import clip

FAILURE = re.compile(r"(?m)^\W*FAIL(ED|URE)?\b(?!\W*0\b)")


class Recording(NamedTuple):
    tests: list[Test]  # Those that pass, in the order in which they run.
    traces: dict[str, Traced]  # By id.
    failing: dict[str, str]  # With the error. A whole file goes by its name.
    skipped: list[str]
    idle: list[str]  # Those that cannot fail.
    notes: list[str]
    written: set[str]  # The files that the tests write.


def runs_for(assignment: Assignment, runner: Runner) -> ProgramRunner:
    """Until the tests have been run, anything in the solution may turn out to be graded."""
    every = [Function(name, [], "", [], 0) for name in solution_of(assignment).homes]
    return solution_runner(assignment._replace(functions=every), runner)


def run_everything(assignment: Assignment, runner: Runner) -> SuiteRun:
    files, leaves_out = files_of(assignment), assignment.checking.leaves_out
    names = [name for name in assignment.suites if not leaves_out(name)]
    ids = [test for name in names for test in written_tests(files[name]) if not leaves_out(test)]
    runs = runs_for(assignment, runner)
    task = task_for(runs.assignment, ids)._replace(collected=in_pytests_order(names))
    return SuiteRun(runs, ids, task)


def tests_found(name: str, suite: SuiteRun) -> list[str]:
    """Those that pytest ran include any that are inherited, or made as the file loads."""
    file, leaves_out = suite.files[name], suite.assignment.checking.leaves_out
    written = [test for test in suite.ids if file_in(test) == name and suite.outcome(test)]
    ran = [test for test in suite.found if file_in(test) == name and is_check(test)]
    wholes = {name, script_of(name), *file.split(written)}
    found = dict.fromkeys([*(test for test in written if test in file.checks), *ran, *written])
    return [test for test in found if test not in wholes and not leaves_out(test)]


def why(test: Test, run: TestRun, assignment: Assignment) -> str:
    ending, raised = run.ending, run.tested.raised
    if ending.hit_limit:
        return f"it is stopped at a limit ({ending.kind})"
    in_a_test = run.tested.name in (test.id, whole_of(test.id)) and not ending.frames
    if in_a_test and (words := in_words(failure_of(test, run, assignment))):
        return words
    place = "".join(f" ({frame.file}, line {frame.line})" for frame in ending.frames[-1:])
    return clip(f"{raised.error}: {raised.message}".strip(": ") or "it stops") + place


def as_decorated(test: Test, decorators: dict[str, Any], ids: list[str]) -> Test:
    """The rows of a test share its weight. One for the leaderboard has none, as on Gradescope."""
    own = {key: value for key, value in decorators.items() if key in DECORATORS}
    if "leaderboard_column" in own:
        own["weight"] = 0
    elif "weight" in own:
        rows = list(map(whole_of, ids)).count(whole_of(test.id))
        own["weight"] = rounded(own["weight"] / rows, 10)
    if "tags" in own:
        own["tags"] = list(map(str, own["tags"]))
    secret = own.get("visibility", "visible") != "visible" or "hide_errors" in own
    return test._replace(gradescope=own, hidden=secret or (test.hidden and "visibility" not in own))


def settle_weights(found: Recording) -> None:
    """Beside tests that have a weight, Gradescope gives nothing for one that has none."""
    if any(test.gradescope.get("weight") for test in found.tests):
        found.tests[:] = [t._replace(gradescope={"weight": 0, **t.gradescope}) for t in found.tests]


def settle_assertless(suite: SuiteRun, found: Recording) -> None:
    """Keep what a test says only if it has no assert. Drop any that stubs would pass."""
    assignment, tests = suite.assignment, assertless(found.tests, suite.assignment)
    speaking = [test for test in tests if speaks(test, assignment)]
    found.idle.extend(t.id for t in tests if t not in speaking and compares(t, assignment))
    for test in speaking:  # A False that is printed is an answer, and one that is returned is not.
        if FAILURE.search(test.says or "") or (
            test.says == "False\n" and returns(test, assignment)
        ):
            found.failing[test.id] = f"it says {clip(test.says or '')}"
    holder = Function("the tests", [], "", [], 0, tests=speaking)
    probed = assignment._replace(functions=[*assignment.functions, holder])
    ids = [test.id for test in found.tests]
    for body in ("raise AssertionError", "return None"):
        if tests:
            run = SuiteRun(suite.runs.on(stubbed(probed, body)), ids, task_for(probed, ids))
            tests = [test for test in tests if (own := run.outcome(test.id)) and own.passed]
    found.idle.extend(test.id for test in tests if test.id not in found.idle)
    graded = [t for t in found.tests if t.id not in found.idle and t.id not in found.failing]
    found.tests[:] = [test if test in speaking else test._replace(says=None) for test in graded]


def record_file(name: str, ids: list[str], suite: SuiteRun, into: Recording) -> None:
    assignment, imported = suite.assignment, suite.found.get(name)
    is_hidden = name in hidden_files(assignment.suites, assignment)
    visibility = assignment.checking.visibility
    usual = {} if visibility == "visible" else {"visibility": visibility}
    for test in (as_written(Test(own), assignment) for own in ids):
        run = suite.outcome(test.id)
        if not run or "skipped" in (run.tested.outcome, imported and imported.tested.outcome):
            into.skipped.append(test.id)
        elif not run.passed:
            into.failing[test.id] = why(test, run, assignment)
        else:
            decorators = suite.found.get(whole_of(test.id), run).decorators
            test = test._replace(hidden=is_hidden, says=run.tested.said)
            into.tests.append(as_decorated(test, usual | decorators, ids))
    failure = suite.failure_of_file(name)
    if failure and failure.tested.outcome != "skipped" and into.failing.keys().isdisjoint(ids):
        outside = Test(f"{name}::(outside the tests)")
        into.failing[outside.id] = why(outside, failure, assignment)
    file, leaves_out = suite.files[name], assignment.checking.leaves_out
    ran = set(map(file.node_of, [*ids, *filter(leaves_out, file.functions)]))
    into.notes.extend(f"{name}: {note}" for note in notes_on(file, ran))
    if not ids:
        into.notes.append(f"{name} has no test in it")


def trace(suite: SuiteRun, into: Recording) -> None:
    """Tracing is slow, and decides no score. So a test that it holds up goes without."""
    runs, ids = suite.runs, [test.id for test in into.tests]
    task, traced = task_for(runs.assignment, ids), traced_names(runs.program)
    _, run = run_tests(runs, runs.assignment, task, True, whole=suite.whole, traced=traced)
    into.traces.update(by_test(run.recorded(Traced)))
    into.written.update(name for wrote in run.recorded(Wrote) for name in wrote.names)


def record(suites: Suites, runner: Runner) -> tuple[Assignment, Recording]:
    """Return the assignment with what was learnt of its tests as a whole, and the rest."""
    learnt = {"recorded": suites.digest, "failing": [], "definitions_only": False}
    assignment = suites.assignment.setting(checking=learnt)
    found = Recording([], {}, {}, [], [], [], set())
    for file, problem in suites.unreadable.items():
        if not assignment.checking.leaves_out(file):
            found.failing[file] = f"Python cannot read it: {problem}"
    if names := [name for name in assignment.suites if not assignment.checking.leaves_out(name)]:
        suite = run_everything(assignment, runner)
        if suite.on_import:  # The solution has no main guard, and starts its work.
            assignment = assignment.setting(checking={"definitions_only": True})
            suite = run_everything(assignment, runner)
        ids = {name: tests_found(name, suite) for name in names}
        for name in names:
            record_file(name, ids[name], suite, found)
        settle_weights(found)
        settle_assertless(suite, found)
        trace(suite, found)
    return assignment.setting(checking={"failing": list(found.failing)}), found
