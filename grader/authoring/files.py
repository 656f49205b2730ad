"""Read the files that an instructor keeps, and warn of what is odd in them."""

import re
import sys
from pathlib import Path

from grader.grading.model.errors import GraderError
from grader.grading.source.archives import Quota, folder_entries
from grader.grading.source.files import Files, read_text

DATA = Quota(files=1000, megabytes=20)


def read_code(path: Path) -> str:
    return read_text(path).replace("\r\n", "\n")


def files_under(folder: Path) -> Files:
    entries = [entry for entry in folder_entries(folder, DATA) if not entry.name.endswith("/")]
    if DATA.is_outweighed_by(entries):
        raise GraderError(f"{folder} is past the limit of {DATA.megabytes} MB")
    return {entry.name: entry.read() for entry in entries}


def warn(problem: str) -> None:
    print(f"wsgrade: warning: {problem}", file=sys.stderr)


def natural(path: Path) -> list[str]:
    """Sort test2 before test10."""
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", path.name)]
