"""The installed packages that a child may import: the assignment's own, and pytest for tests."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from grader.grading.model.assignment import Assignment
from grader.grading.model.errors import GraderError
from grader.grading.sandbox.jobs import Packages
from grader.grading.source.parsing import libraries_in
from grader.grading.source.program import source_of

if TYPE_CHECKING:
    from importlib.metadata import Distribution

# With all that it imports, on one Python or another.
PYTEST = ["pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments", "colorama"]
PYTEST += ["exceptiongroup", "tomli", "typing_extensions"]
DECORATORS = "gradescope_utils"
PACKAGE = re.compile(
    r"(?P<name>[A-Za-z0-9][\w.-]*) *(\[(?P<extras>[\w, -]*)\])? *([<>=!~]=?=? *[\w.*+!]+ *,? *)*"
)
NEVER = {"grader", "__pycache__", ".."}  # Our own package holds answers.


def path_of(package: str) -> str:
    """Return its folder or its one file, or nothing if it is not installed."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        return ""
    return os.path.dirname(spec.origin) if spec.submodule_search_locations else spec.origin


def tools_for(assignment: Assignment) -> list[str]:
    """Return the paths of pytest and, if the instructor's tests use it, of gradescope-utils."""
    texts = assignment.test_code
    others = [DECORATORS] if any(DECORATORS in text for text in texts) else []
    for name in ["pytest", *others]:
        if not path_of(name):
            raise ModuleNotFoundError(name=name)
    return list(filter(None, map(path_of, PYTEST + others)))


def name_of_package(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0]


def installed(requirement: str) -> Distribution | None:
    from importlib import metadata  # It is slow to load, and most assignments need no package.

    return next(iter(metadata.distributions(name=name_of_package(requirement))), None)


def with_dependencies(requirements: Iterable[str]) -> dict[str, Distribution]:
    """A dependency that is not installed is one for another platform."""
    found, waiting = {}, list(requirements)
    for requirement in waiting:
        distribution = installed(requirement)
        if distribution and distribution.metadata["Name"] not in found:
            found[distribution.metadata["Name"]] = distribution
            extras = re.findall(r"[\w-]+", "".join(re.findall(r"\[.*\]", requirement)))
            for needed in distribution.requires or []:
                if set(re.findall(r"""extra *== *['"](.*?)['"]""", needed)) <= set(extras):
                    waiting.append(needed)
    return found


@lru_cache(maxsize=8)
def paths_of(requirements: tuple[str, ...]) -> list[str]:
    if missing := [name_of_package(one) for one in requirements if not installed(one)]:
        advice = f"run `python3 -m pip install {' '.join(missing)}`"
        raise GraderError(
            f"this assignment needs {', '.join(missing)}, which is not installed: {advice}"
        )
    paths = set()
    for distribution in with_dependencies(requirements).values():
        tops = {file.parts[0] for file in distribution.files or []}
        tops.update((distribution.read_text("top_level.txt") or "").split())
        paths |= {str(distribution.locate_file(top)) for top in tops - NEVER}
    return sorted(filter(os.path.exists, paths))


def libraries_of(assignment: Assignment) -> list[str]:
    """Return what the instructor's code imports from the assignment's packages."""
    paths = paths_of(tuple(assignment.packages))
    tops = {os.path.basename(path).partition(".")[0] for path in paths}
    texts = [assignment.solution, *assignment.modules.values(), *assignment.given_code]
    texts += assignment.test_code
    names = libraries_in([source_of("", text.encode()).tree for text in texts], ())
    if "numpy" in tops:  # It is otherwise loaded on first use, too late to be seeded.
        names.append("numpy.random")
    return sorted({*assignment.libraries, *(n for n in names if n.partition(".")[0] in tops)})


def packages_for(assignment: Assignment, with_pytest: bool) -> Packages:
    paths, libraries = tools_for(assignment) if with_pytest else [], []
    if assignment.packages:
        paths, libraries = paths + paths_of(tuple(assignment.packages)), libraries_of(assignment)
    return Packages(tuple(paths), tuple(libraries), with_pytest)
