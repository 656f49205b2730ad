"""What the grader asks of a child. A job is what they all have, and a task is what differs."""

from collections.abc import Mapping, Sequence
from time import monotonic  # By name, since a child's clock may be moved.
from types import CodeType
from typing import Any, NamedTuple, Optional, Union

OWN_SECONDS = 60  # For a child's work that is not the student's, such as starting pytest.
# Each file's code, the program first. It comes in pieces, each with whether it only defines things.
Pieces = dict[str, list[tuple[CodeType, bool]]]


# What `random` does: as it always does, with seeds of ours where it is given none, or all of it
# from one stream.
OWN, REPEATABLE, SHARED = "own", "repeatable", "shared"
Seconds = tuple[float, float]  # Of computing, and of waiting.


class Allowance:
    """Decides whether there is time for a check. A function that has been stopped gives way."""

    def __init__(self, deadline: float, patience: float) -> None:
        """`patience` is the seconds that stops may take, before such a function is left alone."""
        self.deadline, self.patience = deadline, patience
        self.stopped = set[str]()

    def allows(self, function: str) -> bool:
        return monotonic() < self.deadline and (self.patience > 0 or function not in self.stopped)

    def charge(self, function: str, limits: Seconds, waiting: bool) -> None:
        """A stop counts as its limit, so that the machine's speed decides nothing."""
        self.stopped.add(function)
        self.patience -= limits[waiting]


class Packages(NamedTuple):
    """What is installed, as far as a child knows."""

    paths: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()  # To import before any clock starts.
    pytest: bool = False


class RunProgram(NamedTuple):
    argv: list[str]
    trips: int = 0  # How many its counted loops may make, if it has any.


class FindOrigins(NamedTuple):
    """Run the program, and note which line prints and reads each piece of text."""

    argv: list[str]


class RunCalls(NamedTuple):
    calls: list[tuple[str, CodeType]]  # Each function's name, and the call to it.
    longest_string: int


class RunTests(NamedTuple):
    """Run the instructor's tests. Their files are among those that the job is given."""

    files: list[str]
    collected: list[str]  # Those in which pytest is to look for tests.
    scripts: list[str]  # Those that are to be run as scripts.
    doctests: list[str]
    options: list[str]  # For pytest.
    stepwise: dict[str, CodeType]  # To stand for the files.
    skipped: set[str]  # The tests and the steps to pass over.
    rows: dict[str, list[str]]  # For a test whose rows are checks, the parameters that they fill.
    functions: dict[str, str]  # What each test is about.
    limits: dict[str, Seconds]  # For each test or step that has its own.
    libraries: list[str]
    says: dict[str, str]  # For a test with no assert, what it must print or return.
    wildcards: bool  # Whether the tests themselves use an object that equals everything.
    allowance: Allowance = Allowance(float("inf"), 1)


class RunAsserts(NamedTuple):
    """Run the student's own tests: first as they are, then once for each version of a function."""

    code: CodeType
    pytest: bool
    libraries: list[str]
    aliases: set[str]  # Other names by which they may import the program.
    tested: list[str]
    versions: Sequence[tuple[str, Optional[CodeType]]] = ()
    solution: Optional[Pieces] = None  # With none, they meet the student's own functions.
    # How many arguments each of the solution's takes, unless students were told its signature.
    swapped: Mapping[str, Optional[int]] = {}
    replaced: Sequence[str] = ()  # All that is required, so that no bug of theirs fails a test.


class Explore(NamedTuple):
    inputs: list[tuple[Optional[CodeType], str, list[str]]]  # A script, or input and arguments.
    trips: int
    longest: int
    sign: int  # Which way a perturbed copy of the solution rounds.


class ProbedCase(NamedTuple):
    input: str
    argv: list[str]
    expected: str
    written: dict[str, bytes]
    status: Optional[int]


class ProbedCall(NamedTuple):
    function: str
    code: CodeType
    returns: Any
    tolerance: float


class ProbedScript(NamedTuple):
    """It leaves two lists: what it has `seen`, and what is `wanted`."""

    code: CodeType
    tolerance: float


class ProbedTest(NamedTuple):
    file: str
    items: list[str]  # What pytest is to run. With none, the file is run as a script.
    skipped: set[str]  # All that the test does not need.


class RunAlone(NamedTuple):
    tests: RunTests
    each: dict[str, ProbedTest]


Probed = Union[ProbedCase, ProbedCall, ProbedScript, ProbedTest]


class Candidate(NamedTuple):
    """An edited copy of the program."""

    file: str
    piece: int  # Which top-level statement is replaced, or -1 for the solution's function.
    text: str  # Its new text, or that function's name.
    targets: list[int]  # The checks to try first.


class Probing(NamedTuple):
    """The checks that a probe knows. It is given their answers."""

    checks: list[Probed]
    trips: list[int]  # How many each may make round loops.
    tests: Optional[RunTests]
    exact_types: bool
    ignore_whitespace: bool
    tolerance: float  # For printed floats.


class Cover(NamedTuple):
    """Find which lines some checks run."""

    probing: Probing
    order: list[int]


class TryRepairs(NamedTuple):
    probing: Probing
    candidates: list[Candidate]
    distances: dict[int, float]  # Before any edit, the quickest check first.
    budget: int
    solution: Pieces


class TryMutants(NamedTuple):
    probing: Probing
    candidates: list[Candidate]
    every_check: bool  # Or else only as far as the first that fails.


Task = Union[
    RunProgram,
    FindOrigins,
    RunCalls,
    RunTests,
    RunAlone,
    RunAsserts,
    Explore,
    Cover,
    TryRepairs,
    TryMutants,
]


class Job(NamedTuple):
    task: Task
    pieces: Pieces
    whole: bool  # Whether an import runs all of a file, or only its definitions.
    files: dict[str, bytes]  # The student's.
    given: dict[str, bytes]  # All else that is in the folder.
    restored: dict[str, CodeType]  # For each file, what the starter supplied and it has lost.
    supplied: list[str]  # The modules among those that the student's code may use.
    steps: float  # How many times the limits may be used.
    cpu_seconds: float
    wait_seconds: float
    memory_mb: int
    output_kb: int
    room: int  # For its records, in bytes.
    seed: Optional[int]  # For `random`, if that may be used.
    dice: str
    date: Optional[float]  # At which the clock starts, if it is set.
    writes: bool  # Whether the files that it writes matter.
    call_main: bool
    traced: Optional[dict[tuple[str, int], str]] = None  # Functions, by file and first line.
    watch_until: Optional[int] = None  # Note its calls up to this line of output, or all for -1.


def is_check(step: str) -> bool:
    """A step of a file of tests that only prepares for them is named by its line."""
    return "::line " not in step
