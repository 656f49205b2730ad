"""An assignment, as plain data that can be saved as JSON. A setting's default stands only here."""

from __future__ import annotations

import ast
import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from grader.model.check import Check, Observation, call_text
from grader.model.errors import GraderError
from grader.model.result import rounded
from grader.text import abridged

FORMAT = 1


class Limits(NamedTuple):
    cpu_seconds: float = 1
    wait_seconds: float = 2
    memory_mb: int = 256
    output_kb: int = 256
    repeat_seconds: float = 0  # For a loop that has already used up a whole run. 0: no such limit.


class Case(NamedTuple):
    """A pair of .in and .out files, as stored."""

    name: str
    input: str
    expected: str
    hidden: bool
    file: str = ""  # What its input is called, if not NAME.in.

    def check(self, points: float = 0) -> Check:
        file = self.file or f"{self.name}.in"
        return Check(self.name, Observation(self.expected), self.hidden, points, self.input, file)


class Call(NamedTuple):
    """A function's arguments and its result, as stored."""

    args: list[Any]
    returns: Any
    hidden: bool = False
    tolerance: float = 0


class Function(NamedTuple):
    name: str
    parameters: list[str]
    about: str
    calls: list[Call]
    points: float
    file: str = ""  # Where the starter has it, if not in the program.

    def call_text(self, call: Call) -> str:
        return call_text(self.name, call.args)

    def check(self, number: int, call: Call) -> Check:
        label = call_text(self.name, call.args, lambda value: abridged(repr(value)))
        return Check(
            f"{self.name} {number}",
            Observation(kind=type(call.returns).__name__, value=call.returns, plain=True),
            call.hidden,
            self.points / len(self.calls),
            steps=self.call_text(call),
            function=self.name,
            arguments=call.args,
            tolerance=call.tolerance,
            label=f"{self.name}, hidden call {number}" if call.hidden else label,
        )

    @property
    def checks(self) -> list[Check]:
        return [self.check(number, call) for number, call in enumerate(self.calls, 1)]


class Bug(NamedTuple):
    """`code` defines a faulty version of the function, and may call the right one as `correct`."""

    function: str
    hint: str
    code: str


class Output(NamedTuple):
    answer_points: float = 0
    exact_points: float = 0
    all_or_nothing: bool = False
    ignore_whitespace: bool = False
    aligned_lines: bool = False
    prompts: Sequence[str] = ()


class Values(NamedTuple):
    exact_types: bool = True
    tolerance: float = 0  # For each call that has none of its own.


class Tests(NamedTuple):
    file: str
    count_points: float = 0
    bug_points: float = 0
    asserts_per_function: int = 3
    pytest: bool = False  # Whether tests that need pytest's fixtures and marks are run.
    bare_asserts: bool = False  # Whether `assert is_even(2)` counts, with no `== True`.


class Rules(NamedTuple):
    points: float = 0
    banned: Sequence[str] = ()
    banned_calls: Sequence[str] = ()
    allowed_imports: Sequence[str] = ("*",)
    main_guard: bool = False
    required: Mapping[str, list[str]] = {}  # The constructs that each function must use.


class Forgiveness(NamedTuple):
    enabled: bool = False
    slip_points: float = 5
    test_slip_points: float = 3


class Fairness(NamedTuple):
    forfeit_functions: bool = False  # A function that breaks a ban earns no function points.
    cap: float | None = None  # The most that a submission that breaks a ban can score.
    catch_hard_coding: bool = False
    whole_numbers: bool = False  # For a pack: 1.0 for 1 is a wrong value, not its wording.


class Late(NamedTuple):
    percent_per_day: float = 0
    due: str = ""  # In ISO 8601, with its offset from UTC.
    grace_minutes: float = 0
    max_percent: float = 100


class Assignment(NamedTuple):
    title: str
    puzzle: str  # The name of its pack, or nothing.
    program: str
    limits: Limits
    output: Output
    tests: Tests
    rules: Rules
    cases: list[Case]
    functions: list[Function]
    bugs: list[Bug]
    solution: str  # Empty in the copy that students get.
    visibility: str = "visible"
    server_only: str = ""  # In the students' copy: what it leaves out.
    files: Sequence[str] = ()  # What students hand in besides the program and its tests.
    modules: Mapping[str, str] = {}  # The solution's other files.
    values: Values = Values()
    fairness: Fairness = Fairness()
    late: Late = Late()
    manual_points: float = 0  # For a part that people grade.
    mending: Forgiveness = Forgiveness()
    detail: str = "line"  # How much of a mistake students are shown: its symptom, line or fix.
    version: Mapping[str, Any] = {}  # Settings that only its pack understands.

    @property
    def checks(self) -> list[Check]:
        """All that is graded by running the program. No stage asks how it was stored."""
        cases = sorted(self.cases, key=lambda case: case.hidden)
        checks = [case.check(self.points["output"] / len(cases)) for case in cases]
        return checks + [check for function in self.functions for check in function.checks]

    def setting(self, **tables: Mapping[str, Any]) -> Assignment:
        """Return a copy in which these keys of these tables are changed."""
        changed = {name: getattr(self, name)._replace(**keys) for name, keys in tables.items()}
        return self._replace(**changed)

    def function(self, name: str) -> Function:
        return next(function for function in self.functions if function.name == name)

    @property
    def solution_files(self) -> dict[str, bytes]:
        texts = {self.program: self.solution, **self.modules}
        return {name: text.encode() for name, text in texts.items()}

    @property
    def code_files(self) -> list[str]:
        return [self.program, *self.files]

    @property
    def handed_in(self) -> list[str]:
        return [*self.code_files, self.tests.file] if self.has_tests else self.code_files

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

    @property
    def total(self) -> float:
        """The most that a final grade can be."""
        return rounded(self.max_score + self.manual_points)


TABLES = {
    "limits": Limits,
    "output": Output,
    "tests": Tests,
    "rules": Rules,
    "values": Values,
    "mending": Forgiveness,
    "late": Late,
    "fairness": Fairness,
}


def plain(value: Any) -> Any:
    """Return nested named tuples as dictionaries, ready for JSON."""
    if isinstance(value, Call):
        return call_to_json(value)
    if hasattr(value, "_asdict"):
        return {name: plain(field) for name, field in value._asdict().items()}
    return [plain(item) for item in value] if isinstance(value, list) else value


def is_simple(value: Any) -> bool:
    """Return whether TOML and JSON can both hold a value as it is."""
    if isinstance(value, list):
        return all(map(is_simple, value))
    return type(value) in (str, int, float, bool)


def call_to_json(call: Call) -> dict[str, Any]:
    """JSON would turn a tuple into a list, so such a call is kept as Python text."""
    if is_simple([call.args, call.returns]):
        return call._asdict()
    return {"python": ascii(tuple(call))}


def call_from_json(data: dict[str, Any]) -> Call:
    return Call(*ast.literal_eval(data["python"])) if "python" in data else Call(**data)


def to_json(assignment: Assignment) -> str:
    return json.dumps({"format": FORMAT, **plain(assignment)}, indent=1)


def from_json(text: str) -> Assignment:
    data = json.loads(text)
    if data.pop("format") != FORMAT:
        raise GraderError("this assignment was saved by a newer grader")
    for function in data["functions"]:
        function["calls"] = [call_from_json(call) for call in function["calls"]]
    for key, table in TABLES.items():
        data[key] = table(**data.get(key, {}))
    for key, row in {"cases": Case, "functions": Function, "bugs": Bug}.items():
        data[key] = [row(**item) for item in data[key]]
    return Assignment(**data)
