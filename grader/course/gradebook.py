"""A row for each student, from what they handed in to their grade. Every output reads these."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from datetime import datetime
from itertools import zip_longest
from pathlib import Path
from posixpath import basename
from typing import NamedTuple, Protocol

from grader.course import flags
from grader.course.final import DAYS, MANUAL, Decisions, Final, days_after, final_grade
from grader.course.tables import Record, as_csv
from grader.grading.model.assignment import Assignment
from grader.grading.model.result import GROUPS, Result, rounded
from grader.grading.source.archives import Entry
from grader.grading.source.files import Files
from grader.grading.source.source import Source
from grader.grading.submission import Submission
from grader.grading.text import clip

MUCH_HIGHER = 0.15  # Of the whole score.


class Handin(NamedTuple):
    """One row of the gradebook. The members of a group each have one, with the same files."""

    student: str  # As the download names them.
    id: str
    late: bool
    entries: list[Entry]
    notes: list[str]
    submitted: datetime | None = None  # Where the download has true times.
    attachments: Mapping[str, str] = {}  # Canvas's number for each file.
    listed_as: str = ""  # As the roster names them.
    absent: bool = False  # On the roster, but not in the download.
    ignored: Sequence[str] = ()  # Uploads that a later one replaces.
    lateness: str = ""  # How late the course site says it is, in its own words.
    doubts: Sequence[str] = ()  # Flags, for what the course site says that we cannot be sure of.
    folder: str = ""  # Moodle's name and number for the work. The members of a group share it.
    group: str = ""
    nobody: bool = False  # The account with which staff try the course as a student would.

    @property
    def name(self) -> str:
        return self.listed_as or self.student

    @property
    def files(self) -> tuple[int, ...]:
        """The same for all the members of a group."""
        return tuple(map(id, self.entries))


class Download(NamedTuple):
    site: str  # Canvas, Moodle, Gradescope, or nothing for a plain folder.
    handins: list[Handin]


class Row(NamedTuple):
    """What the tables need of a result. The whole of it stays on disk, at `stored`."""

    handin: Handin
    stored: Path | None
    status: str
    score: float | None  # None where nothing was graded, which is never turned into a zero.
    groups: Sequence[float] = ()  # After any charge.
    codes: Sequence[str] = ()
    flags: Sequence[str] = ()
    decided: Decisions = Decisions()
    final: Final = Final(None)
    earned: Sequence[float] = ()  # For each group, before any charge.
    by_function: Mapping[str, float] = {}
    submission: Submission = Submission({}, {}, {})

    @property
    def late(self) -> bool:
        return flags.LATE in self.flags

    @property
    def looks(self) -> list[str]:
        """The flags that no decision has settled yet."""
        return flags.unsettled(self.flags, self.decided)

    @property
    def charges(self) -> float:
        return rounded(sum(self.groups) - sum(self.earned))

    @property
    def shown_final(self) -> float | str | None:
        return "EX" if self.decided.excused else self.final.points

    def code(self, assignment: Assignment) -> Files:
        files = self.submission.files
        return {name: text for name, text in files.items() if name != assignment.tests.file}


def flags_about_files(
    handin: Handin, result: Result, submission: Submission, assignment: Assignment
) -> list[str]:
    raised, tests = [], assignment.tests.file
    if all(check.unchecked for check in result.checks if check.group in ("output", "functions")):
        raised.append(flags.UNGRADABLE if handin.entries else flags.ABSENT)
    elif any(finding.code == "missing-file" for finding in result.findings):
        raised.append(flags.MISSING)
    if basename(submission.renamed.get(assignment.program, "")) == tests:
        raised.append(flags.SWAPPED)
    elif submission.renamed or submission.spare or handin.ignored:
        raised.append(flags.RENAMED)
    if assignment.has_tests and tests in submission.files:
        source = Source(tests, submission.files[tests])
        if not source.error and not source.calls:
            raised.append(flags.NO_TESTS)
    return raised


def points_by_function(result: Result, assignment: Assignment) -> dict[str, float]:
    scores = {check.name: check.score for check in result.checks}
    return {
        function.name: rounded(sum(scores.get(check.name, 0) for check in function.checks))
        for function in assignment.functions
    }


def graded_row(
    handin: Handin, stored: Path, result: Result, submission: Submission, assignment: Assignment
) -> Row:
    notes = handin.notes + [f"Ignored {clip(n)}, which nothing imports." for n in submission.spare]
    status = " ".join(["graded." if notes else "graded", *notes])
    score, most = result.total()
    raised = [*result.flags, *flags_about_files(handin, result, submission, assignment)]
    if {flags.UNGRADABLE, flags.ABSENT} & set(raised) and result.findings[0].code == "missing-file":
        status = f"not graded: {result.findings[0].message}"
    if result.one_edit_gain >= MUCH_HIGHER * most > 0:
        raised.append(flags.ONE_EDIT)
    return Row(
        handin,
        stored,
        status,
        score,
        groups=[result.total(group)[0] for group in GROUPS],
        codes=list(dict.fromkeys(finding.code for finding in result.findings)),
        flags=raised,
        earned=[result.before_charges.total(group)[0] for group in GROUPS],
        by_function=points_by_function(result, assignment),
        submission=submission,
    )


def days_by_the_clock(handin: Handin, assignment: Assignment) -> int | None:
    policy = assignment.late
    if handin.submitted and policy.due:
        return days_after(handin.submitted, datetime.fromisoformat(policy.due), policy)
    return None


def adjusted(row: Row, decided: Decisions, assignment: Assignment) -> Row:
    """Days late come from staff, or else from true times. They are never guessed."""
    handin, score, days = row.handin, row.score, decided.days_late
    if days is None:
        days = days_by_the_clock(handin, assignment)
    if handin.absent and (decided.manual is not None or decided.adjustment is not None):
        score = 0
    final = final_grade(assignment, score, decided._replace(days_late=days), handin.late)
    holds = {
        flags.LATE: bool(days) or (handin.late and days is None),
        flags.DAYS_UNKNOWN: DAYS in final.lacks,
        flags.NO_MANUAL: MANUAL in final.lacks,
        flags.OVER_TOTAL: (final.points or 0) > assignment.total,
    }
    raised = [*row.flags, *handin.doubts, *(flag for flag in holds if holds[flag])]
    return row._replace(flags=flags.gravest_first(raised), decided=decided, final=final)


def cells_of(row: Row, assignment: Assignment) -> dict[str, object]:
    """A new column goes at the end, since people's spreadsheets count on the order."""
    decided, functions = row.decided, [function.name for function in assignment.functions]

    def amount(number: float | None) -> float | None:
        return None if number is None else rounded(number, 6)

    return {
        "student": row.handin.name,
        "id": row.handin.id,
        "late": "yes" if row.late else "",
        "status": row.status,
        "score": row.score,
        "max_score": assignment.max_score,
        **dict(zip_longest(GROUPS, row.groups)),
        "findings": " ".join(row.codes),
        "final": row.shown_final,
        "final_max": assignment.total,
        "days_late": amount(row.final.days_late or None),
        "late_penalty": row.final.penalty or None,
        "manual": amount(decided.manual),
        "needs_a_look": "; ".join(row.looks),
        "comment": decided.comment,
        "extension_days": amount(decided.extension_days),
        "override": amount(decided.override),
        "decisions": "; ".join(dict(decided.tags)),
        "adjustment": amount(decided.adjustment),
        **{f"points_for_{name}": row.by_function.get(name) for name in functions},
    }


def grades_csv(rows: list[Row], assignment: Assignment) -> bytes:
    table = [cells_of(row, assignment) for row in rows]
    return as_csv([table[0].keys(), *(cells.values() for cells in table)])


def numbered(ids: Iterable[str]) -> list[tuple[str, int]]:
    """One ID may have two rows, as with a folder and a zip of one name."""
    seen, keys = Counter[str](), []
    for identifier in ids:
        keys.append((identifier, seen[identifier]))
        seen[identifier] += 1
    return keys


class Filled(NamedTuple):
    csv: bytes
    remarks: list[str]


class Roster(Protocol):
    import_file: str

    @property
    def ids(self) -> Container[str]:
        """The IDs by which a Canvas download may name its files."""

    @property
    def names(self) -> list[str]:
        """Every name, login and ID in it."""

    def matched(self, download: Download) -> list[Handin]:
        """Return the handins with the roster's names, and an empty one for each who is absent."""

    def fill(self, rows: list[Row]) -> Filled:
        """Return the file to import. Whoever has no grade is left out of it."""

    def grades_in(self, imported: list[Record]) -> dict[str, str]:
        """Return each grade in a file that `fill` made, by whose it is."""


def absentee(name: str, identifier: str) -> Handin:
    return Handin(name, identifier, False, [], [], listed_as=name, absent=True)
