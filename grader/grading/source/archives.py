"""Folders and zips as one kind of thing: files with names, read on demand and never unpacked."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from grader.grading.model.errors import GraderError

CLUTTER = {"__MACOSX", "__pycache__", "venv", "site-packages", "node_modules", "Thumbs.db"}

# A course site puts a student's name first, and that may start with a dot.
A_STUDENTS = re.compile(r"\.(?!_).*(_assignsubmission_|_\d+_\d+_)")


PLAIN_PATH = re.compile(r"(\w[\w ()-]{0,60}/){0,8}\w[\w .()-]{0,60}")  # Safe to make, anywhere.


class Unreadable(GraderError):
    """An archive is damaged or past a limit. Whose fault that is depends on whose archive it is."""


class Quota(NamedTuple):
    files: int
    megabytes: int

    def is_outweighed_by(self, entries: list[Entry]) -> bool:
        return sum(entry.size for entry in entries) > self.megabytes << 20


class Entry(NamedTuple):
    name: str  # With / after each folder. A folder is an entry too, so an empty one is seen.
    size: int
    read: Callable[[], bytes]

    def called(self, name: str) -> Entry:
        return Entry(name, self.size, self.read)


def is_clutter(name: str) -> bool:
    """Return whether an editor or an operating system put this file or folder there."""
    dotted = name.startswith(".") and name not in (".", "..")
    return name in CLUTTER or (dotted and not A_STUDENTS.match(name))


def clean_name(name: str) -> str:
    """macOS stores an accent apart from its letter, and a name on disk need not be UTF-8."""
    name = name.encode(errors="surrogateescape").decode(errors="replace")
    return unicodedata.normalize("NFC", name.replace("\\", "/"))


def file_entry(path: Path, name: str) -> Entry:
    return Entry(clean_name(name), path.stat().st_size, path.read_bytes)


def walk(folder: Path) -> Iterator[Entry]:
    """A link is listed but never followed: a student's could point at the solution."""
    for top, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        for path in (Path(top, name) for name in sorted(names + folders) if not is_clutter(name)):
            name = clean_name(path.relative_to(folder).as_posix())
            if path.is_symlink():
                yield Entry(f"{name} (a link)", 0, bytes)
            elif path.is_dir():
                yield Entry(f"{name}/", 0, bytes)
            elif path.is_file():
                yield file_entry(path, name)


def folder_entries(folder: Path, quota: Quota) -> list[Entry]:
    entries = list(islice(walk(folder), quota.files + 1))
    if len(entries) > quota.files:
        raise Unreadable(f"{folder} is past the limit of {quota.files:,} files")
    return entries
