"""Write down what an assignment takes from its solution, changing only what differs."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any

from grader.authoring.settings import FUNCTION
from grader.authoring.toml_editing import Document, Key, comments_in, statements, toml
from grader.model.assignment import Assignment, Bug, Call, Function, is_simple
from grader.model.result import rounded

BUGS_HEAD = """\
# The bugs that a student's asserts should catch.
#
# `code` defines a faulty version of one function, and may call the right one as `correct`.
# `hint` finishes the sentence "For FUNCTION you never check ...".

format = 1
"""


def call_row(function: Function, call: Call, usual_tolerance: float) -> dict[str, Any]:
    row: dict[str, Any] = {"call": function.call_text(call), "gives": repr(call.returns)}
    whole = len(call.args) == len(function.parameters)
    if whole and is_simple([call.args, call.returns]) and not re.search(r"\d{19}|\\ud", str(row)):
        row = {"args": call.args, "returns": call.returns}
    if call.hidden:
        row["hidden"] = True
    if call.tolerance != usual_tolerance:
        row["tolerance"] = call.tolerance
    return row


def written(assignment: Assignment) -> dict[Key, Any]:
    """Return each setting that `new` and `verify --rewrite` may change."""
    tables: dict[Key, Mapping[str, Any]] = {
        (): {key: getattr(assignment, key) for key in ("title", "program", "files")},
        **{(name,): getattr(assignment, name)._asdict() for name in ("output", "tests", "rules")},
        ("version",): assignment.version,
        ("functions",): {"points": rounded(assignment.points["functions"])},
    }
    for function in assignment.functions:
        calls = [call_row(function, call, assignment.values.tolerance) for call in function.calls]
        keys = {key: getattr(function, key) for key in FUNCTION} | {"calls": calls}
        tables["functions", function.name] = {key: v for key, v in keys.items() if v != ""}
    return {(*table, key): value for table, keys in tables.items() for key, value in keys.items()}


def updated_settings(
    text: str, before: Assignment, after: Assignment, seed: int | None = None
) -> str:
    document, old, new = Document(text), written(before), written(after)
    tables = list(dict.fromkeys(key[:-1] for key in new))
    for key in old.keys() - new.keys():
        document.remove(key if key[:-1] in tables else key[:-1])
    for key, value in new.items():
        if toml(value) != toml(old.get(key)):
            document.set(key, value, after=tables[tables.index(key[:-1]) - 1])
    if seed is not None:
        document.set(("seed",), seed)
    return document.text()


def updated_bugs(bugs: list[Bug], text: str = BUGS_HEAD) -> str:
    """Each bug that stays is kept as it was typed, and so is every comment."""
    parts, waiting = [""], list(bugs)
    for statement in statements(text):
        if statement.key == ("bug",):
            parts.append("")
        parts[-1] += statement.text
    for index, part in enumerate(parts[1:], 1):
        kept = [Bug(**row) for row in tomllib.loads(part)["bug"]]
        if all(bug in waiting for bug in kept):
            waiting = [bug for bug in waiting if bug not in kept]
        else:
            parts[index] = comments_in(part)
    for function, hint, code in waiting:
        code = toml(code) if "'''" in code else f"'''\n{code}'''"
        parts.append(f"\n[[bug]]\nfunction = {toml(function)}\nhint = {toml(hint)}\n")
        parts.append(f"code = {code}\n")
    return Document("".join(parts)).text()
