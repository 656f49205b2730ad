"""Ask students for only such tests as can be written: a model file shows that it can be done."""

from collections.abc import Iterator

from grader.authoring.handout.starter import assert_line, imports
from grader.authoring.tests.recording import Recording
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Call
from grader.grading.packs import pack_for
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.records import read_literal
from grader.grading.runner import Runner
from grader.grading.score.scoring import Scored, with_tests
from grader.grading.score.student_tests import TestsVerdict
from grader.grading.source.program import Program


def traced_calls(found: Recording) -> dict[str, list[Call]]:
    """Return what each function was given by the tests and gave back, where both are literals."""
    calls: dict[str, dict[str, Call]] = {}
    for name, given, result, _ in (
        one for trace in found.traces.values() for one in trace.examples
    ):
        plain, args = read_literal(given)
        if plain and result:
            calls.setdefault(name, {}).setdefault(
                given, Call([*args.values()], read_literal(result)[1])
            )
    return {name: list(own.values()) for name, own in calls.items()}


def candidates(assignment: Assignment, checks: dict[str, str], found: Recording) -> Iterator[str]:
    yield "\n".join(text for name, text in checks.items() if name in assignment.suites)
    calls = traced_calls(found)
    lines = [assert_line(f, call) for f in assignment.asserted for call in calls.get(f.name, [])]
    yield imports(assignment, assignment.code_files) + "\n" + "\n".join(lines) + "\n"


def verdict_on(tests: str, assignment: Assignment, runner: Runner) -> TestsVerdict:
    assignment = assignment.setting(tests={"count_points": 1, "bug_points": 1})
    program = Program(
        assignment, assignment.solution_files | {assignment.tests.file: tests.encode()}
    )
    verdict = with_tests(Scored(pack_for(assignment), ProgramRunner(runner, program), [])).tests
    return verdict or TestsVerdict({}, [], [], [], [], [], False)


def with_model(
    assignment: Assignment, checks: dict[str, str], found: Recording, runner: Runner
) -> tuple[Assignment, str]:
    """Return the assignment with only the bugs that the model catches, and the model."""
    tried = [
        (verdict_on(text, assignment, runner), text)
        for text in candidates(assignment, checks, found)
    ]
    verdict, model = max(
        tried,
        key=lambda one: (
            sum(map(bool, one[0].counts.values())),
            sum(one[0].caught),
            not one[0].failed_lines,
        ),
    )
    functions = [
        f._replace(asserts=bool(f.asserts and verdict.counts.get(f.name)))
        for f in assignment.functions
    ]
    counts = {
        function.name: verdict.counts[function.name] for function in functions if function.asserts
    }
    bugs = [
        bug
        for bug, caught in zip(assignment.bugs, verdict.caught)
        if caught and bug.function in counts
    ]
    fewest = min([assignment.tests.asserts_per_function, *counts.values()])
    assignment = assignment._replace(functions=functions, bugs=bugs)
    return assignment.setting(tests={"asserts_per_function": fewest}), model
