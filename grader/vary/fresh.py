"""More calls and cases, with the solution's answers, on which a repair must also hold."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from grader.model.assignment import Assignment
from grader.model.check import Check, Observation
from grader.run.jobs import read_literal
from grader.run.runner import Runner
from grader.vary.exploring import Explorer
from grader.vary.layouts import case_of
from grader.vary.pool import Pool, seen_in
from grader.vary.topics import Topic, script_of

ROUNDS, IN_A_ROUND, MOST_KEPT = 2, 40, 40
# A class's submissions share one assignment. It is kept too, so that its id stays its own.
KNOWN: dict[tuple[int, str], tuple[Assignment, list[Check]]] = {}


def checks_for(topic: Topic, explorer: Explorer) -> Iterator[Check]:
    if not topic.examples or (topic.name and "result" not in topic.views.texts[:1]):
        return
    pool = Pool(explorer, topic, Random(topic.name))
    for _ in range(ROUNDS):
        pool.grow(IN_A_ROUND)
    for one in pool.random.sample(pool.fair, min(MOST_KEPT, len(pool.fair))):
        seen = seen_in(one)
        if seen and not topic.name:
            printed, status, written, _ = seen
            yield (
                case_of(one.scenario[0])
                ._replace(expected=printed, status=status, written=dict(written))
                .check()
            )
        elif seen and "." not in topic.name and read_literal(repr(one.scenario[0].args))[0]:
            _, call = script_of(one.scenario, topic.views._replace(texts=[]), explorer.assignment)
            expected, tolerance = Observation(value=seen[0]), topic.views.tolerance
            yield Check("fresh", expected, steps=call, function=topic.name, tolerance=tolerance)


def fresh_checks(assignment: Assignment, names: list[str], runner: Runner) -> list[Check]:
    """`names` are of functions. An empty one stands for the whole program."""
    if new := [name for name in names if (id(assignment), name) not in KNOWN]:
        explorer = Explorer(assignment, runner)
        for topic in explorer.topics(new):
            KNOWN[id(assignment), topic.name] = assignment, list(checks_for(topic, explorer))
    return [check for name in names for check in KNOWN[id(assignment), name][1]]
