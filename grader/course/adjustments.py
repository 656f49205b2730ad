"""The instructor's file of decisions: late days, extensions, manual points, overrides, excuses."""

import re
from difflib import get_close_matches
from pathlib import Path

from grader.course.final import Adjustment
from grader.course.gradebook import Handin
from grader.course.tables import as_csv, matching, read_number, read_sheet
from grader.grading.model.assignment import Assignment
from grader.grading.model.errors import GraderError
from grader.grading.source.files import read_text
from grader.grading.text import clip

COLUMNS = ["id", *Adjustment._fields]
MOST_DAYS = 365
YES, NO = {"yes", "y", "x", "ex", "true", "1", "excused"}, {"", "no", "n", "false", "0"}


def column_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", cell.casefold())


def write_template(path: Path, handins: list[Handin]) -> None:
    """The `student` column is only there to be read by people."""
    blanks = [""] * len(Adjustment._fields)
    rows = {handin.id: [handin.id, handin.name, *blanks] for handin in handins}
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(as_csv([["id", "student", *Adjustment._fields], *rows.values()]))


def read_row(cells: dict[str, str], assignment: Assignment, where: str) -> Adjustment:
    limits = {"days_late": MOST_DAYS, "extension_days": MOST_DAYS}
    highest = limits | {"manual": assignment.manual_points, "override": assignment.total}
    numbers = {name: read_number(cells.get(name, "")) for name in highest}
    for name, number in numbers.items():
        if cells.get(name) and (number is None or not 0 <= number <= highest[name]):
            why = "" if highest[name] else ": set [manual] points in assignment.toml"
            wanted = f"a number from 0 to {highest[name]:g}{why}"
            raise GraderError(f"{where}: {name} is {clip(cells[name])}, and must be {wanted}")
    answers = {name: cells.get(name, "").casefold() for name in ("excused", "seen")}
    for name, answer in answers.items():
        if answer not in YES | NO:
            raise GraderError(f"{where}: {name} is {clip(answer)}, and must be yes, no or blank")
    excused, seen = (answer in YES for answer in answers.values())
    comment = cells.get("comment", "").replace("\r\n", "\n")
    return Adjustment(**numbers, excused=excused, comment=comment, seen=seen)


def read_header(path: Path, cells: list[str]) -> list[str]:
    header = list(map(column_name, cells))
    for name in header:
        alike = get_close_matches(name, COLUMNS, 1, 0.75)
        if name not in COLUMNS and alike and alike[0] not in header:
            raise GraderError(f"{path} has a column called {clip(name)}: did you mean {alike[0]}?")
        if name in COLUMNS and header.count(name) > 1:
            raise GraderError(f"{path} has two columns called {name}")
    return header


def read_adjustments(
    path: Path, assignment: Assignment, handins: list[Handin]
) -> dict[str, Adjustment]:
    """Return each student's, by their ID as the download has it."""
    # Excel's plain CSV spoils accents, which matters only in the cells that we read.
    text = read_text(path, errors="replace")
    sheet = read_sheet(path, text, lambda row, _: "id" in map(column_name, row))
    if sheet is None:
        raise GraderError(f"{path} has no header with an id column")
    header, known = read_header(path, sheet.header), {handin.id for handin in handins}
    adjustments = {}
    for number, row in sheet.rows.items():
        cells = {name: cell for name, cell in zip(header, row) if name in COLUMNS}
        keys = sorted(matching(cells["id"], known))
        where = f"{path}, row {number} ({clip(cells['id']) or 'no id'})"
        if "\ufffd" in "".join(cells.values()):
            raise GraderError(f"{where} has a letter that is not UTF-8: save the file as CSV UTF-8")
        if not keys:
            raise GraderError(f"{where} matches no student in the download or on the roster")
        if keys[1:]:
            raise GraderError(f"{where} could be {clip(' or '.join(keys))}: write the ID exactly")
        [key] = keys
        if key in adjustments:
            raise GraderError(f"{where} is the second row for that student")
        adjustments[key] = read_row(cells, assignment, where)
    return adjustments
