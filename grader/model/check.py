"""The one kind of check, and what is seen when it is performed."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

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


class Observation(NamedTuple):
    """What a check saw, or expects to see."""

    printed: str = ""
    ending: Ending = Ending()
    kind: str = ""  # The name of the type of the value that its steps gave.
    value: Any = None  # Left as None unless it is `plain`: made only of Python's own types.
    plain: bool = False

    @property
    def returned(self) -> bool:
        return self.ending.kind == "finished"


class Check(NamedTuple):
    """Anything that is graded by running a student's code."""

    name: str
    expected: Observation = Observation()
    hidden: bool = False
    points: float = 0
    input: str = ""
    input_file: str = ""  # Where a student finds that input.
    steps: str = ""  # Python to run against the submission. With none, the program is run.
    function: str = ""  # What the steps exercise.
    arguments: Sequence[Any] = ()  # What they pass to it. These serve the hints.
    tolerance: float = 0  # How far a float in the value may be from the one expected.
    label: str = ""  # What a report calls it, if not its name.

    @property
    def group(self) -> str:
        return "functions" if self.steps else "output"


def call_text(function: str, arguments: Sequence[Any], show: Callable[[Any], str] = repr) -> str:
    return f"{function}({', '.join(map(show, arguments))})"
