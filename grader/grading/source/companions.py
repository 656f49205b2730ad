"""Find the modules and the data that a student's program needs, among the files beside it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from posixpath import basename, dirname, join, splitext

from grader.grading.model.assignment import Assignment
from grader.grading.source.archives import (
    PLAIN_PATH,
    Entry,
    Quota,
)
from grader.grading.source.file_names import (
    COPY_MARK,
    is_python,
    uncopied,
)

LARGEST_SOURCE = 200_000
MOST_MODULES = 50
DATA = Quota(files=100, megabytes=20)
OF_CASES = (".in", ".args", ".out")


def imported_files(texts: Iterable[bytes]) -> set[str]:
    """Return the files that an import might name. The text is searched: it may not compile."""
    text = b"\n".join(texts).decode(errors="replace")
    lines = re.findall(r"(?m)^\W*(?:from +(\w+)|import +([^#\n]*))", text)
    return {f"{name}.py" for line in lines for name in re.findall(r"\w+", " ".join(line))}


def words_on_import_lines(text: str) -> set[str]:
    """Any might name a module, as util does in `from tests import util`."""
    lines = re.findall(r"(?m)^\s*(?:from|import|pytest_plugins)\b[^#\n]*", text)
    return set(re.findall(r"\w+", " ".join(lines)))


def files_below(
    program: Entry | None, entries: list[Entry], assignment: Assignment
) -> dict[str, Entry]:
    """Return what was handed in with the program, by its path from where the program is run."""
    if program is None:
        return {}
    top = program.name.removesuffix(assignment.program)
    if not f"/{program.name}".endswith(f"/{assignment.program}"):
        top = program.name.removesuffix(basename(program.name))
    below = {e.name.removeprefix(top): e for e in entries if e.name.startswith(top)}
    return {n: e for n, e in below.items() if PLAIN_PATH.fullmatch(n) and n not in assignment.given}


def modules_among(
    siblings: list[Entry], below: dict[str, Entry], files: dict[str, bytes], assignment: Assignment
) -> dict[str, Entry]:
    """Return the student's other files that are needed. A stray json.py is left behind."""
    # `import math` means Python's own, even with a math.py lying about.
    passed_over = {*files, *(f"{name}.py" for name in assignment.rules.allowed_imports)}
    small = [n for n, entry in below.items() if is_python(entry) and entry.size <= LARGEST_SOURCE]
    in_folders = [name for name in small if "/" in name]
    modules = dict[str, Entry]()
    texts = list(files.values())
    home = dirname(assignment.program)
    while len(modules) < MOST_MODULES:
        code = b" ".join(texts).decode(errors="replace")
        words = set(re.findall(r"\w+", f"{home} {code} __init__"))
        wanted = {join(home, name) for name in imported_files(texts)} | set(assignment.files)
        wanted |= {name for name in in_folders if words.issuperset(name[:-3].split("/"))}
        wanted = {name for name in wanted - passed_over if name.endswith(".py")}
        if not wanted:
            break
        name = min(wanted)
        passed_over.add(name)
        exact = [below[name]] if name in in_folders else []
        exact = exact or [entry for entry in siblings if basename(entry.name) == basename(name)]
        found = exact or [e for e in siblings if uncopied(e.name) == basename(name).lower()]
        if len(found) == 1 and name not in assignment.given:
            modules[name] = found[0]
            texts.append(found[0].read())
    return modules


def data_among(below: dict[str, Entry], code: str, assignment: Assignment) -> dict[str, bytes]:
    """Return the files that the code may open, going by their endings.

    One that our checks name is left out, as it could pass for one that the program should write.
    """
    written = [name for case in assignment.cases for name in case.written]
    ours = " ".join([*assignment.suites.values(), *written])
    lacking = {*re.findall(r"[\w./-]+", code), *assignment.files} - below.keys()
    data: dict[str, Entry] = {}
    for name, entry in sorted(below.items(), key=lambda pair: pair[1].size):
        if COPY_MARK.sub("", name) in lacking:  # As marks-1.txt, from a course site.
            name = COPY_MARK.sub("", name)
        ending = splitext(name)[1].lower()
        theirs = (ending or name) in code.lower() and name not in ours and ending not in OF_CASES
        if (theirs or name in assignment.files) and not is_python(entry):
            if len(data) == DATA.files or DATA.is_outweighed_by([*data.values(), entry]):
                break
            data[name] = entry
    return {name: entry.read() for name, entry in data.items()}
