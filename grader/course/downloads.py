"""Sort a class's files by student, recognising a course site's download by its shape."""

import re
from collections import Counter
from collections.abc import Container
from pathlib import Path

from grader.course.gradebook import Download, Handin
from grader.course.sites.canvas import canvas, readings
from grader.course.sites.gradescope import GRADESCOPE, METADATA, gradescope
from grader.course.sites.moodle import MOODLE, moodle
from grader.grading.model.assignment import Assignment
from grader.grading.model.errors import GraderError
from grader.grading.source.archives import Entry, Quota, Unreadable, folder_entries
from grader.grading.source.file_names import is_python, simplified
from grader.grading.source.zips import zip_entries

QUOTA = Quota(files=100_000, megabytes=2_000)
LARGEST_SECTION = 200 << 20


SECTION = re.compile(r"(?i)\b(section|sec|lab|period|class)[ _-]?\w{0,3}$")


def plain(entries: list[Entry], assignment: Assignment, folder_name: str) -> list[Handin]:
    """Each folder, zip or loose file is a student. ana_program.py goes with ana_tests.py."""
    ours = "|".join(
        name.removesuffix(".py") for name in [assignment.tests.file, *assignment.code_files]
    )
    files: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        owner, in_folder, name = entry.name.partition("/")
        kind = "/" if in_folder else ".zip" if owner.lower().endswith(".zip") else ""
        if not in_folder:
            owner = re.sub(rf"(?i)[ _-]*({ours}|(?<![a-z])tests?(?=\.)|\.\w+$)", "", owner)
            owner = owner.strip(" _-")
        own = files.setdefault((owner or folder_name, kind), [])
        if name or not in_folder:
            own.append(entry.called(name or entry.name))
    return [Handin(owner, owner, False, own, []) for (owner, _), own in files.items()]


def unwrapped(entries: list[Entry], assignment: Assignment) -> list[Entry]:
    """Remove folders that hold everything, but never a lone student's own."""
    while len(tops := {entry.name.partition("/")[0] for entry in entries}) == 1:
        top = tops.pop() + "/"
        inside = [e.called(e.name[len(top) :]) for e in entries if e.name[len(top) :]]
        owned = MOODLE.fullmatch(top) or GRADESCOPE.fullmatch(top)
        if not inside or owned or any(e.name.lower() == assignment.program for e in inside):
            break
        entries = inside
    return entries


def site_naming(name: str) -> str:
    if name == METADATA or GRADESCOPE.fullmatch(name):
        return "Gradescope"
    if MOODLE.fullmatch(name):
        return "Moodle"
    return "Canvas" if readings(name) else ""


def site_of(entries: list[Entry]) -> str:
    """Return the site whose naming most of the top-level files and folders follow."""
    tops = {"".join(entry.name.partition("/")[:2]) for entry in entries}
    votes = Counter(filter(None, map(site_naming, sorted(tops))))
    return next((site for site, count in votes.most_common(1) if 2 * count >= len(tops)), "")


def contents(entries: list[Entry]) -> dict[str, list[Entry]]:
    """Return what is in each top-level folder, and in each zip that is a site's download."""
    inside: dict[str, list[Entry]] = {}
    for entry in entries:
        top, _, name = entry.name.partition("/")
        if name:
            inside.setdefault(top, []).append(entry.called(name))
        elif top.lower().endswith(".zip") and entry.size <= LARGEST_SECTION:
            try:
                zipped = zip_entries(entry.read(), top, QUOTA)
            except Unreadable:  # Then it is one student's, and their row will say what is wrong.
                continue
            if site_of(zipped):
                inside[top] = zipped
    return inside


def students_in(entries: list[Entry], assignment: Assignment) -> int:
    """Count the separate programs in a folder, if it is not plainly one student's."""
    if any(entry.name.lower() == assignment.program.lower() for entry in entries):
        return 0

    def is_program(entry: Entry) -> bool:
        named = is_python(entry) and simplified(assignment.program) in simplified(entry.name)
        return named or entry.name.lower().endswith(".zip")

    return sum(any(map(is_program, handin.entries)) for handin in plain(entries, assignment, ""))


def sections_in(entries: list[Entry], assignment: Assignment) -> dict[str, list[Entry]]:
    """One student may keep old/ and new/, so folders of programs count only if most are such."""
    folders = contents(entries)
    counts = {top: students_in(own, assignment) for top, own in folders.items()}
    tops = {e.name.partition("/")[0] for e in entries if "/" in e.name or is_python(e)}
    mostly = 2 * sum(count > 1 for count in counts.values()) > len(tops)
    return {
        top: own
        for top, own in folders.items()
        if site_of(unwrapped(own, assignment)) or (counts[top] and (mostly or SECTION.search(top)))
    }


def sorted_out(
    entries: list[Entry], assignment: Assignment, name: str, on_roster: Container[str]
) -> Download:
    entries = unwrapped(entries, assignment)
    site, handins = site_of(entries), []
    if site == "Canvas":
        handins = canvas(entries, assignment, on_roster)
    elif site:
        handins = moodle(entries) if site == "Moodle" else gradescope(entries)
    if site:
        rest = [entry for entry in entries if site_naming(entry.name) != site]
    else:
        sections = sections_in(entries, assignment)
        rest = [entry for entry in entries if entry.name.partition("/")[0] not in sections]
        parts = {top: sorted_out(own, assignment, top, on_roster) for top, own in sections.items()}
        site = next((part.site for part in parts.values() if part.site), "")
        ids = Counter(handin.id for part in parts.values() for handin in part.handins)
        for top, part in parts.items():
            for handin in part.handins:
                clashes = ids[handin.id] > 1 and not part.site
                handins.append(handin._replace(id=f"{top}/{handin.id}") if clashes else handin)
    # Whatever the site's naming does not account for gets a row of its own.
    return Download(site, handins + plain(rest, assignment, name))


def read_download(
    path: Path, assignment: Assignment, leave_out: list[Path], on_roster: Container[str] = ()
) -> Download:
    """`leave_out` holds the instructor's own files, in case they lie among the submissions."""
    if not path.exists():
        raise GraderError(f"{path} does not exist")
    entries = folder_entries(path, QUOTA) if path.is_dir() else zip_entries(path, str(path), QUOTA)
    for own in (p.resolve() for p in leave_out if p.resolve().is_relative_to(path.resolve())):
        prefix = own.relative_to(path.resolve()).as_posix() + "/"
        entries = [entry for entry in entries if not (entry.name + "/").startswith(prefix)]
    site, handins = sorted_out(entries, assignment, path.resolve().stem, on_roster)
    if not handins:
        raise GraderError(f"there are no submissions in {path}")
    return Download(site, sorted(handins, key=lambda h: (h.student.casefold(), h.id)))
