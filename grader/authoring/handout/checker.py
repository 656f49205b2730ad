"""Build check.pyz: the grader, the public checks and, where there are tests, our own pytest."""

import re
from importlib import metadata
from pathlib import Path

from grader.authoring.handout.public import public_part
from grader.authoring.publish import grader_files
from grader.grading.model.assignment import Assignment
from grader.grading.run.packages import tools_for
from grader.grading.saving import to_json
from grader.grading.source.files import Files, encoded, in_folder
from grader.writing_files import zipped

MAIN = """\
import sys

if sys.version_info < (3, {needed}):
    sys.exit("check.pyz needs Python 3.{needed} or newer, and this is %d.%d" % sys.version_info[:2])

from grader.grading.check_pyz import main

sys.exit(main(__loader__.archive, has_pytest=sys.version_info >= (3, {for_pytest})))
"""
OLDEST = 9
OLDEST_FOR_PYTEST = 11  # Before that it needs packages that the instructor's Python does not.
UNUSED = re.compile(r"pygments/lexers/(?!(__init__|_mapping|python|diff)\.py)")


def distributions(assignment: Assignment) -> list[metadata.Distribution]:
    owners = metadata.packages_distributions()
    names = {name for path in tools_for(assignment) for name in owners.get(Path(path).stem, [])}
    return list(map(metadata.distribution, sorted(names)))


def python_for_pytest(assignment: Assignment) -> int:
    needs = " ".join(own.metadata["Requires-Python"] or "" for own in distributions(assignment))
    return max([OLDEST_FOR_PYTEST, *map(int, re.findall(r">= ?3\.(\d+)", needs))])


def python_needed(assignment: Assignment) -> int:
    """Return the 11 of Python 3.11."""
    return python_for_pytest(assignment) if public_part(assignment).suites else OLDEST


def package_files(assignment: Assignment) -> Files:
    """Return the packages as they are installed here, with their licences."""
    files = {}
    for package in map(Path, tools_for(assignment)):
        for path in sorted(package.rglob("*.py")) if package.is_dir() else [package]:
            files[path.relative_to(package.parent).as_posix()] = path.read_bytes()
    for own in (file for one in distributions(assignment) for file in one.files or ()):
        if "LICEN" in own.name.upper() and own.parts[0].endswith(".dist-info"):
            files[own.as_posix()] = own.read_binary()
    return {name: content for name, content in files.items() if not UNUSED.match(name)}


def check_pyz(assignment: Assignment) -> bytes:
    public, files = public_part(assignment), grader_files(assignment)
    if public.suites or public.has_tests:
        files |= in_folder("packages", package_files(assignment))
    main = MAIN.format(needed=python_needed(assignment), for_pytest=python_for_pytest(assignment))
    # An old Python cannot start a zip that has a comment, even to say that it is too old.
    return zipped(encoded({"__main__.py": main, "assignment.json": to_json(public)}) | files, False)
