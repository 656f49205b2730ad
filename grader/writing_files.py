"""Write files and zips, so that nothing is lost and the same input gives the same bytes."""

from __future__ import annotations

import hashlib
import io
import os
import zipfile
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from grader.grading.source.files import Files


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


def write_atomically(path: Path, content: bytes) -> None:
    """A reader sees the old file or the new one, whenever this process is killed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_all(folder: Path, files: Files) -> None:
    for name, content in files.items():
        write_atomically(folder / name, content)


def old_copies(paths: Iterable[Path]) -> dict[Path, bytes | None]:
    """For files that are to be replaced, and that hold the instructor's own work too."""
    return {unused(path, "{stem}{suffix}.old{number}"): path.read_bytes() for path in paths}


def unused(path: Path, pattern: str) -> Path:
    """Return the first numbered name beside `path` that no file has."""
    names = (pattern.format(stem=path.stem, suffix=path.suffix, number=n) for n in count(1))
    return next(place for place in map(path.with_name, names) if not place.exists())
