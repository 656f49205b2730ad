"""Values and output in a form that can be sent to the grader, and what makes two the same."""

from __future__ import annotations

import re
from contextlib import suppress
from math import isclose
from typing import Any

FLOAT = re.compile(r"-?(?<![\d.])(?:\d+(?:\.\d+)?e[-+]\d+|\d+\.\d+)(?!\.?\d)")
ADDRESS = re.compile(r"<(?:[\w<>]+\.)*(\w+) object at 0x\w+>")
NOISE = 1e-14  # How much of a float the order of a few operations can change.
LONGEST_LITERAL = 100_000
LONGEST_SHOWN = 2000
DEEPEST = 20
LARGEST_INTEGER = 10**4000  # Python refuses to print one much longer.


def plain(value: Any, depth: int = 0) -> Any:
    """Return a copy made only of Python's own types, or raise ValueError."""
    kind = type(value)
    if value is None or kind in (bool, str, bytes):
        return value
    if kind is int and abs(value) < LARGEST_INTEGER:
        return value
    if kind in (float, complex) and abs(value) < float("inf"):
        return value
    if depth < DEEPEST and isinstance(value, dict):
        return {plain(key, depth + 1): plain(item, depth + 1) for key, item in value.items()}
    for container in (list, tuple, set):
        if depth < DEEPEST and isinstance(value, container) and len(value) < LONGEST_LITERAL:
            return container(plain(item, depth + 1) for item in value)
    raise ValueError("not a literal")


def literal(value: Any) -> str:
    """Return the value as source text, or nothing if it is too large or has no such form."""
    try:
        text = ascii(plain(value))
    except Exception:  # A class of the student's own may raise anything as it is read.
        return ""
    return text if len(text) <= LONGEST_LITERAL else ""


def shown(value: Any) -> str:
    """An object that cannot show itself goes by its class, since its address differs each time."""
    text = f"<a {type(value).__name__} object>"
    if type(value).__name__ not in ("generator", "function"):
        with suppress(Exception):
            text = ADDRESS.sub(r"<a \1 object>", str.__str__(repr(value))[:LONGEST_SHOWN])
    return text


def same_types(value: Any, wanted: Any) -> bool:
    if type(value) is not type(wanted):
        return False
    if isinstance(wanted, dict):
        return all(same_types(value[key], wanted[key]) for key in wanted if key in value)
    return not isinstance(wanted, (list, tuple)) or all(map(same_types, value, wanted))


def matches(value: Any, wanted: Any, tolerance: float, exact_types: bool = False) -> bool:
    """Return whether two values are equal, with floats allowed to differ by the tolerance."""
    if exact_types and not same_types(value, wanted):
        return False
    if not tolerance:
        return bool(value == wanted)
    if isinstance(value, (int, float)) and isinstance(wanted, float):
        return abs(value) < 1e308 and abs(value - wanted) <= tolerance
    if isinstance(wanted, dict) and isinstance(value, dict):
        same_keys = value.keys() == wanted.keys()
        return same_keys and all(matches(value[key], wanted[key], tolerance) for key in wanted)
    if isinstance(wanted, (list, tuple)) and isinstance(value, type(wanted)):
        same_length = len(value) == len(wanted)
        return same_length and all(matches(a, b, tolerance) for a, b in zip(value, wanted))
    return bool(value == wanted)


def compared_lines(text: str, ignore_whitespace: bool) -> list[str]:
    """Return what `diff` compares, or `diff -wB`."""
    lines = text.replace("\r\n", "\n").split("\n")
    if ignore_whitespace:
        return ["".join(line.split()) for line in lines if line.strip()]
    return lines


def same_output(expected: str, actual: str, ignore_whitespace: bool) -> bool:
    """An editor may have dropped the expected file's last line break, which print() cannot."""
    wanted, given = (compared_lines(text, ignore_whitespace) for text in (expected, actual))
    return given == wanted or (given == [*wanted, ""] and not expected.endswith("\n"))


def with_floats_of(expected: str, actual: str, tolerance: float) -> str:
    """Spell each float as the expected one in its place, if it is as near and as it is written."""
    wanted = iter(FLOAT.findall(expected))

    def respelt(found: re.Match[str]) -> str:
        ours, theirs = next(wanted, found[0]), found[0]
        unformatted = all(repr(float(text)) == text for text in (ours, theirs))
        same_form = unformatted or len(ours.partition(".")[2]) == len(theirs.partition(".")[2])
        allowed = tolerance * 1.000001 + NOISE
        near = isclose(float(ours), float(theirs), rel_tol=NOISE, abs_tol=allowed)
        return ours if same_form and near else theirs

    return FLOAT.sub(respelt, actual)


def text_in(content: bytes) -> str | None:
    """Return a file's text, or None if it is binary."""
    text = content.decode(errors="replace")
    return None if "\0" in text or "\ufffd" in text else text.replace("\r\n", "\n")


def same_file(wanted: bytes, got: bytes, ignore_whitespace: bool) -> bool:
    """Text may have either line ending, as the student's own machine would decide."""
    expected, actual = text_in(wanted), text_in(got)
    if expected is None or actual is None:
        return wanted == got
    return compared_lines(expected, ignore_whitespace) == compared_lines(actual, ignore_whitespace)


def agree(one: tuple[str, str, int], other: tuple[str, str, int], tolerance: float) -> bool:
    """Compare two outcomes of exploring. Where an error is raised does not matter."""
    if one == other or not one[0] == other[0] == "gives":
        return one[:2] == other[:2]
    from ast import literal_eval

    try:
        return matches(literal_eval(one[1]), literal_eval(other[1]), tolerance)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return False
