"""Files as names and bytes, and text as people save it."""

from __future__ import annotations

import re
from collections.abc import Mapping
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


def encoded(texts: Mapping[str, str]) -> Files:
    return {name: text.encode() for name, text in texts.items()}


def in_folder(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}
