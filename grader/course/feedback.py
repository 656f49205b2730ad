"""Reports packed so that a course site takes them all back in one upload."""

import re
import zipfile
from pathlib import Path

from grader.course.gradebook import Row
from grader.model.assignment import Assignment
from grader.model.result import Result
from grader.report.terminal import as_text, report_lines
from grader.source.zips import zipped
from grader.text import clip, visible

FILES = {"Canvas": "canvas-feedback.zip", "Moodle": "moodle-feedback.zip"}
ROOM = 400


def report_text(row: Row, result: Result) -> str:
    comment = f"Comment from staff: {row.adjustment.comment}" if row.adjustment.comment else ""
    parts = [row.final.sum, comment, *row.handin.notes, as_text(report_lines(result, ROOM, True))]
    return visible("\n\n".join(filter(None, parts)))


def annotated(source: bytes, report: str) -> bytes:
    """The report goes last, so that its line numbers are still those of the file."""
    lines = ["=" * 78, *report.split("\n")]
    comments = "".join(f"# {line}".rstrip() + "\n" for line in lines)
    return (source.decode("utf-8-sig", "replace").rstrip() + "\n\n\n" + comments).encode()


def put(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    """With no date in it, the same grades give the same zip."""
    archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


class Feedback:
    def __init__(self, site: str, path: Path, assignment: Assignment, with_roster: bool) -> None:
        self.site, self.assignment, self.with_roster = site, assignment, with_roster
        self.archive = zipfile.ZipFile(path, "w")
        self.remarks: list[str] = []

    def add(self, row: Row, result: Result, page: bytes) -> None:
        handin = row.handin
        if self.site == "Canvas":
            self.add_for_canvas(row, result, page)
        elif handin.id.isdigit() and (handin.listed_as or not self.with_roster):
            name = re.sub(r"[_/\\]", " ", handin.student)
            put(self.archive, f"{name}_{handin.id}_assignsubmission_file/report.html", page)

    def add_for_canvas(self, row: Row, result: Result, page: bytes) -> None:
        """The student gets it under their own file's name, so it must be of that file's kind."""
        handin, program = row.handin, self.assignment.program
        graded = row.submission.renamed.get(program, program)
        files = [n for n in handin.attachments if n.lower().endswith((".py", ".txt", ".zip"))]
        if not files:
            problem = "No upload to attach feedback to, so send the report yourself"
            self.remarks.append(f"{problem}: {clip(handin.name)} ({handin.id})")
            return
        file = min(files, key=lambda name: (name != graded, name[-4:].lower() != ".zip"))
        if file.lower().endswith(".zip"):
            content = zipped({"report.html": page})
        else:
            source = row.submission.files.get(program, b"") if file == graded else b""
            content = annotated(source, report_text(row, result))
        # Canvas takes the first two all-digit parts of the name for the user and the attachment.
        who = "".join(filter(str.isalpha, handin.student)) or "student"
        put(self.archive, f"{who}_{handin.id}_{handin.attachments[file]}_{file}", content)
