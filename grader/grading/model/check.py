"""The one kind of check, and what is seen when it is performed."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Optional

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


class Claim(NamedTuple):
    """What one assert of an instructor's test was given."""

    site: int  # Which assert it is.
    failed: bool  # In the child. Otherwise it has a sealed operand, and is still to be judged.
    operands: Sequence[tuple[str, str]]  # Each is sealed, literal, object or other, with its text.
    variables: Sequence[str]  # The values of the variables that they name.
    lines: Sequence[int]  # Those of the test file that were running, outermost first.


class TestRun(NamedTuple):
    """How one of the instructor's tests went."""

    claims: Sequence[Claim] = ()
    outcome: str = "stopped"  # Or: ran, failed, raised, skipped, not loaded, or the trick it met.
    message: str = ""  # Of the assert that failed.
    lines: Sequence[int] = ()  # Those of the test file that were running when it ended badly.
    result: str = ""  # What came back from a step that should have raised, or what was missing.
    cpu_seconds: float = 0
    seconds: float = 0


class Observation(NamedTuple):
    """What a check saw, or expects to see."""

    printed: str = ""
    ending: Ending = Ending()
    kind: str = ""  # The name of the type of the value that its steps gave.
    value: Any = None  # Left as None unless it is `plain`: made only of Python's own types.
    plain: bool = False
    written: Mapping[str, bytes] = {}  # The files that a program made or changed.
    status: int = 0  # With which it exited.
    test: TestRun = TestRun()

    @property
    def returned(self) -> bool:
        return self.ending.kind == "finished"


class Test(NamedTuple):
    """One of the instructor's own tests, as stored."""

    file: str
    name: str
    hidden: bool = False
    after: str = ""  # The earliest test whose work it goes on from, if it cannot stand alone.
    inside: bool = False  # Whether it compares values that cannot be sent out of the child.
    code: str = ""  # These two are read from its file.
    label: str = ""

    @property
    def id(self) -> str:
        return f"{self.file}::{self.name}"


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
    argv: Sequence[str] = ()  # The program's command-line arguments.
    test: Optional[Test] = None  # Steps that are a test need the rest of its file to run.

    @property
    def group(self) -> str:
        return "functions" if self.steps else "output"


def tests_by_file(checks: Sequence[Check]) -> dict[str, dict[Test, Check]]:
    """Return those that are tests, under the file that each is in."""
    files: dict[str, dict[Test, Check]] = {}
    for check in checks:
        if check.test:
            files.setdefault(check.test.file, {})[check.test] = check
    return files


def call_text(function: str, arguments: Sequence[Any], show: Callable[[Any], str] = repr) -> str:
    return f"{function}({', '.join(map(show, arguments))})"
