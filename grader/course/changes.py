"""What has changed since the last run, in the final grades and in the file to import."""

from collections.abc import Iterator

from grader.course.gradebook import Roster, Row, numbered
from grader.course.tables import Record, as_cell, records_in


def move(who: str, before: str, now: str) -> str:
    return f"{who}: {before or 'no grade'} -> {now or 'no grade'}"


def final_moves(earlier: list[Record], rows: list[Row]) -> Iterator[str]:
    """Students are matched by ID, since a name may have changed."""
    records = dict(zip(numbered(record["id"] for record in earlier), earlier))
    for key, row in zip(numbered(as_cell(row.handin.id) for row in rows), rows):
        before, now = records.pop(key, {"final": ""})["final"], as_cell(row.shown_final)
        if before != now:
            yield move(f"{row.handin.name} ({row.handin.id})", before, now)
    for record in records.values():
        if record["final"]:
            yield move(f"{record['student']} ({record['id']})", record["final"], "")


def import_moves(roster: Roster, earlier: str, filled: str) -> Iterator[str]:
    """What is imported also moves with the total, and with what the column is worth."""
    before, now = (roster.grades_in(records_in(text)) for text in (earlier, filled))
    for who in now | before:
        if before.get(who) != now.get(who):
            yield move(who, before.get(who, ""), now.get(who, ""))
