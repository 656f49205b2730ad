"""One row for each student, and the CSV that holds them."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from grader.course.downloads import Handin
from grader.grading.assignment import Assignment
from grader.grading.result import GROUPS, Result
from grader.text import visible

FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


class Row(NamedTuple):
    """What the tables need of a result. The whole of it stays on disk, at `stored`."""

    handin: Handin
    stored: Path
    status: str
    score: float | None  # None where the grader failed, which is never turned into a zero.
    groups: list[float]
    codes: list[str]


def status_of(result: Result, handin: Handin, program: str) -> str:
    for finding in result.findings:
        if finding.code == "missing-file" and finding.file == program:
            return f"not graded: {finding.message}"
    return " ".join(["graded." if handin.notes else "graded", *handin.notes])


def graded_row(handin: Handin, stored: Path, result: Result, program: str) -> Row:
    groups = [result.total(group)[0] for group in GROUPS]
    codes = list(dict.fromkeys(finding.code for finding in result.findings))
    return Row(handin, stored, status_of(result, handin, program), result.total()[0], groups, codes)


def as_cell(value: object) -> str:
    """A spreadsheet shows a cell that starts with an apostrophe as text."""
    text = visible("" if value is None else str(value)).replace("\n", " ")
    return "'" + text if text.lstrip().startswith(FORMULA_STARTS) else text


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Excel needs the byte-order mark to read accents."""
    text = io.StringIO()
    csv.writer(text).writerows(map(as_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def grades_csv(rows: list[Row], assignment: Assignment) -> bytes:
    most = assignment.max_score
    table: list[list[object]] = [
        ["student", "id", "late", "status", "score", "max_score", *GROUPS, "findings"]
    ]
    for row in rows:
        who = [row.handin.student, row.handin.id, "yes" if row.handin.late else ""]
        groups = row.groups if row.groups else [None] * len(GROUPS)
        table.append([*who, row.status, row.score, most, *groups, " ".join(row.codes)])
    return as_csv(table)
