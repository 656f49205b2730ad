"""What stands in for the asserts of an instructor's test, and keeps them honest."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from types import CodeType, FrameType
from typing import Any

from grader.grading.sandbox.values import literal, sendable

MOST_CLAIMS = 2000
LONGEST_SHOWN = 2000
MOST_ITEMS = 200
SIMPLE = {type(None), bool, int, float, complex, str, bytes}
ODD = "\0odd"
DECOYS = [object(), -7_301_993_417, -7.3e19, ODD, [ODD], (ODD,), {ODD: 0}]
MEANT_TO_MATCH = ("unittest.mock", "grader.grading.sandbox.pytest_standin")
MAY_BE_PATCHED = {"input", "print", "open", "exit", "quit", "_"}


class Sealed:
    """A literal that only the grader has."""

    def __init__(self, number: int) -> None:
        self.number = number

    def __format__(self, form: str) -> str:
        return "..."


def shown(value: Any) -> str:
    kind: Any = type(value)
    if kind.__repr__ is not object.__repr__ and kind.__name__ not in ("generator", "function"):
        with suppress(Exception):
            return str.__str__(repr(value))[:LONGEST_SHOWN]
    return f"<a {kind.__name__} object>"


def has_own_equality(value: Any) -> bool:
    kind: Any = type(value)
    return kind.__eq__ is not object.__eq__


def encoded(value: Any) -> tuple[str, str]:
    """An `object` equals only itself. How an `other` compares is known only here."""
    if type(value) is Sealed:
        return "sealed", str(value.number)
    if text := sendable(value):
        return "literal", text
    return "other" if has_own_equality(value) else "object", shown(value)


def objects_in(value: Any) -> list[Any]:
    """Return the objects in a value that have an __eq__ of their own."""
    found, waiting = [], [value]
    for item in waiting:
        kind = type(item)
        if kind in SIMPLE or kind.__module__ in MEANT_TO_MATCH:
            continue
        if kind in (list, tuple, set, frozenset, dict):
            inner = [*item, *item.values()] if kind is dict else item
            waiting += [part for part in inner if type(part) not in SIMPLE][:MOST_ITEMS]
            del waiting[MOST_ITEMS:]
        elif has_own_equality(item):
            found.append(item)
    return found


def equal(one: Any, other: Any) -> bool:
    with suppress(Exception):
        return bool(one == other)
    return False


def unlike(item: Any) -> Any:
    """Return an object of the same class with nothing else in common."""
    with suppress(Exception):
        twin = object.__new__(type(item))
        vars(twin).update({name: object() for name in vars(item)})
        return twin
    return object()


def equals_everything(operands: tuple[Any, ...]) -> bool:
    """Two objects of one class may be compared by an __eq__ that is careless of other types."""
    found = [objects_in(operand) for operand in operands if type(operand) not in SIMPLE]
    for own in found:
        others = {type(item) for items in found if items is not own for item in items}
        for item in own:
            careless = any(equal(item, decoy) for decoy in DECOYS)
            if careless and (type(item) not in others or equal(item, unlike(item))):
                return True
    return False


def lines_in(file: str, frames: Iterable[tuple[FrameType, int]]) -> list[int]:
    own = ((frame.f_code, line) for frame, line in frames)
    return [line for code, line in own if code.co_filename == file and code.co_name != "<lambda>"]


def callers() -> Iterator[tuple[FrameType, int]]:
    frame: FrameType | None = sys._getframe()
    while frame:
        yield frame, frame.f_lineno
        frame = frame.f_back


class Unfair(AssertionError):
    """An assert held, but only because of a trick."""


class Claims:
    """Judges each assert that it can, and notes the rest for the grader to judge."""

    def __init__(self, opened: dict[int, CodeType], room: int) -> None:
        self.opened, self.room, self.file = opened, room, ""
        self.noted: dict[object, tuple[Any, ...]] = {}
        self.result, self.passed = "", 0
        hooks = {"__claim__": self.claim, "__sealed__": self.sealed, "__result__": self.came_back}
        vars(builtins).update(hooks)

    def sealed(self, number: int) -> Any:
        return eval(self.opened[number], {}) if number in self.opened else Sealed(number)

    def came_back(self, value: Any = None) -> Any:
        self.result = shown(value)
        return value

    def note(self, site: int, failed: bool, variables: Any, operands: Any) -> None:
        sent = [encoded(operand) for operand in operands]
        key: object = site, failed, tuple(sent)
        if key in self.noted or (not failed and None in self.noted):
            return
        self.room -= sum(len(text) for _, text in sent)
        if self.room < 0 or len(self.noted) >= MOST_CLAIMS:
            sent = [(kind if kind == "sealed" else "other", text[:200]) for kind, text in sent]
            key = key if failed else None  # One is enough to have the test run again.
        values = [literal(value)[:LONGEST_SHOWN] for value in variables]
        self.noted[key] = site, failed, sent, values, lines_in(self.file, callers())[::-1]

    def claim(self, site: int, judge: Callable[..., Any], variables: Any, *operands: Any) -> None:
        if Sealed in map(type, operands):
            self.note(site, False, variables, operands)
            return
        try:
            assert judge(*operands)
        except AssertionError:
            self.note(site, True, variables, operands)
            raise
        if equals_everything(operands):
            raise Unfair("equals everything")
        self.passed += 1

    def taken(self) -> tuple[list[tuple[Any, ...]], str]:
        noted, result = list(self.noted.values()), self.result
        self.noted, self.result = {}, ""
        return noted, result


class Tools:
    """What the tests judge with, as it was before any of the student's code ran."""

    def __init__(self) -> None:
        modules = [sys.modules.get(name) for name in ("unittest", "unittest.case", "pytest")]
        owners: list[Any] = list(filter(None, modules))
        owners += [v for module in owners for v in vars(module).values() if isinstance(v, type)]
        self.kept = [
            (owner, name, value)
            for owner in [*dict.fromkeys(owners), builtins]
            for name, value in vars(owner).items()
            if callable(value) and name not in MAY_BE_PATCHED
        ]

    def put_back(self) -> bool:
        """Return whether any had been replaced."""
        changed = [row for row in self.kept if row[0].__dict__.get(row[1]) is not row[2]]
        for owner, name, value in changed:
            setattr(owner, name, value)
        return changed != []
