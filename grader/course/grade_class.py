"""`wsgrade class`: from a download to final grades, a report for each student, and one page."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from grader.course import gradebook, overview
from grader.course.adjustments import read_adjustments, write_template
from grader.course.batch import Store, grade_all, stored
from grader.course.downloads import read_download
from grader.course.feedback import FILES, Feedback, for_group
from grader.course.final import Adjustment
from grader.course.gradebook import ABSENT, FAULT, SIMILAR, Handin, Roster, Row
from grader.course.outputs import GRADES, GRADES_COPY, OWN_FOLDER, Outputs, locked
from grader.course.overview import Overview
from grader.course.pages import Pages, aliases
from grader.course.similar import FLAGGED_FROM, SimilarPair, fingerprint, similar_csv, similar_pairs
from grader.course.sites.canvas import CanvasRoster, is_canvas_header
from grader.course.sites.moodle import MoodleRoster, is_moodle_header
from grader.course.tables import read_sheet
from grader.grading.feedback.catalogue import catalogue
from grader.grading.feedback.files import is_for_another, which_assignment
from grader.grading.model.assignment import Assignment
from grader.grading.model.errors import GraderError
from grader.grading.packs import pack_for
from grader.grading.source.files import Files, read_text
from grader.grading.submission import locate
from grader.grading.text import clip, counted


class Options(NamedTuple):
    download: Path
    out: Path
    roster: Path | None
    column: str | None
    adjust: Path | None
    jobs: int | None
    replace: bool  # Whether an earlier run's files that this one does not make may go.
    search: bool
    by_default: bool  # Whether nobody said which assignment it is.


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
    def __init__(self, assignment: Assignment, handins: list[Handin], options: Options) -> None:
        self.assignment, self.handins, self.options = assignment, handins, options
        self.outputs, self.pages = Outputs(options.out), Pages(assignment)
        self.overview = Overview(assignment.max_score, catalogue(pack_for(assignment).codes()))
        self.reports = report_names(handins)
        self.rows: list[Row] = []
        self.remarks: list[str] = []

    def refuse_to_lose_students(self) -> None:
        lost = [n for n in self.outputs.left_over(self.reports) if n.startswith("reports/")]
        if lost and not self.options.replace:
            raise GraderError(
                f"{self.outputs.folder} has grades for {counted(len(lost), 'student')} "
                f"missing from this download, such as {clip(Path(lost[0]).stem)}. Add late work "
                "to the whole download, choose another --out, or pass --replace to drop them"
            )

    def refuse_to_lose_decisions(self, site: str) -> None:
        records = gradebook.records_in(self.outputs.earlier_grades())
        true_times, adjust = site == "Gradescope", self.options.adjust
        decided = [record for record in records if gradebook.has_decision(record, true_times)]
        if decided and not self.options.replace:
            cause = f"{adjust} is not there" if adjust else "--adjust was left out"
            raise GraderError(
                f"{self.outputs.folder} has your decisions for {counted(len(decided), 'student')}, "
                f"and {cause}. Give --adjust the same file, or pass --replace to drop them"
            )

    def refuse_another_assignment(self) -> None:
        results = sorted((self.outputs.folder / OWN_FOLDER / "results").glob("*.json"))
        earlier = next(filter(None, map(stored, results)), None) if self.outputs.written else None
        if earlier and earlier.title != self.assignment.title and not self.options.replace:
            raise GraderError(
                f'{self.outputs.folder} has grades for "{clip(earlier.title)}", and not for '
                f'"{clip(self.assignment.title)}". Name the assignment with -a, choose '
                "another --out, or pass --replace"
            )

    def grade(self, jobs: int) -> int:
        """Make a row for each student. Return how many results were already there."""
        assignment, search = self.assignment, self.options.search
        store = Store(self.outputs.folder / OWN_FOLDER / "results", assignment, search)
        present = [handin for handin in self.handins if not handin.absent]
        submissions = [locate(handin.entries, assignment) for handin in present]
        paths = list(map(store.path, submissions))
        work = {path: own for path, own in zip(paths, submissions) if not stored(path)}
        faults = grade_all(assignment, work, jobs, search)
        store.keep_only(set(paths))
        for handin, submission, path in zip(present, submissions, paths):
            if result := stored(path):
                row = gradebook.graded_row(handin, path, result, submission, assignment)
                self.overview.add(row, result)
            else:
                why = f"not graded, through a fault of the grader: {faults.get(path)}"
                row = Row(handin, path, why, None, flags=[FAULT], submission=submission)
            self.rows.append(row)
        self.rows += [Row(h, None, ABSENT, None, flags=[ABSENT]) for h in self.handins if h.absent]
        return sum(path not in work for path in paths)

    def adjust(self, adjustments: dict[str, Adjustment]) -> None:
        for place, row in enumerate(self.rows):
            own = adjustments.get(row.handin.id, Adjustment())
            self.rows[place] = gradebook.adjusted(row, own, self.assignment)

    def find_similar(self, starter: Files) -> list[SimilarPair]:
        """A group is compared once, under its first member."""
        groups: dict[tuple[int, ...], int] = {}
        for place, row in enumerate(self.rows):
            if row.handin.entries:
                groups.setdefault(row.handin.files, place)
        firsts = list(groups.values())
        prints = [fingerprint(self.rows[place].code(self.assignment)) for place in firsts]
        found = similar_pairs(prints, fingerprint(starter))
        pairs = [pair._replace(one=firsts[pair.one], other=firsts[pair.other]) for pair in found]
        self.outputs.stage("similar.csv", [similar_csv(pairs, self.rows)])
        for place in {place for pair in pairs if pair.share >= FLAGGED_FROM for place in pair[:2]}:
            row = self.rows[place]
            self.rows[place] = row._replace(flags=[*row.flags, SIMILAR])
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

    def stage_all(self, site: str, roster: Roster | None, starter: Files) -> None:
        pairs = self.find_similar(starter)
        returned, stage = None, self.outputs.stage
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

    def stage_changes(self) -> list[str]:
        """Return a line for each grade that has moved since the last run."""
        earlier = self.outputs.earlier_grades()
        moved = list(gradebook.moves(earlier, self.rows))
        if earlier:
            lines = moved or ["No grade moved since the run before this one."]
            self.outputs.stage("changes.txt", [f"{clip(line, 200)}\n".encode() for line in lines])
        return moved

    def is_for_another_assignment(self) -> bool:
        handed_in = [row.submission for row in self.rows if row.submission.files]
        strangers = [own for own in handed_in if is_for_another(own, self.assignment)]
        return 2 * len(strangers) > len(handed_in)


def grade_class(assignment: Assignment, starter: Files, options: Options) -> int:
    out, adjust = options.out, options.adjust
    if out.resolve() == options.download.resolve() or out.is_file():
        raise GraderError("--out must be a folder, and not the folder of submissions itself")
    roster = read_roster(options.roster, assignment, options.column) if options.roster else None
    ours = [path for path in (out, options.roster, adjust) if path]
    download = read_download(options.download, assignment, ours, roster.ids if roster else ())
    handins = roster.matched(download) if roster else download.handins
    template = adjust if adjust and not adjust.exists() else None
    adjustments = read_adjustments(adjust, assignment, handins) if adjust and not template else {}

    with locked(out):
        run = ClassRun(assignment, handins, options)
        run.outputs.refuse_to_overwrite([GRADES, "index.html"])
        run.refuse_another_assignment()
        run.refuse_to_lose_students()
        if template or not adjust:
            run.refuse_to_lose_decisions(download.site)
        kept = run.grade(options.jobs or cores())
        run.adjust(adjustments)
        run.stage_all(download.site, roster, starter)
        moved = run.stage_changes()
        aside = run.outputs.commit(options.replace)
    if template:
        write_template(template, handins)

    if options.by_default and run.is_for_another_assignment():
        print(which_assignment(assignment))
    overview.print_class(run.rows, run.overview, download.site, kept)
    overview.print_lateness(run.rows, assignment)
    overview.print_list("Grades that moved since the last run (also in changes.txt):", moved)
    overview.print_list("Notes:", run.remarks)
    overview.print_files(run.outputs, aside, template)
    return overview.exit_status(run.rows)
