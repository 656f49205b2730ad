"""The instructor's file of decisions: days late, points by hand, overrides, excuses, comments."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from grader.course.final import MOST_TOTALS, Decisions
from grader.course.gradebook import Handin, Row
from grader.course.tables import Sheet, as_csv, from_cell, matching, read_number, read_sheet
from grader.grading.model.assignment import Assignment
from grader.grading.model.errors import GraderError
from grader.grading.source.files import read_text
from grader.grading.text import clip

COLUMNS = ["id", *Decisions._fields]
MOST_DAYS = 365
YES, NO = {"yes", "y", "x", "ex", "true", "1", "excused"}, {"", "no", "n", "false", "0"}
NOT_UTF8 = re.compile("[\udc80-\udcff]")  # What such a byte is read as, so that it can be kept.


class AdjustFile(NamedTuple):
    sheet: Sheet = Sheet(["id", "student", *Decisions._fields], {})
    # Each is by the student's ID as the download has it.
    decided: Mapping[str, Decisions] = {}
    row_of: Mapping[str, int] = {}
    name: str = "adjust.csv"
    stamp: str = ""  # Changes whenever the file does.


def column_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", cell.casefold())


def write_template(path: Path, handins: list[Handin]) -> None:
    """The `student` column is only there to be read by people."""
    blanks = [""] * len(Decisions._fields)
    rows = {handin.id: [handin.id, handin.name, *blanks] for handin in handins}
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(as_csv([AdjustFile().sheet.header, *rows.values()]))


def ranges(assignment: Assignment) -> dict[str, tuple[float, float]]:
    """Return the least and the most that each column of numbers may hold."""
    most = MOST_TOTALS * assignment.total
    return {
        "days_late": (0, MOST_DAYS),
        "extension_days": (0, MOST_DAYS),
        "manual": (0, assignment.manual_points),
        "adjustment": (-most, most),
        "override": (0, most),
    }


def read_row(cells: dict[str, str], assignment: Assignment, where: str) -> Decisions:
    numbers = {}
    for name, (least, most) in ranges(assignment).items():
        numbers[name] = number = read_number(cells.get(name, ""))
        if cells.get(name) and (number is None or not least <= number <= most):
            why = "" if most else ": set [manual] points in assignment.toml"
            wanted = f"a number from {least:g} to {most:g}{why}"
            raise GraderError(f"{where}: {name} is {clip(cells[name])}, and must be {wanted}")
    answers = {name: cells.get(name, "").casefold() for name in ("excused", "seen")}
    for name, answer in answers.items():
        if answer not in YES | NO:
            raise GraderError(f"{where}: {name} is {clip(answer)}, and must be yes, no or blank")
    excused, seen = (answer in YES for answer in answers.values())
    comment = cells.get("comment", "").replace("\r\n", "\n")
    return Decisions(**numbers, excused=excused, comment=comment, seen=seen)


def read_header(path: Path, cells: list[str]) -> list[str]:
    header = list(map(column_name, cells))
    for name in header:
        alike = get_close_matches(name, COLUMNS, 1, 0.75)
        if name not in COLUMNS and alike and alike[0] not in header:
            raise GraderError(f"{path} has a column called {clip(name)}: did you mean {alike[0]}?")
        if name in COLUMNS and header.count(name) > 1:
            raise GraderError(f"{path} has two columns called {name}")
    return header


def read_adjustments(path: Path, assignment: Assignment, handins: list[Handin]) -> AdjustFile:
    # Excel's plain CSV spoils accents, which matters only in the cells that we read.
    text = read_text(path, errors="surrogateescape")
    sheet = read_sheet(path, text, lambda row, _: "id" in map(column_name, row))
    if sheet is None:
        raise GraderError(f"{path} has no header with an id column")
    header, known = read_header(path, sheet.header), {handin.id for handin in handins}
    decided: dict[str, Decisions] = {}
    row_of: dict[str, int] = {}
    for number, row in sheet.rows.items():
        cells = {name: from_cell(cell) for name, cell in zip(header, row) if name in COLUMNS}
        keys = sorted(matching(cells["id"], known))
        where = f"{path}, row {number} ({clip(cells['id']) or 'no id'})"
        if NOT_UTF8.search("".join(cells.values())):
            raise GraderError(f"{where} has a letter that is not UTF-8: save the file as CSV UTF-8")
        if not keys:
            raise GraderError(f"{where} matches no student in the download or on the roster")
        if keys[1:]:
            raise GraderError(f"{where} could be {clip(' or '.join(keys))}: write the ID exactly")
        [key] = keys
        if key in decided:
            raise GraderError(f"{where} is the second row for that student")
        decided[key], row_of[key] = read_row(cells, assignment, where), number
    return AdjustFile(sheet, decided, row_of, path.name, str(path.stat().st_mtime_ns))


def refuse_mistyped(rows: list[Row], file: AdjustFile, assignment: Assignment) -> None:
    """What an adjustment comes to is known only once there is a score."""
    for row in rows:
        points, added = row.final.points or 0, row.decided.adjustment or 0
        if added > 0 and points > MOST_TOTALS * assignment.total:
            raise GraderError(
                f"{file.name}, row {file.row_of[row.handin.id]} ({clip(row.handin.id)}): an"
                f" adjustment of {added:g} makes a grade of {points}, which is over twice the"
                f" total of {assignment.total}. Is it mistyped?"
            )
