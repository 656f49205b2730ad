"""The installed packages that a child needs in order to run tests."""

import os
from importlib.util import find_spec

from grader.grading.model.assignment import Assignment

# With all that it imports, on one Python or another.
PYTEST = ["pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments", "colorama"]
PYTEST += ["exceptiongroup", "tomli", "typing_extensions"]
DECORATORS = "gradescope_utils"


def path_of(package: str) -> str:
    """Return its folder or its one file, or nothing if it is not installed."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        return ""
    return os.path.dirname(spec.origin) if spec.submodule_search_locations else spec.origin


def packages_for(assignment: Assignment) -> tuple[str, ...]:
    """Return the paths of pytest and of whatever else the instructor's tests need."""
    texts = [*assignment.suites.values(), *assignment.helpers.values()]
    others = [DECORATORS] if any(DECORATORS in text for text in texts) else []
    for name in ["pytest", *others]:
        if not path_of(name):
            raise ModuleNotFoundError(name=name)
    return tuple(filter(None, map(path_of, PYTEST + others)))
