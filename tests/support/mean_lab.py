"""Set a small lab from the text of its solution."""

from grader.authoring.folder import load
from grader.grading.model.assignment import Function

from support.helpers import new


def small_lab(tmp_path, solution, *inputs, tests="", name="lab.py"):
    files = {name: solution} | {f"case{n}.in": text for n, text in enumerate(inputs)}
    new(tmp_path / "a", files | ({"tests.py": tests} if tests else {}))
    return load(str(tmp_path / "a"))


MEAN = "def mean(xs):\n    count = len(xs)\n    return sum(xs) / count\n"


def with_calls(assignment, *calls):
    return assignment._replace(
        suites={}, functions=[Function("mean", ["xs"], "", list(calls), 100)]
    )
