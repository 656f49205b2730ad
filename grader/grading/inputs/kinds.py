"""The kinds of input that a task may leave open. One that no example shows must be asked about."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from grader.grading.inputs.shapes import EACH, KEY, NUMBERS, VALUE, Path, Shapes, is_sequence
from grader.grading.inputs.targets import OBJECT

ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth"]
# The ones that are most worth a question come first.
WORDS = {
    "empty": "{0} is empty",
    "tie": "there is a tie",
    "repeats": "{0} has repeats{1}",
    "absent": "{0} is not in {1}",
    "present": "{0} is in {1}",
    "one item": "{0} has a length of one",
    "equal": "{0} equals {1}",
    "zero": "{0} is zero",
    "negative": "{0} is negative",
    "positive": "{0} is positive",
    "no index": "{0} is not an index of {1}",
    "too many": "{0} is more than the length of {1}",
    "not the length": "{0} is not the length of {1}",
    "more": "{0} is more than {1}",
    "uneven": "{0} and {1} differ in length",
    "other length": "the length of {0} is not {1}",
    "not square": "{0} is not square",
    "ragged": "the rows of {0} differ in length",
    "not up": "{0} is not sorted{1}",
    "not down": "{0} is not sorted from the largest down{1}",
}


class Kind(NamedTuple):
    what: str
    subject: str = ""
    other: str = ""

    @property
    def words(self) -> str:
        return WORDS[self.what].format(self.subject, self.other)

    @property
    def rank(self) -> tuple[bool, int, str]:
        """What is said of a whole argument comes before what is said of its parts."""
        return " " in self.subject and self.what != "tie", list(WORDS).index(self.what), self.words


def ordinal(index: int) -> str:
    return ORDINALS[index] if index < len(ORDINALS) else f"{index + 1}th"


def phrase(path: Path) -> str:
    words = "the object" if path[0] == OBJECT else str(path[0])
    for step in path[1:]:
        part = {EACH: "an item", KEY: "a key", VALUE: "a value"}.get(step)
        words = f"{part or f'the {ordinal(step)} part'} of {words}"
    return words


def columns_of(path: Path, value: Any, shapes: Shapes) -> Iterator[tuple[str, list[Any]]]:
    """Yield the plain items of a collection, or each part of its items, with words for which."""
    items = list(value.values()) if isinstance(value, dict) else list(value)
    if items and all(isinstance(item, tuple) or (*path, EACH) in shapes.records for item in items):
        named = [(f" in its {ordinal(n)} parts", list(own)) for n, own in enumerate(zip(*items))]
    else:
        named = [("", items)]
    for words, column in named:
        types = set(map(type, column))
        if types <= set(NUMBERS) or types == {str}:
            yield words, column


def ties_in(column: list[Any]) -> Iterator[str]:
    """Yield each way to pick an item that has two to pick from."""
    ways = {"value": column, "count": list(Counter(column).values())}
    if column and isinstance(column[0], str):
        ways["length"] = list(map(len, set(column)))
    for way, keys in ways.items():
        if keys and keys.count(max(keys)) > 1:
            yield f"largest {way}"
        if keys and way != "count" and keys.count(min(keys)) > 1:
            yield f"smallest {way}"


def of_items(path: Path, value: Any, shapes: Shapes) -> Iterator[Kind]:
    name = phrase(path)
    for part, column in columns_of(path, value, shapes):
        if len(set(column)) < len(column):
            yield Kind("repeats", name, part)
        yield from (Kind("tie", name + part, way) for way in ties_in(column))
        for what, downwards in (("not up", False), ("not down", True)):
            if is_sequence(value) and column != sorted(column, reverse=downwards):
                yield Kind(what, name, part)
    if is_sequence(value) and all(map(is_sequence, value)) and (*path, EACH) not in shapes.records:
        if len(set(map(len, value))) > 1:
            yield Kind("ragged", name)
        elif value and len(value[0]) != len(value):
            yield Kind("not square", name)


def of_one(path: Path, value: Any, shapes: Shapes) -> Iterator[Kind]:
    name = phrase(path)
    if type(value) in NUMBERS:
        yield Kind("zero" if value == 0 else "negative" if value < 0 else "positive", name)
    if type(value) in (str, list, tuple, set, dict) and path not in shapes.records:
        samples = [own for own in shapes.samples.get(path, []) if type(own) is type(value)]
        lengths = set(map(len, samples))
        if not value:
            yield Kind("empty", name)
        elif len(lengths) == 1 and len(set(map(repr, samples))) > 1 and path[-1] != EACH:
            yield from (Kind("other length", name, str(n)) for n in lengths - {len(value)})
        elif len(value) == 1 and not path[1:]:
            yield Kind("one item", name)
        if not isinstance(value, str) and path[-1] != EACH:
            yield from of_items(path, value, shapes)
    for inner, part in shapes.parts(path, value):
        yield from of_one(inner, part, shapes)


def of_two(names: Sequence[str], one: Any, other: Any, shapes: Shapes) -> Iterator[str]:
    numbers = type(one) in NUMBERS and type(other) in NUMBERS
    if numbers and (one > other or (one == other and names[0] < names[1])):
        yield "more" if one > other else "equal"
    if type(other) not in (str, list, tuple, set, dict) or not other:
        return
    if type(one) is int and not isinstance(other, (set, dict)):
        breaks = {
            "no index": one >= len(other),
            "too many": one > len(other),
            "not the length": one != len(other),
        }
        yield from (what for what in breaks if breaks[what])
    if type(one) is type(other) and one and len(one) != len(other) and names[0] < names[1]:
        yield "uneven"
    leaves = [leaf for *_, leaf in shapes.leaves((names[1],), other) if type(leaf) is type(one)]
    if leaves and one != "":
        count = other.count(one) if isinstance(other, str) else leaves.count(one)
        yield "present" if count else "absent"
        if count > 1:
            yield "tie"


def kinds_of(args: dict[str, Any], shapes: Shapes) -> set[Kind]:
    kinds = {kind for name, value in args.items() for kind in of_one((name,), value, shapes)}
    for names in permutations(args, 2):
        one, other = (args[name] for name in names)
        kinds |= {Kind(what, *names) for what in of_two(names, one, other, shapes)}
    return kinds
