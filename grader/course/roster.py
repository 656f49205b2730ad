"""Fill a column of a Canvas gradebook export, matching students by ID."""

from __future__ import annotations

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from grader.course.gradebook import Row, as_csv
from grader.grading.errors import GraderError
from grader.grading.files import read_text
from grader.grading.result import rounded
from grader.text import clip

ID_COLUMNS = ["ID", "SIS User ID", "SIS Login ID", "Integration ID"]
ABOUT_STUDENT = ["Student", *ID_COLUMNS, "Root Account", "Section"]

Record = dict[str, str]


class Roster(NamedTuple):
    columns: list[str]
    students: list[Record]
    points_possible: Record


class Filled(NamedTuple):
    csv: bytes
    remarks: list[str]


def read_table(path: Path) -> list[list[str]]:
    """Return the rows from the header on. A spreadsheet may use commas, semicolons or tabs."""
    text, known = read_text(path), {name.casefold(): name for name in ABOUT_STUDENT}
    for separator in ",;\t":
        try:
            reader = csv.reader(
                io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
            )
            rows = [[cell.strip() for cell in row] for row in reader]
        except csv.Error as error:
            raise GraderError(f"{path} is not a CSV file: {error}") from None
        for number, row in enumerate(rows):
            header = [known.get(cell.casefold(), cell) for cell in row]
            if "Student" in header and "ID" in header:
                return [header, *rows[number + 1 :]]
    raise GraderError(
        f"{path} has no header with Student and ID: export it from Canvas's gradebook"
    )


def read_roster(path: Path) -> Roster:
    header, *rows = read_table(path)
    students, points, seen = [], {}, set()
    for row in rows:
        record = dict(zip(header, row + [""] * len(header)))
        who = clip(record["Student"])
        if any(row[len(header) :]) or not re.fullmatch(r"(\d+(\.0+)?)?", record["ID"]):
            raise GraderError(
                f"{path}: the row for {who} has too many cells, or an ID that is no number"
            )
        record["ID"] = record["ID"].partition(".")[0]
        if record["Student"].casefold() == "points possible":
            points = record
        elif record["ID"] in seen:
            raise GraderError(f"{path} lists ID {record['ID']} twice")
        elif record["ID"]:
            students.append(record)
            seen.add(record["ID"])
        elif record["Student"]:
            raise GraderError(f"{path}: {who} has no ID")
    if not students:
        raise GraderError(f"{path} lists no students")
    return Roster(header, students, points)


def comparable(identifier: str) -> str:
    """A spreadsheet drops leading zeros."""
    return identifier.casefold().lstrip("0")


def id_column(roster: Roster, rows: list[Row], site: str) -> str:
    """Canvas names files by its own ID. Other downloads use whichever ID matches most students."""
    ids = {comparable(row.handin.id) for row in rows}
    columns = (
        ["ID"] if site == "Canvas" else [name for name in ID_COLUMNS if name in roster.columns]
    )
    return max(columns, key=lambda name: sum(comparable(s[name]) in ids for s in roster.students))


def score_column(roster: Roster, title: str) -> str:
    """Canvas adds its own number to a title, as in `Word search (1234)`."""
    wanted = title.strip().casefold()
    names = [
        n
        for n in roster.columns
        if wanted in (n.casefold(), re.sub(r" \(\d+\)$", "", n).casefold())
    ]
    if len(names) > 1:
        raise GraderError(f"choose one of these with --column: {', '.join(names)}")
    return names[0] if names else title


def points_of(roster: Roster, column: str, default: float) -> float:
    text = roster.points_possible.get(column, "").replace(",", ".")
    return (float(text) if re.fullmatch(r"\d+(\.\d*)?", text) else 0) or default


def fill(roster: Roster, rows: list[Row], site: str, column: str, most: float) -> Filled:
    key, points = id_column(roster, rows, site), points_of(roster, column, most)
    remarks = []
    if column not in roster.columns:
        remarks.append(
            f'Canvas will make a new assignment, "{column}". To fill another, use --column.'
        )
    if points != most:
        remarks.append(f'Scores are scaled from {most:g} to the {points:g} points of "{column}".')
    by_id: dict[str, list[Row]] = {}
    for row in rows:
        by_id.setdefault(comparable(row.handin.id), []).append(row)
    about = [name for name in ABOUT_STUDENT if name in roster.columns]
    table: list[list[object]] = [[*about, column]]
    table.append([*("Points Possible" * (name == "Student") for name in about), rounded(points)])
    for student in roster.students:
        found = by_id.pop(comparable(student[key]), []) if student[key] else []
        who, before = f"{student['Student']} ({student['ID']})", student.get(column, "")
        cell: object = before  # Unless we have one score for them, what Canvas has is kept.
        if before.upper() == "EX":
            remarks.append(f"Excused, so left as EX: {who}")
        elif len(found) != 1:
            remarks.append(
                f"{'More than one' if found else 'On the roster, but no'} submission: {who}"
            )
        elif found[0].score is not None:
            cell = rounded(found[0].score * points / (most or 1))
        table.append([*(student[name] for name in about), cell])
    for row in (row for unmatched in by_id.values() for row in unmatched):
        remarks.append(f"Handed in, but not on the roster: {row.handin.student} ({row.handin.id})")
    return Filled(as_csv(table), [clip(remark, 200) for remark in remarks])
