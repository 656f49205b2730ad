"""What is decided about one check. Both the scores and the hints are read from this."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Generic, NamedTuple, Optional, TypeVar

from grader.grading.model.check import Call, Case, Check, Ending, Observation, Test

Kind = TypeVar("Kind", bound=Check, covariant=True)


class Fault(Enum):
    """The ways in which output can differ from what was expected."""

    PROMPT = auto()
    EXTRA_LINE = auto()
    STRAY_NONE = auto()
    TRAILING_SPACE = auto()
    BLANK_LINE = auto()
    WORDING = auto()
    ORDER = auto()
    CONTENT = auto()  # What a line says is wrong.
    DRAW = auto()
    FILE = auto()
    STATUS = auto()
    OTHER = auto()  # Only the assignment's pack can explain it.


class Flaw(NamedTuple):
    fault: Fault
    form: str = ""  # Which variety of that fault.
    expected: str = ""
    actual: str = ""
    where: str = ""  # Its place. Or the true line, if `expected` has the student's own values.


class Failure(NamedTuple):
    """How one of the instructor's tests failed. Its texts are Python, fit to be shown."""

    form: str
    expression: str = ""  # What the test looked at.
    wanted: str = ""
    got: str = ""
    relation: str = ""  # For two values that were compared, this finishes "it should ...".
    where: Sequence[tuple[str, str]] = ()  # The variables in the expression, with their values.
    after: str = ""  # The last call to the student's code before it.
    lines: str = ""  # The test's own, as far as the failure.
    note: str = ""  # The instructor's message.
    missing: str = ""  # The name or the file that an error says is not there.
    among_others: bool = False  # Whether it was seen to pass with fewer tests about.


class Verdict(NamedTuple):
    credit: float  # How much of the answer is right, from 0 to 1, whatever the layout.
    same: bool  # As diff or == would have it.
    exact: bool  # The same, or different only where more than one answer is right.
    flaws: Sequence[Flaw] = ()
    guessed: bool = False  # Whether we had to guess what a verdict in the student's words means.
    printed_instead: bool = False  # For a call: it printed its result and did not return it.
    evidence: Any = None  # The pack's own, which the core never looks into.
    failure: Optional[Failure] = None  # For a test.
    score: Optional[float] = None  # What a test gave itself with `partial_credit`.
    leaderboard: Any = None  # And with `leaderboard`.

    @property
    def faults(self) -> set[Fault]:
        return {flaw.fault for flaw in self.flaws}


@dataclass(frozen=True)
class CheckOutcome(Generic[Kind]):
    check: Kind
    seen: Observation
    verdict: Verdict
    on_crlf: Optional[Observation] = None  # Kept only where it is worse than the run with LF.

    @property
    def passed(self) -> bool:
        return self.verdict.exact and self.seen.ending.finished


def has_right_type(one: CheckOutcome[Call]) -> bool:
    return one.seen.plain and one.seen.kind == one.check.kind


class Start(NamedTuple):
    """How a program has to be started. Its first runs show that, and later ones are told."""

    importable: bool = True  # If not, its definitions alone are imported.
    call_main: bool = False  # Whether we call main for a program that never does.


class Judgement(NamedTuple):
    cases: Sequence[CheckOutcome[Case]] = ()
    calls: Sequence[CheckOutcome[Call]] = ()
    tests: Sequence[CheckOutcome[Test]] = ()
    start: Start = Start()
    near_limit: bool = False  # Whether a run that was not endless took over half of its time.
    on_import: Optional[Ending] = None  # How the tests' import of the program failed, if it did.

    @property
    def never_called(self) -> bool:
        """Whether the program printed only once we called main for it."""
        return self.start.call_main

    @property
    def outcomes(self) -> list[CheckOutcome[Check]]:
        return [*self.cases, *self.of_functions]

    @property
    def of_functions(self) -> list[CheckOutcome[Check]]:
        return [*self.tests, *self.calls]

    @property
    def endings(self) -> list[Ending]:
        return [one.seen.ending for one in self.outcomes] + list(filter(None, [self.on_import]))

    @property
    def lacks_an_answer(self) -> bool:
        """Whether a function came back with nothing that could be a result, right or wrong."""
        calls = [one for one in self.calls if one.seen.returned and not one.verdict.same]
        if any(one.verdict.printed_instead or not has_right_type(one) for one in calls):
            return True
        return any(t.verdict.failure and t.verdict.failure.form == "none" for t in self.tests)

    def without(self, names: Container[str]) -> "Judgement":
        return self._replace(
            cases=[one for one in self.cases if one.check.name not in names],
            calls=[one for one in self.calls if one.check.name not in names],
            tests=[one for one in self.tests if one.check.name not in names],
        )

    def of(self, function: str) -> list[CheckOutcome[Check]]:
        return [one for one in self.outcomes if one.check.function == function]

    def calls_to(self, function: str) -> list[CheckOutcome[Call]]:
        return [one for one in self.calls if one.check.function == function]

    def first_case(self, names: Sequence[str]) -> Optional[CheckOutcome[Case]]:
        """Return the first of these checks that runs the whole program."""
        cases = {one.check.name: one for one in self.cases}
        return next((cases[name] for name in names if name in cases), None)
