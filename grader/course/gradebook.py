"""A row for each student, from what they handed in to their grade. Every output reads these."""

import csv
import io
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from posixpath import basename
from typing import NamedTuple, Protocol

from grader.course.final import Adjustment, Final, days_after, final_grade
from grader.course.tables import as_cell, as_csv
from grader.grading.model.assignment import Assignment
from grader.grading.model.result import GROUPS, Result
from grader.grading.source.archives import Entry
from grader.grading.source.files import Files
from grader.grading.source.source import Source
from grader.grading.submission import Submission
from grader.grading.text import clip

# The reasons for staff to look at a student.
LATE, DAYS_UNKNOWN = "late", "days late unknown"
ABSENT, UNGRADABLE = "handed in nothing", "nothing gradable"
RENAMED, ONE_EDIT, SIMILAR = "renamed or ignored file", "one edit from a higher score", "similar"
FAULT, NO_MANUAL = "grader fault", "no manual points yet"
NO_TIME, DRAFT, ODD_STATUS = "time unreadable", "draft", "status not understood"
MISSING, SWAPPED, NO_TESTS = "missing file", "program and tests swapped", "empty test file"
ABOUT_TIME = {LATE, DAYS_UNKNOWN, NO_TIME, ODD_STATUS}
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
    groups: Sequence[float] = ()
    codes: Sequence[str] = ()
    flags: Sequence[str] = ()
    adjustment: Adjustment = Adjustment()
    final: Final = Final(None)
    mistakes: Sequence[tuple[str, str]] = ()  # Each finding's code and form.
    submission: Submission = Submission({}, {}, {})

    @property
    def late(self) -> bool:
        return LATE in self.flags

    @property
    def looks(self) -> list[str]:
        """The flags that no decision has settled yet."""
        decided, flags = self.adjustment, list(self.flags)
        if decided.excused or decided.override is not None:
            return []
        if decided.days_late is not None or (decided.extension_days and DAYS_UNKNOWN not in flags):
            flags = [flag for flag in flags if flag not in ABOUT_TIME]
        # Looking does not supply a number that the grade still lacks.
        return [f for f in flags if not decided.seen or f in (FAULT, NO_MANUAL, DAYS_UNKNOWN)]

    def code(self, assignment: Assignment) -> Files:
        files = self.submission.files
        return {name: text for name, text in files.items() if name != assignment.tests.file}


def graded_row(
    handin: Handin, stored: Path, result: Result, submission: Submission, assignment: Assignment
) -> Row:
    notes = handin.notes + [f"Ignored {clip(n)}, which nothing imports." for n in submission.spare]
    status = " ".join(["graded." if notes else "graded", *notes])
    score, most = result.total()
    flags = [*handin.doubts, *result.flags]
    if all(check.unchecked for check in result.checks if check.group in ("output", "functions")):
        flags.append(UNGRADABLE if handin.entries else ABSENT)
        if result.findings[0].code == "missing-file":
            status = f"not graded: {result.findings[0].message}"
    elif any(finding.code == "missing-file" for finding in result.findings):
        flags.append(MISSING)
    tests = assignment.tests.file
    if basename(submission.renamed.get(assignment.program, "")) == tests:
        flags.append(SWAPPED)
    elif submission.renamed or submission.spare or handin.ignored:
        flags.append(RENAMED)
    if assignment.has_tests and tests in submission.files:
        source = Source(tests, submission.files[tests])
        if not source.error and not source.calls:
            flags.append(NO_TESTS)
    if result.one_edit_gain >= MUCH_HIGHER * most > 0:
        flags.append(ONE_EDIT)
    groups = [result.total(group)[0] for group in GROUPS]
    codes = list(dict.fromkeys(finding.code for finding in result.findings))
    mistakes = [(finding.code, finding.form) for finding in result.findings]
    row = Row(handin, stored, status, score, groups, codes, flags)
    return row._replace(mistakes=mistakes, submission=submission)


def adjusted(row: Row, adjustment: Adjustment, assignment: Assignment) -> Row:
    """Days late come from staff, or else from true times. They are never guessed."""
    handin, policy, days, flags = row.handin, assignment.late, adjustment.days_late, []
    if days is None and handin.submitted and policy.due:
        days = days_after(handin.submitted, datetime.fromisoformat(policy.due), policy)
    if days or (handin.late and days is None):
        flags.append(LATE)
    decided = adjustment.excused or adjustment.override is not None
    if handin.late and days is None and policy.percent_per_day and not decided:
        flags.append(DAYS_UNKNOWN)
    if assignment.manual_points and adjustment.manual is None and not (decided or handin.absent):
        flags.append(NO_MANUAL)
    score = 0 if handin.absent and adjustment.manual is not None else row.score
    final = final_grade(assignment, score, adjustment._replace(days_late=days))
    return row._replace(flags=[*flags, *row.flags], adjustment=adjustment, final=final)


def shown_final(row: Row) -> object:
    return "EX" if row.adjustment.excused else row.final.points


def grades_csv(rows: list[Row], assignment: Assignment) -> bytes:
    released = ["student", "id", "late", "status", "score", "max_score", *GROUPS, "findings"]
    added = ["final", "final_max", "days_late", "late_penalty", "manual", "needs_a_look", "comment"]
    table: list[list[object]] = [[*released, *added, "extension_days", "override", "decisions"]]
    for row in rows:
        who = [row.handin.name, row.handin.id, "yes" if row.late else ""]
        groups: Sequence[object] = row.groups or [""] * len(GROUPS)
        days = f"{row.final.days_late:g}" if row.final.days_late else None
        manual = None if row.adjustment.manual is None else f"{row.adjustment.manual:g}"
        final = [shown_final(row), assignment.total, days, row.final.penalty or None, manual]
        scores = [row.status, row.score, assignment.max_score, *groups, " ".join(row.codes)]
        tags = dict(row.adjustment.tags)
        decided = [
            row.adjustment.comment,
            tags.get("extension"),
            tags.get("override"),
            "; ".join(tags),
        ]
        table.append([*who, *scores, *final, "; ".join(row.looks), *decided])
    return as_csv(table)


def records_in(grades: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(grades, newline="")))


def has_decision(record: dict[str, str], true_times: bool) -> bool:
    """A file from an earlier release has no column for them, but shows what they did."""
    if "decisions" in record:
        return bool(record["decisions"])
    if record.get("manual") or record.get("comment"):
        return True
    if record.get("days_late"):
        return not true_times
    return record.get("final", record["score"]) != record["score"]


def numbered(ids: Iterable[str]) -> list[tuple[str, int]]:
    """One ID may have two rows, as with a folder and a zip of one name."""
    seen, keys = Counter[str](), []
    for identifier in ids:
        keys.append((identifier, seen[identifier]))
        seen[identifier] += 1
    return keys


def moves(earlier_csv: str, rows: list[Row]) -> Iterator[str]:
    """Say whose grade differs from the one in an earlier grades.csv. A name may have changed."""
    records = records_in(earlier_csv)
    earlier = dict(zip(numbered(record["id"] for record in records), records))
    for key, row in zip(numbered(as_cell(row.handin.id) for row in rows), rows):
        record = earlier.pop(key, {"score": ""})
        before, now = record.get("final", record["score"]), as_cell(shown_final(row))
        if records and before != now:
            move = " -> ".join(grade or "no grade" for grade in (before, now))
            yield f"{row.handin.name} ({row.handin.id}): {move}"
    for record in earlier.values():
        if before := record.get("final", record["score"]):
            yield f"{record['student']} ({record['id']}): {before} -> no grade"


class Filled(NamedTuple):
    csv: bytes
    remarks: list[str]


class Roster(Protocol):
    import_file: str

    @property
    def ids(self) -> Container[str]:
        """The IDs by which a Canvas download may name its files."""

    def matched(self, download: Download) -> list[Handin]:
        """Return the handins with the roster's names, and an empty one for each who is absent."""

    def fill(self, rows: list[Row]) -> Filled:
        """Return the file to import. Whoever has no grade is left out of it."""


def absentee(name: str, identifier: str) -> Handin:
    return Handin(name, identifier, False, [], [], listed_as=name, absent=True)
