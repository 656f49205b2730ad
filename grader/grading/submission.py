"""Find the program and its tests among whatever a student handed in."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from posixpath import basename, dirname, splitext
from typing import NamedTuple

from grader.grading.model.assignment import Assignment
from grader.grading.model.errors import GraderError
from grader.grading.source.archives import (
    Entry,
    Quota,
    Unreadable,
    file_entry,
    folder_entries,
    is_clutter,
    walk,
)
from grader.grading.source.companions import (
    LARGEST_SOURCE,
    MOST_MODULES,
    data_among,
    files_below,
    imported_files,
    modules_among,
)
from grader.grading.source.file_names import (
    is_python,
    is_test_file,
    simplified,
    uncopied,
)
from grader.grading.source.not_python import (
    by_content,
    by_ending,
)
from grader.grading.text import at_most, clip, listed

QUOTA = Quota(files=2000, megabytes=50)
DEEPEST_ZIP = 3
TRY_AGAIN = "Hand in just your .py files."


class Submission(NamedTuple):
    files: dict[str, bytes]  # Under the names that the assignment uses.
    problems: dict[str, str]  # Why a file that the assignment asks for is not among them.
    renamed: dict[str, str]  # The student's own name for a file, where it differs.
    spare: Mapping[str, bytes] = {}  # Python files beside the program that nothing imports.
    unusable: Sequence[str] = ()  # Those of the problems where the file is there, but of no use.
    data: Mapping[str, bytes] = {}  # The student's own, which the program may open.


def unzipped(entry: Entry, so_far: list[Entry], depth: int) -> list[Entry]:
    from grader.grading.source.zips import zip_entries  # 6 ms that most submissions need not pay.

    past = f"{entry.name} is past the limit of"
    if depth == DEEPEST_ZIP:
        raise Unreadable(f"{past} {DEEPEST_ZIP} zips inside one another")
    if len(so_far) > QUOTA.files:
        raise Unreadable(f"{past} {QUOTA.files:,} files")
    if QUOTA.is_outweighed_by([entry, *so_far]):
        raise Unreadable(f"{past} {QUOTA.megabytes} MB")
    inner = zip_entries(entry.read(), entry.name, QUOTA)
    return [file.called(f"{entry.name}/{file.name}") for file in inner]


def opened(entries: list[Entry], problems: list[str], depth: int = 0) -> list[Entry]:
    """Return the entries, with each zip replaced by what it holds."""
    files: list[Entry] = []
    for entry in entries:
        try:
            if entry.name.lower().endswith(".zip"):
                files += opened(unzipped(entry, files, depth), problems, depth + 1)
            else:
                files.append(entry)
        except Unreadable as error:
            problems.append(str(error))
    return files


def candidates(entries: list[Entry], wanted: str, fallback: list[Entry]) -> list[Entry]:
    """Return the files most like the wanted one. Two copies of the same text count as one."""
    exact = [entry for entry in entries if f"/{entry.name}".endswith(f"/{wanted}")]
    depth = min((entry.name.count("/") for entry in exact), default=0)
    best = (
        [entry for entry in exact if entry.name.count("/") == depth]
        or [entry for entry in entries if basename(entry.name).lower() == basename(wanted).lower()]
        or [entry for entry in fallback if simplified(wanted) in simplified(entry.name)]
        or fallback
    )
    small = all(entry.size <= LARGEST_SOURCE for entry in best)
    if len(best) > 1 and small and len({entry.read() for entry in best}) == 1:
        return best[:1]
    return best


def in_place_of(wanted: str, everything: list[Entry]) -> list[Entry]:
    """Return a file of another kind that stands for this. Beside code, notes.txt is just notes."""
    strange = [entry for entry in everything if by_ending(entry.name) and not is_python(entry)]
    named = [e for e in strange if simplified(wanted) in simplified(splitext(e.name)[0])]
    return (named if named or any(map(is_python, everything)) else strange)[:1]


def why_not(wanted: str, found: list[Entry], everything: list[Entry], problems: list[str]) -> str:
    """Return why the candidates give no file to grade, or nothing if they do."""

    def names(entries: list[Entry]) -> str:
        return listed(at_most((clip(entry.name, 80) for entry in entries), 6))

    if len(found) > 1:
        return f"More than one file could be {wanted}: {names(found)}. Hand in only one."
    if found and found[0].size > LARGEST_SOURCE:
        advice = "Hand in your code alone, with no data in it."
        return f"{names(found)} is past the limit of {LARGEST_SOURCE // 1000} KB. {advice}"
    if found:
        what = by_content(found[0].read())
        return f"{names(found)} is {what}" if what else ""
    if problems:
        return f"{clip(problems[0], 200)}. {TRY_AGAIN}"
    if strange := in_place_of(wanted, everything):
        return f"{names(strange)} is {by_ending(strange[0].name)}"
    return f"You handed in {names(everything)}." if everything else "No files were handed in."


def likely_programs(python: list[Entry], assignment: Assignment) -> list[Entry]:
    """Return the files that are neither tests nor there to be imported by another."""
    code = [entry for entry in python if not is_test_file(entry, assignment)]
    required = {basename(name).lower() for name in [assignment.tests.file, *assignment.files]}
    code = [entry for entry in code if uncopied(entry.name) not in required]
    if len(code) < 2 or len(code) > MOST_MODULES:
        return code
    imported = imported_files(entry.read() for entry in code if entry.size <= LARGEST_SOURCE)
    helpers = {basename(name).lower() for name in imported}
    stems = [simplified(name) for name in assignment.files if name.endswith(".py")]
    code = [entry for entry in code if uncopied(entry.name) not in helpers] or code
    return [e for e in code if not any(stem in simplified(e.name) for stem in stems)] or code


def programs_among(entries: list[Entry], assignment: Assignment) -> list[Entry]:
    return candidates(entries, assignment.program, likely_programs(entries, assignment))


def tests_among(entries: list[Entry], assignment: Assignment) -> list[Entry]:
    likely = [entry for entry in entries if is_test_file(entry, assignment)]
    return candidates(entries, assignment.tests.file, likely)


def are_swapped(chosen: dict[str, Entry], assignment: Assignment) -> bool:
    """The tests' file defines required functions, and the program's has none but has asserts."""
    names = "|".join(re.escape(function.name) for function in assignment.functions)
    if len(chosen) < 2 or not names:
        return False
    program, tests = (entry.read().decode(errors="replace") for entry in chosen.values())
    defines = re.compile(rf"(?m)^(def|class) +({names})\b")
    return bool(defines.search(tests)) and not defines.search(program) and "assert" in program


def choose(entries: list[Entry], assignment: Assignment, program: Entry | None) -> Submission:
    if program is None and QUOTA.is_outweighed_by(entries):
        raise Unreadable(f"What was handed in is past the limit of {QUOTA.megabytes} MB")
    problems: list[str] = []
    everything = [entry for entry in opened(entries, problems) if not entry.name.endswith("/")]
    # Our own copy of a supplied module is the one that runs.
    supplied = {name.lower() for name in assignment.given}
    python = [e for e in everything if is_python(e) and uncopied(e.name) not in supplied]
    programs = [program] if program else programs_among(python, assignment)
    rest = [entry for entry in python if entry not in programs]
    beside = programs or [entry for entry in rest if uncopied(entry.name) in assignment.files]
    siblings = [e for e in rest if beside and dirname(e.name) == dirname(beside[0].name)]

    found = {assignment.program: programs}
    if assignment.has_tests:
        nearest = tests_among(siblings, assignment)
        found[assignment.tests.file] = nearest or tests_among(rest, assignment)
    reasons = {name: why_not(name, found[name], everything, problems) for name in found}
    chosen = {name: found[name][0] for name in found if not reasons[name]}
    if are_swapped(chosen, assignment):
        chosen = dict(zip(chosen, reversed(chosen.values())))
    files = {name: entry.read() for name, entry in chosen.items()}
    useless = [e for e in siblings if e.size > LARGEST_SOURCE or by_content(e.read())]
    for entry in [e for e in useless if not any(e in own for own in found.values())]:
        found[basename(entry.name)] = [entry]
        reasons[basename(entry.name)] = why_not(entry.name, [entry], everything, problems)
    siblings = [e for e in siblings if e not in chosen.values() and e not in useless]
    below = files_below(chosen.get(assignment.program), everything, assignment)
    chosen |= modules_among(siblings[:MOST_MODULES], below, files, assignment)
    files = {name: entry.read() for name, entry in chosen.items()}
    spare = [entry for entry in siblings[:MOST_MODULES] if entry not in chosen.values()]
    spare = [entry for entry in spare if not is_test_file(entry, assignment)]
    code = b"\n".join(files.values()).decode(errors="replace")
    for name in (name for name in assignment.files if name.endswith(".py") and name not in found):
        if name not in files and in_place_of(name, everything):
            found[name], reasons[name] = [], why_not(name, [], everything, [])
    is_there = {
        name: len(own) == 1 or problems or (not own and in_place_of(name, everything))
        for name, own in found.items()
    }
    return Submission(
        files,
        problems={name: why for name, why in reasons.items() if why},
        renamed={name: e.name for name, e in chosen.items() if basename(e.name) != basename(name)},
        spare={basename(entry.name): entry.read() for entry in spare[:2]},
        unusable=[name for name in found if reasons[name] and is_there[name]],
        data=data_among(below, code, assignment),
    )


def unreadable(error: Unreadable, assignment: Assignment) -> Submission:
    problem = f"{clip(str(error), 200)}. {TRY_AGAIN}"
    return Submission({}, {assignment.program: problem}, {}, unusable=[assignment.program])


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
    return read_file(path, assignment)


def read_file(path: Path, assignment: Assignment) -> Submission:
    entry = file_entry(path, path.name)
    if not is_python(entry):
        return locate([entry], assignment)
    others = [p for p in sorted(path.parent.glob("*.py")) if p.is_file() and p.name != path.name]
    beside = [file_entry(other, other.name) for other in others if not is_clutter(other.name)]
    tests = simplified(assignment.tests.file)
    if assignment.has_tests and tests in simplified(path.name):
        return locate([entry, *beside], assignment)
    # A folder of loose files may hold other people's tests, so only a likely name is taken.
    beside = [e for e in beside if not is_test_file(e, assignment) or simplified(e.name) == tests]
    top = path.parent
    if path.match(assignment.program):  # It may be in a package, as in shop/cart.py.
        top = path.parents[assignment.program.count("/")]
    inside = path.parent.relative_to(top)
    entry, *beside = (e.called((inside / e.name).as_posix()) for e in [entry, *beside])
    taken = {e.name for e in [entry, *beside]}
    for other in islice(walk(top), QUOTA.files):
        is_zip = other.name.lower().endswith(".zip")
        is_tests = is_python(other) and is_test_file(other, assignment)
        if not (other.name in taken or is_zip or is_tests):
            beside.append(other)
    return locate([entry, *beside], assignment, entry)
