"""Read and write the user's files, with a plain message for whatever goes wrong."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path

from grader.grading.model.errors import GraderError

LARGEST_TEXT = 64 << 20


Files = dict[str, bytes]


def read_text(path: Path, errors: str = "strict") -> str:
    """Return a UTF-8 file as plain text. CRLF is kept, since a case may be there to test it."""
    if path.stat().st_size > LARGEST_TEXT:
        raise GraderError(f"{path} is past the limit of {LARGEST_TEXT >> 20} MB")
    try:
        text = path.read_bytes().decode("utf-8-sig", errors)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise GraderError(f"{path} is not UTF-8 text: save it as UTF-8")
    return re.sub(r"\r(?!\n)", "\n", text).replace("\xa0", " ")


def write_atomically(path: Path, content: bytes) -> None:
    """A reader sees the old file or the new one, whenever this process is killed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def encoded(texts: Mapping[str, str]) -> Files:
    return {name: text.encode() for name, text in texts.items()}


def in_folder(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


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
