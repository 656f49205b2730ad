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


def worth_trying(pool: Pool, questions: list[Question]) -> list[Tried]:
    """Return inputs like the examples, and of the kinds that are asked about. Smallest first."""
    asked = {question.kind for question in questions} | pool.accepted
    like_examples = [one for one in pool.fair if not pool.open_kinds(one)]
    asked_about = [one for one in pool.fair if set() < pool.open_kinds(one) <= asked]
    inputs = shortlist(pool, like_examples) + shortlist(pool, asked_about)
    inputs += [question.smallest for question in questions if question.smallest not in inputs]
    return sorted(inputs, key=lambda one: one.size)


def explore(pool: Pool, programs: list[Program] | None) -> Explored:
    """`programs` are those of a class that have full marks, if there is a class."""
    questions = questions_for(pool, None)
    inputs = worth_trying(pool, questions)
    if programs is None:
        return Explored(pool, inputs, {}, questions)
    differing = who_differs(pool, inputs, with_progress(programs, "Trying the class"))
    # Where most of a class differs, the input is outside the task or the solution is wrong.
    unasked = [one for one in inputs if not pool.open_kinds(one)]
    doubtful = [one for one in unasked if 2 * len(differing[one.key]) > len(programs)]
    for one in doubtful[:1]:
        print(f"Not added, as most of the class differs: {example_of(one, pool)}. Is that right?")
    inputs = [one for one in inputs if one not in doubtful]
    return Explored(pool, inputs, differing, questions_for(pool, differing))


def explore_all(
    assignment: Assignment, programs: list[Program] | None, seed: int, runner: Runner
) -> Iterator[Explored]:
    explorer = Explorer(assignment, runner)
    names = [f.name for f in assignment.functions if f.points and f.name != PROGRAM]
    for target in explorer.targets([*names, ""] if assignment.cases else names):
        if reason := why_not(target):
            print(f"{target.name or 'The program'}: left as it is, since {reason}")
        else:
            yield explore(grown(explorer, target, seed), programs)
