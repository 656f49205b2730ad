"""Sort a class's files by student, recognising a course site's download by its shape."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from grader.course.gradescope_export import METADATA, read_submitters
from grader.grading.archives import Entry, Quota, folder_entries, zip_entries
from grader.grading.assignment import Assignment
from grader.grading.errors import GraderError
from grader.text import clip

QUOTA = Quota(files=100_000, megabytes=2_000)

# A name may itself end in a small number, as team_1 does, so a longer ID is tried first.
CANVAS = [
    re.compile(rf"(?P<late0>LATE_)?{who}_(?:(?P<order>\d+)_(?P<file>.+)|(?:text|link)\.html)", re.S)
    for who in (
        r"(?P<name>anon)_(?P<late>LATE_)?(?P<id>[A-Za-z0-9]+)",
        r"(?P<name>[^/]+?)_(?P<late>LATE_|late_)?(?P<id>\d{3,})",
        r"(?P<name>[^/]+?)_(?P<late>LATE_|late_)?(?P<id>\d+)",
    )
]
RESUBMITTED = re.compile(r"-(\d+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")
MOODLE = re.compile(r"(?P<name>[^/]+)_(?P<id>\d+)_assignsubmission_[a-z]+_?/?(?P<file>.*)", re.S)
GRADESCOPE = re.compile(r"(?P<id>submission_\d+)/(?P<file>.*)", re.S)


class Handin(NamedTuple):
    """One row of the gradebook. The members of a group each have one, with the same files."""

    student: str
    id: str
    late: bool
    entries: list[Entry]
    notes: list[str]


class Download(NamedTuple):
    site: str  # Canvas, Moodle, Gradescope, or nothing for a plain folder.
    handins: list[Handin]


def canvas_name(name: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(name) for pattern in CANVAS)), None)


def canvas(entries: list[Entry]) -> list[Handin]:
    """Of two uploads of one file, Canvas numbers the later one higher."""
    named = [(parts, entry) for entry in entries if (parts := canvas_name(entry.name))]
    by_student: dict[str, list[tuple[re.Match[str], Entry]]] = {}
    for parts, entry in sorted(named, key=lambda item: int(item[0]["order"] or 0)):
        by_student.setdefault(parts["id"], []).append((parts, entry))
    handins = []
    for user, uploads in by_student.items():
        files = [entry._replace(name=parts["file"] or entry.name) for parts, entry in uploads]
        latest = list({RESUBMITTED.sub("", file.name.lower()): file for file in files}.values())
        notes = [
            f"Ignored {clip(f.name)}, as a later upload replaces it."
            for f in files
            if f not in latest
        ]
        late = any(parts["late"] or parts["late0"] for parts, _ in uploads)
        handins.append(Handin(uploads[0][0]["name"], user, late, latest, notes))
    return handins


def grouped(entries: list[Entry], pattern: re.Pattern[str]) -> dict[str, Handin]:
    handins: dict[str, Handin] = {}
    for entry in entries:
        if parts := pattern.fullmatch(entry.name):
            name = parts.groupdict().get("name", parts["id"])
            handin = handins.setdefault(parts["id"], Handin(name, parts["id"], False, [], []))
            handin.entries.extend([entry._replace(name=parts["file"])] * bool(parts["file"]))
    return handins


def moodle(entries: list[Entry]) -> list[Handin]:
    return list(grouped(entries, MOODLE).values())


def gradescope(entries: list[Entry]) -> list[Handin]:
    folders, handins = grouped(entries, GRADESCOPE), []
    metadata = next((entry for entry in entries if entry.name == METADATA), None)
    submitters = read_submitters(metadata.read()) if metadata else {}
    for key in folders.keys() | submitters.keys():
        handin = folders.get(key, Handin(key, key, False, [], []))
        members = submitters.get(key) or [(key, key)]
        handins += [handin._replace(student=name or key, id=sid or key) for name, sid in members]
    return handins


def plain(entries: list[Entry], assignment: Assignment, folder_name: str) -> list[Handin]:
    """Each folder, zip or loose file is a student. ana_program.py goes with ana_tests.py."""
    ours = "|".join(
        file.removesuffix(".py")
        for file in (assignment.tests.file, assignment.program, *assignment.files)
    )
    files: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        owner, in_folder, name = entry.name.partition("/")
        kind = "/" if in_folder else ".zip" if owner.lower().endswith(".zip") else ""
        if not in_folder:
            owner = re.sub(rf"(?i)[ _-]*({ours}|(?<![a-z])tests?(?=\.)|\.\w+$)", "", owner).strip(
                " _-"
            )
        own = files.setdefault((owner or folder_name, kind), [])
        own += [entry._replace(name=name or entry.name)] * bool(name or not in_folder)
    return [Handin(owner, owner, False, own, []) for (owner, _), own in files.items()]


def unwrapped(entries: list[Entry], assignment: Assignment) -> list[Entry]:
    """Remove folders that hold everything, but never a lone student's own."""
    while len(tops := {entry.name.partition("/")[0] for entry in entries}) == 1:
        top = tops.pop() + "/"
        inside = [e._replace(name=e.name[len(top) :]) for e in entries if e.name[len(top) :]]
        owned = MOODLE.fullmatch(top) or GRADESCOPE.fullmatch(top)
        if not inside or owned or any(e.name.lower() == assignment.program for e in inside):
            break
        entries = inside
    return entries


Site = tuple[Callable[[str], object], Callable[[list[Entry]], list[Handin]]]
SITES: dict[str, Site] = {
    "Gradescope": (lambda name: name == METADATA or GRADESCOPE.fullmatch(name), gradescope),
    "Moodle": (MOODLE.fullmatch, moodle),
    "Canvas": (canvas_name, canvas),
}


def site_of(entries: list[Entry]) -> str:
    """Return the site whose naming most of the top-level files and folders follow."""
    tops = {"".join(entry.name.partition("/")[:2]) for entry in entries}
    votes = Counter(next((s for s, (fits, _) in SITES.items() if fits(top)), "") for top in tops)
    return next((site for site in SITES if 2 * votes[site] >= len(tops)), "")


def read_download(path: Path, assignment: Assignment, leave_out: list[Path]) -> Download:
    """`leave_out` holds the instructor's own files, in case they lie among the submissions."""
    if not path.exists():
        raise GraderError(f"{path} does not exist")
    entries = folder_entries(path, QUOTA) if path.is_dir() else zip_entries(path, str(path), QUOTA)
    for own in (p.resolve() for p in leave_out if p.resolve().is_relative_to(path.resolve())):
        prefix = own.relative_to(path.resolve()).as_posix() + "/"
        entries = [entry for entry in entries if not (entry.name + "/").startswith(prefix)]
    entries = unwrapped(entries, assignment)
    if not entries:
        raise GraderError(f"there are no submissions in {path}")
    site, handins = site_of(entries), []
    if site:
        fits, read = SITES[site]
        handins, entries = read(entries), [entry for entry in entries if not fits(entry.name)]
    # Whatever the site's naming does not account for gets a row of its own.
    handins += plain(entries, assignment, path.resolve().stem)
    return Download(site, sorted(handins, key=lambda h: (h.student.casefold(), h.id)))
