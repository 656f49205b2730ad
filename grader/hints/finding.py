"""A finding: one named mistake."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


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
