"""Note which of the solution's functions a check goes into, and which it calls itself."""

from __future__ import annotations

import sys
from types import FrameType
from typing import Any

from grader.sandbox.values import literal

MOST_EXAMPLES = 100
GENERATOR = 0x20


class Tracer:
    def __init__(self, names: dict[tuple[str, int], str]) -> None:
        """`names` holds each function and method, by its file and its first line."""
        self.names, self.files = names, {file for file, _ in names}
        self.entered: dict[str, None] = {}
        self.called: dict[str, None] = {}  # The last to be called comes last.
        self.examples: list[tuple[str, str, str]] = []  # A name, its arguments and its result.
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

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        name = self.name_of(frame)
        if not name:
            return None
        self.entered[name] = None
        if not self.is_from_outside(frame):
            return None
        self.called.pop(name, None)
        self.called[name], code = None, frame.f_code
        if len(self.examples) >= MOST_EXAMPLES or code.co_flags & GENERATOR:
            return None
        given = literal([frame.f_locals[p] for p in code.co_varnames[: code.co_argcount]])
        frame.f_trace_lines = False

        def on_return(frame: FrameType, event: str, value: Any) -> Any:
            if event == "exception":
                frame.f_trace = None
            elif event == "return" and given and literal(value):
                self.examples.append((name, given, literal(value)))

        return on_return

    def taken(self) -> tuple[list[str], list[str], list[tuple[str, str, str]]]:
        found = list(self.entered), list(self.called), self.examples
        self.entered, self.called, self.examples = {}, {}, []
        sys.settrace(self.on_call)  # Running out of stack switches it off.
        return found
