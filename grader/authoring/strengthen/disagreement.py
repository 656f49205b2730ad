"""Find the inputs on which a class's programs with full marks differ from the solution."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from grader.grading.inputs.exploring import TRIPS, Explorer, Outcome, Tried
from grader.grading.inputs.targets import Target
from grader.grading.model.assignment import Assignment
from grader.grading.packs import pack_for
from grader.grading.run.jobs import ProgramRunner
from grader.grading.runner import Runner
from grader.grading.sandbox.values import agree, same_output
from grader.grading.score.scoring import score_program
from grader.grading.source.program import Program

SLOWER = 10  # Times as many trips as the solution may make.


class Disagreement(NamedTuple):
    differing: dict[str, set[int]]  # By input: the numbers of the students who get it wrong.
    doubtful: list[tuple[Tried, int, Outcome]]  # With how many differ, and their commonest answer.


def passes_all(assignment: Assignment, files: dict[str, bytes], runner: Runner) -> bool:
    scored = score_program(pack_for(assignment), ProgramRunner(runner, Program(assignment, files)))
    return all(mark.full_marks for mark in scored.checks if mark.group in ("output", "functions"))


def differs(ours: Tried, theirs: Tried, target: Target, assignment: Assignment) -> bool:
    if theirs.outcome.kind == "unknown" or agree(
        ours.outcome, theirs.outcome, max(target.observables.tolerance, 1e-6)
    ):
        return False
    wanted, given = ours.seen, theirs.seen
    if target.name or len(given) != len(wanted) or not isinstance(given[0], str):
        return True
    return wanted[1:3] != given[1:3] or not same_output(
        wanted[0], given[0], assignment.output.ignore_whitespace
    )


def disagreement(
    explorer: Explorer, target: Target, inputs: list[Tried], programs: Iterable[Program]
) -> Disagreement:
    """Where most programs differ, the input is outside the task or the solution is wrong."""
    answers: list[dict[int, Outcome]] = [{} for _ in inputs]
    count, scenarios = 0, [one.scenario for one in inputs]
    for count, program in enumerate(programs, 1):
        theirs = explorer.tried(target, program, scenarios, trips=SLOWER * TRIPS)
        for ours, other, own in zip(inputs, theirs, answers):
            if differs(ours, other, target, explorer.assignment):
                own[count - 1] = other.outcome._replace(line=0)
    found = Disagreement({}, [])
    for one, own in zip(inputs, answers):
        if 2 * len(own) > count:
            found.doubtful.append((one, len(own), Counter(own.values()).most_common(1)[0][0]))
        elif own:
            found.differing[one.key] = set(own)
    return found
