"""The instructor's page, and a page for each student. Jinja escapes all that goes into them."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from grader.course.gradebook import Row, shown_final
from grader.course.name_hiding import Veil, code_words
from grader.course.overview import Overview
from grader.course.similar import CAUTION, Pair, shared_lines
from grader.model.assignment import Assignment
from grader.model.result import GROUPS, Result, rounded
from grader.report.terminal import HIDDEN, cost_of
from grader.source.submission import Submission
from grader.text import visible

MOST_LINES = 1000
MOST_PAIRS_SHOWN = 20


class Listing(NamedTuple):
    name: str
    lines: list[Markup]
    more: int  # Lines that are not shown.


class Detail(NamedTuple):
    row: Row
    result: Result | None
    listings: list[Listing]
    veil: Veil

    def anchor(self, file: str | None, line: int | None) -> str:
        """Return the id of a line in its listing, or nothing if it is not shown."""
        for index, listing in enumerate(self.listings):
            if listing.name == file and line and line <= len(listing.lines):
                return f"line-{index}-{line}"
        return ""

    def flagged(self, file: str) -> set[int | None]:
        findings = (
            [f for f in self.result.findings if f.file == file and f.sure] if self.result else []
        )
        return {line for finding in findings for line in [finding.line, *finding.lines]}


class Side(NamedTuple):
    """One half of a similar pair."""

    place: int
    veil: Veil
    listings: list[tuple[Listing, set[int]]]


def listing(name: str, content: bytes, veil: Veil) -> Listing:
    lines = re.split(r"\r\n|\r|\n", content.decode("utf-8-sig", "replace").rstrip())
    return Listing(name, veil.code("\n".join(lines[:MOST_LINES])), len(lines[MOST_LINES:]))


def aliases(rows: list[Row]) -> list[int]:
    """Number the students in an order that says nothing of their names, the same each time."""
    keys = [hashlib.sha256(ascii(row.handin[:2]).encode()).digest() for row in rows]
    numbers = {
        place: n for n, place in enumerate(sorted(range(len(rows)), key=keys.__getitem__), 1)
    }
    return [numbers[place] for place in range(len(rows))]


class Pages:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.everyday = code_words(
            "\n".join([assignment.solution, *assignment.modules.values(), *assignment.handed_in])
        )
        self.templates = Environment(
            loader=PackageLoader("grader.course"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            finalize=lambda value: visible(value) if type(value) is str else value,
        )
        self.templates.filters.update(
            points=rounded,
            marked=re.compile(r"(\[.\]|\(.\))").split,
            cost=cost_of,
            final=shown_final,
        )
        groups = [(index, group) for index, group in enumerate(GROUPS) if assignment.points[group]]
        self.templates.globals.update(
            assignment=assignment, groups=groups, hidden_note=HIDDEN, caution=CAUTION
        )

    def detail(self, row: Row, result: Result | None, submission: Submission) -> Detail:
        veil = Veil(row.handin, self.everyday)
        return Detail(
            row, result, [listing(*file, veil) for file in submission.files.items()], veil
        )

    def section(self, student: Detail, staff: bool) -> Markup:
        return Markup(
            self.templates.get_template("student.html").render(student=student, staff=staff)
        )

    def report(self, student: Detail) -> bytes:
        """Return a student's own page, which has nothing on it that is for staff."""
        result = student.result and student.result.for_students(self.assignment.detail)
        section = self.section(student._replace(result=result), staff=False)
        return (
            self.templates.get_template("report.html")
            .render(row=student.row, section=section)
            .encode()
        )

    def side(self, place: int, row: Row, files: dict[str, bytes], pair: Pair) -> Side:
        veil = Veil(row.handin, self.everyday)
        return Side(
            place,
            veil,
            [(listing(name, text, veil), shared_lines(text, pair)) for name, text in files.items()],
        )

    def index(
        self,
        rows: list[Row],
        overview: Overview,
        sections: Iterator[Markup],
        pairs: list[tuple[Pair, list[Side]]],
    ) -> Iterator[bytes]:
        """The page is made a student at a time, so a large class needs no more memory."""
        looks: dict[str, list[int]] = {}
        for place, row in enumerate(rows):
            for flag in row.flags:
                looks.setdefault(flag, []).append(place)
        page = self.templates.get_template("index.html").generate(
            rows=rows,
            overview=overview,
            sections=sections,
            pairs=pairs,
            looks=looks,
            aliases=aliases(rows),
        )
        return map(str.encode, page)
