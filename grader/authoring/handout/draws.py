"""Say which random draws the solution makes, and their order if that is always the same."""

import ast
import random
from collections.abc import Iterator, Sequence
from itertools import groupby

from grader.authoring.handout.markdown import span
from grader.authoring.handout.parts import example_case
from grader.grading.assess.traces import traces_of
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Check
from grader.grading.run.solution import solution_runner
from grader.grading.runner import Runner
from grader.grading.source.parsing import called_name
from grader.grading.source.program import Program
from grader.grading.text import listed

DRAWING = {name for name in random.__all__ if name.islower()} - {"seed", "getstate", "setstate"}
MOST_STEPS = 12


class Marking(ast.NodeTransformer):
    """Has each draw report its number, which is its place in `calls`."""

    def __init__(self) -> None:
        self.calls: list[str] = []

    def visit_Call(self, call: ast.Call) -> ast.AST:
        text = ast.unparse(call)
        self.generic_visit(call)
        if called_name(call) not in DRAWING:
            return call
        if text not in self.calls:
            self.calls.append(text)
        return ast.Call(ast.Name("__drew__"), [ast.Constant(self.calls.index(text)), call], [])


def steady_order(runs: Sequence[Sequence[str]]) -> list[str]:
    """Return the order that each run follows from start to end, once or in rounds."""
    steps = [[call for call, _ in groupby(run)] for run in runs]
    order = list(dict.fromkeys(steps[0]))
    return order if all(own == order * (len(own) // len(order)) for own in steps) else []


def in_turn(run: Sequence[str]) -> str:
    counts = [(span(call), len(list(same))) for call, same in groupby(run)]
    steps = [call if count == 1 else f"{call} {count} times" for call, count in counts]
    return ", then ".join(steps[:MOST_STEPS]) + (", and so on" if steps[MOST_STEPS:] else "")


def sentences_on_draws(assignment: Assignment, runner: Runner) -> Iterator[str]:
    runs, marking = solution_runner(assignment, runner), Marking()
    if not runs.program.may_use_chance:
        return
    texts = {p.name: ast.unparse(marking.visit(ast.parse(p.text))) for p in runs.program.parts}
    runs = runs.on(Program(assignment, {name: text.encode() for name, text in texts.items()}))

    def draws_in(checks: Sequence[Check]) -> list[list[str]]:
        traces = traces_of(runs, list(checks), only_branches=True) if marking.calls else []
        return [[marking.calls[n] for n in trace.draws] for trace in traces if trace.draws]

    example = example_case(assignment)
    places = {"": assignment.cases} | {f.name: f.checks for f in assignment.functions}
    for name, checks in places.items():
        if not (made := draws_in(checks)):
            continue
        start = f"In `{name}`, draw" if name.replace(".", "").isidentifier() else "Draw"
        if order := steady_order(made):
            yield (
                f"**{start} each random value once, and in this order**: {in_turn(order)}."
                " We fix the numbers, so another order gives other output."
            )
            continue
        calls = listed(map(span, dict.fromkeys(call for run in made for call in run)))
        shown = draws_in([example]) if example and not name else []
        yield (
            f"**{start} each random value once, at the moment that it is needed**, with {calls}."
            " We fix the numbers, so a draw too many or too early gives other output."
            + "".join(f" The example draws {in_turn(run)}." for run in shown)
        )
