"""Get answers by running the assignment's solution, as a student's program is run."""

from __future__ import annotations

from typing import Any

from grader.model.assignment import Assignment, Function
from grader.model.check import Check, Observation, call_text
from grader.model.errors import GraderError
from grader.run.jobs import ProgramRunner
from grader.run.perform import Observer, perform
from grader.run.runner import Runner
from grader.sandbox.values import matches
from grader.source.program import Program
from grader.text import clip

QUICK_SECONDS = 0.5


def solution_runner(
    assignment: Assignment, runner: Runner, more: dict[str, bytes] | None = None
) -> ProgramRunner:
    """Whether the solution keeps to the students' limits is for `verify` to say."""
    program = Program(assignment, assignment.solution_files | (more or {}))
    for source in program.sources.values():
        if source.error:
            raise GraderError(f"Python cannot read the solution's {source.name}: {source.error}")
    return ProgramRunner(runner, program, cpu_seconds=30, output_kb=100_000)


def solve_all(assignment: Assignment, inputs: dict[str, str], runner: Runner) -> dict[str, str]:
    runs, outputs = solution_runner(assignment, runner), {}
    for name, text in inputs.items():
        [(printed, ending, *_)] = perform(runs, [Check(name, input=text)])
        refused = ending.kind == "exit" and ending.detail not in ("", "0", "None")
        if refused or not printed.strip() or not ending.finished:
            why = ending.kind if ending.hit_limit else ending.detail or ending.error or "no output"
            raise GraderError(f"the solution cannot answer {name}: {why}")
        outputs[name] = printed
    return outputs


def results_of(
    assignment: Assignment, calls: list[tuple[str, list[Any]]], runner: Runner
) -> list[Observation]:
    """Return what the solution does with each call, given as a function's name and arguments."""
    solution = solution_runner(assignment, runner).program
    runs = ProgramRunner(runner, solution, cpu_seconds=QUICK_SECONDS)
    checks = [Check(name, steps=call_text(name, args), function=name) for name, args in calls]
    return Observer(runs).together(checks)


def recorded(assignment: Assignment, function: Function, runner: Runner) -> Function:
    """Return the function with each call's result as the solution gives it."""
    asked, calls = [(function.name, call.args) for call in function.calls], []
    for call, seen in zip(function.calls, results_of(assignment, asked, runner)):
        if not seen.plain:
            why = seen.ending.error or seen.ending.kind
            if seen.ending.kind == "missing":
                why = "it has no such function"
            raise GraderError(f"the solution cannot answer {clip(function.call_text(call))}: {why}")
        same = matches(seen.value, call.returns, call.tolerance, exact_types=True)
        calls.append(call if same else call._replace(returns=seen.value))
    return function._replace(calls=calls)
