"""What one student handed in."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from grader.source.archives import Entry


class Handin(NamedTuple):
    """One row of the gradebook. The members of a group each have one, with the same files."""

    student: str  # As the download names them.
    id: str
    late: bool
    entries: list[Entry]
    notes: list[str]
    submitted: datetime | None = None  # Where the download has true times.
    attachments: Mapping[str, str] = {}  # Canvas's number for each file.
    listed_as: str = ""  # As the roster names them.
    absent: bool = False  # On the roster, but not in the download.
    ignored: Sequence[str] = ()  # Uploads that a later one replaces.
    lateness: str = ""  # How late the course site says it is, in its own words.

    @property
    def name(self) -> str:
        return self.listed_as or self.student

    @property
    def files(self) -> tuple[int, ...]:
        """The same for all the members of a group."""
        return tuple(map(id, self.entries))


class Download(NamedTuple):
    site: str  # Canvas, Moodle, Gradescope, or nothing for a plain folder.
    handins: list[Handin]
