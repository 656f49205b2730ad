"""Read a TOML file, naming any key that is unknown, missing or wrong."""

from __future__ import annotations

import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from grader.grading.model.errors import GraderError
from grader.grading.source.files import read_text

FORMAT = 1


class Expectation(NamedTuple):
    """What a setting's value must be."""

    description: str
    accepts: Callable[[Any], object]


def number(least: float, most: float, whole: bool = False) -> Expectation:
    types = (int,) if whole else (int, float)
    description = f"a {'whole ' if whole else ''}number from {least} to {most}"
    return Expectation(description, lambda value: type(value) in types and least <= value <= most)


def one_of(*choices: str) -> Expectation:
    return Expectation("one of " + ", ".join(choices), lambda value: value in choices)


def list_of(expected: Expectation) -> Expectation:
    return Expectation(
        f"a list in which each item is {expected.description}",
        lambda value: isinstance(value, list) and all(map(expected.accepts, value)),
    )


TEXT = Expectation("text in quotes", lambda value: isinstance(value, str) and value.strip())
FLAG = Expectation("true or false", lambda value: isinstance(value, bool))
INTEGER = Expectation("a whole number", lambda value: type(value) is int)
TABLE = Expectation("a table", lambda value: isinstance(value, dict))


class Table:
    def __init__(self, file: Path, values: dict[str, Any], prefix: str = "") -> None:
        self.file, self.values, self.prefix = file, values, prefix

    def error(self, key: str, problem: str) -> GraderError:
        return GraderError(f"{self.file}: {self.prefix}{key} {problem}")

    def read(self, keys: Mapping[str, Expectation], *required: str) -> dict[str, Any]:
        """Return the values that are there, once each is as expected. No other key may be there."""
        for key in self.values:
            if key not in keys:
                raise self.error(key, f"is not a setting. The settings here are {', '.join(keys)}")
        present = [key for key in keys if key in self.values or key in required]
        return {key: self.get(key, keys[key]) for key in present}

    def get(self, key: str, expected: Expectation, default: Any = None) -> Any:
        """With no default, the key is required."""
        value = self.values.get(key, default)
        if value is None:
            raise self.error(key, f"is missing. It must be {expected.description}")
        if key in self.values and not expected.accepts(value):
            raise self.error(key, f"must be {expected.description}, not {value!r}")
        return value

    def table(self, key: str) -> Table:
        return Table(self.file, self.get(key, TABLE, {}), f"{self.prefix}{key}.")

    def tables(self, key: str) -> list[Table]:
        rows = enumerate(self.get(key, list_of(TABLE), []), 1)
        return [Table(self.file, row, f"{self.prefix}{key}[{number}].") for number, row in rows]


def read_toml(file: Path, newest: int = FORMAT) -> Table:
    try:
        table = Table(file, tomllib.loads(read_text(file)))
    except tomllib.TOMLDecodeError as error:
        raise GraderError(f"{file} is not valid TOML: {error}") from None
    if not 1 <= table.get("format", INTEGER) <= newest:
        given = table.values["format"]
        raise table.error("format", f"is {given}, and this kit reads format {newest}")
    return table
