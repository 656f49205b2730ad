"""How a run of student code ended, and where it was."""

from __future__ import annotations

from typing import Any, NamedTuple

from grader.model.assignment import Call, Function

LIMITS = ("timeout", "memory-limit", "output-limit")


class Frame(NamedTuple):
    """A line of the student's own code that was running."""

    file: str
    line: int
    function: str


class Ending(NamedTuple):
    """How a run or a call ended."""

    kind: str = "finished"  # Or: exit, crash, skipped, missing, or one of LIMITS.
    error: str = ""
    detail: str = ""  # An error's message. For a time-out: waiting, slow, stuck or outer loop.
    frames: tuple[Frame, ...] = ()  # Outermost first.

    @property
    def finished(self) -> bool:
        """Whether a program came to its end, or chose to exit."""
        return self.kind in ("finished", "exit")

    @property
    def hit_limit(self) -> bool:
        return self.kind in LIMITS


class Printout(NamedTuple):
    text: str
    ending: Ending


class Outcome(NamedTuple):
    """What one call did."""

    function: Function
    number: int  # Of the call among its function's, from 1.
    ending: Ending
    kind: str = ""  # The name of the value's type.
    value: Any = None  # Left as None unless it is made of plain values.
    printed: str = ""
    plain: bool = False

    @property
    def call(self) -> Call:
        return self.function.calls[self.number - 1]

    @property
    def check(self) -> str:
        return f"{self.function.name} {self.number}"

    @property
    def text(self) -> str:
        return self.function.call_text(self.call)

    @property
    def returned(self) -> bool:
        return self.ending.kind == "finished"
