"""How far a result is from the right one: 0 if it is right, and up to 1."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from grader.grading.sandbox.values import (
    compared_lines,
    matches,
    same_file,
    same_output,
)

if TYPE_CHECKING:
    pass

CRASHED, ENDLESS = 0.9, 1.0  # As distances.


def value_distance(value: Any, wanted: Any, tolerance: float, exact_types: bool) -> float:
    if matches(value, wanted, tolerance, exact_types):
        return 0
    if type(value) is not type(wanted):
        return 0.8
    if type(wanted) in (list, tuple, str) and value == wanted[::-1]:
        return 0.3
    return 0.5 if hasattr(wanted, "__len__") and len(value) == len(wanted) else 0.6


def output_distance(printed: str, expected: str, ignore_whitespace: bool) -> float:
    if same_output(expected, printed, ignore_whitespace):
        return 0
    given, wanted = (compared_lines(text, ignore_whitespace) for text in (printed, expected))
    missing = len(set(wanted) - set(given))
    return 0.3 + 0.5 * (missing + min(abs(len(given) - len(wanted)), 3)) / (len(wanted) + 3)


def file_distance(got: bytes | None, wanted: bytes, ignore_whitespace: bool) -> float:
    if got is None:
        return 0.85
    if same_file(wanted, got, ignore_whitespace):
        return 0
    return max(0.3, output_distance(got.decode("latin-1"), wanted.decode("latin-1"), False))
