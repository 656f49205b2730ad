"""Say what kinds of input something is, so that new checks can cover each kind."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from grader.grading.inputs.shapes import NUMBERS, is_sequence

NOUNS: dict[type, str] = {
    list: "list",
    tuple: "tuple",
    str: "string",
    dict: "dictionary",
    set: "set",
}
LONG = 5
COUNTS = re.compile(r"[ijkn]|.*(index|idx|pos|count|size|start|end).*")


def keys_of(items: Sequence[Any]) -> Sequence[Any]:
    """Rows go by their last number, as people go by their ages."""
    if items and all(is_sequence(item) and item and type(item[-1]) in NUMBERS for item in items):
        return [item[-1] for item in items]
    return items


def of_order(keys: Sequence[Any]) -> Iterator[str]:
    if list(keys) == sorted(keys):
        yield "items that are already in order"
    elif list(keys) == sorted(keys, reverse=True):
        yield "items in reverse order"
    elif keys[2:]:
        for name, pick in (("largest", max), ("smallest", min)):
            place = keys.index(pick(keys))
            where = "first" if place == 0 else "last" if place == len(keys) - 1 else "in the middle"
            yield f"the {name} item {where}"


def of_one(value: Any) -> Iterator[str]:
    if type(value) in NUMBERS:
        yield "a zero" if value == 0 else "a negative number" if value < 0 else "a positive number"
    if type(value) not in NOUNS:
        return
    noun, item = NOUNS[type(value)], "character" if isinstance(value, str) else "item"
    if len(value) < 3:
        short = [f"an empty {noun}", f"a {noun} of one {item}", f"a {noun} of two {item}s"]
        yield short[len(value)]
    if len(value) >= LONG:
        yield f"a long {noun}, of {'odd' if len(value) % 2 else 'even'} length"
    if not (is_sequence(value) or isinstance(value, str)) or len(value) < 2:
        return
    texts = list(map(repr, value))
    if len(set(texts)) == 1:
        yield f"{item}s that are all the same"
    elif any(one == other for one, other in zip(texts, texts[1:])):
        yield f"two equal {item}s side by side"
    elif len(set(texts)) < len(texts):
        yield f"a repeated {item}"
    if is_sequence(value):
        if all(type(part) in NUMBERS and part < 0 for part in value):
            yield "only negative items"
        with suppress(TypeError):
            yield from of_order(keys_of(value))


def of_two(name: str, value: Any, other: Any) -> Iterator[str]:
    if type(value) in NUMBERS and type(other) in NUMBERS and value == other:
        yield "two equal numbers"
    if not (is_sequence(other) and other and type(value) in (*NUMBERS, str)):
        return
    if type(value) is int and COUNTS.fullmatch(name) and value in (len(other) - 1, len(other)):
        yield "a number that is the length" if value == len(other) else "the last index"
    if value in other:
        where = "the first item" if value == other[0] else "an item in the middle"
        yield f"a value equal to {'the last item' if value == other[-1] else where}"
    elif all(type(item) in NUMBERS for item in [value, *other]):
        side = "below every item" if value < min(other) else "between two items"
        yield f"a value {'above every item' if value > max(other) else side}"


def traits_of(args: Mapping[str, Any]) -> list[str]:
    """What is said of two arguments together tells more, and so comes first."""
    pairs = [(a, value, other) for a, value in args.items() for b, other in args.items() if a != b]
    traits = [trait for pair in pairs for trait in of_two(*pair)]
    return list(dict.fromkeys(traits + [t for value in args.values() for t in of_one(value)]))
