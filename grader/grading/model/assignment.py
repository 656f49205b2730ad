"""An assignment, as plain data. A setting's default stands only here."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Optional

from grader.grading.model.check import Call, Case, Check, Test
from grader.grading.model.result import rounded


def module_name(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


PROGRAM = "the program"  # Stands for a function's name, in what is about the whole of it.


class Limits(NamedTuple):
    cpu_seconds: float = 1
    wait_seconds: float = 2
    memory_mb: int = 256
    output_kb: int = 256
    seconds_per_kb: float = 0  # Of a case's input, where that gives more than `cpu_seconds`.
    checks: Mapping[str, Mapping[str, float]] = {}  # Seconds of their own, for a case or a test.

    def of(self, check: str, given: str = "") -> tuple[float, float]:
        """Return its seconds of computing and of waiting. Those that all have are the least."""
        own, for_input = (
            self.checks.get(check, {}),
            min(60, self.seconds_per_kb * len(given) / 1024),
        )
        return (
            max(self.cpu_seconds, own.get("cpu_seconds", 0), for_input),
            max(self.wait_seconds, own.get("wait_seconds", 0)),
        )


class Function(NamedTuple):
    """What students write, and points are shared by: a function, a class or a Class.method."""

    name: str
    parameters: list[str]
    about: str
    calls: list[Call]
    points: float
    file: str = ""  # Where the starter has it, if not in the program.
    tests: Sequence[Test] = ()
    asserts: bool = True  # Whether students' own tests must cover it.
    signature: str = ""  # As the solution has it, with its defaults.
    valid: str = ""  # Python that is true of the arguments that are within the task.
    accepted: Sequence[Mapping[str, str]] = ()  # Other kinds of input that `strengthen` may use.
    own_points: Optional[float] = None  # From the settings.

    @property
    def points_of_tests(self) -> float:
        return sum(test.own_points or 0 for test in self.tests)

    @property
    def sharers(self) -> int:
        """How many of its checks have no points of their own."""
        return len(self.calls) + sum(test.own_points is None for test in self.tests)

    def worth(self, check: Check) -> float:
        own = check.own_points if isinstance(check, Test) else None
        if own is None:
            return (self.points - self.points_of_tests) / self.sharers
        if self.sharers or not own:
            return own
        return own * self.points / self.points_of_tests

    @property
    def numbered_tests(self) -> list[Test]:
        return [t._replace(function=self.name, number=n) for n, t in enumerate(self.tests, 1)]

    @property
    def numbered_calls(self) -> list[Call]:
        pairs = enumerate(self.calls, len(self.tests) + 1)
        return [call._replace(function=self.name, number=n) for n, call in pairs]

    @property
    def checks(self) -> list[Check]:
        return [*self.numbered_tests, *self.numbered_calls]


def sharing(functions: list[Function], points: float) -> list[Function]:
    """What is left after points of one's own is shared equally by the functions that want some."""

    def fixed(function: Function) -> float:
        if function.own_points is None or not (function.sharers or function.points_of_tests):
            return function.points_of_tests
        return function.own_points

    wanting = [f.name for f in functions if f.own_points is None and f.sharers]
    share = max(0, points - sum(map(fixed, functions))) / (len(wanting) or 1)
    return [f._replace(points=fixed(f) + (share if f.name in wanting else 0)) for f in functions]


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
    prompts: Sequence[str] = ()
    answers: Sequence[str] = ()  # If there are any, only lines that have one of them hold answers.
    layout: bool = False  # Whether each line is one answer, spaces and all.
    files_written: bool = False
    exit_status: bool = False
    accepted: Sequence[Mapping[str, str]] = ()  # As for a function.


class Values(NamedTuple):
    exact_types: bool = True
    tolerance: float = 0  # For each call that has none of its own.


class Checking(NamedTuple):
    """How the instructor's tests are run."""

    left_out: Sequence[str] = ()
    failing: Sequence[str] = ()  # On the solution, so they are not graded.
    definitions_only: bool = False  # For a solution that does its work as it is imported.
    visibility: str = "visible"  # For each test with no `@visibility`, as JSONTestRunner takes it.
    recorded: str = ""  # A digest of the tests as they were when they were listed.

    def leaves_out(self, test: str) -> bool:
        """An entry names a test, or the file, the class or the function that it is a part of."""
        return any(re.match(rf"{re.escape(own)}($|::|\.|__\d+$)", test) for own in self.left_out)

    def is_partial(self, file: str) -> bool:
        """Whether a file may hold steps that only an ungraded test needs, and that may fail."""
        return any(test.startswith(f"{file}::") for test in [*self.failing, *self.left_out])

    @property
    def undecided(self) -> list[str]:
        return [test for test in self.failing if not self.leaves_out(test)]


class StudentTests(NamedTuple):
    file: str
    count_points: float = 0
    bug_points: float = 0
    asserts_per_function: int = 3
    own_functions: bool = False  # Whether students design their own, and none is required.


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
    cap: Optional[float] = None  # The most that a submission that breaks a ban can score.
    catch_hard_coding: bool = False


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
    tests: StudentTests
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
    given: Mapping[str, bytes] = {}  # Data and supplied modules, which a check starts with.
    hidden_data: Sequence[str] = ()  # Those of them that only a hidden check gets.
    handed_out: Sequence[str] = ()  # Those that students get, whichever checks open them.
    suites: Mapping[str, str] = {}  # The instructor's files of tests.
    helpers: Mapping[str, str] = {}  # What else they need: modules, conftest.py and settings.
    checking: Checking = Checking()
    packages: Sequence[str] = ()  # The lines of requirements.txt.
    libraries: Sequence[str] = ()  # In the students' copy: what the solution imports from those.
    clock: str = ""  # When the answers were recorded, in local time. Every run starts then.
    reads_date: bool = True  # Whether the solution was seen to. Only then is the clock set.
    draws: bool = True  # Whether it was seen to draw, in a case or a call.
    own_seed: bool = False  # In the students' copy: whether the solution seeds `random`.
    starter: Mapping[str, bytes] = {}  # The files that students start from, unless it is a puzzle.

    @property
    def graded_cases(self) -> list[Case]:
        return sorted(self.cases, key=lambda case: case.hidden)

    @property
    def graded_calls(self) -> list[Call]:
        return [call for function in self.functions for call in function.numbered_calls]

    @property
    def graded_tests(self) -> list[Test]:
        return [test for function in self.functions for test in function.numbered_tests]

    @property
    def checks(self) -> list[Check]:
        """All that is graded by running the program."""
        return [*self.graded_cases, *(c for function in self.functions for c in function.checks)]

    def worth(self, check: Check) -> float:
        if check.function:
            return self.function(check.function).worth(check)
        return self.points["output"] / len(self.cases)

    def data(self, hidden: bool) -> dict[str, bytes]:
        """Return the files that a hidden check starts with, or a shown one."""
        withheld = set() if hidden else set(self.hidden_data)
        return {name: content for name, content in self.given.items() if name not in withheld}

    def setting(self, **tables: Mapping[str, Any]) -> "Assignment":
        """Return a copy in which these keys of these tables are changed."""
        changed = {name: getattr(self, name)._replace(**keys) for name, keys in tables.items()}
        return self._replace(**changed)

    @property
    def asserted(self) -> list[Function]:
        """The functions that students must write tests for."""
        return [function for function in self.functions if function.asserts]

    @property
    def given_modules(self) -> set[str]:
        return {module_name(name) for name in self.given if name.endswith(".py")}

    @property
    def given_code(self) -> list[str]:
        return [self.given[n].decode(errors="replace") for n in self.given if n.endswith(".py")]

    @property
    def test_code(self) -> list[str]:
        return [*self.suites.values(), *self.helpers.values()]

    @property
    def command(self) -> list[str]:
        """What runs the program."""
        if f"{self.program.rpartition('/')[0]}/__init__.py" in [*self.files, *self.given]:
            return ["python3", "-m", module_name(self.program).removesuffix(".__main__")]
        return ["python3", self.program]

    @property
    def is_weighted(self) -> bool:
        return any(test.gradescope.get("weight") for test in self.graded_tests)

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
    "checking": Checking,
    "tests": StudentTests,
    "rules": Rules,
    "values": Values,
    "mending": Forgiveness,
    "late": Late,
    "fairness": Fairness,
}
