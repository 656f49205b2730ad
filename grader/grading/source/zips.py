"""Read and write zips. Few submissions are zipped, so this is loaded only for one that is."""

from __future__ import annotations

import hashlib
import io
import re
import zipfile
from functools import partial
from itertools import takewhile
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from grader.grading.source.archives import Entry, Quota, Unreadable, clean_name, is_clutter
from grader.grading.source.files import Files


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


def seal(archive: ZipFile) -> bytes:
    """Return a zip comment by which we know our own zip, as long as nobody has changed it."""
    contents = repr([(member.filename, member.CRC) for member in archive.infolist()])
    return b"wsgrade " + hashlib.sha256(contents.encode()).hexdigest()[:16].encode()


def zipped(files: Files, sealed: bool = True) -> bytes:
    """The same files give the same bytes. A script is marked executable."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = ZipInfo(name)
            member.create_system = 3  # Unix, so that the permissions are read on any machine.
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
        archive.comment = seal(archive) if sealed else b""
    return buffer.getvalue()


def is_ours(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return archive.comment == seal(archive)
