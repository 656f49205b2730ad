"""Change one value of an input, so that a comparison in the solution meets its boundary."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any

from grader.grading.inputs.changes import Changer
from grader.grading.inputs.exploring import Tried
from grader.grading.inputs.shapes import NUMBERS, Scenario

FARTHEST = 10  # Times the largest example.
TRIES_AT_A_CONSTANT = 12
# A comparison, the value on one side of it, and any that is put on the other.
Aim = tuple[int, Any, Any]


def is_near(left: Any, right: Any) -> bool:
    return bool(left == right or (not isinstance(left, str) and abs(left - right) <= 1))


def hits(one: Tried, aim: Aim) -> bool:
    place, value, direct = aim
    pairs = [pair for own, *pair in one.compared if own == place and is_near(*pair)]
    return any(value in pair and (direct is None or direct in pair) for pair in pairs)


def numbers_towards(value: Any, side: Any, aim: Any, largest: float) -> Iterator[Any]:
    """A side that is not the value itself may be a sum, a difference or a product of it."""
    targets = [aim - 1, aim, aim + 1]
    if isinstance(value, float):
        targets += [aim - 0.01, aim + 0.01]
    for target in targets:
        ways = [target]
        if value != side:
            ways = [value + target - side, value - target + side, value * target / (side or 1)]
        for way in (round(way, 2) for way in ways):
            in_reach = value == side or abs(way) <= largest
            if in_reach and (isinstance(value, float) or way % 1 == 0):
                yield type(value)(way)


def guesses(value: Any, left: Any, right: Any, largest: float) -> Iterator[tuple[Any, Any]]:
    """Yield values that may bring a comparison to its boundary, and which side they aim at."""
    for side, aim in ((left, right), (right, left)):
        if value == aim != side:  # It is the other side that this value can move.
            continue
        if not isinstance(value, str) and not isinstance(side, str):
            yield from ((new, aim) for new in numbers_towards(value, side, aim, largest))
        elif value == side and type(aim) is type(value):
            yield aim, aim


class Aimer:
    def __init__(self, changers: Mapping[str, Changer], constants: set[Any], random: Random):
        self.changers, self.constants, self.random = changers, constants, random

    def aimed_from(self, one: Tried) -> Iterator[tuple[Scenario, Aim, bool]]:
        """Yield each with its aim, and whether it stays within the range of the examples."""
        at = self.random.choice([len(one.scenario) - 1, self.random.randrange(len(one.scenario))])
        step, comparisons = one.scenario[at], one.compared
        changer = self.changers[step.name]
        leaves = list(changer.shapes.leaves_of(step))
        for path, indexes, value in self.random.sample(leaves, min(4, len(leaves))):
            low, high, _ = changer.range_of(path)
            for place, left, right in self.random.sample(comparisons, min(8, len(comparisons))):
                for new, aim in guesses(value, left, right, FARTHEST * max(high, -low)):
                    direct = value in (left, right)
                    if not direct and aim not in self.constants:
                        continue
                    whole = changer.shapes.replaced(path[:1], step.args[path[0]], indexes, new)
                    changed = step._replace(args=step.args | {path[0]: whole})
                    scenario = (*one.scenario[:at], changed, *one.scenario[at + 1 :])
                    inside = type(new) in NUMBERS and low <= new <= high
                    yield scenario, (place, aim, new if direct else None), inside

    def aimed(
        self, parents: list[Tried], count: int, is_new: Callable[[Scenario], bool]
    ) -> dict[str, tuple[Scenario, list[Aim]]]:
        """A value may leave the examples' range only to meet the solution's own boundaries.

        So an input that does has its aims with it, and must turn out to meet one.
        """
        tries, found = Counter[Aim](), dict[str, tuple[Scenario, list[Aim]]]()
        urgent = set()
        for one in self.random.sample(parents, min(len(parents), count // 3)):
            for scenario, aim, inside in self.aimed_from(one):
                key, fixed = repr(scenario), aim[1] in self.constants
                if key not in found:
                    spent = tries[aim] >= (TRIES_AT_A_CONSTANT if fixed else 1)
                    if spent or not is_new(scenario):
                        continue
                    tries[aim] += 1
                    found[key] = scenario, []
                if not inside:
                    found[key][1].append(aim)
                if fixed:
                    urgent.add(key)
        return {key: found[key] for key in sorted(found, key=lambda key: key not in urgent)[:count]}
