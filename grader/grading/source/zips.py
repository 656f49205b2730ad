"""Read zips. Few submissions are zipped, so this is loaded only for one that is."""

from __future__ import annotations

import io
import re
import zipfile
from functools import partial
from itertools import takewhile
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from grader.grading.source.archives import Entry, Quota, Unreadable, clean_name, is_clutter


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
    try:
        archive = ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Unreadable(f"{name} is damaged, or is not a zip") from error
    entries = [
        Entry(path, member.file_size, partial(read_member, archive, member))
        for member in archive.infolist()
        if (path := member_name(member))
    ]
    if len(entries) > quota.files:
        raise Unreadable(f"{name} is past the limit of {quota.files:,} files")
    if quota.is_outweighed_by(entries):
        raise Unreadable(f"{name} is past the limit of {quota.megabytes:,} MB unpacked")
    return sorted(entries, key=lambda entry: entry.name)
