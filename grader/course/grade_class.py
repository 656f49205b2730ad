"""`wsgrade class`: from a download to a gradebook, a report for each student, and one page."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from markupsafe import Markup

from grader.course.batch import Store, grade_all, stored
from grader.course.downloads import Handin, read_download
from grader.course.gradebook import Row, graded_row, grades_csv
from grader.course.outputs import OWN_FOLDER, Outputs
from grader.course.overview import Overview
from grader.course.pages import Pages, detail
from grader.course.roster import fill, read_roster, score_column
from grader.grading.assignment import Assignment
from grader.grading.errors import GraderError
from grader.grading.submission import Submission, locate
from grader.hints.catalogue import catalogue
from grader.packs import pack_for
from grader.text import clip, counted

IMPORT_FILE = "canvas-import.csv"
REMARKS_FILE = "roster-notes.txt"


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def report_names(rows: list[Row]) -> Iterator[str]:
    """Yield a safe file name for each row, no two alike even where case is ignored."""
    taken: set[str] = set()
    for row in rows:
        who = dict.fromkeys([row.handin.student[:40], row.handin.id[:30]])
        name = stem = re.sub(r"[\W_]+", "-", " ".join(who)).strip("-") or "student"
        copy = 1
        while name.casefold() in taken:
            copy += 1
            name = f"{stem}-{copy}"
        taken.add(name.casefold())
        yield os.fsdecode(f"reports/{name}.html".encode())  # UTF-8, whatever the locale.


def grade_handins(
    assignment: Assignment, handins: list[Handin], out: Path, jobs: int
) -> tuple[list[Row], Overview, int]:
    """Return a row for each, the class's overview, and how many results were already there."""
    store, paths = Store(out / OWN_FOLDER / "results", assignment), []

    def work() -> Iterator[tuple[Path, Submission]]:
        for handin in handins:
            submission = locate(handin.entries, assignment)
            paths.append(store.path(submission))
            yield paths[-1], submission

    kept, faults = grade_all(assignment, work(), len(handins), min(jobs, len(handins)))
    store.keep_only(set(paths))
    rows, overview = [], Overview(assignment.max_score, catalogue(pack_for(assignment).codes()))
    for handin, path in zip(handins, paths):
        if result := stored(path):
            rows.append(graded_row(handin, path, result, assignment.program))
            overview.add(rows[-1], result)
        else:
            status = f"not graded, through a fault of the grader: {faults.get(path)}"
            rows.append(Row(handin, path, status, None, [], []))
    return rows, overview, kept


def stage_pages(
    outputs: Outputs, assignment: Assignment, rows: list[Row], overview: Overview
) -> None:
    pages = Pages(assignment)

    def sections() -> Iterator[Markup]:
        for row, name in zip(rows, report_names(rows)):
            student = detail(row, stored(row.stored), locate(row.handin.entries, assignment))
            section = pages.section(student)
            outputs.stage(name, [pages.report(row, section)])
            yield section

    outputs.stage("index.html", pages.index(rows, overview, sections()))


def print_summary(rows: list[Row], overview: Overview, kept: int, site: str) -> None:
    source = f" from a {site} download" if site else ""
    reused = f" ({kept} kept from an earlier run)" if kept else ""
    figures = overview.figures()
    print(f"Graded {counted(len(rows), 'student')}{source}{reused}.")
    print(f"Median {figures['median']}, mean {figures['mean']}, of {overview.most}.")
    for mistake in overview.mistakes()[:5]:
        print(f"  {mistake.sentence}")
    for row in rows:
        if row.status != "graded":
            print(f"{clip(row.handin.student)}: {clip(row.status, 300)}")


def grade_class(
    assignment: Assignment,
    path: Path,
    out: Path,
    jobs: int | None,
    roster_file: Path | None,
    column: str | None,
) -> int:
    if out.resolve() == path.resolve() or out.is_file():
        raise GraderError("--out must be a folder, and not the folder of submissions itself")
    roster = read_roster(roster_file) if roster_file else None
    column = score_column(roster, column or assignment.title) if roster else ""
    download = read_download(path, assignment, [out, roster_file or out])
    if roster and download.site == "Moodle":
        raise GraderError(
            "the numbers in a Moodle download are not student IDs: leave out --roster"
        )
    outputs = Outputs(out)
    outputs.refuse_to_overwrite(["grades.csv", "index.html"] + [IMPORT_FILE] * bool(roster))

    rows, overview, kept = grade_handins(assignment, download.handins, out, jobs or cores())
    outputs.stage("grades.csv", [grades_csv(rows, assignment)])
    stage_pages(outputs, assignment, rows, overview)
    remarks: list[str] = []
    if roster:
        filled, remarks = fill(roster, rows, download.site, column, overview.most)
        outputs.stage(IMPORT_FILE, [filled])
        outputs.stage(REMARKS_FILE, [f"{remark}\n".encode() for remark in remarks])
    outputs.commit()

    print_summary(rows, overview, kept, download.site)
    written = ["grades.csv", *[IMPORT_FILE] * bool(roster), "reports/"]
    print(*remarks, f"Wrote {', '.join(written)} in {out}. Open {out / 'index.html'}", sep="\n")
    if failed := sum(row.score is None for row in rows):
        print(
            f"wsgrade: {failed} could not be graded, and have no score. Run it again.",
            file=sys.stderr,
        )
    return 2 if failed else 0
