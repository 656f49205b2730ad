"""An edited copy of a file, which remembers where each of its lines came from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Draft(NamedTuple):
    lines: tuple[str, ...]
    origins: tuple[int, ...]  # For each line, its number in the file as handed in.

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def origin(self, line: int) -> int:
        return self.origins[max(0, min(line, len(self.origins)) - 1)] if self.origins else 1

    def replaced(self, first: int, last: int, lines: Sequence[str]) -> Draft:
        """Return it with lines `first` to `last` replaced. A new line counts as the one above."""
        origins = tuple(self.origin(min(first + index, last)) for index in range(len(lines)))
        return Draft(
            (*self.lines[: first - 1], *lines, *self.lines[last:]),
            (*self.origins[: first - 1], *origins, *self.origins[last:]),
        )


def draft_of(text: str) -> Draft:
    lines = text.split("\n")
    return Draft(tuple(lines), tuple(range(1, len(lines) + 1)))
