"""The settings of `assignment.toml` and `bugs.toml`, and what each must be."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from grader.authoring.tables import (
    FLAG,
    INTEGER,
    TABLE,
    TEXT,
    Expectation,
    Table,
    list_of,
    number,
    one_of,
    read_toml,
)
from grader.grading.model.assignment import (
    TABLES,
    Assignment,
    Bug,
    Function,
    sharing,
)
from grader.grading.model.check import Call, Test
from grader.grading.model.errors import GraderError
from grader.grading.packs import BUILT_IN, DEFAULT_TESTS, pack_for
from grader.grading.run.packages import PACKAGE
from grader.grading.run.records import read_literal
from grader.grading.run.trials import code_of_bug
from grader.grading.saving import is_simple
from grader.grading.score.rules import BANS
from grader.grading.source.archives import PLAIN_PATH
from grader.grading.source.parsing import UNREADABLE
from grader.grading.source.source import Source
from grader.upgrades.formats import upgrade_settings

is_file_name = re.compile(r"(\w+/)*\w[\w-]*\.py").fullmatch


NAME = Expectation("a Python name", lambda value: isinstance(value, str) and value.isidentifier())
FILE = Expectation('a file name such as "program.py"', lambda value: is_file_name(str(value)))
REQUIREMENT = Expectation(
    'a package, such as "numpy" or "numpy>=2"', lambda value: PACKAGE.fullmatch(str(value))
)
POINTS = number(0, 10_000)
VALUE = Expectation("text, a number, true, false or a list of them", is_simple)


def is_moment(value: Any) -> bool:
    try:
        moment = datetime.fromisoformat(value) if isinstance(value, str) else value
    except ValueError:
        return False
    return isinstance(moment, datetime) and moment.tzinfo is not None


def is_expression(value: Any) -> bool:
    return bool(TEXT.accepts(value)) and not Source("rule", f"({value}\n)".encode()).error


MOMENT = Expectation("a date and time with its zone, such as 2027-01-15T23:59:00-08:00", is_moment)
RULE = Expectation("a Python expression in quotes", is_expression)
ACCEPTED = list_of(
    Expectation(
        'a table such as { kind = "n is zero", example = "f(0) gives 1" }',
        lambda row: isinstance(row, dict) and row.keys() == {"kind", "example"},
    )
)
VISIBILITY = one_of("visible", "hidden", "after_due_date", "after_published")
TOLERANCE = number(0, 1_000_000)
CONSTRUCTS = list_of(one_of(*BANS))
# A table's settings are the fields of its class. For these, a field's type does not say enough.
SPECIAL = {
    "cpu_seconds": number(0.1, 60),
    "wait_seconds": number(0.1, 60),
    "memory_mb": number(64, 16_000, whole=True),
    "output_kb": number(16, 100_000, whole=True),
    "checks": TABLE,
    "accepted": ACCEPTED,
    "tolerance": TOLERANCE,
    "file": FILE,
    "asserts_per_function": number(1, 100, whole=True),
    "banned": CONSTRUCTS,
    "banned_calls": list_of(NAME),
    "required": TABLE,
    "percent_per_day": number(0, 100),
    "due": MOMENT,
    "max_percent": number(0, 100),
    "cap": POINTS,
    "visibility": VISIBILITY,
}
BY_TYPE = {bool: FLAG, float: POINTS, str: TEXT, Sequence[str]: list_of(TEXT)}
SECTIONS = {
    name: {key: SPECIAL.get(key) or BY_TYPE[kind] for key, kind in table.__annotations__.items()}
    for name, table in TABLES.items()
} | {
    "manual": {"points": POINTS},
    "hints": {"detail": one_of("symptom", "line", "fix")},
    "gradescope": {"visibility": VISIBILITY},
}
TOP = {
    "format": INTEGER,
    "title": TEXT,
    "puzzle": one_of(*BUILT_IN),
    "program": FILE,
    "files": list_of(Expectation("a file name", lambda value: PLAIN_PATH.fullmatch(str(value)))),
    "handed_out": list_of(TEXT),
    "packages": list_of(REQUIREMENT),
    "clock": Expectation(
        'a date and time such as "2027-01-15T10:30"', lambda value: is_moment(f"{value}+00:00")
    ),
    "seed": INTEGER,
    **dict.fromkeys([*SECTIONS, "functions", "version"], TABLE),
}
FUNCTION = {"parameters": list_of(NAME), "about": TEXT, "file": FILE, "calls": list_of(TABLE)}
OPTIONAL = {"points": POINTS, "valid": RULE, "accepted": ACCEPTED}
TESTED = FUNCTION | OPTIONAL | {"asserts": FLAG, "tests": list_of(TABLE)}
TEST_ID = Expectation('a test, such as "tests.py::test_x"', lambda value: "::" in str(value))
ANY_TEXT = Expectation("text in quotes", lambda value: isinstance(value, str))
TEST = {"test": TEST_ID, "hidden": FLAG, "points": POINTS, "gradescope": TABLE, "says": ANY_TEXT}
DECORATORS = {"weight": POINTS, "visibility": VISIBILITY, "tags": list_of(ANY_TEXT)}
DECORATORS |= dict.fromkeys(
    ["number", "hide_errors", "leaderboard_column", "leaderboard_sort_order"], ANY_TEXT
)
EXTRAS = {"hidden": FLAG, "tolerance": TOLERANCE}


def literal_arguments(text: str, name: str) -> list[Any] | None:
    try:
        call = ast.parse(text.strip(), mode="eval").body
        if isinstance(call, ast.Call) and ast.unparse(call.func) == name and not call.keywords:
            return [ast.literal_eval(argument) for argument in call.args]
    except (SyntaxError, ValueError, TypeError):
        return None
    return None


def read_call(name: str, parameters: list[str] | None, row: Table, tolerance: float) -> Call:
    """TOML has no tuples and no None, so a call may also be written as Python."""
    usual: dict[str, Any] = {"tolerance": tolerance}
    if "call" not in row.values:
        given = row.read({"args": list_of(VALUE), "returns": VALUE} | EXTRAS, "args", "returns")
        if parameters is not None and len(given["args"]) != len(parameters):
            raise row.error("args", f"must hold one value for each of {', '.join(parameters)}")
        return Call(**usual | given)
    given = row.read({"call": TEXT, "gives": TEXT} | EXTRAS, "gives")
    arguments, gives = literal_arguments(given.pop("call"), name), given.pop("gives")
    is_literal, returns = read_literal(gives.strip())
    if arguments is None or (parameters is not None and len(arguments) > len(parameters)):
        taken = ", ".join(["..."] if parameters is None else parameters)
        raise row.error("call", f"must be {name}({taken}) with literal values")
    if not is_literal:
        raise row.error("gives", f"must be a Python literal, not {gives}")
    return Call(arguments, returns, **usual | given)


def read_test(row: Table) -> Test:
    given = row.read(TEST, "test")
    row.table("gradescope").read(DECORATORS)
    return Test(given.pop("test"), **given)


def read_function(name: str, table: Table, tolerance: float) -> Function:
    """One that has `tests` gets its parameters from the solution."""
    tested = "tests" in table.values
    given = table.read(TESTED) if tested else table.read(FUNCTION | OPTIONAL, "parameters", "calls")
    calls = [read_call(name, given.get("parameters"), r, tolerance) for r in table.tables("calls")]
    if not calls and not tested:
        raise table.error("calls", "must hold at least one call")
    given["own_points"] = given.get("points")
    given |= {"calls": calls, "tests": list(map(read_test, table.tables("tests"))), "points": 0}
    return Function(name, **{"about": "", "parameters": [], **given})


def read_functions(table: Table, tolerance: float) -> list[Function]:
    """A function that is called `points` goes by `points()` here."""
    keys, points = [key for key in table.values if key != "points"], table.get("points", POINTS, 0)
    functions = [read_function(key.removesuffix("()"), table.table(key), tolerance) for key in keys]
    if points and not any(function.checks for function in functions):
        raise table.error("points", "must be 0 when there are no functions")
    functions = sharing(functions, points)
    for key, function in zip(keys, functions):
        if function.own_points and not function.checks:
            raise table.error(f"{key}.points", "must be 0, as no check is about it")
        own = sum(f.points for f in functions)
        spent = function.sharers and function.points <= function.points_of_tests
        if spent and function.own_points:
            problem = "must be more than its tests' own, or the others get none"
            raise table.error(f"{key}.points", problem)
        if spent and function.own_points is None and own:
            raise table.error("points", f"must be more than {own:g}, or none are left for {key}")
    return functions


def read_bugs(file: Path, functions: list[Function]) -> list[Bug]:
    if not file.exists():
        raise GraderError(f"tests.bug_points needs {file}, which `new --student-tests` writes")
    table = read_toml(file)
    table.read({"format": INTEGER, "bug": list_of(TABLE)}, "bug")
    names, bugs = one_of(*(function.name for function in functions)), []
    for row in table.tables("bug"):
        bug = Bug(**row.read({"function": names, "hint": TEXT, "code": TEXT}, *Bug._fields))
        try:
            code = code_of_bug(bug.code)
        except UNREADABLE as error:
            problem = f"({bug.function}: {bug.hint}) does not compile: {error}"
            raise row.error("code", problem) from None
        defined = set(re.findall(r"(?m)^def\s+(\w+)", bug.code)).intersection(code.co_names)
        if bug.function.rpartition(".")[2] not in defined:
            raise row.error("code", f"must define {bug.function}")
        bugs.append(bug)
    if not bugs:
        raise table.error("bug", "must hold at least one bug, or set tests.bug_points to 0")
    return bugs


def read_sections(table: Table) -> dict[str, Any]:
    """Return the fields of an Assignment that its sections set."""
    given = {name: table.table(name).read(keys) for name, keys in SECTIONS.items()}
    if given["output"]:
        table.table("output").read(SECTIONS["output"], "answer_points", "exact_points")
    own_limits = table.table("limits").table("checks")
    for name in own_limits.values:
        own_limits.table(name).read({key: SPECIAL[key] for key in ("cpu_seconds", "wait_seconds")})
    if "due" in given["late"]:
        given["late"]["due"] = datetime.fromisoformat(str(given["late"]["due"])).isoformat()
    given["tests"].setdefault("file", DEFAULT_TESTS)
    fields = {name: row(**given[name]) for name, row in TABLES.items()}
    manual = {f"manual_{key}": value for key, value in given["manual"].items()}
    return fields | manual | given["hints"] | given["gradescope"]


def read_settings(table: Table) -> Assignment:
    """Return the assignment without its cases, bugs and solution."""
    upgrade_settings(table.values)
    top, sections = table.read(TOP, "title", "program"), read_sections(table)
    functions = read_functions(table.table("functions"), sections["values"].tolerance)
    table.table("rules").table("required").read({f.name: CONSTRUCTS for f in functions})
    homes = [f.file for f in functions if f.file not in ("", top["program"])]
    assignment = Assignment(
        top["title"],
        top.get("puzzle", ""),
        top["program"],
        cases=[],
        functions=functions,
        bugs=[],
        solution="",
        files=list(dict.fromkeys([*top.get("files", []), *homes])),
        version=table.table("version").values,
        clock=str(top.get("clock", "")),
        packages=top.get("packages", []),
        draws="puzzle" not in top,
        handed_out=top.get("handed_out", []),
        **sections,
    )
    if assignment.has_tests and not (assignment.asserted or assignment.tests.own_functions):
        raise table.error("tests", "can have points only when there are functions to test")
    if problems := pack_for(assignment).setting_problems():
        key = min(problems)
        raise table.error(f"version.{key}", problems[key])
    return assignment
