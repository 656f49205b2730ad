"""Note which of the solution's functions a check goes into, and what it gives to those it calls."""

from __future__ import annotations

import os
import sys
from collections import Counter
from types import FrameType
from typing import Any

from grader.grading.sandbox.hooks import Watcher
from grader.grading.sandbox.records import Traced
from grader.grading.sandbox.startup import OPEN, OPENED, note_opened
from grader.grading.sandbox.values import literal

MOST_EXAMPLES = 40  # Of one function, in one check.
LONGEST_EXAMPLE = 5000
GENERATOR, SPREAD = 0x20, 0x04 | 0x08


class Tracer:
    def __init__(self, names: dict[tuple[str, int], str]) -> None:
        """`names` holds each function and method, by its file and its first line."""
        self.names, self.files = names, {file for file, _ in names}
        self.entered: dict[str, None] = {}
        self.called: dict[str, None] = {}  # The last to be called comes last.
        # A name, its arguments by parameter, its result, and which object it was called on.
        self.examples: list[tuple[str, str, str, int]] = []
        self.counts: Counter[str] = Counter()
        self.made: dict[int, tuple[Any, str]] = {}  # Each object, and the call that made it.
        self.started: set[FrameType] = set()
        self.watcher = Watcher()
        self.log = os.environ[OPENED] = os.path.abspath(".opened")
        note_opened()
        self.follow()

    def follow(self) -> None:
        """With no names only branches are noted, which is several times quicker."""
        if self.names:
            sys.settrace(self.on_call)

    def name_of(self, frame: FrameType) -> str:
        code = frame.f_code
        name = self.names.get((code.co_filename, code.co_firstlineno), "")
        return name if name.rpartition(".")[2] == code.co_name else ""

    def is_from_outside(self, frame: FrameType) -> bool:
        """A decorator's wrapper, or a function inside another, is looked through."""
        while frame.f_back:
            frame = frame.f_back
            own = frame.f_code.co_filename in self.files
            if own and (self.name_of(frame) or frame.f_code.co_name == "<module>"):
                return False
        return True

    def text_of(self, value: Any) -> str:
        """Return Python that makes the value, or raise ValueError."""
        kind = type(value)
        fields = getattr(kind, "__dataclass_fields__", None) or getattr(kind, "_fields", None)
        if id(value) in self.made:
            return self.made[id(value)][1]
        if fields:
            return f"{kind.__name__}({', '.join(self.text_of(getattr(value, f)) for f in fields)})"
        if kind in (list, tuple) and len(value) < LONGEST_EXAMPLE:
            items = "".join(f"{self.text_of(item)}, " for item in value)
            return f"[{items}]" if kind is list else f"({items})"
        if text := literal(value):
            return text
        raise ValueError("it cannot be written down")

    def arguments(self, frame: FrameType) -> str:
        """Return nothing if one of them cannot be written down."""
        code = frame.f_code
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        values = [frame.f_locals[name] for name in names]
        try:
            if code.co_name == "__init__" and not code.co_flags & SPREAD:
                new, given = values[0], map(self.text_of, values[1 : code.co_argcount])
                self.made[id(new)] = new, f"{type(new).__name__}({', '.join(given)})"
            text = ", ".join(f"{name!r}: {self.text_of(v)}" for name, v in zip(names, values))
        except (ValueError, RecursionError, AttributeError):
            return ""
        return f"{{{text}}}" if len(text) < LONGEST_EXAMPLE and not code.co_flags & SPREAD else ""

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        name = self.name_of(frame)
        if not name:
            return None
        self.entered[name] = None
        if not self.is_from_outside(frame) or frame in self.started:
            return None
        self.called.pop(name, None)
        self.called[name], yields = None, frame.f_code.co_flags & GENERATOR
        self.counts[name] += 1
        if yields:
            self.started.add(frame)
        given = self.arguments(frame) if self.counts[name] <= MOST_EXAMPLES else ""
        if not given:
            return None
        place, owner = len(self.examples), id(frame.f_locals.get("self"))
        self.examples.append((name, given, "", owner))
        frame.f_trace_lines = False

        def on_return(frame: FrameType, event: str, value: Any) -> Any:
            if event == "exception":
                frame.f_trace = None
            elif event == "return":
                self.examples[place] = name, given, literal(value), owner

        return None if yields else on_return

    def opened(self) -> list[str]:
        if not os.path.exists(self.log):
            return []
        with OPEN(self.log, encoding="utf-8") as file:
            names = file.read().splitlines()
        os.unlink(self.log)
        return names

    def taken(self, name: str = "") -> Traced:
        branches = self.watcher.taken()[0]
        found = Traced(name, list(self.entered), list(self.called), self.examples, branches)
        found = found._replace(opened=self.opened(), draws=self.watcher.draws)
        self.watcher.draws = []
        self.entered, self.called, self.examples, self.counts = {}, {}, [], Counter()
        self.follow()  # Running out of stack switches it off.
        return found
