"""The one kind of change to a student's file. Mends, repairs and mutants are all made of it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Edit(NamedTuple):
    """Lines `first` to `last` become `lines`. To insert, `last` is one less than `first`."""

    first: int
    last: int
    lines: Sequence[str]
    kind: str = ""  # The slip or the mistake that it undoes.
    cost: float = 0  # From about 1, for one that beginners make daily, to 3 for a rare one.
    shown: int = 0  # The line to show the student, if not the first.
    change: tuple[str, str] | None = None  # The text taken out and put in, within a line.

    @property
    def line(self) -> int:
        return self.shown or self.first

    def applied(self, lines: Sequence[str], offset: int = 0) -> list[str]:
        """`lines` starts `offset` lines into the file."""
        return [*lines[: self.first - 1 - offset], *self.lines, *lines[self.last - offset :]]


class Draft(NamedTuple):
    """An edited copy of a file, which remembers where each of its lines came from."""

    lines: tuple[str, ...]
    origins: tuple[int, ...]  # For each line, its number in the file as handed in.

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def origin(self, line: int) -> int:
        return self.origins[max(0, min(line, len(self.origins)) - 1)] if self.origins else 1

    def edited(self, edit: Edit) -> Draft:
        """A new line counts as the one above it."""
        first, last, lines = edit[:3]
        new = [self.origin(min(first + index, last)) for index in range(len(lines))]
        origins = (*self.origins[: first - 1], *new, *self.origins[last:])
        return Draft(tuple(edit.applied(self.lines)), origins)


def draft_of(text: str) -> Draft:
    lines = text.split("\n")
    return Draft(tuple(lines), tuple(range(1, len(lines) + 1)))


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
