"""Read the tables of `assignment.toml` and `bugs.toml`."""

from __future__ import annotations

import ast
from datetime import datetime
from pathlib import Path
from typing import Any

from grader.authoring.settings import (
    FILE,
    FLAG,
    INTEGER,
    NAME,
    POINTS,
    TABLE,
    TEXT,
    VALUE,
    Expectation,
    Table,
    list_of,
    number,
    one_of,
    read_toml,
)
from grader.model.assignment import (
    Bug,
    Call,
    Fairness,
    Forgiveness,
    Function,
    Late,
    Limits,
    Output,
    Rules,
    Tests,
    Values,
)
from grader.packs import DEFAULT_TESTS
from grader.run.jobs import read_literal
from grader.score.constructs import BANS
from grader.source.parsing import Source

TOLERANCE = number(0, 1_000_000)
CONSTRUCTS = list_of(one_of(*BANS))


def literal_arguments(text: str, name: str) -> list[Any] | None:
    try:
        call = ast.parse(text.strip(), mode="eval").body
        if isinstance(call, ast.Call) and ast.unparse(call.func) == name and not call.keywords:
            return [ast.literal_eval(argument) for argument in call.args]
    except (SyntaxError, ValueError, TypeError):
        return None
    return None


def read_call(name: str, parameters: list[str], row: Table, tolerance: float) -> Call:
    """TOML has no tuples and no None, so a call may also be written as Python."""
    extras = {"hidden": (FLAG, False), "tolerance": (TOLERANCE, tolerance)}
    if "call" not in row.values:
        call = row.into(Call, args=(list_of(VALUE), None), returns=(VALUE, None), **extras)
        if len(call.args) != len(parameters):
            raise row.error("args", f"must hold one value for each of {', '.join(parameters)}")
        return call
    text, gives, hidden, tolerance = row.read(call=(TEXT, None), gives=(TEXT, None), **extras)
    arguments, (is_literal, returns) = literal_arguments(text, name), read_literal(gives.strip())
    if arguments is None or len(arguments) > len(parameters):
        raise row.error("call", f"must be {name}({', '.join(parameters)}) with literal values")
    if not is_literal:
        raise row.error("gives", f"must be a Python literal, not {gives}")
    return Call(arguments, returns, hidden, tolerance)


def read_function(name: str, table: Table, points: float, tolerance: float) -> Function:
    parameters, about, file, _ = table.read(
        parameters=(list_of(NAME), None),
        about=(TEXT, ""),
        file=(FILE, ""),
        calls=(list_of(TABLE), None),
    )
    calls = [read_call(name, parameters, row, tolerance) for row in table.tables("calls")]
    if not calls:
        raise table.error("calls", "must hold at least one call")
    return Function(name, parameters, about, calls, points, file)


def read_functions(table: Table, tolerance: float) -> list[Function]:
    names = [name for name in table.values if name != "points"]
    points = table.get("points", POINTS, 0)
    if points and not names:
        raise table.error("points", "must be 0 when there are no functions")
    return [
        read_function(name, table.table(name), points / len(names), tolerance) for name in names
    ]


def read_bugs(file: Path, functions: list[Function]) -> list[Bug]:
    table = read_toml(file)
    table.read(format=(INTEGER, None), bug=(list_of(TABLE), None))
    names, bugs = one_of(*(function.name for function in functions)), []
    for row in table.tables("bug"):
        bug = Bug(*row.read(function=(names, None), hint=(TEXT, None), code=(TEXT, None)))
        source = Source("bugs.toml", bug.code.encode())
        if source.error:
            raise row.error(
                "code", f"({bug.function}: {bug.hint}) does not compile: {source.error}"
            )
        if bug.function not in source.functions:
            raise row.error("code", f"must define {bug.function}")
        bugs.append(bug)
    if not bugs:
        raise table.error("bug", "must hold at least one bug, or set tests.bug_points to 0")
    return bugs


def read_limits(table: Table) -> Limits:
    return table.into(
        Limits,
        cpu_seconds=(number(0.1, 60), 1),
        wait_seconds=(number(0.1, 60), 2),
        memory_mb=(number(64, 16_000, whole=True), 256),
        output_kb=(number(16, 100_000, whole=True), 256),
        repeat_seconds=(number(0, 60), 0),
    )


def read_output(table: Table) -> Output:
    points = (POINTS, None if table.values else 0)
    return table.into(
        Output,
        answer_points=points,
        exact_points=points,
        all_or_nothing=(FLAG, False),
        ignore_whitespace=(FLAG, False),
        aligned_lines=(FLAG, False),
        prompts=(list_of(TEXT), []),
    )


def read_values(table: Table) -> Values:
    return table.into(Values, exact_types=(FLAG, True), tolerance=(TOLERANCE, 0))


def read_mending(table: Table) -> Forgiveness:
    return table.into(
        Forgiveness, enabled=(FLAG, False), slip_points=(POINTS, 5), test_slip_points=(POINTS, 3)
    )


def read_fairness(table: Table) -> Fairness:
    flags = dict.fromkeys(
        ["forfeit_functions", "catch_hard_coding", "whole_numbers"], (FLAG, False)
    )
    fairness = table.into(Fairness, cap=(POINTS, 0), **flags)
    return fairness if "cap" in table.values else fairness._replace(cap=None)


def is_moment(value: Any) -> bool:
    try:
        moment = datetime.fromisoformat(value) if isinstance(value, str) else value
    except ValueError:
        return False
    return isinstance(moment, datetime) and moment.tzinfo is not None


def read_late(table: Table) -> Late:
    moment = Expectation(
        "a date and time with its zone, such as 2027-01-15T23:59:00-08:00", is_moment
    )
    late = table.into(
        Late,
        percent_per_day=(number(0, 100), 0),
        due=(moment, ""),
        grace_minutes=(number(0, 10_000), 0),
        max_percent=(number(0, 100), 100),
    )
    return late._replace(due=late.due and datetime.fromisoformat(str(late.due)).isoformat())


def read_tests(table: Table) -> Tests:
    return table.into(
        Tests,
        file=(FILE, DEFAULT_TESTS),
        count_points=(POINTS, 0),
        bug_points=(POINTS, 0),
        asserts_per_function=(number(1, 100, whole=True), 3),
        pytest=(FLAG, False),
        bare_asserts=(FLAG, False),
    )


def read_rules(table: Table, functions: list[Function]) -> Rules:
    table.table("required").read(**{function.name: (CONSTRUCTS, []) for function in functions})
    return table.into(
        Rules,
        points=(POINTS, 0),
        banned=(CONSTRUCTS, []),
        banned_calls=(list_of(NAME), []),
        allowed_imports=(list_of(TEXT), ["*"]),
        main_guard=(FLAG, False),
        required=(TABLE, {}),
    )
