"""Find the program and its tests among whatever a student handed in."""

from __future__ import annotations

import re
from pathlib import Path
from posixpath import basename, dirname
from typing import NamedTuple

from grader.grading.archives import (
    MEGABYTE,
    Entry,
    Quota,
    Unreadable,
    file_entry,
    folder_entries,
    is_clutter,
    zip_entries,
)
from grader.grading.assignment import Assignment
from grader.grading.errors import GraderError
from grader.text import clip, listed

QUOTA = Quota(files=2000, megabytes=50)
LARGEST_SOURCE = 200_000
DEEPEST_ZIP = 3


class Submission(NamedTuple):
    files: dict[str, bytes]  # Under the names that the assignment uses.
    problems: dict[str, str]  # Why a file that the assignment asks for is not among them.
    renamed: dict[str, str]  # The student's own name for a file, where it differs.


def opened(entries: list[Entry], problems: list[str], depth: int = 0) -> list[Entry]:
    """Return the entries, with each zip replaced by what it holds."""
    files: list[Entry] = []
    for entry in entries:
        if not entry.name.lower().endswith(".zip") or depth == DEEPEST_ZIP:
            files.append(entry)
            continue
        try:
            unpacked = entry.size + sum(file.size for file in files)
            if unpacked > QUOTA.megabytes * MEGABYTE or len(files) > QUOTA.files:
                raise Unreadable(f"{entry.name} is past the limit of {QUOTA.megabytes} MB")
            inner = zip_entries(entry.read(), entry.name, QUOTA)
            inner = [file._replace(name=f"{entry.name}/{file.name}") for file in inner]
            files += opened(inner, problems, depth + 1)
        except Unreadable as error:
            problems.append(str(error))
    return files


def is_python(entry: Entry) -> bool:
    return entry.name.lower().endswith((".py", ".py.txt"))


def simplified(name: str) -> str:
    return re.sub(r"[^a-z]", "", basename(name).lower().partition(".py")[0])


def is_test_file(entry: Entry) -> bool:
    return bool(re.search(r"(?<!la)test", simplified(entry.name)))


def candidates(entries: list[Entry], wanted: str, fallback: list[Entry]) -> list[Entry]:
    """Return the files most like the wanted one. Two copies of the same text count as one."""
    exact = [entry for entry in entries if basename(entry.name) == wanted]
    depth = min((entry.name.count("/") for entry in exact), default=0)
    best = (
        [entry for entry in exact if entry.name.count("/") == depth]
        or [entry for entry in entries if basename(entry.name).lower() == wanted.lower()]
        or [entry for entry in fallback if simplified(wanted) in simplified(entry.name)]
        or fallback
    )
    small = all(entry.size <= LARGEST_SOURCE for entry in best)
    if len(best) > 1 and small and len({entry.read() for entry in best}) == 1:
        return best[:1]
    return best


def why_not(wanted: str, found: list[Entry], everything: list[Entry], problems: list[str]) -> str:
    """Return why the candidates give no file to grade, or nothing if they do."""

    def names(entries: list[Entry]) -> str:
        more = [f"{len(entries) - 6} more"] if entries[6:] else []
        return listed([clip(entry.name, 80) for entry in entries[:6]] + more)

    if len(found) > 1:
        return f"More than one file could be {wanted}: {names(found)}. Hand in only one."
    if found and found[0].size > LARGEST_SOURCE:
        return f"{names(found)} is past the limit of {LARGEST_SOURCE // 1000} KB."
    if found:
        return ""
    if problems:
        return f"{clip(problems[0])}."
    return f"You handed in {names(everything)}." if everything else "No files were handed in."


def imported_siblings(files: dict[str, bytes], siblings: list[Entry]) -> dict[str, bytes]:
    """Return the student's other modules that are imported. A stray json.py is left behind."""
    text = b"\n".join(files.values()).decode(errors="replace")
    imported = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^\W*(?:import|from) .*", text))))
    wanted = {
        basename(entry.name): entry.read()
        for entry in siblings[:50]
        if basename(entry.name).removesuffix(".py") in imported
        and basename(entry.name) not in files
        and entry.size <= LARGEST_SOURCE
    }
    return wanted and wanted | imported_siblings(files | wanted, siblings)


def tests_among(entries: list[Entry], assignment: Assignment) -> list[Entry]:
    return candidates(entries, assignment.tests.file, list(filter(is_test_file, entries)))


def choose(entries: list[Entry], assignment: Assignment, program: Entry | None) -> Submission:
    problems: list[str] = []
    everything = [entry for entry in opened(entries, problems) if not entry.name.endswith("/")]
    python = list(filter(is_python, everything))
    not_tests = [entry for entry in python if not is_test_file(entry)]
    programs = [program] if program else candidates(python, assignment.program, not_tests)
    rest = [entry for entry in python if entry not in programs]
    siblings = [e for e in rest if programs and dirname(e.name) == dirname(programs[0].name)]

    found = {assignment.program: programs}
    if assignment.has_tests:
        found[assignment.tests.file] = tests_among(siblings, assignment) or tests_among(
            rest, assignment
        )
    reasons = {name: why_not(name, found[name], everything, problems) for name in found}
    chosen = {name: found[name][0] for name in found if not reasons[name]}
    files = {name: entry.read() for name, entry in chosen.items()}
    # `import math` means Python's own, even with a math.py lying about.
    standard = [f"{name}.py" for name in assignment.rules.allowed_imports]
    modules = [e for e in siblings if e not in chosen.values() and basename(e.name) not in standard]
    renamed = {name: e.name for name, e in chosen.items() if basename(e.name) != name}
    missing = {name: why for name, why in reasons.items() if why}
    return Submission(files | imported_siblings(files, modules), missing, renamed)


def unreadable(error: Unreadable, assignment: Assignment) -> Submission:
    return Submission({}, {assignment.program: f"{clip(str(error))}."}, {})


def locate(
    entries: list[Entry], assignment: Assignment, program: Entry | None = None
) -> Submission:
    """Return the files to grade. `program` settles which is the program, if the user named one."""
    try:
        return choose(entries, assignment, program)
    except Unreadable as error:
        return unreadable(error, assignment)


def read_submission(path: Path, assignment: Assignment) -> Submission:
    """Read a folder, a zip, or one program together with the tests that lie beside it."""
    if not path.exists():
        raise GraderError(f"{path} does not exist")
    if path.is_dir():
        try:
            return locate(folder_entries(path, QUOTA), assignment)
        except Unreadable as error:
            return unreadable(error, assignment)
    entry = file_entry(path, path.name)
    if not is_python(entry):
        return locate([entry], assignment)
    beside = [
        file_entry(other, other.name)
        for other in sorted(path.parent.glob("*.py"))
        if other.is_file() and other.name != path.name and not is_clutter(other.name)
    ]
    named_tests = simplified(assignment.tests.file) in simplified(path.name)
    if assignment.has_tests and named_tests:
        return locate([entry, *beside], assignment)
    # A folder of loose files may hold other people's tests, so only a likely name is taken.
    beside = [
        other
        for other in beside
        if not is_test_file(other) or simplified(other.name) == simplified(assignment.tests.file)
    ]
    return locate([entry, *beside], assignment, entry)
