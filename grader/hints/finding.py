"""A finding: one named mistake."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

LONGEST_QUOTE = 140


class Finding(NamedTuple):
    """Only `example`, `picture` and `command` may hold a case's input or what a program printed.

    That rule is what makes `concealed` enough for a hidden case.
    """

    code: str
    title: str
    advice: str = ""
    example: str = ""
    picture: str = ""
    command: str = ""
    file: str | None = None
    line: int | None = None
    cause: str = ""  # Tells apart two different mistakes that have the same code.
    hidden: bool = False
    lines: Sequence[int] = ()  # Every line with this mistake, where there are several.

    @property
    def message(self) -> str:
        return f"{self.title}. {self.advice}".strip()

    def concealed(self) -> Finding:
        """Return what may be said of this mistake when only a hidden check shows it."""
        return self._replace(example="", picture="", command="", hidden=True)


def visible(text: str) -> str:
    """Return text with control characters spelled out, so that it cannot steer a terminal."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def clip(text: str, longest: int = LONGEST_QUOTE) -> str:
    """Return text as one short, visible line."""
    shown = visible(text[:longest]).replace("\n", "\\n")
    return shown if len(text) <= longest else f"{shown}... ({len(text)} characters)"


def shared_start(one: str, other: str) -> int:
    """Return how many characters two texts start with in common."""
    differing = (index for index, (a, b) in enumerate(zip(one, other)) if a != b)
    return next(differing, min(len(one), len(other)))


def contrast(expected: str, actual: str) -> str:
    """Return two labelled lines, cut so that their first difference is in view."""
    same = shared_start(expected, actual)
    if same > LONGEST_QUOTE - 20:
        expected, actual = "..." + expected[same - 40 :], "..." + actual[same - 40 :]
    return f"expected  {clip(expected)}\nyou gave  {clip(actual)}"


def counted(number: int, noun: str) -> str:
    """Return "1 line" or "2 lines"."""
    return f"{number} {noun}" + ("" if number == 1 else "s")


def listed(items: Iterable[object]) -> str:
    """Return "a, b and c"."""
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last
