"""Write what follows from the solution into the settings, and leave the rest as it was typed."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array, Comment, Item, Null, Table, Whitespace

from grader.authoring.settings import FUNCTION
from grader.grading.model.assignment import Assignment, Bug, Function
from grader.grading.model.check import Call, Test, call_text
from grader.grading.model.result import rounded
from grader.grading.saving import is_simple

Key = tuple[str, ...]
BUGS_HEAD = """\
# The bugs that a student's asserts should catch.
#
# `code` defines a faulty version of one function, and may call the right one as `correct`.
# `hint` finishes the sentence "For FUNCTION, no right assert checks ...".
format = 1

"""


def inline(value: Any) -> str:
    """Return a value as TOML, on one line."""
    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{key} = {inline(item)}' for key, item in value.items())} }}"
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(inline, value))}]"
    if isinstance(value, str):  # tomlkit may write an escape that only a newer TOML has.
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return str(tomlkit.item(value).as_string())


def as_rows(items: Iterable[Any]) -> str:
    return "[" + "".join(f"\n    {inline(item)}," for item in items) + "\n]"


def item_of(value: Any) -> Item:
    """A list of tables gets a line for each."""
    has_rows = isinstance(value, list) and any(isinstance(row, Mapping) for row in value)
    return tomlkit.value(as_rows(value) if has_rows else inline(value))


def comments_in(item: Item) -> list[str]:
    """Return the comments of a value or a table, and of all that is in it."""
    if isinstance(item, Comment):
        return [item.trivia.comment]
    if isinstance(item, Array):
        return re.findall(r"(?m)(?:^|[,\[]) *(#.*)", item.as_string()) + [item.trivia.comment]
    inner: list[Item] = list(item.body) if isinstance(item, AoT) else []
    if isinstance(item, Table):
        inner = [own for _, own in item.value.body if not isinstance(own, (Whitespace, Null))]
    return [item.trivia.comment, *(comment for own in inner for comment in comments_in(own))]


def remove(table: Any, name: str) -> None:
    """Remove a value or a table, but not its comments."""
    if name in table:
        comments = comments_in(table.item(name))
        del table[name]
        for comment in filter(None, comments):
            table.add(tomlkit.comment(comment.removeprefix("#").strip()))


def set_rows(rows: Any, new: list[Any]) -> None:
    """Change a list in place, so that its comments stay. Its rows may be tables of their own."""
    for place, item in enumerate(new):
        if place == len(rows):
            rows.append(item if isinstance(rows, AoT) else item_of(item))
        elif isinstance(rows, AoT):
            for name in rows[place].keys() - item.keys():
                remove(rows[place], name)
            rows[place].update({name: item_of(value) for name, value in item.items()})
        elif inline(rows[place].unwrap()) != inline(item):
            rows[place] = item_of(item)
    del rows[len(new) :]


def table_at(document: Any, key: Key) -> Any:
    for name in key:
        if name not in document:
            document[name] = tomlkit.table()
        document = document[name]
    return document


def set_value(table: Any, name: str, value: Any) -> None:
    old = table.get(name)
    if isinstance(old, (Array, AoT)) and old and value and isinstance(value, list):
        set_rows(old, value)
    else:
        table[name] = item_of(value)


def call_row(function: Function, call: Call, usual_tolerance: float) -> dict[str, Any]:
    row: dict[str, Any] = {"call": call_text(function.name, call.args), "gives": repr(call.returns)}
    whole = len(call.args) == len(function.parameters)
    if whole and is_simple([call.args, call.returns]) and not re.search(r"\d{19}|\\ud", str(row)):
        row = {"args": call.args, "returns": call.returns}
    if call.hidden:
        row["hidden"] = True
    if call.tolerance != usual_tolerance:
        row["tolerance"] = call.tolerance
    return row


def test_row(test: Test) -> dict[str, Any]:
    row: dict[str, Any] = {"test": test.id, "hidden": test.marked_hidden or None}
    row |= {"points": test.points, "gradescope": test.gradescope or None, "says": test.says}
    return {key: value for key, value in row.items() if value is not None}


def function_keys(function: Function, tolerance: float) -> dict[str, Any]:
    """Where a signature was read from the solution, so was all else that describes the function."""
    keys: dict[str, Any] = {} if function.asserts else {"asserts": False}
    keys["points"] = function.own_points
    if function.calls and not function.signature:
        keys |= {key: getattr(function, key) for key in FUNCTION if getattr(function, key) != ""}
    if function.accepted:
        keys["accepted"] = list(function.accepted)
    if function.calls:
        keys["calls"] = [call_row(function, call, tolerance) for call in function.calls]
    if function.tests or function.signature or not function.calls:
        keys["tests"] = list(map(test_row, function.tests))
    return keys


def written(assignment: Assignment) -> dict[Key, Any]:
    """Return each setting that `new` and `verify --rewrite` may change."""
    top = ("title", "program", "files", "packages", "clock", "handed_out")
    sections = ("output", "tests", "rules", "limits", "checking", "mending")
    tables: dict[Key, Mapping[str, Any]] = {
        (): {key: getattr(assignment, key) for key in top},
        **{(name,): getattr(assignment, name)._asdict() for name in sections},
        ("limits", "checks"): assignment.limits.checks,
        ("version",): assignment.version,
        ("functions",): {"points": rounded(assignment.points["functions"])},
    }
    for function in assignment.functions:
        name = "points()" if function.name == "points" else function.name
        tables["functions", name] = function_keys(function, assignment.values.tolerance)
    settings = {
        (*table, key): value for table, keys in tables.items() for key, value in keys.items()
    }
    del settings["limits", "checks"]
    return {key: value for key, value in settings.items() if value is not None}


def put_in_order(table: Any, names: list[str]) -> None:
    """A new table is added last, but functions are listed as the solution has them."""
    names = list(dict.fromkeys(names))
    if names != [name for name in table if name in names]:
        for name in names:
            table[name] = table.pop(name)


def as_typed(document: tomlkit.TOMLDocument, text: str) -> str:
    return document.as_string().replace("\n", "\r\n" if "\r\n" in text else "\n")


def updated_settings(
    text: str, before: Assignment, after: Assignment, seed: int | None = None
) -> str:
    document = tomlkit.parse(text.replace("\r\n", "\n"))
    old = written(before)
    new = written(after)
    tables = {key[:-1] for key in new}
    for gone in {key if key[:-1] in tables else key[:-1] for key in old.keys() - new.keys()}:
        remove(table_at(document, gone[:-1]), gone[-1])
    for key, value in new.items():
        if key not in old or inline(value) != inline(old[key]):
            set_value(table_at(document, key[:-1]), key[-1], value)
    put_in_order(
        document.get("functions", {}), [k[1] for k in new if k[0] == "functions" and k[2:]]
    )
    if seed is not None:
        document["seed"] = seed
    return as_typed(document, text)


def updated_bugs(bugs: list[Bug], text: str = BUGS_HEAD) -> str:
    """Each bug that stays is kept as it was typed."""
    document = tomlkit.parse(text.replace("\r\n", "\n"))
    rows = document.setdefault("bug", tomlkit.aot())
    comments: list[str] = []
    for place in reversed(range(len(rows))):
        if Bug(**rows[place].unwrap()) not in bugs:
            comments += filter(None, comments_in(rows[place]))
            del rows[place]
    for bug in [bug for bug in bugs if bug._asdict() not in rows.unwrap()]:
        literal = "'''" not in bug.code
        code = tomlkit.value(f"'''\n{bug.code}'''") if literal else bug.code
        rows.append(bug._asdict() | {"code": code})
    for comment in comments:
        document.add(tomlkit.comment(comment.removeprefix("#").strip()))
    return as_typed(document, text)
