"""What is decided about one case or one call. Both the scores and the hints are read from this."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from grader.model.assignment import Case
from grader.model.check import Ending, Outcome, Printout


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
    OTHER = auto()  # Only the assignment's pack can explain it.


class Flaw(NamedTuple):
    fault: Fault
    form: str = ""  # Which variety of that fault.
    expected: str = ""
    actual: str = ""
    where: str = ""  # Its place, in the terms of whoever found it.


class Verdict(NamedTuple):
    credit: float  # How much of the answer is right, from 0 to 1, whatever the layout.
    same: bool  # As diff or == would have it.
    exact: bool  # The same, or different only where more than one answer is right.
    flaws: Sequence[Flaw] = ()
    # Whether it gave a real answer, not one that is sometimes right for free. None: cannot tell.
    earnest: bool | None = True
    printed_instead: bool = False  # For a call: it printed its result and did not return it.
    evidence: Any = None  # The pack's own, which the core never looks into.

    @property
    def faults(self) -> set[Fault]:
        return {flaw.fault for flaw in self.flaws}


class JudgedCase(NamedTuple):
    case: Case
    printout: Printout
    verdict: Verdict
    on_crlf: Printout | None = None  # Kept only where it is worse than the run with LF.

    @property
    def quality(self) -> tuple[bool, float, bool, int]:
        verdict = self.verdict
        return verdict.same, verdict.credit, self.printout.ending.finished, -len(verdict.flaws)


class JudgedCall(NamedTuple):
    outcome: Outcome
    verdict: Verdict

    @property
    def name(self) -> str:
        return self.outcome.function.name

    @property
    def right_type(self) -> bool:
        return self.outcome.plain and self.outcome.kind == type(self.outcome.call.returns).__name__

    @property
    def returns_no_answer(self) -> bool:
        """Whether it came back with nothing that could be its result, right or wrong."""
        if self.verdict.same or not self.outcome.returned:
            return False
        return self.verdict.printed_instead or not self.right_type


class Judgement(NamedTuple):
    cases: list[JudgedCase]
    calls: list[JudgedCall]
    never_called: bool

    @property
    def endings(self) -> list[Ending]:
        return [one.printout.ending for one in self.cases] + [c.outcome.ending for c in self.calls]

    def calls_to(self, function: str) -> list[JudgedCall]:
        return [call for call in self.calls if call.name == function]


def distinct(flaws: list[Flaw]) -> list[Flaw]:
    """Return the first flaw of each variety."""
    firsts: dict[tuple[Fault, str], Flaw] = {}
    for flaw in flaws:
        firsts.setdefault((flaw.fault, flaw.form if flaw.fault is Fault.OTHER else ""), flaw)
    return list(firsts.values())
