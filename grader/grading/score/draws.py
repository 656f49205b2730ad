"""Find out whether a program differs from the solution only in the order of its random draws."""

from __future__ import annotations

from itertools import permutations

from grader.grading.model.check import Case
from grader.grading.model.verdict import Judgement
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.perform import start_case
from grader.grading.sandbox.records import Used
from grader.grading.sandbox.values import same_output
from grader.grading.source.program import solution_of

MOST_PLACES = 4


def draws_of(runs: ProgramRunner, case: Case) -> list[tuple[int, int, float]]:
    return [draw for used in start_case(runs, case).recorded(Used) for draw in used.draws]


def only_draws_differ(runs: ProgramRunner, judgement: Judgement) -> bool:
    """Each place in the program that draws is dealt what one place in the solution drew."""
    assignment = runs.assignment
    failed = [one for one in judgement.cases if not one.passed and one.seen.ending.finished]
    if not (failed and assignment.solution and runs.program.may_use_chance):
        return False
    case, by_place = failed[0].check, dict[int, list[float]]()
    for place, _, value in draws_of(runs.on(solution_of(assignment)), case):
        by_place.setdefault(place, []).append(value)
    orders = list(permutations(by_place.values()))[1:] if len(by_place) <= MOST_PLACES else []
    printed = (start_case(runs, case, dealt=list(order)).printed for order in orders)
    return any(
        same_output(case.expected, text, assignment.output.ignore_whitespace) for text in printed
    )
