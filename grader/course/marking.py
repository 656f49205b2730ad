"""What the class page needs to take decisions, show what they come to, and save adjust.csv."""

from typing import Any

from grader.course.adjustments import AdjustFile, column_name, ranges
from grader.course.final import MOST_TOTALS
from grader.course.gradebook import Row, days_by_the_clock
from grader.course.tables import from_cell
from grader.grading.model.assignment import Assignment
from grader.grading.model.result import rounded


def fields_of(assignment: Assignment) -> list[str]:
    """Return the columns that the page fills in."""
    manual = ["manual"] if assignment.manual_points else []
    days = ["days_late"] if assignment.late.percent_per_day else []
    return [*manual, "adjustment", *days, "comment", "seen"]


def as_typed(value: float | str | bool | None) -> str:
    if value is None or isinstance(value, bool):
        return "yes" if value else ""
    return value if isinstance(value, str) else str(rounded(value, 6))


def student_data(row: Row, file: AdjustFile, assignment: Assignment) -> dict[str, Any]:
    return {
        "id": row.handin.id,
        "name": row.handin.name,
        "row": file.row_of.get(row.handin.id),
        "score": row.score,
        "absent": row.handin.absent,
        "late": row.handin.late,
        "daysByTheClock": days_by_the_clock(row.handin, assignment),
        "inFile": {name: as_typed(value) for name, value in row.decided._asdict().items()},
    }


def marking_data(
    rows: list[Row], aliases: list[int], file: AdjustFile, assignment: Assignment
) -> dict[str, Any]:
    sheet = file.sheet
    return {
        "title": assignment.title,
        "total": assignment.total,
        "mostGrade": MOST_TOTALS * assignment.total,
        "late": assignment.late._asdict(),
        "fields": fields_of(assignment),
        "ranges": ranges(assignment),
        "students": {
            f"student-{alias}": student_data(row, file, assignment)
            for row, alias in zip(rows, aliases)
        },
        "file": {
            "name": file.name,
            "stamp": file.stamp,
            "above": [list(map(from_cell, row)) for row in [*sheet.above, sheet.header]],
            "columns": list(map(column_name, sheet.header)),
            "rows": {number: list(map(from_cell, row)) for number, row in sheet.rows.items()},
        },
    }
