"""Bring what an earlier release stored up to date, as it loads. Nothing else knows of the past."""

from __future__ import annotations

from grader.upgrades.assignment_json import unmarked, as_example, upgraded_suite, upgrade_json
from grader.grading.suite.files import digest_of_tests
import ast
import hashlib
import re
from collections.abc import Iterator
from typing import Any
from zlib import crc32

from grader.grading.source.parsing import called_name, parsed, strings_in
from grader.grading.suite.doctests import doctest_file, example_text
from grader.grading.suite.files import DOCTESTS, INNER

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








