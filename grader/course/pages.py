"""The instructor's page, and a page for each student. Jinja escapes all that goes into them."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import permutations
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from grader.course.gradebook import Row, numbered, shown_final
from grader.course.name_hiding import NameHider, own_words
from grader.course.overview import Overview
from grader.course.similar import CAUTION, FLAGGED_FROM, MOST_PAIRS, SimilarPair, shared_lines
from grader.grading.feedback.terminal import CALLS, HIDDEN, cost_of
from grader.grading.mend.characters import readable
from grader.grading.model.assignment import Assignment
from grader.grading.model.result import GROUPS, Result, rounded
from grader.grading.text import visible

MOST_LINES = 1000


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
    lines = re.split(r"\r\n|\r|\n", readable(content).rstrip())
    return Listing(name, hider.code("\n".join(lines[:MOST_LINES])), len(lines[MOST_LINES:]))


def aliases(rows: list[Row], known: dict[str, int]) -> list[int]:
    """Number newcomers in an order that says nothing of their names. The `known` keep theirs."""
    ids = numbered(row.handin.id for row in rows)
    keys = [hashlib.sha256(ascii(key).encode()).hexdigest()[:16] for key in ids]
    for key in sorted(set(keys) - known.keys()):
        known[key] = len(known) + 1
    return [known[key] for key in keys]


def tags_of(row: Row) -> list[str]:
    """Return each status by which the table can be filtered to this student."""
    looks = [f"needs a look: {flag}" for flag in row.looks]
    if looks:
        looks.append("needs a look")
    return [*row.flags, *dict(row.adjustment.tags), *looks]


@cache
def templates() -> Environment:
    jinja = Environment(
        loader=PackageLoader("grader.course"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    jinja.filters.update(points=rounded, cost=cost_of, final=shown_final, tags=tags_of)
    jinja.filters.update(marked=re.compile(r"(\[.\]|\(.\))").split)
    jinja.globals.update(
        hidden_note=HIDDEN, calls_note=CALLS, caution=CAUTION, most_pairs=MOST_PAIRS
    )
    return jinja


class Pages:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.known = assignment, own_words(assignment)

    def section(self, row: Row, result: Result | None, staff: bool) -> Markup:
        hider = NameHider(self.known, row.submission.files, staff)
        listings = [listing(name, text, hider) for name, text in row.submission.files.items()]
        template = templates().get_template("student.html")
        return Markup(template.render(student=Detail(row, result, listings, hider), staff=staff))

    def report(self, row: Row, result: Result | None) -> bytes:
        """Return a student's own page, which has nothing on it that is for staff."""
        section = self.section(row, result and result.for_students(self.assignment.detail), False)
        page = templates().get_template("report.html")
        return page.render(assignment=self.assignment, row=row, section=section).encode()

    def side(self, place: int, row: Row, pair: SimilarPair) -> Side:
        hider = NameHider(self.known, row.submission.files)
        files = row.code(self.assignment).items()
        listings = [(listing(name, text, hider), shared_lines(text, pair)) for name, text in files]
        return Side(place, hider, listings)

    def index(
        self,
        rows: list[Row],
        overview: Overview,
        sections: Iterator[Markup],
        pairs: list[SimilarPair],
        numbers: list[int],
    ) -> Iterator[bytes]:
        """The page is made a student at a time, so a large class needs no more memory."""
        looks: dict[str, list[int]] = {}
        for place in sorted(range(len(rows)), key=numbers.__getitem__):  # The alphabet would tell.
            for flag in rows[place].looks:
                looks.setdefault(flag, []).append(place)
        alike: dict[int, list[tuple[int, SimilarPair]]] = {}
        for pair in (pair for pair in pairs if pair.share >= FLAGGED_FROM):
            for place, other in permutations(pair[:2]):
                alike.setdefault(place, []).append((other, pair))
        groups = [(n, group) for n, group in enumerate(GROUPS) if self.assignment.points[group]]
        template = templates().get_template("index.html")
        page = template.generate(
            assignment=self.assignment,
            rows=rows,
            overview=overview,
            sections=sections,
            pairs=[(pair, [self.side(n, rows[n], pair) for n in pair[:2]]) for pair in pairs],
            groups=groups,
            tags=sorted({tag for row in rows for tag in tags_of(row)}),
            namesakes=Counter(row.handin.name for row in rows),
            looks=looks,
            aliases=numbers,
            alike=alike,
        )
        return map(str.encode, page)
