"""Moodle: its download, and its grading worksheet, whose headers are in the user's language."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from statistics import mode

from grader.course.flags import DRAFT, ODD_STATUS
from grader.course.gradebook import Download, Filled, Handin, Row, absentee
from grader.course.tables import Record, Sheet, as_csv, folded, read_number
from grader.grading.model.assignment import Assignment
from grader.grading.model.errors import GraderError
from grader.grading.model.result import rounded
from grader.grading.source.archives import Entry
from grader.grading.text import clip

IDENTIFIER = re.compile(r"\D+?(\d+)")  # Participant 123
DATE = re.compile(r"-?|.{0,40}\d{4}.{0,40}\d:\d\d.{0,10}")

NOT_ENGLISH = (
    "The worksheet is not in English, so only a status that stands out is flagged. "
    "Look in Moodle for late work and drafts."
)
OVER_MAXIMUM = (
    "Moodle skips a grade over its maximum, so {points:g} is imported as {most:g}."
    " Add the rest in its gradebook: {who}"
)
STATUS = ["Status", "Statut", "Estado", "Stato", "Estat"]
DELETED = re.compile(r"""['/:&<>"`|\\]""")  # From the name of a folder.
MOODLE = re.compile(
    r"(?P<name>[^/]+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?/?(?P<file>.*)", re.S
)


def moodle(entries: list[Entry]) -> list[Handin]:
    """A group's folder is named like a student's. Only the worksheet tells them apart."""
    handins: dict[tuple[str, str], Handin] = {}
    for entry in entries:
        if parts := MOODLE.fullmatch(entry.name):
            name, number = parts["name"], parts["id"]
            folder = f"{name.replace('_', ' ')}_{number}" if number else ""
            new = Handin(name, number or name, False, [], [], folder=folder)
            handin = handins.setdefault((name, number), new)
            if parts["file"]:
                handin.entries.append(entry.called(parts["file"]))
    return list(handins.values())


def is_moodle_header(row: list[str], following: list[str]) -> bool:
    if "identifier" in map(str.casefold, row):
        return len(row) > 1
    full = len(row) == len(following) > 4 and all(row[:5])
    return full and bool(IDENTIFIER.fullmatch(following[0]))


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(name))


def in_a_folder(name: str) -> str:
    return " ".join(DELETED.sub("", name).replace("_", " ").split())


def same_person(one: str, other: str) -> bool:
    """Moodle takes some characters out of a folder's name, and may shorten or reorder its parts."""
    shared = [word for word in words_of(one) if word in words_of(other) and not word.isdigit()]
    return bool(shared) or sorted("".join(words_of(one))) == sorted("".join(words_of(other)))


def why_left_out(row: Row, submissions: int) -> str:
    if not row.handin.listed_as:
        return "Handed in, but not on the worksheet, and perhaps a group's folder"
    if submissions > 1:
        return "More than one submission, so left out"
    if row.decided.excused:
        return "Excused, so left out; exclude this grade in Moodle's gradebook"
    if row.final.points is None:
        return "On the worksheet, but no submission" if row.handin.absent else "No grade"
    return ""


class MoodleRoster:
    import_file = "moodle-import.csv"
    ids = ()

    def __init__(self, path: Path, sheet: Sheet, assignment: Assignment) -> None:
        self.header, self.total = sheet.header, assignment.total
        self.columns = list(zip(*sheet.rows.values()))
        self.identifier = self.named("Identifier") or 0
        self.maximum = self.named("Maximum grade") or self.constant_column()
        self.grade = self.named("Grade") or max(0, self.maximum - 1)
        if not self.grade or not sheet.rows:
            advice = "download the grading worksheet again"
            raise GraderError(f"{path} has no Grade column or no students: {advice}")
        self.participants: dict[str, list[str]] = {}
        for number, row in sheet.rows.items():
            where, who = f"{path}, row {number}", row[self.identifier]
            found = IDENTIFIER.fullmatch(who)
            if not found or found[1] in self.participants:
                raise GraderError(f"{where}: {clip(who)} is no participant, or is listed twice")
            if self.maximum and not read_number(row[self.maximum]):
                problem = "the maximum grade must be a number above 0, and not a scale"
                raise GraderError(f"{where}: {problem}")
            self.participants[found[1]] = row

    def named(self, title: str) -> int | None:
        titles = [cell.casefold() for cell in self.header]
        return titles.index(title.casefold()) if title.casefold() in titles else None

    def constant_column(self) -> int:
        """The maximum grade is the one number that every row shares. Grade comes just before it."""
        columns = enumerate(self.columns)
        constant = [i for i, cells in columns if len(set(cells)) == 1 and read_number(cells[0])]
        return max(constant, default=0)

    def cell(self, row: list[str], title: str) -> str:
        column = self.named(title)
        return "" if column is None else row[column]

    def name_in(self, row: list[str]) -> str:
        in_english = self.named("Identifier") is not None
        return self.cell(row, "Full name") or ("" if in_english or "@" in row[1] else row[1])

    @property
    def names(self) -> list[str]:
        rows = self.participants.values()
        return [*map(self.name_in, rows), *(cell for row in rows for cell in row if "@" in cell)]

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        """Who has each text in the columns where a group's name can be."""
        groups: dict[str, list[str]] = {}
        for number, row in self.participants.items():
            for cell in set(row[2 : self.grade]) - {"", self.name_in(row), self.status_in(row)}:
                groups.setdefault(cell, []).append(number)
        return groups

    def groups_called(self, folder: str) -> list[str]:
        for form in (in_a_folder, lambda name: "".join(words_of(name))):
            if form(folder) and (found := [g for g in self.groups if form(g) == form(folder)]):
                return found
        return []

    def members(self, handin: Handin) -> list[str]:
        """A group's number is no participant's, so a folder must agree in its name too."""
        if groups := self.groups_called(handin.student):
            return [] if groups[1:] else self.groups[groups[0]]
        row, words = self.participants.get(handin.id), words_of(handin.student)
        if row is None:
            return []
        is_anonymous = words == words_of(row[self.identifier])[:-1]
        return [handin.id] if is_anonymous or same_person(handin.student, self.name_in(row)) else []

    def listed_as(self, number: str) -> str:
        row = self.participants[number]
        return self.name_in(row) or row[self.identifier]

    @cached_property
    def status(self) -> int | None:
        """Under a title that we do not know, it is the first column of words after the name."""
        for title in STATUS:
            if column := self.named(title):
                return column
        if self.named("Identifier") is not None:  # It is in English, and has none.
            return None
        for column in range(2, self.grade):
            if all(re.fullmatch(r"[^@\d][^@]*", cell) for cell in self.columns[column]):
                return column
        return None

    def status_in(self, row: list[str]) -> str:
        return "" if self.status is None else row[self.status]

    def with_status(self, handin: Handin, usual: str) -> Handin:
        """Another language's words mean nothing to us, but a late one has a number in it."""
        status = self.status_in(self.participants[handin.id])
        late, doubts = bool(re.search(r"\blate\b", status)), []
        if re.match("(?i)draft|reopened|no submission", status):
            doubts = [DRAFT]
        elif not late and not re.match("(?i)submitted", status):
            odd = re.search(r"[\d(]", status) or status.partition(" - ")[0] != usual
            doubts = [ODD_STATUS] if odd else []
        return handin._replace(late=late, doubts=doubts, lateness=status if late or doubts else "")

    def rows_for(self, handin: Handin) -> Iterator[Handin]:
        members = self.members(handin)
        group = handin.student if self.groups_called(handin.student) else ""
        if not members:  # Its number may be anyone's, so it gets no feedback.
            clashes = handin.id in self.participants
            yield handin._replace(id=f"folder {handin.id}" if clashes else handin.id, folder="")
        for number in members:
            name = self.listed_as(number)
            student = name if group else handin.student
            yield handin._replace(student=student, id=number, listed_as=name, group=group)

    def matched(self, download: Download) -> list[Handin]:
        if download.site != "Moodle":
            raise GraderError("that is a Moodle worksheet, and this is not a Moodle download")
        handins = [own for handin in download.handins for own in self.rows_for(handin)]
        statuses = [self.status_in(self.participants[h.id]) for h in handins if h.listed_as]
        usual = mode([status.partition(" - ")[0] for status in statuses] or [""])
        handins = [self.with_status(h, usual) if h.listed_as else h for h in handins]
        present = {handin.id for handin in handins}
        absent = [number for number in self.participants if number not in present]
        return handins + [absentee(self.listed_as(number), number) for number in absent]

    def kept_columns(self) -> list[int]:
        """Feedback comments are left out, since even a blank one would overwrite Moodle's."""
        kept = {self.identifier, self.named("Full name") or 0, self.grade, self.maximum}
        for index, column in enumerate(self.columns):
            dates = any(column) and all(map(DATE.fullmatch, column))
            if dates or index == self.named("Last modified (grade)"):
                kept.add(index)
        return sorted(kept - {self.named("Feedback comments") or -1})

    def fill(self, rows: list[Row]) -> Filled:
        table, remarks = [self.header], []
        counts = Counter(row.handin.id for row in rows)
        for row in rows:
            who = f"{row.handin.name} ({row.handin.id})"
            if reason := why_left_out(row, counts[row.handin.id]):
                remarks.append(f"{reason}: {who}")
                continue
            cells = list(self.participants[row.handin.id])
            most = (self.maximum and read_number(cells[self.maximum])) or self.total
            points = rounded((row.final.points or 0) * most / (self.total or 1))
            if points > most:
                remarks.append(OVER_MAXIMUM.format(points=points, most=most, who=who))
            cells[self.grade] = f"{min(points, most):.2f}"
            table.append(cells)
        kept = self.kept_columns()
        if self.named("Identifier") is None:
            remarks.append(NOT_ENGLISH)
        return Filled(as_csv([cells[index] for index in kept] for cells in table), remarks)

    def grades_in(self, imported: list[Record]) -> dict[str, str]:
        grades = {}
        for record in imported:
            identifier, *_ = record.values()
            number = re.sub(r"\D", "", record.get(self.header[self.identifier], identifier))
            name = self.listed_as(number) if number in self.participants else identifier
            grades[f"{name} ({number})"] = record.get(self.header[self.grade], "")
        return grades
