"""Get answers by running the assignment's solution, as a student's program is run."""

from __future__ import annotations

from grader.grading.assignment import Assignment
from grader.grading.errors import GraderError
from grader.grading.program import Program
from grader.grading.runner import Runner
from grader.grading.runs import ProgramRunner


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
            why = (
                ending.detail or ending.error or (ending.kind if ending.hit_limit else "no output")
            )
            raise GraderError(f"the solution cannot answer {name}: {why}")
        outputs[name] = printed
    return outputs
