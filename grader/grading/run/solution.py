"""Get answers by running the assignment's solution, as a student's program is run."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from grader.grading.model.assignment import Assignment, Function
from grader.grading.model.check import Call, Case, Observation, call_text
from grader.grading.model.errors import GraderError
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.perform import run_calls, run_case
from grader.grading.runner import Runner
from grader.grading.sandbox.values import matches
from grader.grading.source.program import solution_of
from grader.grading.text import clip

LARGEST_KB = 100_000


def solution_runner(assignment: Assignment, runner: Runner) -> ProgramRunner:
    """Whether the solution keeps to the students' limits is for `verify` to say."""
    program = solution_of(assignment)
    for source in program.sources.values():
        if source.error:
            raise GraderError(f"Python cannot read the solution's {source.name}: {source.error}")
    return ProgramRunner(runner, program, cpu_seconds=30, wait_seconds=30, output_kb=LARGEST_KB)


def answered(assignment: Assignment, questions: Iterable[Case], runner: Runner) -> list[Case]:
    """Return each case with what the solution prints, writes and exits with."""
    runs, graded, cases = solution_runner(assignment, runner), assignment.output, []
    runs.writes = graded.files_written
    for case in questions:
        case = case._replace(errors="?")  # So that what it writes there is kept.
        seen = run_case(runs, case)
        if assignment.puzzle or (seen.errors and run_case(runs, case).errors != seen.errors):
            seen = seen._replace(errors="")  # As from a log with times, or a progress bar.
        ending = seen.ending
        refused = ending.kind == "exit" and ending.detail not in ("", "0", "None")
        silent = not (seen.printed.strip() or graded.exit_status or graded.files_written)
        if (refused and not graded.exit_status) or silent or not ending.finished:
            why = ending.kind if ending.hit_limit else ending.detail or ending.error or "no output"
            raise GraderError(f"the solution cannot answer {case.name}: {why}")
        cases.append(case.answered(seen))
    return cases


def solve_all(assignment: Assignment, inputs: dict[str, str], runner: Runner) -> dict[str, str]:
    questions = [Case(name, given, "", False) for name, given in inputs.items()]
    return {case.name: case.expected for case in answered(assignment, questions, runner)}


def results_of(
    assignment: Assignment, calls: list[tuple[str, list[Any]]], runner: Runner
) -> list[Observation]:
    """Return what the solution does with each call, given as a function's name and arguments."""
    solution = solution_runner(assignment, runner).program
    runs = ProgramRunner(runner, solution)
    seen, _ = run_calls(runs, [Call(args, ..., True, function=name) for name, args in calls])
    return seen


def recorded(assignment: Assignment, function: Function, runner: Runner) -> Function:
    """Return the function with each call's result as the solution gives it."""
    asked, calls = [(function.name, call.args) for call in function.calls], []
    for call, seen in zip(function.calls, results_of(assignment, asked, runner)):
        if not seen.plain:
            why = seen.ending.error or seen.ending.kind
            if seen.ending.kind == "missing":
                why = "it has no such function"
            raise GraderError(
                f"the solution cannot answer {clip(call_text(function.name, call.args))}: {why}"
            )
        same = matches(seen.value, call.returns, call.tolerance, exact_types=True)
        calls.append(call if same else call._replace(returns=seen.value))
    return function._replace(calls=calls)
