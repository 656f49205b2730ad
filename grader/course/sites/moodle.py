"""Moodle: its download, and its grading worksheet, whose headers are in the user's language."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from pathlib import Path

from grader.course.gradebook import Row
from grader.course.handin import Download, Handin
from grader.course.roster import Filled, absentee
from grader.course.tables import Sheet, as_csv, read_number
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.result import rounded
from grader.source.archives import Entry
from grader.text import clip

IDENTIFIER = re.compile(r"\D+?(\d+)")  # Participant 123
DATE = re.compile(r"-?|.{0,40}\d{4}.{0,40}\d:\d\d.{0,10}")


MOODLE = re.compile(
    r"(?P<name>[^/]+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?/?(?P<file>.*)", re.S
)


def moodle(entries: list[Entry]) -> list[Handin]:
    """A group's folder is named like a student's. Only the worksheet tells them apart."""
    handins: dict[tuple[str, str], Handin] = {}
    for entry in entries:
        if parts := MOODLE.fullmatch(entry.name):
            name, number = parts["name"], parts["id"]
            handin = handins.setdefault((name, number), Handin(name, number or name, False, [], []))
            if parts["file"]:
                handin.entries.append(entry._replace(name=parts["file"]))
    return list(handins.values())


def is_moodle_header(row: list[str], following: list[str]) -> bool:
    if "identifier" in map(str.casefold, row):
        return len(row) > 1
    return (
        len(row) == len(following) > 4 and all(row[:5]) and bool(IDENTIFIER.fullmatch(following[0]))
    )


def words_of(name: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain.casefold())


def same_person(one: str, other: str) -> bool:
    """Moodle takes some characters out of a folder's name, and may shorten or reorder its parts."""
    shared = [word for word in words_of(one) if word in words_of(other) and not word.isdigit()]
    return bool(shared) or sorted("".join(words_of(one))) == sorted("".join(words_of(other)))


class MoodleRoster:
    import_file = "moodle-import.csv"
    ids = ()

    def __init__(self, path: Path, sheet: Sheet, assignment: Assignment) -> None:
        self.header, self.rows, self.total = (
            sheet.header,
            list(sheet.rows.values()),
            assignment.total,
        )
        self.identifier = self.named("Identifier") or 0
        self.maximum = self.named("Maximum grade") or self.constant_column()
        self.grade = self.named("Grade") or (self.maximum and self.maximum - 1)
        if not self.grade or not self.rows:
            raise GraderError(
                f"{path} has no Grade column or no students: download the grading worksheet again"
            )
        self.participants: dict[str, list[str]] = {}
        for number, row in sheet.rows.items():
            found = IDENTIFIER.fullmatch(row[self.identifier])
            if not found or found[1] in self.participants:
                raise GraderError(
                    f"{path}, row {number}: {clip(row[self.identifier])} is no participant, "
                    "or is listed twice"
                )
            if self.maximum and not read_number(row[self.maximum]):
                raise GraderError(
                    f"{path}, row {number}: the maximum grade must be a number above 0, and "
                    "not a scale"
                )
            self.participants[found[1]] = row

    def named(self, title: str) -> int | None:
        return next(
            (i for i, cell in enumerate(self.header) if cell.casefold() == title.casefold()), None
        )

    def constant_column(self) -> int | None:
        """The maximum grade is the one number that every row shares. Grade comes just before it."""
        columns = [set(column) for column in zip(*self.rows)]
        constant = [
            i for i, cells in enumerate(columns) if len(cells) == 1 and read_number(min(cells))
        ]
        return constant[-1] if constant else None

    def cell(self, row: list[str], title: str) -> str:
        column = self.named(title)
        return "" if column is None else row[column]

    def name_in(self, row: list[str]) -> str:
        in_english = self.named("Identifier") is not None
        return self.cell(row, "Full name") or ("" if in_english or "@" in row[1] else row[1])

    def members(self, handin: Handin) -> list[str]:
        """A group's number is no participant's, so a folder must agree in its name too."""
        row = self.participants.get(handin.id)
        blind = row and words_of(handin.student) == words_of(row[self.identifier])[:-1]
        if row and (blind or same_person(handin.student, self.name_in(row))):
            return [handin.id]
        group = words_of(handin.student)
        return [
            n
            for n, row in self.participants.items()
            if any(words_of(c) == group for c in row[2 : self.grade])
        ]

    def matched(self, download: Download) -> list[Handin]:
        if download.site != "Moodle":
            raise GraderError(
                "that roster is a Moodle worksheet, and this is not a Moodle download"
            )
        handins = []
        for handin in download.handins:
            members = self.members(handin)
            for number in members:
                row = self.participants[number]
                status = self.cell(row, "Status")
                late = bool(re.search(r"\blate\b", status))
                name = self.name_in(row) or row[self.identifier]
                student = handin.student if members == [handin.id] else name
                handins.append(
                    handin._replace(
                        student=student,
                        id=number,
                        late=late,
                        listed_as=name,
                        lateness=status if late else "",
                    )
                )
            if not members:
                handins.append(
                    handin._replace(
                        id=f"folder {handin.id}" if handin.id in self.participants else handin.id
                    )
                )
        absent = self.participants.keys() - {handin.id for handin in handins}
        return handins + [
            absentee(self.name_in(row) or row[self.identifier], n)
            for n, row in self.participants.items()
            if n in absent
        ]

    def fill(self, rows: list[Row]) -> Filled:
        """Feedback comments are left out, since even a blank one would overwrite Moodle's."""
        dates = [
            index
            for index, column in enumerate(zip(*self.rows))
            if index == self.named("Last modified (grade)")
            or (any(column) and all(map(DATE.fullmatch, column)))
        ]
        kept = sorted(
            {
                self.identifier,
                self.named("Full name") or 0,
                self.grade or 0,
                self.maximum or 0,
                *dates,
            }
            - {self.named("Feedback comments") or -1}
        )
        table, remarks = [[self.header[index] for index in kept]], []
        counts = Counter(row.handin.id for row in rows)
        for row in rows:
            who = f"{row.handin.name} ({row.handin.id})"
            if not row.handin.listed_as:
                remarks.append(
                    f"Handed in, but not on the worksheet, and perhaps a group's folder: {who}"
                )
            elif counts[row.handin.id] > 1:
                remarks.append(f"More than one submission, so left out: {who}")
            elif row.adjustment.excused:
                remarks.append(
                    f"Excused, so left out; exclude this grade in Moodle's gradebook: {who}"
                )
            elif row.final.points is None:
                remarks.append(
                    f"On the worksheet, but no submission: {who}"
                    if row.handin.absent
                    else f"No grade: {who}"
                )
            else:
                cells = list(self.participants[row.handin.id])
                most = (read_number(cells[self.maximum]) if self.maximum else None) or self.total
                cells[self.grade or 0] = (
                    f"{rounded(row.final.points * most / (self.total or 1)):.2f}"
                )
                table.append([cells[index] for index in kept])
        return Filled(as_csv(table), remarks)
