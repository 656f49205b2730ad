"""Get a case's answer by running the assignment's solution, as a student's program is run."""

from __future__ import annotations

from grader.grading.assignment import Assignment
from grader.grading.errors import GraderError
from grader.grading.runner import Runner
from grader.grading.runs import Runs
from grader.grading.submission import Submission


def solve_all(assignment: Assignment, inputs: dict[str, str], runner: Runner) -> dict[str, str]:
    solution = Submission({assignment.program: assignment.solution.encode()}, {}, {})
    # Whether the solution keeps to the students' limits is for `verify` to say.
    limits = assignment.limits._replace(cpu_seconds=30, output_kb=100_000)
    runs = Runs(runner, assignment._replace(limits=limits), solution)
    if runs.program.error:
        raise GraderError(f"the solution has a syntax error on line {runs.program.error.line}")
    outputs = {}
    for name, text in inputs.items():
        printed, ending = runs.run_program(text)
        refused = ending.kind == "exit" and ending.detail not in ("", "0", "None")
        if refused or not printed or not ending.finished:
            why = (
                ending.detail or ending.error or (ending.kind if ending.hit_limit else "no output")
            )
            raise GraderError(f"the solution cannot answer {name}: {why}")
        outputs[name] = printed
    return outputs
