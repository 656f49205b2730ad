"""The shape of a function's arguments, learnt from examples of them."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import Any, NamedTuple

# A parameter's name, and then at each level EACH for any item, KEY, VALUE or a field's number.
Path = tuple[Any, ...]
EACH, KEY, VALUE = "each", "key", "value"
NUMBERS = (int, float)
MOST_FIELDS = 4


class Made(tuple[Any, ...]):
    """An object, as the arguments that its class was called with."""

    name: str

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self))})"


def made(name: str, fields: Iterable[Any]) -> Made:
    thing = Made(fields)
    thing.name = name
    return thing


class Step(NamedTuple):
    """A call to a function or a method or, with no name, a run of the program."""

    name: str
    args: dict[str, Any]
    layout: tuple[Any, ...] = ()  # For a run: where in its input and arguments the values go.


Scenario = tuple[Step, ...]  # All on one object. The last is what is being checked.


def value_in(node: ast.expr) -> Any:
    if isinstance(node, ast.Call) and ast.unparse(node) != "set()":
        return made(ast.unparse(node.func), map(value_in, node.args))
    if isinstance(node, (ast.List, ast.Tuple)):
        return (list if isinstance(node, ast.List) else tuple)(map(value_in, node.elts))
    if isinstance(node, ast.Dict):
        return {value_in(key): value_in(v) for key, v in zip(node.keys, node.values) if key}
    return ast.literal_eval(node)


def read_value(text: str) -> Any:
    """Nothing is run: a call is only noted."""
    return value_in(ast.parse(text, mode="eval").body)


def text_of(value: Any) -> str:
    """Python writes a set in any order, and the same seed must give the same checks."""
    if isinstance(value, set) and value:
        return "{" + ", ".join(sorted(map(repr, value))) + "}"
    return repr(value)


def is_sequence(value: Any) -> bool:
    return type(value) in (list, tuple)


def is_recursive(value: Any) -> bool:
    """A tree or a linked list may keep an order that we cannot see, so it is used whole."""
    return isinstance(value, Made) and f"{value.name}(" in repr(tuple(value))


def rebuilt(value: Any, items: Iterable[Any]) -> Any:
    return made(value.name, items) if isinstance(value, Made) else type(value)(items)


def size_of(value: Any) -> float:
    if isinstance(value, dict):
        return size_of(list(value.items()))
    if isinstance(value, (list, tuple, set)):
        return 1 + sum(1 + size_of(item) for item in value)
    return len(repr(value)) / 2


def is_record(rows: list[Any]) -> bool:
    """Return whether each place has its own meaning, as in ("Ana", 19) or (x, y)."""
    if len(set(map(len, rows))) != 1 or len(rows[0]) < 2:
        return False
    if any(len({type(item) in NUMBERS or type(item) for item in row}) > 1 for row in rows):
        return True
    several = len(set(map(repr, rows))) > 1 and len(rows[0]) <= MOST_FIELDS
    return several and all(type(row) is tuple and not is_sequence(row[0]) for row in rows)


class Shapes:
    def __init__(self, examples: list[dict[str, Any]]) -> None:
        self.samples: dict[Path, list[Any]] = {}
        self.records: set[Path] = set()  # Where each place in a sequence has its own meaning.
        for name in dict.fromkeys(name for example in examples for name in example):
            self.learn((name,), [example[name] for example in examples if name in example])
        self.labels: set[Path] = set()  # Where a word is one of a few, and not free text.
        words = {p: own for p, own in self.samples.items() if all(type(v) is str for v in own)}
        for path, inner in permutations(words, 2):
            # A parameter that names an item of another can name any of them.
            if not path[1:] and inner[1:] and set(words[path]) & set(words[inner]):
                self.samples[path] = self.samples[path] + words[inner]
                self.labels |= {path, inner}

    def learn(self, path: Path, values: list[Any]) -> None:
        self.samples[path] = values
        if is_record([value for value in values if is_sequence(value)]):
            self.records.add(path)
        below: dict[Path, list[Any]] = {}
        for value in values:
            for inner, part in self.parts(path, value):
                below.setdefault(inner, []).append(part)
        for inner, parts in below.items():
            self.learn(inner, parts)

    def parts(self, path: Path, value: Any) -> list[tuple[Path, Any]]:
        if isinstance(value, dict):
            return [((*path, k), p) for pair in value.items() for k, p in zip((KEY, VALUE), pair)]
        if isinstance(value, set):
            return [((*path, EACH), item) for item in sorted(value, key=repr)]
        if is_recursive(value) or not isinstance(value, (list, tuple)):
            return []
        fields = path in self.records or isinstance(value, Made)
        return [((*path, index if fields else EACH), item) for index, item in enumerate(value)]

    def joined(self, value: Any, parts: list[Any]) -> Any:
        """Return a value of the same kind, made of these parts."""
        if isinstance(value, dict):
            return dict(zip(parts[::2], parts[1::2]))
        return rebuilt(value, parts)

    def leaves(self, path: Path, value: Any, at: Path = ()) -> Iterator[tuple[Path, Path, Any]]:
        """Yield each number and string with its path, and the indexes that lead to it."""
        if type(value) in (*NUMBERS, str):
            yield path, at, value
        for index, (inner, part) in enumerate(self.parts(path, value)):
            yield from self.leaves(inner, part, (*at, index))

    def leaves_of(self, step: Step) -> Iterator[tuple[Path, Path, Any]]:
        for name, value in step.args.items():
            yield from self.leaves((name,), value)

    def replaced(self, path: Path, value: Any, at: Path, new: Any) -> Any:
        if not at:
            return new
        parts = self.parts(path, value)
        items = [part for _, part in parts]
        items[at[0]] = self.replaced(*parts[at[0]], at[1:], new)
        return self.joined(value, items)
