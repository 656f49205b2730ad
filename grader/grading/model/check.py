"""The three kinds of check, and what is seen when one is run."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Optional, Union

from grader.grading.text import abridged

LIMITS = ("timeout", "memory-limit", "output-limit")


class Frame(NamedTuple):
    """A line of the student's own code that was running."""

    file: str
    line: int
    function: str


class Ending(NamedTuple):
    """How a check ended."""

    kind: str = "finished"  # Or: exit, crash, skipped, missing, or one of LIMITS.
    error: str = ""
    detail: str = ""  # An error's message. For a time-out: waiting, slow, stuck or outer loop.
    frames: tuple[Frame, ...] = ()  # Outermost first.
    held: tuple[tuple[str, str], ...] = ()  # For a crash: the names on its line, and their values.

    @property
    def finished(self) -> bool:
        """Whether a program came to its end, or chose to exit."""
        return self.kind in ("finished", "exit")

    @property
    def hit_limit(self) -> bool:
        return self.kind in LIMITS

    @property
    def on_import(self) -> bool:
        """Whether it came in code that stands outside the student's functions."""
        return bool(self.frames) and self.frames[0].function == "<module>"


Prompts = Sequence[tuple[int, str]]  # Of each input(): its place in the output, and its prompt.
PRINTED, WRITTEN = "printed", "written"
VERDICT, LINE = "?", "="  # How the label of such an answer starts.


class Answer(NamedTuple):
    """A run of values, a verdict or a whole line, in an output without its prompts."""

    line: int
    start: int
    end: int
    label: str  # The wording of its line, and its place there.
    values: Sequence[str]
    echoed: Optional[Sequence[str]] = ()  # What comes just before. None: an echo is the answer.


class Observation(NamedTuple):
    """What a check saw, or expects to see."""

    printed: str = ""
    ending: Ending = Ending()
    kind: str = ""  # The name of the type of the value that a call gave.
    value: Any = None  # Left as None unless it is `plain`: made only of Python's own types.
    plain: bool = False
    written: Mapping[str, bytes] = {}  # The files that a program made or changed.
    status: int = 0  # With which it exited.
    unread: bool = False  # Whether a program was given input, and read none of it.
    errors: str = ""  # What it wrote to standard error.
    prompts: Prompts = ()
    draws: Sequence[str] = ()  # Its calls to `random`.

    @property
    def returned(self) -> bool:
        return self.ending.kind == "finished"


NOT_RUN = Observation(ending=Ending("skipped"))


class Case(NamedTuple):
    """A run of the whole program: its .in and .args files, and what should come of them."""

    name: str
    input: str
    expected: str
    hidden: bool
    file: str = ""  # What its input is called, if not NAME.in.
    argv: Sequence[str] = ()
    has_input: bool = True
    written: Mapping[str, bytes] = {}
    status: int = 0
    errors: str = ""
    prompts: Prompts = ()  # These two are the solution's.
    draws: Sequence[str] = ()
    answers: Mapping[str, Sequence[Answer]] = {}  # In what is printed, and in the files written.

    @property
    def function(self) -> str:
        return ""

    @property
    def label(self) -> str:
        return ""

    @property
    def code(self) -> str:
        return ""

    @property
    def input_file(self) -> str:
        return (self.file or f"{self.name}.in") if self.has_input else ""

    def answered(self, seen: Observation) -> "Case":
        return self._replace(
            expected=seen.printed, written=seen.written, status=seen.status, errors=seen.errors
        )


class Call(NamedTuple):
    """A function's arguments, and its result."""

    args: list[Any]
    returns: Any
    hidden: bool = False
    tolerance: float = 0  # How far a float in the result may be from the one expected.
    function: str = ""  # These two are filled in by the function that has it.
    number: int = 0

    @property
    def name(self) -> str:
        return f"{self.function} {self.number}"

    @property
    def label(self) -> str:
        if self.hidden:
            return f"hidden call {self.number} to {self.function}"
        return call_text(self.function, self.args, lambda value: abridged(repr(value)))

    @property
    def code(self) -> str:
        return call_text(self.function, self.args)

    @property
    def kind(self) -> str:
        return type(self.returns).__name__


class Test(NamedTuple):
    """One of the instructor's own tests, or a part of one: an assert, or a row of parameters."""

    id: str  # Such as "test_lab.py::Tanks.test_fill".
    hidden: bool = False
    code: str = ""  # These two are read from its file.
    title: str = ""
    function: str = ""  # These two are filled in by the function that has it.
    number: int = 0
    points: Optional[float] = None  # Its own, from the settings.
    gradescope: Mapping[str, Any] = {}  # What the decorators of gradescope-utils say of it.
    says: Optional[str] = None  # If it has no assert: what it prints or returns, on the solution.
    withheld: bool = False  # Hidden only because it shares something with a test that is.

    @property
    def marked_hidden(self) -> bool:
        return self.hidden and not self.withheld

    @property
    def own_points(self) -> Optional[float]:
        return self.gradescope.get("weight") if self.points is None else self.points

    @property
    def name(self) -> str:
        return f"{self.function} {self.number}"

    @property
    def label(self) -> str:
        return f"hidden test {self.number} of {self.function}" if self.marked_hidden else self.title

    @property
    def file(self) -> str:
        return self.id.partition("::")[0]


# Each has a `name` in the result, a `label` to show if that says little, the `function` that it is
# about, the Python `code` that it runs against the submission, and whether it is `hidden`.
Check = Union[Case, Call, Test]


def call_text(function: str, arguments: Sequence[Any], show: Callable[[Any], str] = repr) -> str:
    return f"{function}({', '.join(map(show, arguments))})"


class CaseRun(NamedTuple):
    case: Case
    seen: Observation
    with_lf: Optional[Observation] = None  # An input with CRLF that goes wrong is also tried so.
