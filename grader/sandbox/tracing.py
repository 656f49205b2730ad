"""Run a program, noting which of its lines prints each piece of output, and reads each line."""

from __future__ import annotations

import builtins
import sys
from types import FrameType

from grader.sandbox.loader import Loader
from grader.sandbox.observe import open_streams
from grader.sandbox.watchdog import Job, Watchdog

MOST_PIECES = 1500


class Origins:
    """Stands in for standard output and for input()."""

    def __init__(self, job: Job) -> None:
        self.files = job["pieces"]
        self.pieces: list[tuple[str, str, int, str]] = []  # What was done, where, and the text.

    def note(self, kind: str, text: str) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_filename not in self.files:
            frame = frame.f_back
        if len(self.pieces) > MOST_PIECES:
            raise SystemExit
        if frame:
            self.pieces.append((kind, frame.f_code.co_filename, frame.f_lineno, text[:200]))

    def write(self, text: str) -> None:
        self.note("printed", text)

    def flush(self) -> None:
        """Nothing is held back."""

    def input(self, prompt: object = "") -> str:
        self.note("prompt", str(prompt))
        line = sys.stdin.readline()
        if not line:
            raise EOFError
        self.note("read", "")
        return line.removesuffix("\n")


def run_origins(job: Job, watchdog: Watchdog) -> None:
    open_streams(watchdog, with_input=True)
    origins = Origins(job)
    vars(sys)["stdout"], vars(builtins)["input"] = origins, origins.input
    try:
        Loader(job["pieces"]).perform(None, call_main=job["call_main"])
    finally:
        watchdog.record("origins", origins.pieces)
