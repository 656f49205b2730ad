"""For each function and for the program, find the inputs to choose from and the questions."""

from collections.abc import Iterator
from typing import NamedTuple

from grader.authoring.strengthen.additions import (
    grown,
    why_not,
    with_progress,
)
from grader.authoring.strengthen.choosing import shortlist
from grader.authoring.strengthen.in_class import Differing, who_differs
from grader.authoring.strengthen.questions import Question, example_of, questions_for
from grader.grading.inputs.exploring import Explorer, Tried
from grader.grading.inputs.pool import Pool
from grader.grading.model.assignment import PROGRAM, Assignment
from grader.grading.runner import Runner
from grader.grading.source.program import Program


class Explored(NamedTuple):
    pool: Pool
    inputs: list[Tried]
    differing: Differing
    questions: list[Question]


def explored(
    assignment: Assignment, programs: list[Program] | None, seed: int, runner: Runner
) -> Iterator[Explored]:
    explorer = Explorer(assignment, runner)
    names = [f.name for f in assignment.functions if f.points and f.name != PROGRAM]
    for target in explorer.targets([*names, ""] if assignment.cases else names):
        if reason := why_not(target):
            print(f"{target.name or 'The program'}: left as it is, since {reason}")
            continue
        pool = grown(explorer, target, seed)
        questions = questions_for(pool, None)
        asked = {question.kind for question in questions} | pool.accepted
        inputs = shortlist(pool, [one for one in pool.fair if not pool.open_kinds(one)])
        inputs += shortlist(
            pool, [one for one in pool.fair if set() < pool.open_kinds(one) <= asked]
        )
        inputs += [q.smallest for q in questions if q.smallest not in inputs]
        inputs.sort(key=lambda one: one.size)
        differing = who_differs(pool, inputs, with_progress(programs or [], "Trying the class"))
        # Where most of a class differs, the input is outside the task or the solution is wrong.
        doubtful = [
            o
            for o in inputs
            if not pool.open_kinds(o) and 2 * len(differing[o.key]) > len(programs or [])
        ]
        for one in doubtful[:1]:
            print(
                f"Not added, as most of the class differs: {example_of(one, pool)}. Is that right?"
            )
        inputs = [one for one in inputs if one not in doubtful]
        if programs is not None:  # Each question can now say what a yes would cost.
            questions = questions_for(pool, differing)
        yield Explored(pool, inputs, differing, questions)
