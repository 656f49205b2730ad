"""A course site's list of students, and the file of grades that is made from it."""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple, Protocol

from grader.course.gradebook import Row
from grader.course.handin import Download, Handin


class Filled(NamedTuple):
    csv: bytes
    remarks: list[str]


class Roster(Protocol):
    import_file: str

    @property
    def ids(self) -> Container[str]:
        """The IDs by which a Canvas download may name its files."""

    def matched(self, download: Download) -> list[Handin]:
        """Return the handins with the roster's names, and an empty one for each who is absent."""

    def fill(self, rows: list[Row]) -> Filled:
        """Return the file to import. Whoever has no grade is left out of it."""


def absentee(name: str, identifier: str) -> Handin:
    return Handin(name, identifier, False, [], [], listed_as=name, absent=True)
