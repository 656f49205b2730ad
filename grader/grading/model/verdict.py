"""What is decided about one check. Both the scores and the hints are read from this."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple, Optional

from grader.grading.model.check import Check, Ending, Observation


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
    FILE = auto()
    STATUS = auto()
    OTHER = auto()  # Only the assignment's pack can explain it.


class Flaw(NamedTuple):
    fault: Fault
    form: str = ""  # Which variety of that fault.
    expected: str = ""
    actual: str = ""
    where: str = ""  # Its place, in the terms of whoever found it.


class Mismatch(NamedTuple):
    """How one of the instructor's tests failed. Its texts are Python, fit to be shown."""

    form: str
    subject: str = ""  # What the test looked at.
    wanted: str = ""
    got: str = ""
    relation: str = "be"  # Finishes "it should ...".
    where: Sequence[tuple[str, str]] = ()  # Its loop variables and parameters, with their values.
    steps: Sequence[str] = ()  # What the test had done before.
    after: str = ""  # The last of those that used the student's code.
    line: int = 0  # Of the test's own statement that failed.
    note: str = ""  # The instructor's message.
    site: int = -1  # Which assert failed, if one did, and which of its operands is the subject.
    operand: int = 0


class Verdict(NamedTuple):
    credit: float  # How much of the answer is right, from 0 to 1, whatever the layout.
    same: bool  # As diff or == would have it.
    exact: bool  # The same, or different only where more than one answer is right.
    flaws: Sequence[Flaw] = ()
    # Whether it gave a real answer, not one that is sometimes right for free. None: cannot tell.
    earnest: Optional[bool] = True
    printed_instead: bool = False  # For a call: it printed its result and did not return it.
    evidence: Any = None  # The pack's own, which the core never looks into.
    mismatch: Optional[Mismatch] = None
    only_in_a_row: bool = False  # For a test: it fails after the others, and passes by itself.
    trusted: bool = False  # For a test: it passed, on the word of the child alone.

    @property
    def faults(self) -> set[Fault]:
        return {flaw.fault for flaw in self.flaws}


class Judged(NamedTuple):
    check: Check
    seen: Observation
    verdict: Verdict
    on_crlf: Optional[Observation] = None  # Kept only where it is worse than the run with LF.

    @property
    def right_type(self) -> bool:
        return self.seen.plain and self.seen.kind == self.check.expected.kind

    @property
    def returns_no_answer(self) -> bool:
        """Whether its function came back with nothing that could be a result, right or wrong."""
        if self.verdict.same or not self.seen.returned:
            return False
        if self.verdict.mismatch:
            return self.verdict.mismatch.form == "none"
        return self.verdict.printed_instead or not self.right_type


class Judgement(NamedTuple):
    judged: Sequence[Judged] = ()
    never_called: bool = False  # Whether the program printed only once we called main for it.

    @property
    def endings(self) -> list[Ending]:
        return [one.seen.ending for one in self.judged]

    @property
    def cases(self) -> list[Judged]:
        """Those that run the whole program."""
        return [one for one in self.judged if not one.check.steps]

    @property
    def calls(self) -> list[Judged]:
        return [one for one in self.judged if one.check.steps]

    def calls_to(self, function: str) -> list[Judged]:
        return [one for one in self.calls if one.check.function == function]

    def first_case(self, names: Sequence[str]) -> Optional[Judged]:
        """Return the first of these checks that runs the whole program."""
        cases = {one.check.name: one for one in self.cases}
        return next((cases[name] for name in names if name in cases), None)
