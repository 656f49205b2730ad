"""An assignment, as the grader sees it: plain data that can be saved as JSON."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from grader.grading.errors import GraderError
from grader.grading.result import rounded

FORMAT = 1


class Limits(NamedTuple):
    cpu_seconds: float
    wait_seconds: float
    memory_mb: int
    output_kb: int


class Case(NamedTuple):
    name: str
    input: str
    expected: str
    hidden: bool


class Call(NamedTuple):
    args: list[Any]
    returns: Any
    hidden: bool


class Function(NamedTuple):
    name: str
    parameters: list[str]
    about: str
    calls: list[Call]
    points: float


class Bug(NamedTuple):
    """`code` defines a faulty version of the function, and may call the right one as `correct`."""

    function: str
    hint: str
    code: str


class Output(NamedTuple):
    answer_points: float
    exact_points: float
    all_or_nothing: bool


class Tests(NamedTuple):
    file: str
    count_points: float
    bug_points: float
    asserts_per_function: int


class Rules(NamedTuple):
    points: float
    banned: list[str]
    banned_calls: list[str]
    allowed_imports: list[str]
    main_guard: bool


class Assignment(NamedTuple):
    title: str
    puzzle: str
    program: str
    limits: Limits
    output: Output
    tests: Tests
    rules: Rules
    cases: list[Case]
    functions: list[Function]
    bugs: list[Bug]
    solution: str  # Empty in the copy that students get.
    visibility: str
    server_only: str = ""  # In the students' copy: what it leaves out.

    @property
    def has_tests(self) -> bool:
        return self.tests.count_points + self.tests.bug_points > 0

    @property
    def points(self) -> dict[str, float]:
        return {
            "output": self.output.answer_points + self.output.exact_points,
            "functions": sum(function.points for function in self.functions),
            "tests": self.tests.count_points + self.tests.bug_points,
            "rules": self.rules.points,
        }

    @property
    def max_score(self) -> float:
        return rounded(sum(self.points.values()))


def plain(value: Any) -> Any:
    """Return nested named tuples as dictionaries, ready for JSON."""
    if hasattr(value, "_asdict"):
        return {name: plain(field) for name, field in value._asdict().items()}
    return [plain(item) for item in value] if isinstance(value, list) else value


def to_json(assignment: Assignment) -> str:
    return json.dumps({"format": FORMAT, **plain(assignment)}, indent=1)


def from_json(text: str) -> Assignment:
    data = json.loads(text)
    if data.pop("format") != FORMAT:
        raise GraderError("this assignment was saved by a newer grader")
    for function in data["functions"]:
        function["calls"] = [Call(**call) for call in function["calls"]]
    for key, table in {"limits": Limits, "output": Output, "tests": Tests, "rules": Rules}.items():
        data[key] = table(**data[key])
    for key, row in {"cases": Case, "functions": Function, "bugs": Bug}.items():
        data[key] = [row(**item) for item in data[key]]
    return Assignment(**data)
