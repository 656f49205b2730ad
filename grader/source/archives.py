"""Folders and zips as one kind of thing: files with names, read on demand and never unpacked."""

from __future__ import annotations

import io
import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from grader.model.errors import GraderError

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

MEGABYTE = 1 << 20
CLUTTER = {"__MACOSX", "__pycache__", "venv", "site-packages", "node_modules", "Thumbs.db"}


class Unreadable(GraderError):
    """An archive is damaged or past a limit. Whose fault that is depends on whose archive it is."""


class Quota(NamedTuple):
    files: int
    megabytes: int


class Entry(NamedTuple):
    name: str  # With / after each folder. A folder is an entry too, so an empty one is seen.
    size: int
    read: Callable[[], bytes]


def is_clutter(name: str) -> bool:
    """Return whether an editor or an operating system put this file or folder there."""
    return name in CLUTTER or (name.startswith(".") and name not in (".", ".."))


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
    entries = []
    for entry in walk(folder):
        entries.append(entry)
        if len(entries) > quota.files:
            raise Unreadable(f"{folder} is past the limit of {quota.files:,} files")
    return entries


def member_name(member: ZipInfo) -> str:
    """Many tools write UTF-8 names without saying so, and zipfile then reads them as cp437."""
    name = member.filename
    if not member.flag_bits & 0x800:
        try:
            name = name.encode("cp437").decode()
        except UnicodeError:
            name = member.filename
    parts = re.findall(r"[^/]+/?", clean_name(name))
    # Of clutter, only the folder that it is in is kept.
    wanted = takewhile(lambda part: not is_clutter(part.rstrip("/")), parts)
    return "".join(part for part in wanted if part.rstrip("/") not in (".", ".."))


def read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except Exception as error:  # Each kind of compression has errors of its own.
        raise Unreadable(f"{member.filename} in the zip is damaged or has a password") from error


def zip_entries(source: Path | bytes, name: str, quota: Quota) -> list[Entry]:
    import zipfile

    try:
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Unreadable(f"{name} is damaged, or is not a zip") from error
    entries = [
        Entry(path, member.file_size, partial(read_member, archive, member))
        for member in archive.infolist()
        if (path := member_name(member))
    ]
    if len(entries) > quota.files:
        raise Unreadable(f"{name} is past the limit of {quota.files:,} files")
    if sum(entry.size for entry in entries) > quota.megabytes * MEGABYTE:
        raise Unreadable(f"{name} is past the limit of {quota.megabytes:,} MB unpacked")
    return sorted(entries, key=lambda entry: entry.name)
