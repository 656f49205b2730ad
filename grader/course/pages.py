"""The instructor's page, and a page for each student. Jinja escapes all that goes into them."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import permutations
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from grader.course.adjustments import AdjustFile
from grader.course.flags import gravest_first
from grader.course.gradebook import Row, numbered
from grader.course.marking import marking_data
from grader.course.name_hiding import NameHider
from grader.course.overview import Overview
from grader.course.similar import CAUTION, FLAGGED_FROM, MOST_PAIRS, SimilarPair, shared_lines
from grader.grading.feedback.terminal import CALLS, HIDDEN, cost_of
from grader.grading.mend.characters import readable
from grader.grading.model.assignment import Assignment
from grader.grading.model.result import GROUPS, Result, rounded
from grader.grading.source.source import Source
from grader.grading.text import clip, visible

MOST_LINES, LONGEST_LINE = 1000, 400
UNREADABLE = "Python cannot read it, so it is not shown while names are hidden."


class Listing(NamedTuple):
    id: str  # Each line's is this and its number.
    name: str
    lines: list[str]
    more: int  # Lines that are not shown.
    instead: str = "It is empty."  # What is said if there are no lines.


def listing(key: str, name: str, text: str) -> Listing:
    lines = [line.rstrip().expandtabs(4) for line in re.split(r"\r\n|\r|\n", text.rstrip())]
    shown = [clip(line, LONGEST_LINE) for line in lines[:MOST_LINES]]
    return Listing(key, name, shown, len(lines[MOST_LINES:]))


class Code:
    """One student's files as a page shows them: as written, and without names. Both by file."""

    def __init__(self, row: Row, assignment: Assignment, hider: NameHider | None) -> None:
        files = row.submission.files
        self.sources = {name: Source(name, content) for name, content in files.items()}
        self.written: dict[str, Listing] = {}
        self.nameless: dict[str, Listing] = {}
        for index, (name, source) in enumerate(self.sources.items()):
            self.written[name] = listing(f"line-{index}-", name, readable(files[name]))
            if hider:
                title = name if name in assignment.handed_in else "Another file"
                self.nameless[name] = Listing("", title, [], 0, UNREADABLE)
                if not source.error:  # If it does not parse, a name may stand anywhere.
                    text = hider.blotted(source, row)
                    self.nameless[name] = listing(f"nameless-{index}-", title, text)

    def anchor(self, file: str | None, line: int | None, nameless: bool = False) -> str:
        """Return the id of a line, or nothing if it is not shown."""
        shown = (self.nameless if nameless else self.written).get(file or "")
        if shown and any(shown.lines) and line and line <= len(shown.lines):
            return f"{shown.id}{line}"
        return ""

    def anchor_of(self, function: str) -> str:
        homes = [source for source in self.sources.values() if function in source.routines]
        return self.anchor(homes[0].name, homes[0].routines[function].lineno) if homes else ""


def flagged(result: Result | None, file: str) -> set[int | None]:
    findings = result.findings if result else []
    return {n for f in findings if f.file == file and f.sure for n in [f.line, *f.lines]}


def around(text: str, name: str) -> list[str]:
    """Return the text before a name and after it, or all of it if the name is not there."""
    return re.split(rf"(?<![\w.]){re.escape(name)}(?!\w|\.\w)", text, maxsplit=1)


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
    return [*row.flags, *dict(row.decided.tags), *looks]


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
    jinja.filters.update(points=rounded, cost=cost_of, tags=tags_of, around=around, clip=clip)
    jinja.filters.update(marked=re.compile(r"(\[.\]|\(.\))").split)
    jinja.globals.update(
        flagged=flagged,
        hidden_note=HIDDEN,
        calls_note=CALLS,
        caution=CAUTION,
        most_pairs=MOST_PAIRS,
    )
    return jinja


def report(assignment: Assignment, row: Row, result: Result | None) -> bytes:
    """Return a student's own page, which has nothing on it that is for staff."""
    result = result and result.for_students(assignment.detail)
    page, code = templates().get_template("report.html"), Code(row, assignment, None)
    return page.render(assignment=assignment, row=row, result=result, code=code).encode()


class ClassPage(NamedTuple):
    assignment: Assignment
    rows: list[Row]
    aliases: list[int]
    overview: Overview
    pairs: list[SimilarPair]
    adjust: AdjustFile
    hider: NameHider

    def code_of(self, place: int) -> Code:
        return Code(self.rows[place], self.assignment, self.hider)

    def shared_by(self, place: int, pair: SimilarPair) -> dict[str, set[int]]:
        files = self.rows[place].code(self.assignment)
        return {name: shared_lines(text, pair) for name, text in files.items()}

    def looks(self) -> dict[str, list[int]]:
        """Return who needs a look for each reason, by alias: the alphabet would tell."""
        looks: dict[str, list[int]] = {}
        for place in sorted(range(len(self.rows)), key=self.aliases.__getitem__):
            for flag in self.rows[place].looks:
                looks.setdefault(flag, []).append(place)
        return {flag: looks[flag] for flag in gravest_first(looks)}

    def alike(self) -> dict[int, list[tuple[int, SimilarPair]]]:
        alike: dict[int, list[tuple[int, SimilarPair]]] = {}
        for pair in (pair for pair in self.pairs if pair.share >= FLAGGED_FROM):
            for place, other in permutations(pair[:2]):
                alike.setdefault(place, []).append((other, pair))
        return alike

    def pieces(self, results: Iterator[Result | None]) -> Iterator[bytes]:
        """The page is made a student at a time, so a large class needs no more memory."""
        rows, assignment = self.rows, self.assignment
        page = (
            templates()
            .get_template("index.html")
            .generate(
                **self._asdict(),
                page=self,
                results=results,
                groups=[(n, group) for n, group in enumerate(GROUPS) if assignment.points[group]],
                tags=sorted({tag for row in rows for tag in tags_of(row)}),
                namesakes=Counter(row.handin.name for row in rows),
                marking=marking_data(rows, self.aliases, self.adjust, assignment),
            )
        )
        return map(str.encode, page)
