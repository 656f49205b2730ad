"""More inputs, with the solution's answers, on which a repair must also hold."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import NamedTuple, Union

from grader.grading.inputs.exploring import Explorer, Tried
from grader.grading.inputs.layouts import case_of
from grader.grading.inputs.pool import Pool
from grader.grading.inputs.topics import Topic, script_of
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


def script_for(one: Tried, topic: Topic, assignment: Assignment) -> Script:
    lines, call = script_of(one.scenario, topic.views, assignment)
    if one.outcome.kind == "raises":
        lines.append(RAISING.format(call=call, error=one.outcome.text))
    else:
        views = ", ".join(topic.views.texts)
        lines += [f"result = {call}", f"seen = [{views}]", f"wanted = {one.outcome.text or None}"]
    return Script(topic.name, "\n".join(lines), topic.views.tolerance)


def as_check(one: Tried, topic: Topic, assignment: Assignment) -> Fresh:
    if topic.name:
        return script_for(one, topic, assignment)
    printed, status, written, _ = one.seen or ("", 0, [], "")
    return case_of(one.scenario[0])._replace(expected=printed, status=status, written=dict(written))


def checks_for(topic: Topic, explorer: Explorer) -> Iterator[Fresh]:
    if not topic.examples or (topic.name and not topic.views.texts):
        return
    pool = Pool(explorer, topic, Random(topic.name))
    for _ in range(ROUNDS):
        pool.grow(IN_A_ROUND)
    for one in pool.random.sample(pool.fair, min(MOST_KEPT, len(pool.fair))):
        if topic.name or one.seen:
            yield as_check(one, topic, explorer.assignment)


def fresh_checks(assignment: Assignment, names: list[str], runner: Runner) -> list[Fresh]:
    """`names` are of functions. An empty one stands for the whole program."""
    if new := [name for name in names if (id(assignment), name) not in KNOWN]:
        explorer = Explorer(assignment, runner)
        for topic in explorer.topics(new):
            KNOWN[id(assignment), topic.name] = assignment, list(checks_for(topic, explorer))
    return [check for name in names for check in KNOWN[id(assignment), name][1]]
