"""How a run of student code ended, and where it was."""

from __future__ import annotations

from typing import NamedTuple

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
