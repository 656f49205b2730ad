"""Follow checks through a program."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from grader.grading.model.check import Call, Case, Check, Test
from grader.grading.run.jobs import ProgramRunner, Run
from grader.grading.run.perform import start_calls, start_case
from grader.grading.sandbox.jobs import is_check
from grader.grading.sandbox.records import Traced
from grader.grading.source.parsing import whole_lines
from grader.grading.source.program import Program
from grader.grading.suite.cutting import shown_part
from grader.grading.suite.running import start_tests
from grader.grading.suite.tasks import alone, task_for


def traced_names(solution: Program) -> dict[tuple[str, int], str]:
    """Python knows a function by its first line, which may be that of a decorator."""
    return {
        (part.name, whole_lines(node).start): name
        for part in solution.parts
        for name, node in [*part.functions.items(), *part.methods]
    }


def by_test(traces: Sequence[Traced]) -> dict[str, Traced]:
    """What the steps before a test do is a part of it, and so is each of its runs."""
    joined: dict[str, Traced] = {}
    waiting: list[Traced] = []
    for trace in traces:
        waiting.append(trace)
        if is_check(trace.name):
            own = [joined.get(trace.name, Traced()), *waiting]
            fields: Iterator[Any] = zip(*(one[1:] for one in own))
            joined[trace.name] = Traced(trace.name, *(list(chain(*parts)) for parts in fields))
            waiting = []
    return joined


def traces_of(
    runs: ProgramRunner, checks: list[Check], only_branches: bool = False
) -> list[Traced]:
    traced, assignment = {} if only_branches else traced_names(runs.program), runs.assignment
    done = [start_case(runs, case, traced=traced) for case in checks if isinstance(case, Case)]
    if calls := [call._replace(hidden=True) for call in checks if isinstance(call, Call)]:
        done.append(start_calls(runs, calls, traced=traced))
    traces = [trace for run in done for trace in run.recorded(Traced)]
    if ids := [test.id for test in checks if isinstance(test, Test)]:
        task, whole = task_for(assignment, ids), not assignment.checking.definitions_only
        run = start_tests(runs, assignment, task, True, traced=traced, whole=whole)
        traces += by_test(run.recorded(Traced)).values()
    return traces


def run_alone(runs: ProgramRunner, check: Check, **job: Any) -> Run:
    """Run one shown check, in a child that has nothing hidden, for what it records on the way."""
    if isinstance(check, Case):
        return start_case(runs, check, **job)
    if isinstance(check, Call):
        return start_calls(runs, [check], **job)
    shown = shown_part(runs.assignment)
    ids = [test.id for test in shown.graded_tests if not test.hidden]
    task = alone(shown, task_for(shown, ids), check.id)
    whole = runs.start.importable and not shown.checking.definitions_only
    return start_tests(runs, shown, task, False, whole=whole, **job)
