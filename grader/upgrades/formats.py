"""Recognise the settings and the folders of earlier releases. Nothing here runs anything."""

from __future__ import annotations

from pathlib import Path
from typing import Any
from zlib import crc32

from grader.authoring.secrecy.observed import NAME as OBSERVED
from grader.authoring.tables import read_toml
from grader.grading.model.assignment import Assignment
from grader.grading.suite.files import DOCTESTS, INNER, digest_of_tests

# Each only kept a way to score that was wrong. They still load, and do nothing.
RETIRED = {
    "output": ["aligned_lines", "inferred"],
    "checking": ["fresh_calls"],
    "tests": ["pytest", "bare_asserts"],
    "fairness": ["whole_numbers"],
    "limits": ["repeat_seconds"],
}
RETIRED_IN_A_TEST = ["after", "inside"]


def drop(table: Any, keys: list[str]) -> None:
    """A table of the wrong type is left for the reader to name."""
    for key in keys if isinstance(table, dict) else ():
        table.pop(key, None)


def upgrade_settings(settings: dict[str, Any]) -> None:
    """For the tables of assignment.toml, and the same ones in assignment.json."""
    for name, keys in RETIRED.items():
        drop(settings.get(name), keys)
    functions = settings.get("functions", [])
    for function in functions.values() if isinstance(functions, dict) else functions:
        drop(function, ["inferred"])
        rows = function.get("tests") if isinstance(function, dict) else None
        for row in rows if isinstance(rows, list) else ():
            drop(row, RETIRED_IN_A_TEST)


def has_old_digest(recorded: str, texts: dict[str, str]) -> bool:
    """A digest of eight digits covered doctests in a form that is gone, so those go unchecked."""
    if len(recorded) != 8:  # The doctests of a class within a class were once passed over.
        return recorded == digest_of_tests({n: t for n, t in texts.items() if INNER not in n})
    has_doctests = any(name.endswith(DOCTESTS) for name in texts)
    return has_doctests or recorded == f"{crc32(repr(sorted(texts.items())).encode()):08x}"


def has_old_ledger(folder: Path) -> bool:
    """Under format 1 of strengthen.toml, checks were added without a question."""
    ledger = folder / "strengthen.toml"
    return ledger.exists() and read_toml(ledger, newest=2).values["format"] == 1


def lacks_recordings(folder: Path, assignment: Assignment) -> bool:
    """Return whether an earlier release wrote any of a lab's folder."""
    return has_old_ledger(folder) or not (folder / OBSERVED).exists() or not assignment.clock
