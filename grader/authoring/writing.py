"""Write what follows from the solution into the settings, and leave the rest as it was typed."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from grader.authoring.settings import FUNCTION, TEST
from grader.grading.model.assignment import Assignment, Bug, Call, Function
from grader.grading.model.check import Test
from grader.grading.model.errors import GraderError
from grader.grading.model.result import rounded
from grader.grading.model.saving import is_simple

Key = tuple[str, ...]
STRING = r"""(?s:\"{3}(?:[^\\]|\\.)*?"{3,5}|'{3}.*?'{3,5})|"(?:[^"\\]|\\.)*"|'[^']*'"""
# A comment, a string, a run of what has no meaning here, or one character.
PIECE = re.compile(rf"""#.*|{STRING}|[^#"'\[\]{{}},=\s]+|[ \t]+|[\s\S]""")
NESTING = {"[": 1, "{": 1, "]": -1, "}": -1}
BUGS_HEAD = """\
# The bugs that a student's asserts should catch.
#
# `code` defines a faulty version of one function, and may call the right one as `correct`.
# `hint` finishes the sentence "For FUNCTION you never check ...".

format = 1
"""


class Statement(NamedTuple):
    """A table's header, a key with its value, or a line with neither."""

    text: str
    table: Key = ()
    key: Key = ()  # From the top of the file.


def toml(value: Any) -> str:
    if isinstance(value, Mapping):
        pairs = (f"{key} = {toml(item)}" for key, item in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(toml, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def quoted(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml(name)


def key_in(text: str) -> Key:
    key, data = [], tomllib.loads(text)
    while isinstance(data, dict) and data:
        [(name, data)] = data.items()
        key.append(name)
    return tuple(key)


def statements(text: str) -> Iterator[Statement]:
    pieces, depth, table = [], 0, Key()
    for piece in PIECE.findall(text.replace("\r\n", "\n").rstrip() + "\n"):
        pieces.append(piece)
        depth += NESTING.get(piece, 0)
        if piece == "\n" and not depth:
            line, key = "".join(pieces), Key()
            if "=" in pieces:
                key = table + key_in("".join(pieces[: pieces.index("=")]) + "= 0")
            elif "[" in pieces:
                key = table = key_in(line)
            yield Statement(line, table, key)
            pieces = []


def comments_in(text: str) -> str:
    return "".join(f"{piece}\n" for piece in PIECE.findall(text) if piece.startswith("#"))


def as_rows(items: list[Any], old: list[str]) -> str:
    """Write an item to a line. Each comment among the `old` pieces keeps its place in the list."""
    notes, depth, place, before = [""] * (len(items) + 1), 0, 0, ""
    for last, piece in pairwise(["", *filter(lambda piece: piece.strip(" \t"), old)]):
        if piece.startswith("#"):
            notes[place] += ("\n    " if last == "\n" or notes[place] else "  ") + piece
        elif piece != "\n":
            if depth == 1 and before in ("[", ",") and piece != "]":
                place = min(place + 1, len(items))
            depth, before = depth + NESTING.get(piece, 0), piece
    rows = [f"\n    {toml(item)},{note}" for item, note in zip(items, notes[1:])]
    return f"[{notes[0]}{''.join(rows)}\n]"


def with_value(line: str, value: Any) -> str:
    pieces = PIECE.findall(line)
    start, end = pieces.index("=") + 1, len(pieces)
    while pieces[end - 1].isspace() or pieces[end - 1].startswith("#"):
        end -= 1
    old, new = pieces[start:end], toml(value)
    if isinstance(value, list) and ("\n" in old or any(isinstance(v, dict) for v in value)):
        new = as_rows(value, old)
    return f"{''.join(pieces[:start])} {new}{''.join(pieces[end:])}"


class Document:
    def __init__(self, text: str) -> None:
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.statements = list(statements(text))

    def remove(self, key: Key) -> None:
        """Remove a value or a table, but not its comments."""
        self.statements = [
            Statement(comments_in(one.text)) if one.key[: len(key)] == key else one
            for one in self.statements
        ]

    def end_of(self, key: Key) -> int:
        """Return the place after the last statement that lies in a table, or 0."""
        own = [n for n, one in enumerate(self.statements, 1) if one.key and one.table == key]
        return max(own, default=0)

    def set(self, key: Key, value: Any, after: Key = ()) -> None:
        """If the key's table is not there yet, it goes `after` that one."""
        table = key[:-1]
        for index, one in enumerate(self.statements):
            if one.key == key != one.table:
                self.statements[index] = Statement(with_value(one.text, value), one.table, key)
                return
        self.remove(key)  # It may have been written as tables of its own.
        if table and not self.end_of(table):
            header = Statement(f"\n[{'.'.join(map(quoted, table))}]\n", table, table)
            self.statements.insert(self.end_of(after) or len(self.statements), header)
        line = with_value(f"{key[-1]} = 0\n", value)
        self.statements.insert(self.end_of(table), Statement(line, table, key))

    def text(self) -> str:
        text = "".join(one.text for one in self.statements).replace("\n", self.newline)
        try:
            tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise GraderError(
                f"the settings cannot be updated as they are laid out ({error}): give each table "
                "a [header] of its own. Nothing was changed"
            ) from None
        return text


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


def test_row(test: Test) -> dict[str, Any]:
    return {"test": test.id} | {
        key: getattr(test, key) for key in TEST if key != "test" and getattr(test, key)
    }


def function_keys(function: Function, tolerance: float) -> dict[str, Any]:
    """Where a signature was read from the solution, so was all else that describes the function."""
    keys: dict[str, Any] = {} if function.asserts else {"asserts": False}
    if function.calls and not function.signature:
        keys |= {key: getattr(function, key) for key in FUNCTION if getattr(function, key) != ""}
    if function.inferred is not None:
        keys["inferred"] = list(function.inferred)
    if function.calls:
        keys["calls"] = [call_row(function, call, tolerance) for call in function.calls]
    if function.tests or function.signature or not function.calls:
        keys["tests"] = list(map(test_row, function.tests))
    return keys


def written(assignment: Assignment) -> dict[Key, Any]:
    """Return each setting that `new` and `verify --rewrite` may change."""
    sections = ("output", "tests", "rules", "limits", "checking")
    tables: dict[Key, Mapping[str, Any]] = {
        (): {key: getattr(assignment, key) for key in ("title", "program", "files")},
        **{(name,): getattr(assignment, name)._asdict() for name in sections},
        ("version",): assignment.version,
        ("functions",): {"points": rounded(assignment.points["functions"])},
    }
    for function in assignment.functions:
        name = "points()" if function.name == "points" else function.name
        tables["functions", name] = function_keys(function, assignment.values.tolerance)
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
