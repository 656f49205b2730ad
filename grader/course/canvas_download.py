"""Read the flat names of a Canvas download: NAME[_LATE]_USERID_ATTACHMENTID_FILE."""

from __future__ import annotations

import re
from collections.abc import Container
from statistics import median
from typing import NamedTuple

from grader.course.handin import Handin
from grader.model.assignment import Assignment
from grader.source.archives import Entry
from grader.source.submission import LARGEST_SOURCE, imported_files, is_python, uncopied
from grader.text import clip

ANONYMOUS = "anon"
ENDING = r"_(?:(?P<attachment>\d+)_(?P<file>[^/]+)|(?:text|link)\.html)"
HIDDEN_NAME = re.compile(rf"(?P<late>LATE_)?anon_(?P<later>LATE_)?(?P<id>[A-Za-z0-9]+){ENDING}")
NUMBERS = re.compile(rf"(?P<late>_LATE|_late)?_(?P<id>\d+){ENDING}")
GROUP = re.compile(r"(?i)(team|group|pair|project|lab|section)")


class Upload(NamedTuple):
    student: str
    id: str
    attachment: int
    file: str
    late: bool


def readings(name: str) -> list[Upload]:
    """A group's name may hold numbers, and so may a file's, so a name can have several."""
    if parts := HIDDEN_NAME.fullmatch(name):
        late = bool(parts["late"] or parts["later"])
        return [
            Upload(
                ANONYMOUS, parts["id"], int(parts["attachment"] or 0), parts["file"] or name, late
            )
        ]
    found: dict[tuple[str, str], Upload] = {}
    for gap in re.finditer("_", name if "/" not in name else ""):
        if gap.start() and (parts := NUMBERS.fullmatch(name, gap.start())):
            student, late = name[: gap.start()], bool(parts["late"] or name.startswith("LATE_"))
            upload = Upload(
                student.removeprefix("LATE_"),
                parts["id"],
                int(parts["attachment"] or 0),
                parts["file"] or name,
                late,
            )
            found.setdefault((upload.id, upload.file), upload)
    return list(found.values())


def likeliest(choices: list[Upload], usual: float | None, on_roster: Container[str]) -> Upload:
    """The roster settles it, or the word LATE, or else how near the attachment is to the others."""

    def unlikelihood(choice: Upload) -> tuple[bool, bool, float]:
        numbered_group = GROUP.search(choices[0].student) or len(choices[0].id) < 3
        distance = (
            -len(choice.student)
            if usual is None or numbered_group
            else abs(choice.attachment - usual)
        )
        return choice.id not in on_roster, not choice.late, distance

    return min(choices, key=unlikelihood)


def role_of(file: Entry, assignment: Assignment, imported: set[str]) -> str:
    """Return the file that an upload is a version of: program_fixed.py is one of program.py."""
    name = uncopied(file.name)
    if name in imported or not is_python(file):
        return name
    ours = sorted((own.lower() for own in assignment.handed_in), key=len, reverse=True)
    is_tests = "test" in name
    return next(
        (own for own in ours if name.startswith(own[:-3]) and is_tests == ("test" in own)), name
    )


def handin_of(uploads: list[tuple[Upload, Entry]], assignment: Assignment) -> Handin:
    """Of two uploads of one file, Canvas numbers the later one higher."""
    files = [(upload, entry._replace(name=upload.file)) for upload, entry in uploads]
    sources = [file.read() for _, file in files if is_python(file) and file.size <= LARGEST_SOURCE]
    imported = {name.lower() for name in imported_files(sources)}
    latest = list({role_of(file, assignment, imported): (up, file) for up, file in files}.values())
    ignored = [file.name for upload, file in files if (upload, file) not in latest]
    return Handin(
        student=uploads[0][0].student,
        id=uploads[0][0].id,
        late=any(upload.late for upload, _ in uploads),
        entries=[file for _, file in latest],
        notes=[f"Ignored {clip(name)}, as a later upload replaces it." for name in ignored],
        attachments={
            file.name: str(upload.attachment) for upload, file in latest if upload.attachment
        },
        ignored=ignored,
    )


def canvas(entries: list[Entry], assignment: Assignment, on_roster: Container[str]) -> list[Handin]:
    named = [(choices, entry) for entry in entries if (choices := readings(entry.name))]
    certain = [
        choices[0].attachment for choices, _ in named if not choices[1:] and choices[0].attachment
    ]
    usual = median(certain) if certain else None
    uploads = [(likeliest(choices, usual, on_roster), entry) for choices, entry in named]
    by_student: dict[str, list[tuple[Upload, Entry]]] = {}
    for upload, entry in sorted(uploads, key=lambda item: item[0].attachment):
        by_student.setdefault(upload.id, []).append((upload, entry))
    return [handin_of(own, assignment) for own in by_student.values()]
