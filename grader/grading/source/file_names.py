"""Tell what a file is meant to be from its name, however a student or a course site changed it."""

from __future__ import annotations

import re
from collections.abc import Sequence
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
WORDS_WITH_TEST = re.compile(r"(?i)contest|latest|greatest|shortest|fastest")


def is_python(entry: Entry) -> bool:
    return entry.name.lower().endswith((".py", ".py.txt"))


def simplified(name: str) -> str:
    return re.sub(r"[^a-z]", "", basename(name).lower().partition(".py")[0])


def says_test(name: str, apart_from: Sequence[str] = ()) -> bool:
    """Return whether a file's name has "test" in it, other than in a word or one of these names."""
    letters = simplified(WORDS_WITH_TEST.sub("", name))
    for own in (simplified(other) for other in apart_from if "test" in other.lower()):
        letters = letters.replace(own, "", 1)
    return "test" in letters


def is_test_file(entry: Entry, assignment: Assignment) -> bool:
    return says_test(entry.name, apart_from=assignment.code_files)


def uncopied(name: str) -> str:
    """Windows hides a file's ending, so students add another: shapes.py.py."""
    name = basename(name).lower().removesuffix(".txt")
    while (shorter := COPY_MARK.sub("", name).replace(".py.py", ".py")) != name:
        name = shorter
    return name
