"""Keep each row of the settings with its test, when the tests are edited.

An assert or a row of parameters is named by its position, so its id may now be another's.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grader.authoring.secrecy.observed import Observed, digest_of
from grader.authoring.secrecy.values import SharedValues
from grader.authoring.tests.reading import Suites
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Test
from grader.upgrades.formats import has_old_digest

UNKNOWN = ("", "")


class Row(NamedTuple):
    test: Test
    code: str  # These two are digests, or empty where they are not known.
    values: str


def fingerprints(assignment: Assignment, tests: Sequence[Test]) -> dict[str, tuple[str, str]]:
    taken = SharedValues(assignment, [test.id for test in tests]).taken
    digests = {}
    for test in tests:
        values = sorted(repr(node.value) for node in taken[test.id])
        digests[test.id] = digest_of(test.code), digest_of(values) if values else ""
    return digests


def list_of(test: Test) -> str:
    """Return the function or the script among whose parts it is numbered, or else its own id."""
    return re.sub(r"(__| )\d+$", "", test.id)


def rows_for(now: Row, rows: list[Row]) -> list[Row]:
    """Return the rows that a test had: those of its content, or else the one of its name."""
    same_values = [row for row in rows if row.values == now.values]
    found = [row for row in same_values if row.code == now.code]
    if not found and now.values:
        found = same_values
    if list_of(now.test) == now.test.id:
        found += [row for row in rows if row.test.id == now.test.id]
    return sorted(found, key=lambda row: row.test.id != now.test.id)


class Followed(NamedTuple):
    rows: dict[str, Test]  # By the test's present id.
    doubtful: list[str]  # Hidden, since each may be a hidden test that was edited.
    lost: dict[str, Sequence[str]]  # The hidden tests that were not found.
    renamed: dict[str, str]  # The present id, by the old.


def followed(rows: list[Row], tests: list[Row]) -> Followed:
    found = {now.test.id: rows_for(now, rows) for now in tests}
    claimed = {(row.test.id, row.code) for own in found.values() for row in own}
    unclaimed = {row.test.id: row for row in rows if (row.test.id, row.code) not in claimed}
    lost: dict[str, Sequence[str]] = {n: row[1:] for n, row in unclaimed.items() if row.test.hidden}
    all_shown = {list_of(row.test) for row in rows}
    all_shown -= {list_of(row.test) for row in rows if row.test.hidden}
    moved, doubtful, renamed = {}, [], dict[str, str]()
    for test, code, _ in tests:
        own = found[test.id] or ([unclaimed[test.id]] if test.id in unclaimed else [])
        hidden = any(row.test.hidden for row in own)
        if lost and not (hidden or found[test.id] or list_of(test) in all_shown):
            hidden = True
            doubtful.append(test.id)
        # Equal values alone do not make it the same test, with the same function and points.
        same = [row.test for row in own if row.code == code or row.test.id == test.id]
        renamed |= {row.id: test.id for row in same[:1]}
        if own or hidden:
            moved[test.id] = (same[0] if same else Test(""))._replace(id=test.id, hidden=hidden)
    return Followed(moved, doubtful, lost, renamed)


def follow_tests(
    stored: Assignment, now: Suites, tests: list[Test], observed: Observed
) -> Followed:
    """`stored` has the rows, and `now` the files in which these `tests` were found."""
    present, recorded = fingerprints(now.assignment, tests), stored.checking.recorded
    earlier: Mapping[str, Sequence[str]] = {}
    same_ids = present.keys() == {test.id for test in stored.graded_tests}
    if recorded == now.digest or (same_ids and has_old_digest(recorded, now.texts)):
        earlier = present
    if observed.listed == recorded:
        earlier = {**observed.tests, **earlier}
    marked = [test._replace(hidden=test.marked_hidden) for test in stored.graded_tests]
    rows = [Row(test, *earlier.get(test.id, UNKNOWN)) for test in marked]
    rows += [Row(Test(test, hidden=True), *own) for test, own in observed.resting.items()]
    return followed(rows, [Row(test, *present[test.id]) for test in tests])
