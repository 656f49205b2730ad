"""Reports packed so that a course site takes them all back in one upload."""

import re
import zipfile
from pathlib import Path

from grader.course.final import Decisions, Final
from grader.course.gradebook import Row
from grader.grading.feedback.terminal import as_text, report_lines
from grader.grading.mend.characters import readable
from grader.grading.model.assignment import Assignment
from grader.grading.model.result import Result
from grader.grading.text import clip, visible
from grader.writing_files import zipped

FILES = {"Canvas": "canvas-feedback.zip", "Moodle": "moodle-feedback.zip"}
ROOM = 400


def report_text(row: Row, result: Result) -> str:
    comment = f"Comment from staff: {row.decided.comment}" if row.decided.comment else ""
    parts = [row.final.sum, comment, *row.handin.notes, as_text(report_lines(result, ROOM, True))]
    return visible("\n\n".join(filter(None, parts)))


def annotated(source: bytes, report: str) -> bytes:
    """The report goes last, so that its line numbers are still those of the file."""
    lines = ["=" * 78, *report.split("\n")]
    comments = "".join(f"# {line}".rstrip() + "\n" for line in lines)
    return (readable(source).rstrip() + "\n\n\n" + comments).encode()


def put(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    """With no date in it, the same grades give the same zip."""
    archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def for_group(row: Row) -> Row:
    """All its members get one page, which must hold nothing that is about only one of them."""
    handin = row.handin._replace(student=row.handin.group, id=row.handin.group, listed_as="")
    return row._replace(handin=handin, flags=[], decided=Decisions(), final=Final(None))


class Feedback:
    def __init__(self, site: str, path: Path, assignment: Assignment) -> None:
        self.site, self.assignment = site, assignment
        self.archive = zipfile.ZipFile(path, "w")
        self.folders: set[str] = set()
        self.remarks: list[str] = []

    def add(self, row: Row, result: Result, page: bytes) -> None:
        if self.site == "Canvas":
            self.add_for_canvas(row, result, page)
        else:
            self.add_for_moodle(row, page)

    def remark(self, problem: str, row: Row) -> None:
        self.remarks.append(
            f"{problem}, so send the report yourself: {clip(row.handin.name)} ({row.handin.id})"
        )

    def add_for_moodle(self, row: Row, page: bytes) -> None:
        """Moodle reads the number as a participant's or a group's, just as it wrote it."""
        folder = row.handin.folder
        if not folder:
            self.remark("No folder of Moodle's to put feedback in", row)
        elif row.handin.group and row.decided.comment:
            self.remark("A group's feedback has no comment for one member", row)
        if folder and folder not in self.folders:
            self.folders.add(folder)
            put(self.archive, f"{folder}_assignsubmission_file/report.html", page)

    def add_for_canvas(self, row: Row, result: Result, page: bytes) -> None:
        """The student gets it under their own file's name, so it must be of that file's kind."""
        handin, program = row.handin, self.assignment.program
        graded = row.submission.renamed.get(program, program)
        files = [n for n in handin.attachments if n.lower().endswith((".py", ".txt", ".zip"))]
        if not files:
            self.remark("No upload to attach feedback to", row)
            return
        file = min(files, key=lambda name: (name != graded, name[-4:].lower() != ".zip"))
        if file.lower().endswith(".zip"):
            content = zipped({"report.html": page})
        else:
            source = row.submission.files.get(program, b"") if file == graded else b""
            content = annotated(source, report_text(row, result))
        # Canvas takes the first two all-digit parts of the name for the user and the attachment.
        who = "".join(filter(str.isalpha, handin.student)) or "student"
        # It takes a name whose last part starts with "link" for a link, and drops the file.
        name = re.sub(r"(?i)(^|_)(link[^_]*)$", r"\1your-\2", file)
        put(self.archive, f"{who}_{handin.id}_{handin.attachments[file]}_{name}", content)
