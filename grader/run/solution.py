"""Get answers by running the assignment's solution, as a student's program is run."""

from __future__ import annotations

from collections import Counter
from typing import Any

from grader.model.assignment import Assignment, Call, Function
from grader.model.check import Ending, Outcome
from grader.model.errors import GraderError
from grader.run.jobs import ProgramRunner
from grader.run.perform import run_batch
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
    limits = assignment.limits._replace(cpu_seconds=30, output_kb=100_000)
    return ProgramRunner(runner, assignment._replace(limits=limits), program)


def solve_all(assignment: Assignment, inputs: dict[str, str], runner: Runner) -> dict[str, str]:
    runs, outputs = solution_runner(assignment, runner), {}
    for name, text in inputs.items():
        printed, ending = runs.run_program(text)
        refused = ending.kind == "exit" and ending.detail not in ("", "0", "None")
        if refused or not printed.strip() or not ending.finished:
            why = ending.kind if ending.hit_limit else ending.detail or ending.error or "no output"
            raise GraderError(f"the solution cannot answer {name}: {why}")
        outputs[name] = printed
    return outputs


def results_of(
    assignment: Assignment, calls: list[tuple[str, list[Any]]], runner: Runner
) -> list[Outcome]:
    """Return what the solution does with each call, given as a function's name and arguments."""
    runs = solution_runner(assignment, runner)
    runs.assignment = assignment._replace(
        limits=assignment.limits._replace(cpu_seconds=QUICK_SECONDS)
    )
    planned = [
        Outcome(Function(name, [], "", [Call(args, None, False)], 0), 1, Ending("skipped"))
        for name, args in calls
    ]
    made = {id(outcome.function): outcome for outcome in run_batch(runs, list(planned), Counter())}
    return [made[id(item.function)] for item in planned]


def recorded(assignment: Assignment, function: Function, runner: Runner) -> Function:
    """Return the function with each call's result as the solution gives it."""
    outcomes = results_of(
        assignment, [(function.name, call.args) for call in function.calls], runner
    )
    calls = []
    for call, outcome in zip(function.calls, outcomes):
        if not outcome.plain:
            why = outcome.ending.error or (
                "it has no such function"
                if outcome.ending.kind == "missing"
                else outcome.ending.kind
            )
            raise GraderError(f"the solution cannot answer {clip(function.call_text(call))}: {why}")
        calls.append(
            call
            if matches(outcome.value, call.returns, call.tolerance)
            and type(outcome.value) is type(call.returns)
            else call._replace(returns=outcome.value)
        )
    return function._replace(calls=calls)
