"""Find the inputs on which a class's programs with full marks differ from the solution."""

from collections.abc import Iterable, Mapping

from grader.grading.assess.scoring import score_program
from grader.grading.inputs.exploring import TRIPS, Tried
from grader.grading.inputs.pool import Pool
from grader.grading.inputs.targets import Target
from grader.grading.model.assignment import Assignment
from grader.grading.packs import pack_for
from grader.grading.run.jobs import ProgramRunner
from grader.grading.runner import Runner
from grader.grading.sandbox.values import agree, same_output
from grader.grading.source.program import Program

SLOWER = 10  # Times as many trips as the solution may make.


Differing = Mapping[str, set[int]]  # By input: the numbers of the students who get it wrong.


def passes_all(assignment: Assignment, files: dict[str, bytes], runner: Runner) -> bool:
    scored = score_program(pack_for(assignment), ProgramRunner(runner, Program(assignment, files)))
    return all(mark.full_marks for mark in scored.checks if mark.group in ("output", "functions"))


def differs(ours: Tried, theirs: Tried, target: Target, assignment: Assignment) -> bool:
    tolerance = target.observables.loose_tolerance
    if theirs.outcome.kind == "unknown" or agree(ours.outcome, theirs.outcome, tolerance):
        return False
    wanted, given = ours.seen, theirs.seen
    if target.name or len(given) != len(wanted) or not isinstance(given[0], str):
        return True
    # A run gives what it printed, its status, and the files that it wrote.
    prints_the_same = same_output(wanted[0], given[0], assignment.output.ignore_whitespace)
    return not prints_the_same or wanted[1:3] != given[1:3]


def who_differs(pool: Pool, inputs: list[Tried], programs: Iterable[Program]) -> Differing:
    explorer, differing = pool.explorer, {one.key: set[int]() for one in inputs}
    scenarios = [one.scenario for one in inputs]
    for number, program in enumerate(programs):
        theirs = explorer.tried(pool.target, program, scenarios, trips=SLOWER * TRIPS)
        for ours, other in zip(inputs, theirs):
            if differs(ours, other, pool.target, explorer.assignment):
                differing[ours.key].add(number)
    return differing
