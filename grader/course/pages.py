"""The instructor's page, and a page for each student. Jinja escapes all that goes into them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from grader.course.downloads import Handin
from grader.course.gradebook import Row
from grader.course.overview import Overview
from grader.grading.assignment import Assignment
from grader.grading.report import HIDDEN
from grader.grading.result import GROUPS, Result, rounded
from grader.grading.submission import Submission
from grader.text import visible

MOST_LINES = 1000


class Passage(NamedTuple):
    """Lines of source that are shown alike."""

    style: str  # flagged, private, both or neither
    text: str


class Detail(NamedTuple):
    row: Row
    result: Result | None
    sources: dict[str, list[Passage]]

    def names_in(self, text: str) -> bool:
        return names_in(text, self.row.handin)


def names_in(text: str, handin: Handin) -> bool:
    """Return whether the text may say whose it is. Canvas runs a name's parts together."""
    who, text = f"{handin.student} {handin.id}".casefold(), text.casefold()
    words = set(re.findall(r"\w{3,}", text))
    parts = (who[:n] for n in range(4, len(handin.student) + 1))
    return bool(words & {*re.findall(r"\w+", who), *parts, "author"})


def passages(name: str, content: bytes, row: Row, result: Result | None) -> list[Passage]:
    """Mark the flagged lines, and those where a name may be: the heading, and any comment."""
    lines = re.split(r"\r\n|\r|\n", content.decode("utf-8-sig", "replace").rstrip())[:MOST_LINES]
    findings = [finding for finding in (result.findings if result else []) if finding.file == name]
    flagged = {line for finding in findings for line in [finding.line, *finding.lines]}
    code_starts = next((n for n, t in enumerate(lines, 1) if re.match(r"(def|import|from) ", t)), 1)
    named = names_in("\n".join(lines), row.handin)

    def style(item: tuple[int, str]) -> str:
        number, text = item
        heading_or_comment = number < code_starts or text.lstrip().startswith("#")
        private = heading_or_comment or (named and names_in(text, row.handin))
        return " ".join(["flagged"] * (number in flagged) + ["private"] * bool(private))

    return [
        Passage(
            kind, "\n".join(f"{number:4}  {text.expandtabs(4)[:300]}" for number, text in group)
        )
        for kind, group in groupby(enumerate(lines, 1), style)
    ]


def detail(row: Row, result: Result | None, submission: Submission) -> Detail:
    files = submission.files.items()
    return Detail(
        row, result, {name: passages(name, content, row, result) for name, content in files}
    )


class Pages:
    def __init__(self, assignment: Assignment) -> None:
        self.templates = Environment(
            loader=PackageLoader("grader.course"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            finalize=lambda value: visible(value) if type(value) is str else value,
        )
        self.templates.filters.update(points=rounded, marked=re.compile(r"(\[.\]|\(.\))").split)
        groups = [(index, group) for index, group in enumerate(GROUPS) if assignment.points[group]]
        self.templates.globals.update(title=assignment.title, groups=groups, hidden_note=HIDDEN)

    def section(self, student: Detail) -> Markup:
        """Return one student's result, which goes on their own page and on the instructor's."""
        return Markup(self.templates.get_template("student.html").render(student=student))

    def report(self, row: Row, section: Markup) -> bytes:
        return self.templates.get_template("report.html").render(row=row, section=section).encode()

    def index(
        self, rows: list[Row], overview: Overview, sections: Iterator[Markup]
    ) -> Iterator[bytes]:
        """The page is made a student at a time, so a large class needs no more memory."""
        page = self.templates.get_template("index.html")
        return map(str.encode, page.generate(rows=rows, overview=overview, sections=sections))
