"""Note the calls that a student's code makes on the way to a result, and what each gives back."""

from __future__ import annotations

import builtins
import os
import sys
from collections import deque
from opcode import opmap
from types import FrameType
from typing import Any

from grader.grading.sandbox.records import CallsMade, Made
from grader.grading.sandbox.tracing import GENERATOR
from grader.grading.sandbox.values import literal, shown
from grader.grading.sandbox.watchdog import Watchdog

MOST_KEPT, LONGEST = 500, 500
RETURNS = {opmap["RETURN_VALUE"], opmap.get("RETURN_CONST")}


def text_of(value: Any) -> str:
    text = literal(value) or shown(value)
    return text if len(text) <= LONGEST else f"{text[:20]}..."


class CallWatcher:
    """For a case, it keeps those made for one line of output. Otherwise it keeps the last."""

    def __init__(self, watchdog: Watchdog, output_line: int) -> None:
        self.watchdog, self.output_line = watchdog, output_line
        self.calls: deque[Made] = deque(maxlen=MOST_KEPT)
        self.results: set[tuple[str, str]] = set()
        self.depth, self.done, self.print = 0, False, print
        vars(builtins).update(__search__=self.search, __condition__=self.condition)
        if output_line >= 0:
            vars(builtins).update(print=self.printing)
        sys.settrace(self.on_call)

    def note(self, name: str, given: list[str], result: str, caller: FrameType | None) -> None:
        if caller and not self.done:
            place = caller.f_code.co_filename, caller.f_lineno or 0
            self.calls.append(Made(name, given, result, *place, self.depth))

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        theirs = code.co_filename in self.watchdog.job.pieces and code.co_name.isidentifier()
        if not theirs or code.co_flags & GENERATOR:
            return None
        names = () if self.done else code.co_varnames[: code.co_argcount]
        given = [text_of(frame.f_locals.get(name)) for name in names]
        self.depth, frame.f_trace_lines = self.depth + 1, False

        def on_step(frame: FrameType, event: str, value: Any) -> Any:
            if event == "return":  # Python says so too when an error leaves the function.
                self.depth -= 1
                returned = code.co_code[frame.f_lasti] in RETURNS
                self.results.add((code.co_name, type(value).__name__ if returned else ""))
                result = text_of(value) if returned and not self.done else ""
                self.note(code.co_name, given, result, frame.f_back)
            return on_step

        return on_step

    def search(self, text: Any, method: str, *given: Any) -> Any:
        """Stands for text.find(...) and its like."""
        found = getattr(text, method)(*given)
        if type(text) is str:
            self.note(f".{method}", [*map(text_of, [text, *given])], str(found), sys._getframe(1))
        return found

    def condition(self, value: Any) -> Any:
        if type(value) is int and value == -1:
            self.note("if", [], "-1", sys._getframe(1))
        return value

    def printing(self, *values: Any, **options: Any) -> None:
        self.print(*values, **options)
        if options.get("file") not in (None, sys.stdout) or self.done:
            return
        self.watchdog.flush()
        os.lseek(self.watchdog.streams[1], 0, os.SEEK_SET)
        self.done = os.read(self.watchdog.streams[1], 1 << 20).count(b"\n") > self.output_line
        os.lseek(self.watchdog.streams[1], 0, os.SEEK_END)
        if not self.done and options.get("end") in (None, "\n"):
            self.calls.clear()

    def report(self) -> None:
        sys.settrace(None)
        self.watchdog.record(CallsMade(list(self.calls), sorted(self.results)))
