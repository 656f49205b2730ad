"""Ask students for only such tests as can be written: a model file shows that it can be done."""

from collections.abc import Iterator
from itertools import compress

from grader.authoring.handout.starter import assert_line, imports
from grader.authoring.tests.recording import Recording
from grader.grading.assess.scoring import Scored, with_student_tests
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Call
from grader.grading.packs import pack_for
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.records import read_literal
from grader.grading.runner import Runner
from grader.grading.score.student_tests import TestsVerdict
from grader.grading.source.program import Program


def traced_calls(found: Recording) -> dict[str, list[Call]]:
    """Return what each function was given by the tests and gave back, where both are literals."""
    calls: dict[str, dict[str, Call]] = {}
    for trace in found.traces.values():
        for name, given, result, _ in trace.examples:
            plain, args = read_literal(given)
            if plain and result:
                call = Call([*args.values()], read_literal(result)[1])
                calls.setdefault(name, {}).setdefault(given, call)
    return {name: list(own.values()) for name, own in calls.items()}


def candidates(assignment: Assignment, checks: dict[str, str], found: Recording) -> Iterator[str]:
    yield "\n".join(text for name, text in checks.items() if name in assignment.suites)
    calls = traced_calls(found)
    lines = [assert_line(f, call) for f in assignment.asserted for call in calls.get(f.name, [])]
    yield imports(assignment, assignment.code_files) + "\n" + "\n".join(lines) + "\n"


def verdict_on(tests: str, assignment: Assignment, runner: Runner) -> TestsVerdict:
    assignment = assignment.setting(tests={"count_points": 1, "bug_points": 1})
    files = assignment.solution_files | {assignment.tests.file: tests.encode()}
    program = Program(assignment, files)
    verdict = with_student_tests(
        Scored(pack_for(assignment), ProgramRunner(runner, program), [])
    ).tests
    return verdict or TestsVerdict({}, [], [], [], [], [], False)


def merit(verdict: TestsVerdict) -> tuple[int, int, bool]:
    """First comes how many functions it tests, and then how many bugs it catches."""
    return sum(map(bool, verdict.counts.values())), sum(verdict.caught), not verdict.failed_lines


def with_model(
    assignment: Assignment, checks: dict[str, str], found: Recording, runner: Runner
) -> tuple[Assignment, str]:
    """Return the assignment with only the bugs that the model catches, and the model."""
    texts = candidates(assignment, checks, found)
    verdicts = {text: verdict_on(text, assignment, runner) for text in texts}
    model = max(verdicts, key=lambda text: merit(verdicts[text]))
    verdict = verdicts[model]
    counts = {f.name: n for f in assignment.asserted if (n := verdict.counts.get(f.name))}
    functions = [f._replace(asserts=f.name in counts) for f in assignment.functions]
    caught = compress(assignment.bugs, verdict.caught)
    bugs = [bug for bug in caught if bug.function in counts]
    fewest = min([assignment.tests.asserts_per_function, *counts.values()])
    assignment = assignment._replace(functions=functions, bugs=bugs)
    return assignment.setting(tests={"asserts_per_function": fewest}), model
