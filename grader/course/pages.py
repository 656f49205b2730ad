"""The instructor's page, and a page for each student. Jinja escapes all that goes into them."""

import hashlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from grader.course.gradebook import Row, shown_final
from grader.course.name_hiding import NameHider, code_words
from grader.course.overview import Overview
from grader.course.similar import CAUTION, Pair, shared_lines
from grader.model.assignment import Assignment
from grader.model.result import GROUPS, Result, rounded
from grader.report.terminal import HIDDEN, cost_of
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
    hider: NameHider

    def anchor(self, file: str | None, line: int | None) -> str:
        """Return the id of a line in its listing, or nothing if it is not shown."""
        for index, listing in enumerate(self.listings):
            if listing.name == file and line and line <= len(listing.lines):
                return f"line-{index}-{line}"
        return ""

    def flagged(self, file: str) -> set[int | None]:
        findings = self.result.findings if self.result else []
        return {n for f in findings if f.file == file and f.sure for n in [f.line, *f.lines]}


class Side(NamedTuple):
    """One half of a similar pair."""

    place: int
    hider: NameHider
    listings: list[tuple[Listing, set[int]]]


def listing(name: str, content: bytes, hider: NameHider) -> Listing:
    lines = re.split(r"\r\n|\r|\n", content.decode("utf-8-sig", "replace").rstrip())
    return Listing(name, hider.code("\n".join(lines[:MOST_LINES])), len(lines[MOST_LINES:]))


def aliases(rows: list[Row]) -> list[int]:
    """Number the students in an order that says nothing of their names, the same each time."""
    keys = [hashlib.sha256(ascii(row.handin[:2]).encode()).digest() for row in rows]
    order = sorted(range(len(rows)), key=keys.__getitem__)
    numbers = {place: number for number, place in enumerate(order, 1)}
    return [numbers[place] for place in range(len(rows))]


class Pages:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        texts = [assignment.solution, *assignment.modules.values(), *assignment.handed_in]
        self.everyday = code_words("\n".join(texts))
        self.templates = Environment(
            loader=PackageLoader("grader.course"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            finalize=lambda value: visible(value) if type(value) is str else value,
        )
        self.templates.filters.update(points=rounded, cost=cost_of, final=shown_final)
        self.templates.filters.update(marked=re.compile(r"(\[.\]|\(.\))").split)
        groups = [(index, group) for index, group in enumerate(GROUPS) if assignment.points[group]]
        self.templates.globals.update(
            assignment=assignment, groups=groups, hidden_note=HIDDEN, caution=CAUTION
        )

    def detail(self, row: Row, result: Result | None) -> Detail:
        hider = NameHider(row.handin, self.everyday)
        listings = [listing(name, text, hider) for name, text in row.submission.files.items()]
        return Detail(row, result, listings, hider)

    def section(self, student: Detail, staff: bool) -> Markup:
        template = self.templates.get_template("student.html")
        return Markup(template.render(student=student, staff=staff))

    def report(self, student: Detail) -> bytes:
        """Return a student's own page, which has nothing on it that is for staff."""
        result = student.result and student.result.for_students(self.assignment.detail)
        section = self.section(student._replace(result=result), staff=False)
        template = self.templates.get_template("report.html")
        return template.render(row=student.row, section=section).encode()

    def side(self, place: int, row: Row, pair: Pair) -> Side:
        hider, files = NameHider(row.handin, self.everyday), row.code(self.assignment).items()
        listings = [(listing(name, text, hider), shared_lines(text, pair)) for name, text in files]
        return Side(place, hider, listings)

    def index(
        self, rows: list[Row], overview: Overview, sections: Iterator[Markup], pairs: list[Pair]
    ) -> Iterator[bytes]:
        """The page is made a student at a time, so a large class needs no more memory."""
        looks: dict[str, list[int]] = {}
        for place, row in enumerate(rows):
            for flag in row.flags:
                looks.setdefault(flag, []).append(place)
        shown = [(p, [self.side(n, rows[n], p) for n in p[:2]]) for p in pairs[:MOST_PAIRS_SHOWN]]
        values = {"rows": rows, "overview": overview, "sections": sections, "pairs": shown}
        page = self.templates.get_template("index.html")
        return map(str.encode, page.generate(values, looks=looks, aliases=aliases(rows)))
