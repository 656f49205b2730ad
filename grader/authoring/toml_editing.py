"""Write settings as TOML, changing one key or table of a file and leaving its comments alone."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from grader.model.assignment import Assignment, Bug, Call, Function, is_simple
from grader.model.result import rounded

HEADER = r"(?m)^[ \t]*\[\[?[ \t]*([\w.-]+)[ \t]*\]\]?[ \t]*(?:#.*)?$"
STRING = r'"(?:[^"\\\n]|\\.)*"' + r"|'[^'\n]*'"
BUGS_HEAD = """\
# The bugs that a student's asserts should catch.
#
# `code` defines a faulty version of one function, and may call the right one as `correct`.
# `hint` finishes the sentence "For FUNCTION you never check ...".

format = 1
"""


def toml(value: Any) -> str:
    if isinstance(value, Mapping):
        pairs = (f"{key} = {toml(item)}" for key, item in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(toml, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def tables(text: str) -> list[tuple[str, str]]:
    """Return each table's name and text. What comes before the first has no name."""
    headers = list(re.finditer(HEADER, text))
    starts = [0, *(header.start() for header in headers), len(text)]
    names = ["", *(header[1] for header in headers)]
    return [(name, text[start:end]) for name, start, end in zip(names, starts, starts[1:])]


def with_keys(text: str, table: str, **values: Any) -> str:
    """Set each key, keeping any comment after it."""
    parts = tables(text)
    if table not in dict(parts):
        parts.append((table, f"\n[{table}]\n"))
    index = [name for name, _ in parts].index(table)
    body = parts[index][1]
    for key, value in values.items():
        line = f"{key} = {toml(value)}"
        old = re.search(rf"(?m)^{key}\s*=\s*(\[(?:{STRING}|[^]\"'])*\]|{STRING}|[^\s#]+)", body)
        if old:
            body = body[: old.start()] + line + body[old.end() :]
        else:
            body = f"{body.rstrip()}\n{line}\n\n"
    parts[index] = table, body
    return "".join(part for _, part in parts)


def with_tables(text: str, prefix: str, new: str) -> str:
    """Replace every table whose name starts with the prefix. The new text goes last."""
    kept = "".join(part for name, part in tables(text) if not name.startswith(prefix))
    return f"{kept.rstrip()}\n\n{new}".rstrip() + "\n"


def call_toml(function: Function, call: Call, usual_tolerance: float) -> str:
    row: dict[str, Any] = {"call": function.call_text(call), "gives": repr(call.returns)}
    whole = len(call.args) == len(function.parameters)
    if whole and is_simple([call.args, call.returns]) and not re.search(r"\d{19}|\\ud", str(row)):
        row = {"args": call.args, "returns": call.returns}
    if call.hidden:
        row["hidden"] = True
    if call.tolerance != usual_tolerance:
        row["tolerance"] = call.tolerance
    return f"    {toml(row)},\n"


def with_functions(text: str, assignment: Assignment) -> str:
    parts = []
    for function in assignment.functions:
        keys = {"parameters": function.parameters, "about": function.about, "file": function.file}
        lines = [f"{key} = {toml(value)}\n" for key, value in keys.items() if value != ""]
        calls = [call_toml(function, call, assignment.values.tolerance) for call in function.calls]
        parts.append(f"[functions.{function.name}]\n{''.join(lines)}calls = [\n{''.join(calls)}]\n")
    text = with_keys(text, "functions", points=rounded(assignment.points["functions"]))
    return with_tables(text, "functions.", "\n".join(parts))


def bugs_toml(bugs: list[Bug]) -> str:
    parts = [BUGS_HEAD]
    for bug in bugs:
        code = toml(bug.code) if "'''" in bug.code else f"'''\n{bug.code}'''"
        parts.append(
            f"[[bug]]\nfunction = {toml(bug.function)}\nhint = {toml(bug.hint)}\ncode = {code}\n"
        )
    return "\n".join(parts)
