"""`wsgrade class`: from a download to final grades, a report for each student, and one page."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from grader.course import gradebook, overview
from grader.course.adjustments import read_adjustments, write_template
from grader.course.batch import Store, grade_all, stored
from grader.course.downloads import read_download
from grader.course.feedback import FILES, Feedback, for_group
from grader.course.final import Adjustment
from grader.course.gradebook import Handin, Roster, Row
from grader.course.outputs import GRADES, GRADES_COPY, OWN_FOLDER, Outputs, locked
from grader.course.overview import Overview
from grader.course.pages import Pages, aliases
from grader.course.similar import FLAGGED_FROM, SimilarPair, fingerprint, similar_csv, similar_pairs
from grader.course.sites.canvas import CanvasRoster, is_canvas_header
from grader.course.sites.moodle import MoodleRoster, is_moodle_header
from grader.course.tables import read_sheet
from grader.grading.feedback.catalogue import catalogue
from grader.grading.feedback.wrong_assignment import is_for_another, which_assignment
from grader.grading.model.assignment import Assignment
from grader.grading.model.errors import GraderError
from grader.grading.packs import pack_for
from grader.grading.source.files import read_text
from grader.grading.submission import locate
from grader.grading.text import clip, counted


class Extras(NamedTuple):
    adjust: Path | None = None
    replace: bool = False  # Whether an earlier run's files that this one does not make may go.
    search: bool = True
    starter: Mapping[str, bytes] = {}
    by_default: bool = False  # Whether nobody said which assignment it is.


NO_EXTRAS = Extras()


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

    def refuse_to_lose_decisions(self, site: str) -> None:
        records = gradebook.records_in(self.outputs.earlier_grades())
        decided = [
            record for record in records if gradebook.has_decision(record, site == "Gradescope")
        ]
        if decided and not self.extras.replace:
            cause = (
                f"{self.extras.adjust} is not there"
                if self.extras.adjust
                else "--adjust was left out"
            )
            raise GraderError(
                f"{self.outputs.folder} has your decisions for {counted(len(decided), 'student')}, "
                f"and {cause}. Give --adjust the same file, or pass --replace to drop them"
            )

    def refuse_another_assignment(self) -> None:
        results = sorted((self.outputs.folder / OWN_FOLDER / "results").glob("*.json"))
        earlier = next(filter(None, map(stored, results)), None) if self.outputs.written else None
        if earlier and earlier.title != self.assignment.title and not self.extras.replace:
            raise GraderError(
                f'{self.outputs.folder} has grades for "{clip(earlier.title)}", and not for '
                f'"{clip(self.assignment.title)}". Name the assignment with -a, choose '
                "another --out, or pass --replace"
            )

    def grade(self, jobs: int) -> int:
        """Make a row for each student. Return how many results were already there."""
        assignment, search = self.assignment, self.extras.search
        store = Store(self.outputs.folder / OWN_FOLDER / "results", assignment, search)
        present = [handin for handin in self.handins if not handin.absent]
        submissions = [locate(handin.entries, assignment) for handin in present]
        paths = list(map(store.path, submissions))
        work = {path: own for path, own in zip(paths, submissions) if not stored(path)}
        faults = grade_all(assignment, work, jobs, search)
        store.keep_only(set(paths))
        for handin, submission, path in zip(present, submissions, paths):
            if result := stored(path):
                self.rows.append(
                    gradebook.graded_row(handin, path, result, submission, self.assignment)
                )
                self.overview.add(self.rows[-1], result)
            else:
                why = f"not graded, through a fault of the grader: {faults.get(path)}"
                self.rows.append(
                    Row(handin, path, why, None, flags=[gradebook.FAULT], submission=submission)
                )
        self.rows += [
            Row(h, None, gradebook.ABSENT, None, flags=[gradebook.ABSENT])
            for h in self.handins
            if h.absent
        ]
        return sum(path not in work for path in paths)

    def adjust(self, adjustments: dict[str, Adjustment]) -> None:
        for place, row in enumerate(self.rows):
            own = adjustments.get(row.handin.id, Adjustment())
            self.rows[place] = gradebook.adjusted(row, own, self.assignment)

    def find_similar(self) -> list[SimilarPair]:
        """A group is compared once, under its first member."""
        groups: dict[tuple[int, ...], int] = {}
        for place, row in enumerate(self.rows):
            if row.handin.entries:
                groups.setdefault(row.handin.files, place)
        firsts = list(groups.values())
        prints = [fingerprint(self.rows[place].code(self.assignment)) for place in firsts]
        found = similar_pairs(prints, fingerprint(self.extras.starter))
        pairs = [pair._replace(one=firsts[pair.one], other=firsts[pair.other]) for pair in found]
        self.outputs.stage("similar.csv", [similar_csv(pairs, self.rows)])
        for place in {place for pair in pairs if pair.share >= FLAGGED_FROM for place in pair[:2]}:
            self.rows[place] = self.rows[place]._replace(
                flags=[*self.rows[place].flags, gradebook.SIMILAR]
            )
        return pairs

    def sections(self, returned: Feedback | None) -> Iterator[Markup]:
        """Yield each student's part of the class page, staging their own report on the way."""
        for row, name in zip(self.rows, self.reports):
            result = stored(row.stored) if row.stored else None
            if name:
                page = self.pages.report(row, result)
                self.outputs.stage(name, [page])
                if returned and result:
                    page = self.pages.report(for_group(row), result) if row.handin.group else page
                    returned.add(row, result.for_students(self.assignment.detail), page)
            yield self.pages.section(row, result, staff=True)

    def stage_all(self, site: str, roster: Roster | None) -> None:
        pairs, returned, stage = self.find_similar(), None, self.outputs.stage
        for name in (GRADES, GRADES_COPY):
            stage(name, [gradebook.grades_csv(self.rows, self.assignment)])
        if roster:
            filled, self.remarks = roster.fill(self.rows)
            stage(roster.import_file, [filled])
        if site in FILES:
            path = self.outputs.place_for(FILES[site])
            returned = Feedback(site, path, self.assignment)
        sections = self.sections(returned)
        numbers = aliases(self.rows, self.outputs.aliases)
        stage("index.html", self.pages.index(self.rows, self.overview, sections, pairs, numbers))
        if returned:
            returned.archive.close()
            self.remarks += returned.remarks
        self.remarks = [clip(remark, 200) for remark in self.remarks]
        if roster:
            stage("roster-notes.txt", [f"{remark}\n".encode() for remark in self.remarks])


def grade_class(
    assignment: Assignment,
    path: Path,
    out: Path,
    jobs: int | None,
    roster_file: Path | None,
    column: str | None,
    extras: Extras = NO_EXTRAS,
) -> int:
    if out.resolve() == path.resolve() or out.is_file():
        raise GraderError("--out must be a folder, and not the folder of submissions itself")
    roster = read_roster(roster_file, assignment, column) if roster_file else None
    ours = [out, roster_file or out, extras.adjust or out]
    download = read_download(path, assignment, ours, roster.ids if roster else ())
    handins = roster.matched(download) if roster else download.handins
    template, adjustments = extras.adjust, {}
    if extras.adjust and extras.adjust.exists():
        template, adjustments = None, read_adjustments(extras.adjust, assignment, handins)

    with locked(out):
        run = ClassRun(assignment, handins, out, extras)
        run.outputs.refuse_to_overwrite([GRADES, "index.html"])
        run.refuse_another_assignment()
        run.refuse_to_lose_students()
        if template or not extras.adjust:
            run.refuse_to_lose_decisions(download.site)
        kept = run.grade(jobs or cores())
        run.adjust(adjustments)
        run.stage_all(download.site, roster)
        earlier = run.outputs.earlier_grades()
        moved = list(gradebook.moves(earlier, run.rows))
        if earlier:
            lines = moved or ["No grade moved since the run before this one."]
            run.outputs.stage("changes.txt", [f"{clip(line, 200)}\n".encode() for line in lines])
        aside = run.outputs.commit(extras.replace)
    if template:
        write_template(template, handins)
    handed_in = [row.submission for row in run.rows if row.submission.files]
    if extras.by_default and 2 * sum(is_for_another(s, assignment) for s in handed_in) > len(
        handed_in
    ):
        print(which_assignment(assignment))
    overview.print_class(run.rows, run.overview, download.site, kept)
    overview.print_lateness(run.rows, assignment)
    overview.print_list("Grades that moved since the last run (also in changes.txt):", moved)
    overview.print_list("Notes:", run.remarks)
    overview.print_files(run.outputs, aside, template)
    return overview.exit_status(run.rows)
