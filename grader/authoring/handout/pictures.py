"""The pictures that a handout shows, which must travel with it."""

import re
from pathlib import Path
from urllib.parse import unquote

from grader.grading.model.errors import GraderError

CODE = r"(?sm)(?P<code>^(?P<fence>```+|~~~+).*?^(?P=fence)|(?P<ticks>`+)[^`\n][^\n]*?(?P=ticks))"
INLINE = r"!\[[^\]]*\]\(\s*(?:<(?P<spaced>[^>]+)>|(?P<plain>[^)\s]+))"
REFERENCE = r"^ {0,3}\[[^\]]+\]:\s*<?(?P<named>\S+?\.(?i:png|jpe?g|gif|svg|webp))\b"
TAG = r"""(?i:<img\s[^<>]*?\bsrc)\s*=\s*(?P<tagged>"[^"]+"|'[^']+'|[^\s>]+)"""
PICTURE = re.compile(rf"{CODE}|<!--.*?-->|{INLINE}|{REFERENCE}|{TAG}")


def pictures_in(markdown: str, folder: Path) -> dict[str, bytes]:
    """Return each picture by its path. One on the web is left to the web."""
    pictures = {}
    for found in PICTURE.finditer(markdown):
        name = unquote(
            found["spaced"]
            or found["plain"]
            or found["named"]
            or (found["tagged"] or "").strip("\"'")
        )
        if not name or re.match(r"(?i)(https?|data):|//", name):
            continue
        path = (folder / name).resolve()
        inside = path.is_relative_to(folder.resolve()) and not Path(name).is_absolute()
        if not (inside and path.is_file()):
            where = f"in {folder} or below it"
            raise GraderError(f"the handout shows {name}, which is not a file {where}")
        pictures[path.relative_to(folder.resolve()).as_posix()] = path.read_bytes()
    return pictures
