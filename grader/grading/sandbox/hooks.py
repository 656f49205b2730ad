"""What a watched or a perturbed copy of the solution calls. `source/watching.py` makes them."""

from __future__ import annotations

import builtins
from collections.abc import Iterable, Iterator
from typing import Any

from grader.grading.sandbox.values import literal

MOST_AT_A_PLACE, MOST_MEMBERS, LONGEST_WORD = 6, 16, 40
MOST_DRAWS = 2000
NUDGE = 1e-12


class Watcher:
    """Notes which way each branch goes, and what each comparison is given."""

    def __init__(self) -> None:
        self.branches: set[int] = set()
        self.compared: dict[int, dict[tuple[Any, Any], None]] = {}
        self.sides: dict[int, Any] = {}
        self.draws: list[int] = []
        hooks = {"__branch__": self.branch, "__each__": self.each, "__side__": self.side}
        vars(builtins).update(hooks, __drew__=self.drew)

    def drew(self, number: int, value: Any) -> Any:
        if len(self.draws) < MOST_DRAWS:
            self.draws.append(number)
        return value

    def branch(self, number: int, test: Any = True) -> bool:
        """The way on which a test is false has the next number."""
        holds = bool(test)
        self.branches.add(number if holds else number + 1)
        return holds

    def each(self, number: int, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self.branches.add(number)
            yield item
        self.branches.add(number + 1)

    def side(self, place: int, value: Any, last: int) -> Any:
        """`last` is 0 for the left side, 1 for the right, and 2 for what is searched."""
        if not last:
            self.sides[place] = value
            return value
        left = self.sides.get(place)
        rights = [value]
        seen = self.compared.setdefault(place, {})
        if last == 2:
            searched = type(value) in (list, tuple, set, frozenset, dict, str, range)
            rights = sorted(value, key=repr) if searched and len(value) <= MOST_MEMBERS else []
        for right in rights:
            numbers = type(left) in (int, float) and type(right) in (int, float)
            words = type(left) is type(right) is str and len(left + right) <= LONGEST_WORD
            near = numbers and abs(left) < 1e15 and abs(right) < 1e15 and abs(left - right) <= 1  # type: ignore[arg-type]
            if (numbers or words) and len(seen) < MOST_AT_A_PLACE * (3 if near or last == 2 else 1):
                seen[left, right] = None
        return value

    def taken(self) -> tuple[list[int], str]:
        compared = [(place, *pair) for place, pairs in self.compared.items() for pair in pairs]
        found = sorted(self.branches), literal(compared) or "[]"
        self.branches, self.compared = set(), {}
        return found


class Backwards(set[Any]):
    """A set that gives its items in the other order."""

    def __iter__(self) -> Iterator[Any]:
        items: list[Any] = list(set.__iter__(self))
        return iter(items[::-1])

    def pop(self) -> Any:
        item = next(iter(self))
        self.remove(item)
        return item


def perturb(sign: int) -> None:
    """Change what another right program might do otherwise: rounding, and the order of sets."""

    def perturbed(value: Any, rounded: bool = False) -> Any:
        if type(value) is set:
            return Backwards(value)
        # A short binary fraction comes out the same however it is worked out.
        if type(value) is float and (rounded or value * 1024 % 1):
            return value * (1 + sign * NUDGE)
        return value

    vars(builtins).update(__perturbed__=perturbed)
