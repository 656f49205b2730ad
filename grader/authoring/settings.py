"""Read a TOML table key by key, naming any key that is unknown, missing or wrong."""

from __future__ import annotations

import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from grader.grading.errors import GraderError
from grader.grading.files import read_text

FORMAT = 1


class Kind(NamedTuple):
    description: str
    accepts: Callable[[Any], object]


def number(least: float, most: float, whole: bool = False) -> Kind:
    types = (int,) if whole else (int, float)
    description = f"a {'whole ' * whole}number from {least} to {most}"
    return Kind(description, lambda value: type(value) in types and least <= value <= most)


def one_of(*choices: str) -> Kind:
    return Kind("one of " + ", ".join(choices), lambda value: value in choices)


def list_of(kind: Kind) -> Kind:
    return Kind(
        f"a list in which each item is {kind.description}",
        lambda value: isinstance(value, list) and all(map(kind.accepts, value)),
    )


def is_plain(value: Any) -> bool:
    return (
        all(map(is_plain, value))
        if isinstance(value, list)
        else type(value) in (str, int, float, bool)
    )


TEXT = Kind("text in quotes", lambda value: isinstance(value, str) and value.strip())
NAME = Kind("a Python name", lambda value: isinstance(value, str) and value.isidentifier())
FILE = Kind(
    'a file name such as "wordsearch.py"',
    lambda value: isinstance(value, str) and value.endswith(".py") and value[:-3].isidentifier(),
)
FLAG = Kind("true or false", lambda value: isinstance(value, bool))
INTEGER = Kind("a whole number", lambda value: type(value) is int)
POINTS = number(0, 10_000)
VALUE = Kind("text, a number, true, false or a list of them", is_plain)
TABLE = Kind("a table", lambda value: isinstance(value, dict))


class Table:
    def __init__(self, file: Path, values: dict[str, Any], prefix: str = "") -> None:
        self.file, self.values, self.prefix = file, values, prefix

    def error(self, key: str, problem: str) -> GraderError:
        return GraderError(f"{self.file}: {self.prefix}{key} {problem}")

    def read(self, **keys: tuple[Kind, Any]) -> list[Any]:
        """Return each key's value, given its kind and its default. No other key may be there."""
        for key in self.values:
            if key not in keys:
                raise self.error(key, f"is not a setting. The settings here are {', '.join(keys)}")
        return [self.get(key, kind, default) for key, (kind, default) in keys.items()]

    def get(self, key: str, kind: Kind, default: Any) -> Any:
        """A default of None makes the key required."""
        value = self.values.get(key, default)
        if value is None:
            raise self.error(key, f"is missing. It must be {kind.description}")
        if key in self.values and not kind.accepts(value):
            raise self.error(key, f"must be {kind.description}, not {value!r}")
        return value

    def table(self, key: str) -> Table:
        return Table(self.file, self.get(key, TABLE, {}), f"{self.prefix}{key}.")

    def tables(self, key: str) -> list[Table]:
        rows = enumerate(self.get(key, list_of(TABLE), []), 1)
        return [Table(self.file, row, f"{self.prefix}{key}[{number}].") for number, row in rows]


def read_toml(file: Path) -> Table:
    try:
        table = Table(file, tomllib.loads(read_text(file)))
    except tomllib.TOMLDecodeError as error:
        raise GraderError(f"{file} is not valid TOML: {error}") from None
    if table.get("format", INTEGER, None) != FORMAT:
        raise table.error(
            "format", f"is {table.values['format']}, and this kit reads format {FORMAT}"
        )
    return table
