"""Read a requirements.txt, and make sure that what it names is installed."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from grader.grading.model.errors import GraderError
from grader.grading.packs import DISTRIBUTION
from grader.grading.run.packages import installed
from grader.grading.text import clip

OURS = ("pytest", "gradescope-utils", DISTRIBUTION)  # Students need not install these.


def lines_of(path: Path, reading: tuple[Path, ...] = ()) -> Iterator[tuple[Path, str]]:
    """Yield each requirement, here or in a file that this names. Options for pip are dropped."""
    content = path.read_bytes()  # PowerShell's `pip freeze >` writes UTF-16.
    text = content.decode(json.detect_encoding(content), errors="replace")
    for line in re.sub(r"\\\r?\n", " ", text).splitlines():
        line = re.sub(r"(^|\s)#.*", "", line).strip()
        if other := re.match(r"(?:-r|--requirement)[ =]*(.+)", line):
            if (named := (path.parent / other[1]).resolve()) not in reading:
                yield from lines_of(named, (*reading, named))
        elif egg := re.search(r"[#&]egg=([\w.-]+)", line):
            yield path, egg[1]
        elif line and not line.startswith("-"):
            yield path, re.sub(r"\s--.*", "", line)


def read_requirements(path: Path) -> list[str]:
    packages = []
    for file, line in lines_of(path):
        try:
            wanted = Requirement(line)
        except InvalidRequirement:
            advice = 'write a name such as "numpy", "numpy>=2" or "numpy @ ADDRESS"'
            raise GraderError(f"{file}: {clip(line)} is not a package: {advice}") from None
        applies = wanted.marker is None or wanted.marker.evaluate()
        if applies and wanted.name.lower().replace("_", "-") not in OURS:
            wanted.marker = wanted.url = None
            require_installed(wanted, path)
            packages.append(str(wanted))
    return packages


def require_installed(wanted: Requirement, path: Path) -> None:
    found, advice = installed(wanted.name), f"run `pip install -r {path}`"
    if found is None:
        raise GraderError(f"{path} names {wanted.name}, which is not installed: {advice}")
    if not wanted.specifier.contains(found.version, prereleases=True):
        raise GraderError(f"{path} asks for {wanted}, and {found.version} is installed: {advice}")
