"""Tell what a file is meant to be from its name, however a student or a course site changed it."""

from __future__ import annotations

import re
from posixpath import basename

from grader.grading.model.assignment import Assignment
from grader.grading.source.archives import (
    Entry,
)

# What a course site, a browser or a student adds to the name of a second copy.
COPY_MARK = re.compile(
    r"(?i)(-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d+| ?\(\d+\)|[ _-]+(v\d+|copy|final|new))+"
    r"(?=\.\w+$)"
)


def is_python(entry: Entry) -> bool:
    return entry.name.lower().endswith((".py", ".py.txt"))


def simplified(name: str) -> str:
    return re.sub(r"[^a-z]", "", basename(name).lower().partition(".py")[0])


def is_test_file(entry: Entry, assignment: Assignment) -> bool:
    """A program may well be called greatest.py."""
    name = simplified(entry.name)
    for own in (simplified(file) for file in assignment.code_files if "test" in file.lower()):
        name = name.replace(own, "", 1)
    return bool(re.search(r"(?<!la)test", name))


def uncopied(name: str) -> str:
    """Windows hides a file's ending, so students add another: shapes.py.py."""
    name = basename(name).lower().removesuffix(".txt")
    while (shorter := COPY_MARK.sub("", name).replace(".py.py", ".py")) != name:
        name = shorter
    return name
