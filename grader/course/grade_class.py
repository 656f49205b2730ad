"""`wsgrade class`: from a download to final grades, a report for each student, and one page."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.course import changes, flags, gradebook, overview
from grader.course.adjustments import AdjustFile, read_adjustments, refuse_mistyped, write_template
from grader.course.batch import Store, grade_all, stored
from grader.course.downloads import read_download
from grader.course.feedback import FILES, Feedback, for_group
from grader.course.final import Decisions
from grader.course.gradebook import Download, Handin, Roster, Row
from grader.course.name_hiding import NameHider
from grader.course.outputs import GRADES, OWN_FOLDER, Outputs, locked
from grader.course.overview import Overview
from grader.course.pages import ClassPage, aliases, report
from grader.course.reteach import Mistakes
from grader.course.similar import FLAGGED_FROM, SimilarPair, fingerprint, similar_csv, similar_pairs
from grader.course.sites.canvas import CanvasRoster, is_canvas_header
from grader.course.sites.moodle import MoodleRoster, is_moodle_header
from grader.course.tables import read_sheet
from grader.grading.feedback.catalogue import catalogue
from grader.grading.feedback.files import is_for_another, which_assignment
from grader.grading.model.assignment import Assignment
from grader.grading.model.errors import GraderError
from grader.grading.model.result import Result
from grader.grading.packs import pack_for
from grader.grading.source.files import Files, read_text
from grader.grading.submission import locate
from grader.grading.text import clip, counted
from grader.upgrades.grades_csv import earlier_grades, has_decision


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


def read_class(assignment: Assignment, roster: Roster | None, options: Options) -> Download:
    ours = [path for path in (options.out, options.roster, options.adjust) if path]
    download = read_download(options.download, assignment, ours, roster.ids if roster else ())
    if roster is None:
        return download
    handins = [
        own if own.listed_as else own._replace(doubts=[*own.doubts, flags.NOT_ON_ROSTER])
        for own in roster.matched(download)
    ]
    return download._replace(handins=handins)


class ClassRun:
    def __init__(self, assignment: Assignment, handins: list[Handin], options: Options) -> None:
        self.assignment, self.options, self.outputs = assignment, options, Outputs(options.out)
        self.handins = [handin for handin in handins if not handin.nobody]
        if not self.handins:
            raise GraderError(f"{options.download} has only the work of Canvas's test student")
        nobodies = [handin for handin in handins if handin.nobody and not handin.absent]
        self.reports, self.unwanted = report_names(self.handins), report_names(nobodies)
        mistakes = Mistakes(assignment, catalogue(pack_for(assignment).codes()))
        self.overview = Overview(assignment.max_score, mistakes)
        self.earlier = earlier_grades(self.outputs.earlier(GRADES))
        self.rows: list[Row] = []
        self.remarks = [f"Canvas's test student, so left out: {own.id}" for own in nobodies]
        self.moved: list[str] = []

    def refuse_to_lose_students(self) -> None:
        left_over = self.outputs.left_over(self.reports + self.unwanted)
        lost = [name for name in left_over if name.startswith("reports/")]
        if lost and not self.options.replace:
            raise GraderError(
                f"{self.outputs.folder} has grades for {counted(len(lost), 'student')} "
                f"missing from this download, such as {clip(Path(lost[0]).stem)}. Add late work "
                "to the whole download, choose another --out, or pass --replace to drop them"
            )

    def refuse_to_lose_decisions(self, site: str) -> None:
        true_times, adjust = site == "Gradescope", self.options.adjust
        decided = [record for record in self.earlier if has_decision(record, true_times)]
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
            else:
                why = f"not graded, through a fault of the grader: {faults.get(path)}"
                row = Row(handin, path, why, None, flags=[flags.FAULT], submission=submission)
            self.rows.append(row)
            self.overview.add(result)
        for handin in (handin for handin in self.handins if handin.absent):
            self.rows.append(Row(handin, None, flags.ABSENT, None, flags=[flags.ABSENT]))
            self.overview.add(None)
        return sum(path not in work for path in paths)

    def adjust(self, file: AdjustFile) -> None:
        for place, row in enumerate(self.rows):
            own = file.decided.get(row.handin.id, Decisions())
            self.rows[place] = gradebook.adjusted(row, own, self.assignment)
        refuse_mistyped(self.rows, file, self.assignment)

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
        for place in {place for pair in pairs if pair.share >= FLAGGED_FROM for place in pair[:2]}:
            row = self.rows[place]
            self.rows[place] = row._replace(flags=[*row.flags, flags.SIMILAR])
        return pairs

    def results(self, returned: Feedback | None) -> Iterator[Result | None]:
        """Yield each student's for the class page, staging their own report on the way."""
        for row, name in zip(self.rows, self.reports):
            result = stored(row.stored) if row.stored else None
            if name:
                page = report(self.assignment, row, result)
                self.outputs.stage(name, [page])
                if returned and result:
                    if row.handin.group:
                        page = report(self.assignment, for_group(row), result)
                    returned.add(row, result.for_students(self.assignment.detail), page)
            yield result

    def stage_grades(self, roster: Roster | None) -> None:
        self.outputs.stage_table(GRADES, gradebook.grades_csv(self.rows, self.assignment))
        if self.earlier:
            self.moved = list(changes.final_moves(self.earlier, self.rows))
        if roster:
            self.stage_import(roster)
        if self.earlier:
            lines = self.moved or ["No grade moved since the run before this one."]
            self.outputs.stage("changes.txt", [f"{clip(line, 200)}\n".encode() for line in lines])

    def stage_import(self, roster: Roster) -> None:
        name, (filled, remarks) = roster.import_file, roster.fill(self.rows)
        self.outputs.stage_table(name, filled)
        self.remarks += remarks
        if unfinished := sum(bool(row.final.lacks) for row in self.rows):
            whose = counted(unfinished, "student")
            self.remarks.append(f"Not final: {name} lacks manual points or days late for {whose}.")
        if earlier := self.outputs.earlier(name):
            told = set(self.moved)
            moves = changes.import_moves(roster, earlier, filled.decode("utf-8-sig"))
            self.moved += [f"{move} in {name}" for move in moves if move not in told]

    def stage_pages(
        self, site: str, roster: Roster | None, pairs: list[SimilarPair], file: AdjustFile
    ) -> None:
        returned = None
        if site in FILES:
            returned = Feedback(site, self.outputs.place_for(FILES[site]), self.assignment)
        people = [text for own in self.handins for text in (own.name, own.student, own.id)]
        hider = NameHider(self.assignment, people + (roster.names if roster else []))
        numbers = aliases(self.rows, self.outputs.aliases)
        page = ClassPage(self.assignment, self.rows, numbers, self.overview, pairs, file, hider)
        self.outputs.stage("index.html", page.pieces(self.results(returned)))
        if returned:
            returned.archive.close()
            self.remarks += returned.remarks

    def stage_all(
        self, site: str, roster: Roster | None, pairs: list[SimilarPair], file: AdjustFile
    ) -> None:
        self.stage_grades(roster)
        self.stage_pages(site, roster, pairs, file)
        self.outputs.stage("similar.csv", [similar_csv(pairs, self.rows)])
        self.remarks = [clip(remark, 200) for remark in self.remarks]
        if roster:
            lines = [f"{remark}\n".encode() for remark in self.remarks]
            self.outputs.stage("roster-notes.txt", lines)

    def is_for_another_assignment(self) -> bool:
        handed_in = [row.submission for row in self.rows if row.submission.files]
        strangers = [own for own in handed_in if is_for_another(own, self.assignment)]
        return 2 * len(strangers) > len(handed_in)


def grade_class(assignment: Assignment, starter: Files, options: Options) -> int:
    out, adjust = options.out, options.adjust
    if out.resolve() == options.download.resolve() or out.is_file():
        raise GraderError("--out must be a folder, and not the folder of submissions itself")
    roster = read_roster(options.roster, assignment, options.column) if options.roster else None
    site, handins = read_class(assignment, roster, options)
    template = adjust if adjust and not adjust.exists() else None
    file = AdjustFile(name=template.name) if template else AdjustFile()
    if adjust and not template:
        file = read_adjustments(adjust, assignment, handins)

    with locked(out):
        run = ClassRun(assignment, handins, options)
        run.outputs.refuse_to_overwrite([GRADES, "index.html"])
        run.refuse_another_assignment()
        run.refuse_to_lose_students()
        if template or not adjust:
            run.refuse_to_lose_decisions(site)
        kept = run.grade(options.jobs or cores())
        pairs = run.find_similar(starter)
        run.adjust(file)
        run.stage_all(site, roster, pairs, file)
        aside = run.outputs.commit(options.replace)
    if template:
        write_template(template, run.handins)

    if options.by_default and run.is_for_another_assignment():
        print(which_assignment(assignment))
    overview.print_class(run.rows, run.overview, site, kept)
    overview.print_lateness(run.rows, assignment)
    overview.print_list("Grades that moved since the last run (also in changes.txt):", run.moved)
    overview.print_list("Notes:", run.remarks)
    overview.print_files(run.outputs, aside, template)
    return overview.exit_status(run.rows)
