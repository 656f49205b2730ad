"""Canvas: its download, named NAME[_LATE]_USERID_ATTACHMENTID_FILE, and its gradebook export."""

import re
from collections.abc import Container
from pathlib import Path
from posixpath import basename
from statistics import median
from typing import NamedTuple

from grader.course.gradebook import Download, Filled, Handin, Row, absentee
from grader.course.tables import Record, Sheet, as_csv, comparable, matching, read_number
from grader.grading.model.assignment import Assignment
from grader.grading.model.errors import GraderError
from grader.grading.model.result import rounded
from grader.grading.source.archives import Entry
from grader.grading.source.companions import LARGEST_SOURCE, imported_files
from grader.grading.source.file_names import is_python, uncopied
from grader.grading.submission import opened, programs_among
from grader.grading.text import clip

ANONYMOUS = "anon"
ENDING = r"_(?:(?P<attachment>\d+)_(?P<file>[^/]+)|(?:text|link)\.html)"
HIDDEN_NAME = re.compile(rf"(?P<late>LATE_)?anon_(?P<later>LATE_)?(?P<id>[A-Za-z0-9]+){ENDING}")
NUMBERS = re.compile(rf"(?P<late>_LATE|_late)?_(?P<id>\d+){ENDING}")
GROUP = re.compile(r"(?i)(team|group|pair|project|lab|section)")


NAME_COLUMNS = ["Student", "LastName", "FirstName"]
ID_COLUMNS = ["ID", "SIS User ID", "SIS Login ID", "Integration ID"]
ABOUT_STUDENT = [*NAME_COLUMNS, *ID_COLUMNS, "Root Account", "Section"]
NEW_COLUMN = 'Canvas will make a new assignment, "{}". To fill another, use --column.'
SCALED = 'Scores are scaled from {:g} to the {:g} points of "{}".'
SECOND_DEDUCTION = (
    "Late days are already deducted in canvas-import.csv. If the course has a late policy in"
    " Canvas, it will deduct them again: use only one of the two."
)
RENAMED_COLUMN = 'Canvas drops a column called "{}" on import, so the file calls it "{}".'
# Canvas takes any title with one of these in it for a column that it works out itself.
COMPUTED = re.compile(
    r"((?:Current|Final)(?= (?:Score|Points|Grade))|Override(?= (?:Score|Grade|Status))) "
)
NUMBER = re.compile(r" \(\d+\)$")  # Canvas adds its own to a title, as in `Project 2 (1234)`.
# Student View's account, as a download and an export name it.
TEST_STUDENT = ("studenttest", "teststudent", "Student, Test", "Test Student")


class Upload(NamedTuple):
    student: str
    id: str
    attachment: int
    file: str
    late: bool


def upload_of(student: str, parts: re.Match[str], late: object) -> Upload:
    attachment, file = int(parts["attachment"] or 0), parts["file"] or parts.string
    return Upload(student, parts["id"], attachment, file, bool(late or parts["late"]))


def readings(name: str) -> list[Upload]:
    """A group's name may hold numbers, and so may a file's, so a name can have several."""
    if parts := HIDDEN_NAME.fullmatch(name):
        return [upload_of(ANONYMOUS, parts, parts["later"])]
    if "/" in name:
        return []
    found: dict[tuple[str, str], Upload] = {}
    for gap in re.finditer("_", name):
        if gap.start() and (parts := NUMBERS.fullmatch(name, gap.start())):
            student = name[: gap.start()].removeprefix("LATE_")
            upload = upload_of(student, parts, name.startswith("LATE_"))
            found.setdefault((upload.id, upload.file), upload)
    return list(found.values())


def likeliest(choices: list[Upload], usual: float | None, on_roster: Container[str]) -> Upload:
    """The roster settles it, or the word LATE, or else how near the attachment is to the others."""

    def distance(choice: Upload) -> float:
        if usual is None or GROUP.search(choices[0].student) or len(choices[0].id) < 3:
            return -len(choice.student)  # The first number is likely to be part of a group's name.
        return abs(choice.attachment - usual)

    return min(choices, key=lambda one: (one.id not in on_roster, not one.late, distance(one)))


def role_of(file: Entry, assignment: Assignment, imported: set[str]) -> str:
    """Return the file that an upload is a version of: program_fixed.py is one of program.py."""
    name = uncopied(file.name)
    if name in imported or not is_python(file):
        return name

    def is_version_of(own: str) -> bool:
        alike = name.startswith(own[:-3]) or name.endswith(f"_{own}")
        return alike and ("test" in name) == ("test" in own)

    ours = [own.lower() for own in assignment.handed_in]
    return max(filter(is_version_of, ours), key=len, default=name)


def roles_in(file: Entry, assignment: Assignment, imported: set[str]) -> dict[str, str]:
    """A zip is a version of each file in it, whatever the zip and its program are called."""
    own = inside(file)
    roles = {one.name: role_of(one, assignment, imported) for one in [file, *own]}
    programs = [
        one for one in programs_among(own, assignment) if roles[one.name] not in assignment.files
    ]
    return roles | {one.name: assignment.program.lower() for one in programs}


def is_zip(file: Entry) -> bool:
    return file.name.lower().endswith(".zip")


def inside(file: Entry) -> list[Entry]:
    return list(filter(is_python, opened([file], []))) if is_zip(file) else []


def handin_of(uploads: list[tuple[Upload, Entry]], assignment: Assignment) -> Handin:
    """Of two uploads of one file, Canvas numbers the later one higher."""
    files = [(upload, entry.called(upload.file)) for upload, entry in uploads]
    sources = [file.read() for _, file in files if is_python(file) and file.size <= LARGEST_SOURCE]
    imported = {name.lower() for name in imported_files(sources)}
    entries: list[Entry] = []
    attachments = dict[str, str]()
    ignored = list[str]()
    later = set[str]()
    for upload, file in reversed(files):
        roles = roles_in(file, assignment, imported) if files[1:] else {}
        if later.isdisjoint(roles.values()):
            entries.insert(0, file)
            attachments |= {upload.file: str(upload.attachment)} if upload.attachment else {}
        else:  # Of a zip, whatever has not been handed in again still counts.
            ignored.insert(0, file.name)
            rest = [one for one in inside(file) if roles[one.name] not in later]
            if not any(map(is_zip, entries)):
                entries[:0] = [one.called(basename(one.name)) for one in rest]
        later.update(roles.values())
    return Handin(
        student=uploads[0][0].student,
        id=uploads[0][0].id,
        late=any(upload.late for upload, _ in uploads),
        entries=entries,
        notes=[f"Ignored {clip(name)}, as a later upload replaces it." for name in ignored],
        attachments=attachments,
        ignored=ignored,
        nobody=uploads[0][0].student in TEST_STUDENT,
    )


def canvas(entries: list[Entry], assignment: Assignment, on_roster: Container[str]) -> list[Handin]:
    named = [(choices, entry) for entry in entries if (choices := readings(entry.name))]
    certain = [first.attachment for (first, *others), _ in named if first.attachment and not others]
    usual = median(certain) if certain else None
    uploads = [(likeliest(choices, usual, on_roster), entry) for choices, entry in named]
    by_student: dict[str, list[tuple[Upload, Entry]]] = {}
    for upload, entry in sorted(uploads, key=lambda item: item[0].attachment):
        by_student.setdefault(upload.id, []).append((upload, entry))
    return [handin_of(own, assignment) for own in by_student.values()]


def spelled(header: list[str]) -> list[str]:
    known = {name.casefold().replace(" ", ""): name for name in ABOUT_STUDENT}
    return [known.get(cell.casefold().replace(" ", ""), cell) for cell in header]


def is_canvas_header(row: list[str], following: list[str]) -> bool:
    return "ID" in spelled(row) and bool({"Student", "LastName"} & set(spelled(row)))


def name_of(record: Record) -> str:
    return ", ".join(record[name] for name in NAME_COLUMNS if record.get(name))


def importable(title: str) -> str:
    """Canvas finds a column by its number, so a hyphen in the title does no harm."""
    return COMPUTED.sub(r"\1-", title)


def score_column(columns: list[str], title: str) -> str:
    def is_it(column: str) -> bool:
        own = importable(column).casefold()
        return importable(title.strip()).casefold() in (own, NUMBER.sub("", own))

    assignments = [name for name in columns if NUMBER.search(name) or not COMPUTED.search(name)]
    names = list(filter(is_it, assignments))
    if len(names) > 1:
        raise GraderError(f"choose one of these with --column: {', '.join(names)}")
    return names[0] if names else importable(title)


def points_possible(record: Record, column: str, path: Path) -> float | None:
    cell = record.get(column, "")
    points, worth = read_number(cell), f'"{column}" is worth'
    if cell and (points is None or points < 0):
        raise GraderError(f"{worth} {clip(cell)} in {path}, which is no number of points")
    if points == 0:
        advice = "give it points in Canvas and export again, or use --column"
        raise GraderError(f"{worth} 0 points in {path}: {advice}")
    return points


class CanvasRoster:
    import_file = "canvas-import.csv"

    def __init__(
        self, path: Path, sheet: Sheet, assignment: Assignment, column: str | None
    ) -> None:
        self.columns, self.total = spelled(sheet.header), assignment.total
        self.column = score_column(self.columns, column or assignment.title)
        self.students: dict[str, Record] = {}
        self.key = "ID"
        self.keys: dict[str, str] = {}  # The roster's identifier for each ID in the download.
        self.points: float = self.total
        for row in sheet.rows.values():
            self.add(path, dict(zip(self.columns, row)))
        if not self.students:
            raise GraderError(f"{path} lists no students")
        self.ids = self.students.keys()
        columns, students = NAME_COLUMNS + ID_COLUMNS, self.students.values()
        self.names = [student.get(column, "") for student in students for column in columns]

    def add(self, path: Path, record: Record) -> None:
        who = clip(name_of(record))
        if not re.fullmatch(r"(\d+(\.0+)?)?", record["ID"]):
            raise GraderError(f"{path}: the row for {who} has an ID that is no number")
        record["ID"] = record["ID"].partition(".")[0]
        if who.casefold() == "points possible":
            self.points = points_possible(record, self.column, path) or self.total
        elif record["ID"] in self.students:
            raise GraderError(f"{path} lists ID {record['ID']} twice")
        elif record["ID"]:
            self.students[record["ID"]] = record
        elif who:
            raise GraderError(f"{path}: {who} has no ID")

    def identifier(self, student: Record) -> str:
        return student[self.key] or student["ID"]

    def matched(self, download: Download) -> list[Handin]:
        """Canvas names files by its own ID. Other downloads use whichever ID matches most."""
        if download.site == "Moodle":
            raise GraderError(
                "a Moodle download has no student IDs: give its worksheet as --roster"
            )
        unknown = [handin.student for handin in download.handins if handin.id not in self.students]
        if download.site == "Canvas" and ANONYMOUS in unknown:
            raise GraderError(
                "this download is anonymous, so it matches no roster: post the assignment "
                "and download again, or leave out --roster"
            )
        ids, students = {comparable(h.id) for h in download.handins}, self.students.values()
        if download.site != "Canvas":
            columns = [name for name in ID_COLUMNS if name in self.columns]
            self.key = max(columns, key=lambda c: sum(comparable(s[c]) in ids for s in students))
        names = {self.identifier(student): name_of(student) for student in students}
        exact = {handin.id for handin in download.handins} & names.keys()
        for handin in download.handins:
            among = exact if handin.id in exact else names.keys() - exact
            keys = sorted(matching(handin.id, among))
            if len(keys) > 1:
                own, either = clip(handin.id), clip(" or ".join(keys))
                raise GraderError(f"{own} in the download could be {either} on the roster")
            self.keys[handin.id] = "".join(keys)
        handins = [h._replace(listed_as=names.get(self.keys[h.id], "")) for h in download.handins]
        absent = sorted(names.keys() - set(self.keys.values()), key=list(names).index)
        self.keys |= {key: key for key in absent}
        handins += [absentee(names[key], key) for key in absent]
        return [h._replace(nobody=h.name in TEST_STUDENT) for h in handins]

    def cell(self, student: Record, rows: list[Row], remarks: list[str]) -> object:
        who = f"{name_of(student)} ({student['ID']})"
        if student.get(self.column, "").upper() == "EX":
            remarks.append(f"Excused, so left as EX: {who}")
            return "EX"
        if len(rows) > 1:
            remarks.append(f"More than one submission, so left out: {who}")
        elif rows[0].decided.excused:
            return "EX"
        elif rows[0].final.points is not None:
            return rounded(rows[0].final.points * self.points / (self.total or 1))
        elif rows[0].handin.absent:
            remarks.append(f"On the roster, but no submission: {who}")
        return None

    def fill(self, rows: list[Row]) -> Filled:
        remarks = [SECOND_DEDUCTION] if any(row.final.penalty for row in rows) else []
        if self.column not in self.columns:
            remarks.append(NEW_COLUMN.format(self.column))
        elif importable(self.column) != self.column:
            remarks.append(RENAMED_COLUMN.format(self.column, importable(self.column)))
        if self.points != self.total:
            remarks.append(SCALED.format(self.total, self.points, self.column))
        by_id: dict[str, list[Row]] = {}
        for row in rows:
            by_id.setdefault(self.keys[row.handin.id], []).append(row)
        about = [name for name in ABOUT_STUDENT if name in self.columns]
        table: list[list[object]] = [[*about, importable(self.column)]]
        table.append(["Points Possible", *[""] * len(about[1:]), rounded(self.points)])
        for student in self.students.values():
            # Canvas reads a blank cell as "erase", for the student's whole group.
            own = by_id.get(self.identifier(student))
            cell = self.cell(student, own, remarks) if own else None
            if cell is not None:
                table.append([*(student[name] for name in about), cell])
        strangers = [row.handin for row in rows if not row.handin.listed_as]
        remarks += [f"Handed in, but not on the roster: {h.student} ({h.id})" for h in strangers]
        return Filled(as_csv(table), remarks)

    def grades_in(self, imported: list[Record]) -> dict[str, str]:
        grades = {}
        for record in imported:
            who = name_of(self.students.get(record["ID"], record))
            cell = record.get(importable(self.column), "")
            grades[f"{who} ({record['ID']})" if record["ID"] else who] = cell
        return grades
