"""Load an assignment from its folder."""

from __future__ import annotations

from pathlib import Path

from grader.authoring.cases import Pair, pairs_in, vetted
from grader.authoring.settings import (
    FILE,
    FLAG,
    INTEGER,
    NAME,
    POINTS,
    TABLE,
    TEXT,
    VALUE,
    Table,
    list_of,
    number,
    one_of,
    read_toml,
)
from grader.grading.assignment import Assignment, Bug, Call, Function, Limits, Output, Rules, Tests
from grader.grading.errors import GraderError
from grader.grading.files import read_text

# Each built-in assignment, and how the names of its public cases start.
BUILT_IN = {"wordsearch": "test", "wordgrid": "grid", "wordframe": "frame"}
VISIBILITY = one_of("visible", "hidden", "after_due_date", "after_published")


def kit_root() -> Path:
    """Return where the solutions, cases and assignments are: in the wheel, or in the clone."""
    package = Path(__file__).resolve().parent.parent
    return package / "kit" if (package / "kit").is_dir() else package.parent


class Folder:
    """Where an assignment's files are. A built-in one uses the kit's solution and cases."""

    def __init__(self, name: str) -> None:
        self.path = kit_root() / "assignments" / name if name in BUILT_IN else Path(name)
        if self.path.name == "assignment.toml":
            self.path = self.path.parent
        self.settings = self.path / "assignment.toml"
        if not self.settings.is_file():
            built_in = ", ".join(BUILT_IN)
            raise GraderError(
                f"{name} is not a folder with an assignment.toml, nor one of {built_in}"
            )
        self.built_in = self.path.resolve().parent == kit_root() / "assignments" and (
            self.path.resolve().name in BUILT_IN
        )
        self.solution = kit_root() if self.built_in else self.path / "solution"

    def pairs(self) -> list[Pair]:
        public = pairs_in(kit_root() / "tests_in" if self.built_in else self.path / "public")
        prefix = BUILT_IN[self.path.resolve().name] if self.built_in else ""
        public = [pair for pair in public if pair.input.name.startswith(prefix)]
        return public + pairs_in(self.path / "hidden", hidden=True)


def read_function(name: str, table: Table, points: float) -> Function:
    parameters, about, _ = table.read(
        parameters=(list_of(NAME), None), about=(TEXT, ""), calls=(list_of(TABLE), None)
    )
    calls = []
    for row in table.tables("calls"):
        call = Call(
            *row.read(args=(list_of(VALUE), None), returns=(VALUE, None), hidden=(FLAG, False))
        )
        if len(call.args) != len(parameters):
            raise row.error("args", f"must hold one value for each of {', '.join(parameters)}")
        calls.append(call)
    if not calls:
        raise table.error("calls", "must hold at least one call")
    return Function(name, parameters, about, calls, points)


def read_functions(table: Table) -> list[Function]:
    names = [name for name in table.values if name != "points"]
    points = table.get("points", POINTS, 0)
    if points and not names:
        raise table.error("points", "must be 0 when there are no functions")
    return [read_function(name, table.table(name), points / len(names)) for name in names]


def read_bugs(file: Path, functions: list[Function]) -> list[Bug]:
    table = read_toml(file)
    table.read(format=(INTEGER, None), bug=(list_of(TABLE), None))
    names, bugs = one_of(*(function.name for function in functions)), []
    for row in table.tables("bug"):
        bug = Bug(*row.read(function=(names, None), hint=(TEXT, None), code=(TEXT, None)))
        if f"def {bug.function}(" not in bug.code:
            raise row.error("code", f"must define {bug.function}")
        bugs.append(bug)
    if not bugs:
        raise table.error("bug", "must hold at least one bug, or set tests.bug_points to 0")
    return bugs


def read_rubric(table: Table) -> tuple[Limits, Output, Tests, Rules]:
    limits = table.table("limits").read(
        cpu_seconds=(number(0.1, 60), 1),
        wait_seconds=(number(0.1, 60), 2),
        memory_mb=(number(64, 16_000, whole=True), 256),
        output_kb=(number(16, 100_000, whole=True), 256),
    )
    output = table.table("output").read(
        answer_points=(POINTS, None), exact_points=(POINTS, None), all_or_nothing=(FLAG, False)
    )
    tests = table.table("tests").read(
        file=(FILE, "wstests.py"),
        count_points=(POINTS, 0),
        bug_points=(POINTS, 0),
        asserts_per_function=(number(1, 100, whole=True), 3),
    )
    rules = table.table("rules").read(
        points=(POINTS, 0),
        banned=(list_of(one_of("lists", "tuples", "slices")), []),
        banned_calls=(list_of(NAME), []),
        allowed_imports=(list_of(TEXT), ["*"]),
        main_guard=(FLAG, False),
    )
    return Limits(*limits), Output(*output), Tests(*tests), Rules(*rules)


def load_settings(folder: Folder) -> Assignment:
    """Return the assignment without its cases."""
    table = read_toml(folder.settings)
    sections = ["limits", "output", "functions", "tests", "rules", "gradescope"]
    _, title, puzzle, program, *_ = table.read(
        format=(INTEGER, None),
        title=(TEXT, None),
        puzzle=(one_of(*BUILT_IN), None),
        program=(FILE, None),
        seed=(INTEGER, 0),
        **dict.fromkeys(sections, (TABLE, {})),
    )
    limits, output, tests, rules = read_rubric(table)
    functions = read_functions(table.table("functions"))
    [visibility] = table.table("gradescope").read(visibility=(VISIBILITY, "visible"))
    if tests.count_points + tests.bug_points and not functions:
        raise table.error("tests", "can have points only when there are functions to test")
    bugs = read_bugs(folder.path / "bugs.toml", functions) if tests.bug_points else []
    solution = read_text(folder.solution / program).replace("\r\n", "\n")
    return Assignment(
        title,
        puzzle,
        program,
        limits,
        output,
        tests,
        rules,
        [],
        functions,
        bugs,
        solution,
        visibility,
    )


def load(name: str, cases: Path | None = None) -> Assignment:
    """Return a built-in assignment or the one in a folder, with other cases if some are given."""
    folder = Folder(name)
    assignment = load_settings(folder)
    found = [pair.read() for pair in (pairs_in(cases) if cases else folder.pairs())]
    if cases:  # `verify` vouches for a folder's own.
        found = list(vetted(found, assignment.puzzle))
    if not found:
        where = cases or folder.path / "public"
        raise GraderError(f"there are no .in and .out pairs for {assignment.puzzle} in {where}")
    return assignment._replace(cases=found)
