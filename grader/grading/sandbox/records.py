"""What a child reports, one line of JSON each. The grader holds each line to these types."""

from collections.abc import Sequence
from typing import NamedTuple

# The files, lines and functions of the student's that were running, outermost first.
Stack = Sequence[tuple[str, int, str]]


class Started(NamedTuple):
    protections: list[str]


class Imported(NamedTuple):
    files: int


class Raised(NamedTuple):
    error: str = ""
    message: str = ""
    stack: Stack = ()
    held: Sequence[tuple[str, str]] = ()  # The variables where it stopped. "" is no value.


class Stopped(NamedTuple):
    limit: str
    detail: str
    samples: list[Stack]


class Interrupted(NamedTuple):
    """A test was stopped, and the child went on to the next."""

    stop: Stopped


class Ran(NamedTuple):
    raised: Raised
    status: int
    written: list[tuple[str, bytes]]
    has_read: bool
    errors: str
    seconds: tuple[float, float]


class Asked(NamedTuple):
    """A call to input()."""

    at: int  # How many bytes had been printed.
    prompt: str


class Used(NamedTuple):
    date: bool  # Whether the program looked at it.
    draws: list[str]  # Its first calls to `random`.


class NearLimit(NamedTuple):
    share: float  # Of the processor time, by now.


class Called(NamedTuple):
    found: bool  # Whether there is such a function.
    raised: Raised = Raised()
    kind: str = ""
    literal: str = ""
    printed: str = ""
    seconds: tuple[float, float] = (0.0, 0.0)


class Began(NamedTuple):
    name: str


class Tested(NamedTuple):
    """How a test went, or a step of a file of tests, or the import or the run of a whole file."""

    name: str
    outcome: str  # passed, failed (on an assert), raised, skipped, or how else it fell short.
    raised: Raised = Raised()
    lines: Sequence[tuple[str, int]] = ()  # Those of the tests that were running, outermost first.
    values: Sequence[tuple[str, str]] = ()  # Each expression and variable there, with its value.
    after: str = ""  # The last call to the student's code before that statement.
    detail: str = ""  # What was missing, the message of an error that was caught, or a doctest's.
    printed: str = ""
    decorators: str = ""  # What those of gradescope-utils have set, as a literal.
    said: str = ""  # What the test's own code printed or returned.
    seconds: tuple[float, float] = (0.0, 0.0)  # Of computing, and of waiting.
    share: float = 0.0  # Of its subtests that passed, if only subtests failed.


class Wrote(NamedTuple):
    names: list[str]


class Asserted(NamedTuple):
    """A run of the student's own tests."""

    # Each assert's number, whether it passed, and the calls made since the assert before.
    outcomes: list[tuple[int, bool, list[tuple[str, str]]]]
    errors: list[tuple[int, str]]  # A line that failed before it tested anything, and how.


class Origins(NamedTuple):
    pieces: list[tuple[str, str, int, str]]  # What was done, in which file and line, and the text.


class Traced(NamedTuple):
    """Where a check went in the solution."""

    name: str = ""
    entered: Sequence[str] = ()
    called: Sequence[str] = ()  # By the check itself.
    # A name, its arguments by parameter, its result, and a number for the object that it was on.
    examples: Sequence[tuple[str, str, str, int]] = ()
    branches: Sequence[int] = ()  # If the solution was a watched copy.
    opened: Sequence[str] = ()  # Files of the work folder, also in a Python that it started.
    draws: Sequence[int] = ()  # The number of each random draw, if the solution was marked so.


class Made(NamedTuple):
    """A call to one of the student's functions, a search such as ".find", or an "if" on -1."""

    name: str
    given: list[str]
    result: str  # Nothing, if it crashed.
    file: str
    line: int  # Where the call is.
    depth: int


class CallsMade(NamedTuple):
    calls: list[Made]  # In the order in which they ended.
    results: list[tuple[str, str]]  # Each function that ran, and each type that it gave.


class Explored(NamedTuple):
    outcome: tuple[str, str, int]
    trips: int
    branches: list[int]
    comparisons: str
    reads: list[tuple[int, str]]


class Covered(NamedTuple):
    distance: float
    steps: int
    lines: list[tuple[str, int]]


class Held(NamedTuple):
    variables: list[tuple[str, str, bool]]  # A function, a name, and whether it held a container.


class Attempted(NamedTuple):
    spent: int
    distances: list[tuple[int, float]]
    compiles: bool = True


RECORDS = {name: kind for name, kind in list(globals().items()) if hasattr(kind, "_fields")}
