"""A finding: one named mistake."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Optional


class Finding(NamedTuple):
    """It starts as data. Last of all, the catalogue makes `title` and `advice` from that.

    Only `example`, `picture`, `calls` and `command` may hold a case's input or what a program
    printed. That rule is what makes `concealed` enough for a hidden case.
    """

    code: str
    title: str = ""
    advice: str = ""
    example: str = ""
    picture: str = ""
    command: str = ""
    file: Optional[str] = None
    line: Optional[int] = None
    cause: str = ""  # Tells apart two different mistakes that have the same code.
    hidden: bool = False
    lines: Sequence[int] = ()  # Every line with this mistake, where there are several.
    form: str = ""  # Which of its code's wordings fits.
    facts: Mapping[str, Any] = {}  # What goes into that wording, and what later stages need.
    function: str = ""
    error: str = ""  # The type of the exception, for a crash.
    checks: Sequence[str] = ()  # The names of the checks that it explains.
    points: float = 0  # What it cost.
    sure: bool = True  # Whether `line` is the mistake itself, and not only where a run stopped.
    nudge: str = ""  # What to look at on a line that was found by experiment.
    remarks: Sequence[str] = ()  # More sentences, such as the instructor's own message.
    mended: bool = False  # Whether it is a slip that we worked round, in a copy.
    fix: str = ""  # The edit that cures it, as a diff. It is for staff.
    costs: Mapping[str, float] = {}  # What it cost on each check, which another finding may share.
    calls: str = ""  # What the student's code did on the example.
    needs: Sequence[int] = ()  # The numbers of the findings with which it shares its points.

    @property
    def message(self) -> str:
        return " ".join(filter(None, [f"{self.title}.", self.guidance]))

    @property
    def guidance(self) -> str:
        return " ".join(filter(None, [self.advice, self.nudge, *self.remarks]))

    @property
    def place(self) -> str:
        if self.line:
            return f"{self.file}, {'line' if self.sure else 'stopped at line'} {self.line}"
        if self.function.replace(".", "").isidentifier():
            return f"{self.file}, somewhere in {self.function} or what it calls"
        return ""

    def concealed(self) -> "Finding":
        """Return what may be said of this mistake when only a hidden check shows it."""
        return self._replace(example="", picture="", calls="", command="", hidden=True)

    def within(self, file: Optional[str], function: str, line: Optional[int] = None) -> "Finding":
        return self._replace(file=file, function=function, line=line)

    def knowing(self, **facts: object) -> "Finding":
        return self._replace(facts={**self.facts, **facts})

    def remarking(self, remark: str) -> "Finding":
        return self._replace(remarks=[*self.remarks, remark])

    def explaining(self, checks: Sequence[str]) -> "Finding":
        return self._replace(checks=list(dict.fromkeys([*self.checks, *checks])))


class Code(NamedTuple):
    rank: int  # Of two findings that cost the same, the lower rank comes first.
    habit: str  # Finishes "41 students ...". A * is the s of "1 student ...", and a + its es.
    wordings: dict[str, tuple[str, str]]  # By the finding's form.
    habits: Mapping[str, str] = {}  # For a form that staff should also see counted.


def coded(
    ranks: Mapping[str, tuple[int, str]], wordings: Mapping[tuple[str, str], tuple[str, str]]
) -> dict[str, Code]:
    """A pack gives no rank to one of the core's codes, to which it only adds wordings."""
    codes: dict[str, Code] = {}
    for (name, form), words in wordings.items():
        rank, habit = ranks.get(name, (0, ""))
        codes.setdefault(name, Code(rank, habit, {})).wordings[form] = words
    return codes
