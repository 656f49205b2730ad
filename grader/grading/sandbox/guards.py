"""Notice the tricks that pass a test without doing the work. Each makes its test earn nothing."""

from __future__ import annotations

import builtins
import os
import sys
from collections.abc import Container, Iterator
from contextlib import suppress
from types import FrameType, FunctionType
from typing import Any

EQUALS, PATCHES, PEEKS = "equals everything", "patches the tests", "peeks at the tests"
TRICKS = (EQUALS, PATCHES, PEEKS)
MOST_ITEMS = 200
SIMPLE = {type(None), bool, int, float, complex, str, bytes}
ODD = "\0odd"
DECOYS = [object(), -7_301_993_417, -7.3e19]
CONTAINERS = [ODD, [ODD], (ODD,), {ODD}, {ODD: 0}]
JUDGES = ["unittest.case", "doctest", "pytest", "_pytest.runner", "_pytest.reports"]
JUDGES += ["_pytest.python", "_pytest.unittest", "_pytest.outcomes"]
MAY_BE_PATCHED = {"input", "print", "open", "exit", "quit"}
LOOKING = {"sys._getframe", "sys._current_frames", "sys.settrace", "sys.setprofile"}
LOOKING |= {"gc.get_objects", "gc.get_referrers", "tb_frame"}
LOOKING_GLASSES = ("inspect", "traceback")
QUOTING = ("warnings", "_py_warnings", "traceback")  # These read a file only to quote a line.


def objects_in(value: Any) -> Iterator[Any]:
    """Yield the objects in a value whose equality is written in Python."""
    waiting = [value]
    for item in waiting:
        kind: Any = type(item)
        if isinstance(kind.__eq__, FunctionType):
            yield item
        if isinstance(item, dict):
            inner = [*dict.keys(item), *dict.values(item)]
        elif kind in (list, tuple, set, frozenset):
            inner = item
        else:
            inner = list(getattr(item, "__dict__", {}).values())
        waiting += [part for part, _ in zip(inner, range(MOST_ITEMS)) if type(part) not in SIMPLE]
        del waiting[MOST_ITEMS:]


def equals_a_decoy(item: Any) -> bool:
    for decoy in DECOYS + [odd for odd in CONTAINERS if isinstance(item, type(odd))]:
        with suppress(Exception):
            if item == decoy:
                return True
    return False


def callers() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(3)
    while frame:
        yield frame
        frame = frame.f_back


class Guards:
    def __init__(self, theirs: Container[str], tests: Container[str]) -> None:
        """Make this before any of `theirs`, the student's files, has run. `tests` are paths."""
        self.theirs, self.tests = theirs, tests
        self.equals_everything = self.peeked = self.auditing = False
        owners: list[Any] = [sys.modules[name] for name in JUDGES]
        owners += [v for module in owners for v in vars(module).values() if isinstance(v, type)]
        self.judges = [
            (vars(owner), name, value)
            for owner in dict.fromkeys(owners)
            if owner is not sys.modules["pytest"].Config  # pytest patches that one itself.
            for name, value in vars(owner).items()
            if callable(value) or isinstance(value, (classmethod, property))
        ]
        self.built_in = {n: v for n, v in vars(builtins).items() if n not in MAY_BE_PATCHED}
        sys.addaudithook(self.audit)

    def trick(self) -> str:
        """What was patched or seen could help any later test, so those two are never forgotten."""
        if self.peeked:
            return PEEKS
        if any(names.get(name) is not value for names, name, value in self.judges):
            return PATCHES
        now = vars(builtins)
        # A test may replace a built-in too, for reasons of its own.
        replaced = [
            now.get(name) for name, was in self.built_in.items() if now.get(name) is not was
        ]
        if any(map(self.is_theirs, replaced)):
            return PATCHES
        return EQUALS if self.equals_everything else ""

    def is_theirs(self, function: object) -> bool:
        return isinstance(function, FunctionType) and function.__code__.co_filename in self.theirs

    def check_equality(self, value: Any, only_theirs: bool) -> None:
        if type(value) in SIMPLE:
            return
        with suppress(Exception):
            for item in objects_in(value):
                if not only_theirs or self.is_theirs(type(item).__eq__):
                    self.equals_everything |= equals_a_decoy(item)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "object.__getattr__":
            event = arguments[1]
        if (event in LOOKING or event == "open") and not self.auditing:
            self.auditing = True  # Looking at the stack is itself an event.
            try:
                peeks = self.reads_a_test(arguments[0]) if event == "open" else self.looks(event)
                self.peeked |= peeks
            finally:
                self.auditing = False

    def looks(self, event: str) -> bool:
        """Libraries look at the stack for reasons of their own, as namedtuple does."""
        for frame in callers():
            if event == "tb_frame" or frame.f_globals.get("__name__") not in LOOKING_GLASSES:
                return frame.f_code.co_filename in self.theirs
        return False

    def reads_a_test(self, path: Any) -> bool:
        for frame in callers() if self.is_a_test(path) else ():
            file = frame.f_code.co_filename
            if file in self.theirs:
                return True
            if self.is_a_test(file) or frame.f_globals.get("__name__") in QUOTING:
                break
        return False

    def is_a_test(self, path: Any) -> bool:
        with suppress(Exception):  # It may be a descriptor, or a test may have patched os.
            return os.path.abspath(os.fsdecode(path)) in self.tests
        return False
