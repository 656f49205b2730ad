"""The result of grading one submission. Every report is a view of this."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Optional

from grader.grading.model.finding import Finding

FORMAT = 1
TINY = 1e-9  # Of a point: what adding up floats can lose.
WORKS, WRONG, UNWRITTEN = "works", "wrong", "not written yet"
WRONG_ON_HIDDEN, WRONG_ELSEWHERE = "wrong on a hidden check", "fails through another function"
UNTRIED, WITH_A_FINDING = "not run", "passes, but has a finding"
GROUPS = ["output", "functions", "tests", "rules"]


class Mark(NamedTuple):
    """One line of the rubric, and the points given for it. Reports call it a check."""

    name: str
    group: str
    passed: bool
    hidden: bool
    score: float
    max_score: float
    detail: str = ""  # A diff or a remark. It never shows a hidden case.
    skipped: bool = False  # Because time ran out.
    unchecked: bool = False  # Because the file that it is about could not be run.
    label: str = ""  # What a report calls it, if not its name.
    gradescope: Mapping[str, Any] = {}  # The instructor's own number, tags and so on, for a test.

    @property
    def full_marks(self) -> bool:
        return self.score > self.max_score - TINY

    @property
    def title(self) -> str:
        return self.label or (f"{self.name} (hidden)" if self.hidden else self.name)

    def failed(self, why: str) -> "Mark":
        return self._replace(score=0, passed=False, detail=why)


class Result(NamedTuple):
    title: str
    checks: list[Mark]
    findings: list[Finding]
    notes: list[str]
    protections: list[str]
    quotes: dict[str, str]  # The source line that each "file:line" of a finding names.
    repaired: Mapping[str, str] = {}  # Each changed file, if the fixes make every run pass.
    one_edit_gain: float = 0  # The points that the first fix alone would bring.
    flags: Sequence[str] = ()  # Why staff should look at it.
    hidden_details: Mapping[str, str] = {}  # Diffs of hidden checks, for the class page alone.
    progress: Mapping[str, str] = {}  # Whether each required function works, and the program.

    def total(self, group: Optional[str] = None) -> tuple[float, float]:
        """Return the score and the most it could be, for one group or for all."""
        checks = [check for check in self.checks if group in (None, check.group)]
        return rounded(sum(c.score for c in checks)), rounded(sum(c.max_score for c in checks))

    @property
    def before_charges(self) -> "Result":
        return self._replace(checks=[check for check in self.checks if check.score >= 0])

    @property
    def breakdown(self) -> list[tuple[str, str]]:
        """What each group earned, and then each charge, such as a cap. They add up to the score."""
        totals = {group: self.before_charges.total(group) for group in GROUPS}
        charges: dict[str, float] = {}
        for check in (check for check in self.checks if check.score < 0):
            charges[check.name] = charges.get(check.name, 0) + check.score
        groups = [(name, f"{got}/{most}") for name, (got, most) in totals.items() if most]
        taken = {name: rounded(-points) for name, points in charges.items()}
        return groups + [(name, f"-{points}") for name, points in taken.items() if points]

    @property
    def full_marks(self) -> bool:
        return all(check.full_marks for check in self.checks)

    @property
    def next_step(self) -> str:
        if not self.findings:
            return ""
        first = self.findings[0]
        if self.progress.get(first.cause) == UNWRITTEN:
            return f"Next: write {first.cause} (finding 1)."
        return "Next: fix finding 1, and check again."

    def for_students(self, detail: str) -> "Result":
        """Return what the assignment's `hints.detail` lets a student see."""
        shown = self._replace(one_edit_gain=0, flags=(), hidden_details={})
        if detail == "fix":
            return shown
        findings = [finding._replace(fix="") for finding in self.findings]
        if detail == "symptom":
            unplaced: dict[str, Any] = {"line": None, "lines": (), "nudge": "", "function": ""}
            findings = [f._replace(**unplaced) if f.nudge else f for f in findings]
        places = {f"{finding.file}:{finding.line}" for finding in findings}
        quotes = {place: text for place, text in self.quotes.items() if place in places}
        return shown._replace(findings=findings, quotes=quotes, repaired={})

    def checks_of(self, finding: Finding) -> list[Mark]:
        """A charge that was taken from several groups is given as one."""
        own: dict[str, Mark] = {}
        for check in (c for c in self.checks if c.name in finding.checks and not c.full_marks):
            earlier = own[check.name].score if check.name in own else 0
            own[check.name] = check._replace(score=earlier + check.score)
        return list(own.values())

    def quote(self, finding: Finding) -> str:
        return self.quotes.get(f"{finding.file}:{finding.line}", "")


def rounded(points: float, places: int = 2) -> float:
    """Return 87.5 or 100, never 99.99999999 or 100.0. A half goes up, however it was summed."""
    points = round(points + 0.1 ** (places + 5), places)
    return int(points) if points == int(points) else points


def mark_to_dict(mark: Mark) -> dict[str, Any]:
    data = mark._replace(score=rounded(mark.score, 10), max_score=rounded(mark.max_score, 10))
    return {key: value for key, value in data._asdict().items() if value != {}}


def finding_to_dict(finding: Finding) -> dict[str, Any]:
    data = finding._asdict() | {"message": finding.message}
    data["costs"] = {name: rounded(cost, 10) for name, cost in finding.costs.items()}
    del data["facts"]  # They are all in its words.
    if not finding.fix:
        del data["fix"]
    return data


def finding_from_dict(data: dict[str, Any]) -> Finding:
    return Finding(**{name: value for name, value in data.items() if name in Finding._fields})


def to_dict(result: Result) -> dict[str, Any]:
    def scores(group: Optional[str] = None) -> dict[str, float]:
        return dict(zip(["score", "max_score"], result.total(group)))

    optional = ("progress", "repaired", "one_edit_gain", "flags")
    return {
        "format": FORMAT,
        "title": result.title,
        **scores(),
        "groups": {group: scores(group) for group in GROUPS},
        "checks": list(map(mark_to_dict, result.checks)),
        "findings": [finding_to_dict(f) for f in result.findings],
        "notes": result.notes,
        "protections": result.protections,
        "quotes": result.quotes,
        **{key: getattr(result, key) for key in optional if getattr(result, key)},
    }


def from_dict(data: dict[str, Any]) -> Result:
    checks = [Mark(**check) for check in data["checks"]]
    findings = [finding_from_dict(finding) for finding in data["findings"]]
    data = data | {"checks": checks, "findings": findings}
    return Result(**{name: value for name, value in data.items() if name in Result._fields})
