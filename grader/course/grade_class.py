"""`wsgrade class`: from a download to final grades, a report for each student, and one page."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from grader.course import feedback, gradebook, similar, summary
from grader.course.adjustments import read_adjustments, write_template
from grader.course.batch import Store, grade_all, stored
from grader.course.downloads import read_download
from grader.course.final import Adjustment
from grader.course.gradebook import Row
from grader.course.handin import Handin
from grader.course.outputs import GRADES, GRADES_COPY, OWN_FOLDER, Outputs, locked
from grader.course.overview import Overview
from grader.course.pages import MOST_PAIRS_SHOWN, Pages
from grader.course.roster import Roster
from grader.course.sites.canvas import ANONYMOUS, CanvasRoster, is_canvas_header
from grader.course.sites.moodle import MoodleRoster, is_moodle_header
from grader.course.tables import as_csv, comparable, read_sheet
from grader.explain.catalogue import catalogue
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.packs import pack_for
from grader.source.files import read_text
from grader.source.submission import Submission, locate
from grader.text import clip, counted


class Extras(NamedTuple):
    adjust: Path | None = None
    replace: bool = False  # Whether an earlier run's files that this one does not make may go.
    search: bool = True
    starter: Mapping[str, bytes] = {}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def read_roster(path: Path, assignment: Assignment, column: str | None) -> Roster:
    text = read_text(path)
    if sheet := read_sheet(path, text, is_canvas_header):
        return CanvasRoster(path, sheet, assignment, column)
    if sheet := read_sheet(path, text, is_moodle_header):
        return MoodleRoster(path, sheet, assignment)
    raise GraderError(
        f"{path} has no header with Student and ID, as Canvas's export has, nor with "
        "Identifier, as Moodle's worksheet has"
    )


def report_names(handins: list[Handin]) -> list[str]:
    """Return a safe file name for each who handed in, no two alike even where case is ignored."""
    taken: set[str] = set()
    names = []
    for handin in handins:
        who = dict.fromkeys([handin.student[:40], handin.id[:30]])
        name = stem = re.sub(r"[\W_]+", "-", " ".join(who)).strip("-") or "student"
        copy = 1
        while name.casefold() in taken:
            copy += 1
            name = f"{stem}-{copy}"
        taken.add(name.casefold())
        # UTF-8, whatever the locale.
        names.append("" if handin.absent else os.fsdecode(f"reports/{name}.html".encode()))
    return names


class ClassRun:
    def __init__(
        self, assignment: Assignment, handins: list[Handin], out: Path, extras: Extras
    ) -> None:
        self.assignment, self.handins, self.extras = assignment, handins, extras
        self.outputs, self.pages = Outputs(out), Pages(assignment)
        self.overview = Overview(assignment.max_score, catalogue(pack_for(assignment).codes()))
        self.reports = report_names(handins)
        self.rows: list[Row] = []
        self.remarks: list[str] = []

    def refuse_to_lose_students(self) -> None:
        lost = [n for n in self.outputs.left_over(self.reports) if n.startswith("reports/")]
        if lost and not self.extras.replace:
            raise GraderError(
                f"{self.outputs.folder} has grades for {counted(len(lost), 'student')} "
                f"missing from this download, such as {clip(Path(lost[0]).stem)}. Add late work "
                "to the whole download, choose another --out, or pass --replace to drop them"
            )

    def grade(self, jobs: int) -> int:
        """Make a row for each student. Return how many results were already there."""
        store = Store(
            self.outputs.folder / OWN_FOLDER / "results", self.assignment, self.extras.search
        )
        present, paths = [handin for handin in self.handins if not handin.absent], []

        def work() -> Iterator[tuple[Path, Submission]]:
            for handin in present:
                submission = locate(handin.entries, self.assignment)
                paths.append(store.path(submission))
                yield paths[-1], submission

        kept, faults = grade_all(
            self.assignment, work(), len(present), min(jobs, len(present)), self.extras.search
        )
        store.keep_only(set(paths))
        for handin, path in zip(present, paths):
            if result := stored(path):
                self.rows.append(
                    gradebook.graded_row(
                        handin, path, result, locate(handin.entries, self.assignment)
                    )
                )
                self.overview.add(self.rows[-1], result)
            else:
                status = f"not graded, through a fault of the grader: {faults.get(path)}"
                self.rows.append(Row(handin, path, status, None, [], [], [gradebook.FAULT]))
        absent = self.handins[len(present) :]
        self.rows += [
            Row(h, None, gradebook.ABSENT, None, [], [], [gradebook.ABSENT]) for h in absent
        ]
        return kept

    def adjust(self, adjustments: dict[str, Adjustment]) -> None:
        self.rows = [
            gradebook.adjusted(
                row, adjustments.get(comparable(row.handin.id), Adjustment()), self.assignment
            )
            for row in self.rows
        ]

    def code_of(self, row: Row) -> dict[str, bytes]:
        files = locate(row.handin.entries, self.assignment).files
        return {name: text for name, text in files.items() if name != self.assignment.tests.file}

    def find_similar(self) -> list[similar.Pair]:
        """A group is compared once, under its first member."""
        firsts = sorted(
            {
                row.handin.files: place
                for place, row in reversed(list(enumerate(self.rows)))
                if row.handin.entries
            }.values()
        )
        prints = [
            similar.fingerprint(list(self.code_of(self.rows[place]).values())) for place in firsts
        ]
        found = similar.similar_pairs(
            prints, similar.fingerprint(list(self.extras.starter.values()))
        )
        pairs = [pair._replace(one=firsts[pair.one], other=firsts[pair.other]) for pair in found]
        table: list[list[object]] = [
            ["rank", "student", "id", "other_student", "other_id", "percent_shared", "note"]
        ]
        for rank, pair in enumerate(pairs, 1):
            one, other = self.rows[pair.one].handin, self.rows[pair.other].handin
            note = similar.CAUTION if rank == 1 else ""
            table.append(
                [rank, one.student, one.id, other.student, other.id, round(100 * pair.share), note]
            )
        self.outputs.stage("similar.csv", [as_csv(table)])
        for place in {
            place for pair in pairs if pair.share >= similar.FLAGGED_FROM for place in pair[:2]
        }:
            self.rows[place] = self.rows[place]._replace(
                flags=[*self.rows[place].flags, gradebook.SIMILAR]
            )
        return pairs

    def stage_pages(self, pairs: list[similar.Pair], returned: feedback.Feedback | None) -> None:
        def sections() -> Iterator[Markup]:
            for row, name in zip(self.rows, self.reports):
                submission = locate(row.handin.entries, self.assignment)
                student = self.pages.detail(
                    row, stored(row.stored) if row.stored else None, submission
                )
                if name:
                    page = self.pages.report(student)
                    self.outputs.stage(name, [page])
                    if returned and student.result:
                        returned.add(
                            row,
                            student.result.for_students(self.assignment.detail),
                            submission,
                            page,
                        )
                yield self.pages.section(student, staff=True)

        shown = [
            (
                pair,
                [
                    self.pages.side(p, self.rows[p], self.code_of(self.rows[p]), pair)
                    for p in (pair.one, pair.other)
                ],
            )
            for pair in pairs[:MOST_PAIRS_SHOWN]
        ]
        self.outputs.stage(
            "index.html", self.pages.index(self.rows, self.overview, sections(), shown)
        )

    def stage_all(self, site: str, roster: Roster | None) -> None:
        pairs, returned = self.find_similar(), None
        for name in (GRADES, GRADES_COPY):
            self.outputs.stage(name, [gradebook.grades_csv(self.rows, self.assignment)])
        if roster:
            filled, self.remarks = roster.fill(self.rows)
            self.outputs.stage(roster.import_file, [filled])
        if site == "Canvas" and any(handin.student == ANONYMOUS for handin in self.handins):
            self.remarks.append(
                "This download is anonymous, so there is no feedback zip: Canvas matches one "
                "by user ID."
            )
        elif site in feedback.FILES:
            returned = feedback.Feedback(
                site, self.outputs.place_for(feedback.FILES[site]), self.assignment, bool(roster)
            )
        self.stage_pages(pairs, returned)
        if returned:
            returned.archive.close()
            self.remarks += returned.remarks
        self.remarks = [clip(remark, 200) for remark in self.remarks]
        if roster:
            self.outputs.stage(
                "roster-notes.txt", [f"{remark}\n".encode() for remark in self.remarks]
            )


def grade_class(
    assignment: Assignment,
    path: Path,
    out: Path,
    jobs: int | None,
    roster_file: Path | None,
    column: str | None,
    extras: Extras | None = None,
) -> int:
    extras = extras or Extras()
    if out.resolve() == path.resolve() or out.is_file():
        raise GraderError("--out must be a folder, and not the folder of submissions itself")
    roster = read_roster(roster_file, assignment, column) if roster_file else None
    download = read_download(
        path,
        assignment,
        [out, roster_file or out, extras.adjust or out],
        roster.ids if roster else (),
    )
    handins = roster.matched(download) if roster else download.handins
    template = extras.adjust if extras.adjust and not extras.adjust.exists() else None
    adjustments = (
        read_adjustments(extras.adjust, assignment, handins)
        if extras.adjust and not template
        else {}
    )

    with locked(out):
        run = ClassRun(assignment, handins, out, extras)
        run.outputs.refuse_to_overwrite([GRADES, "index.html"])
        run.refuse_to_lose_students()
        kept = run.grade(jobs or cores())
        run.adjust(adjustments)
        run.stage_all(download.site, roster)
        moved = gradebook.moves(run.outputs.earlier_grades(), run.rows)
        if moved:
            run.outputs.stage("changes.txt", [f"{clip(move, 200)}\n".encode() for move in moved])
        aside = run.outputs.commit(extras.replace)
    if template:
        write_template(template, handins)
    summary.print_class(run.rows, run.overview, download.site, kept)
    summary.print_lateness(run.rows, assignment)
    summary.print_list("Grades that moved since the last run (also in changes.txt):", moved)
    summary.print_list("Notes:", run.remarks)
    summary.print_files(run.outputs, aside, template)
    return summary.exit_status(run.rows)
