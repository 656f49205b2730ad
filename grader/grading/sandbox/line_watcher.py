"""Note the values on one line of a student's code, each time that it has run."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from types import CodeType, FrameType
from typing import Any

from grader.grading.sandbox.records import LineValues
from grader.grading.sandbox.values import literal
from grader.grading.sandbox.watchdog import Watchdog

MOST_KEPT, LONGEST = 300, 300


class LineWatcher:
    def __init__(self, watchdog: Watchdog, file: str, line: int, names: list[CodeType]) -> None:
        self.watchdog, self.file, self.line, self.names = watchdog, file, line, names
        # The last values before each piece of output, by how much had been printed.
        self.seen: dict[int, list[str]] = {}
        self.begun: dict[FrameType, int] = {}
        sys.settrace(self.on_call)

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        return self.on_step if frame.f_code.co_filename == self.file else None

    def on_step(self, frame: FrameType, event: str, argument: Any) -> Any:
        if frame in self.begun and len(self.seen) < MOST_KEPT:
            self.seen[self.begun.pop(frame)] = [self.text_of(name, frame) for name in self.names]
        if event == "line" and frame.f_lineno == self.line:
            self.watchdog.flush()
            self.begun[frame] = os.fstat(self.watchdog.streams[1]).st_size
        return self.on_step

    def text_of(self, name: CodeType, frame: FrameType) -> str:
        with suppress(Exception):
            text = literal(eval(name, frame.f_globals, frame.f_locals))
            return text if len(text) <= LONGEST else ""
        return ""

    def report(self) -> None:
        sys.settrace(None)
        if len(self.seen) < MOST_KEPT:
            self.watchdog.record(LineValues(list(self.seen.items())))
