"""Read a requirements.txt, and make sure that what it names is installed."""

import re
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from grader.grading.model.errors import GraderError
from grader.grading.packs import DISTRIBUTION
from grader.grading.run.packages import installed
from grader.grading.source.files import read_text
from grader.grading.text import clip

OURS = ("pytest", "gradescope-utils", DISTRIBUTION)  # Students need not install these.


def read_requirements(path: Path) -> list[str]:
    packages = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not (line := re.sub(r"(^|\s)#.*", "", line).strip()):
            continue
        try:
            wanted = Requirement(line)
        except InvalidRequirement:
            wanted = None
        if wanted is None or wanted.url:
            advice = 'write a name such as "numpy" or "numpy>=2"'
            raise GraderError(f"{path}, line {number}: {clip(line)} is not a package: {advice}")
        applies = wanted.marker is None or wanted.marker.evaluate()
        if applies and wanted.name.lower().replace("_", "-") not in OURS:
            wanted.marker = None
            require_installed(wanted, path)
            packages.append(str(wanted))
    return packages


def require_installed(wanted: Requirement, path: Path) -> None:
    found, advice = installed(wanted.name), f"run `pip install -r {path}`"
    if found is None:
        raise GraderError(f"{path} names {wanted.name}, which is not installed: {advice}")
    if not wanted.specifier.contains(found.version, prereleases=True):
        raise GraderError(f"{path} asks for {wanted}, and {found.version} is installed: {advice}")
