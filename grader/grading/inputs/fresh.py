"""More inputs, with the solution's answers, on which a repair must also hold."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, Union

from grader.grading.inputs.exploring import Explorer, Tried
from grader.grading.inputs.layouts import case_of
from grader.grading.inputs.pool import Pool
from grader.grading.inputs.targets import Target, script_of
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Case
from grader.grading.runner import Runner

ROUNDS, IN_A_ROUND, MOST_KEPT = 2, 40, 40
RAISING = """\
try:
    {call}
except Exception as error:
    seen = [{error!r} in [kind.__name__ for kind in type(error).__mro__]]
else:
    seen = [False]
wanted = [True]"""


class Script(NamedTuple):
    """Python that tries a function or a method, and leaves what it has `seen` and `wanted`."""

    function: str
    code: str
    tolerance: float


Fresh = Union[Case, Script]
# A class's submissions share one assignment. It is kept too, so that its id stays its own.
KNOWN: dict[tuple[int, str], tuple[Assignment, list[Fresh]]] = {}


def script_for(one: Tried, target: Target, assignment: Assignment) -> Script:
    lines, call = script_of(one.scenario, target.observables, assignment)
    if one.outcome.kind == "raises":
        lines.append(RAISING.format(call=call, error=one.outcome.text))
    else:
        observables = ", ".join(target.observables.texts)
        lines += [
            f"result = {call}",
            f"seen = [{observables}]",
            f"wanted = {one.outcome.text or None}",
        ]
    return Script(target.name, "\n".join(lines), target.observables.tolerance)


def as_check(one: Tried, target: Target, assignment: Assignment) -> Fresh:
    if target.name:
        return script_for(one, target, assignment)
    printed, status, written, _ = one.whole_run
    return case_of(one.scenario[0])._replace(expected=printed, status=status, written=dict(written))


def checks_for(target: Target, explorer: Explorer) -> Iterator[Fresh]:
    if not target.examples or (target.name and not target.observables.texts):
        return
    pool = Pool(explorer, target, seed=0)
    for _ in range(ROUNDS):
        pool.grow(IN_A_ROUND)
    graded = list(filter(pool.is_graded, pool.fair))
    for one in pool.random.sample(graded, min(MOST_KEPT, len(graded))):
        if target.name or one.seen:
            yield as_check(one, target, explorer.assignment)


def fresh_checks(assignment: Assignment, names: list[str], runner: Runner) -> list[Fresh]:
    """`names` are of functions. An empty one stands for the whole program."""
    if new := [name for name in names if (id(assignment), name) not in KNOWN]:
        explorer = Explorer(assignment, runner)
        for target in explorer.targets(new):
            KNOWN[id(assignment), target.name] = assignment, list(checks_for(target, explorer))
    return [check for name in names for check in KNOWN[id(assignment), name][1]]
