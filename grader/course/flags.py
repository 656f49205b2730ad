"""The reasons for staff to look at a student, and what settles each."""

from collections.abc import Iterable

from grader.course.final import Decisions

FAULT, UNGRADABLE, ABSENT = "grader fault", "nothing gradable", "handed in nothing"
NOT_ON_ROSTER, OVER_TOTAL = "not on the roster", "over the total"
MISSING, SWAPPED, NO_TESTS = "missing file", "program and tests swapped", "empty test file"
RENAMED, ONE_EDIT, SIMILAR = "renamed or ignored file", "one edit from a higher score", "similar"
LATE, DAYS_UNKNOWN, NO_MANUAL = "late", "days late unknown", "no manual points yet"
NO_TIME, DRAFT, ODD_STATUS = "time unreadable", "draft", "status not understood"

# First what leaves a student with no grade, then with a wrong one, and last what is routine.
# Those in quotes are raised by grading, and are in the JSON result.
GRAVEST_FIRST = [
    *(FAULT, NOT_ON_ROSTER, UNGRADABLE, ABSENT),
    *("hard-coded answers", SIMILAR),
    *(OVER_TOTAL, MISSING, "checks not run", DAYS_UNKNOWN, DRAFT, NO_TIME, ODD_STATUS),
    *(ONE_EDIT, "newer Python", "other random draws", "verdict in own words"),
    *("near the time limit", SWAPPED, NO_TESTS, RENAMED),
    *("mended slips", LATE, NO_MANUAL),
]
ABOUT_TIME = {LATE, DAYS_UNKNOWN, NO_TIME, ODD_STATUS}
# Looking does not supply a number that the grade still lacks.
OUTLAST_SEEN = {FAULT, NO_MANUAL, DAYS_UNKNOWN}
# An override may be mistyped, and it cannot be imported for somebody whom the site does not know.
OUTLAST_OVERRIDE = {OVER_TOTAL, NOT_ON_ROSTER}


def gravest_first(flags: Iterable[str]) -> list[str]:
    return sorted(flags, key=GRAVEST_FIRST.index)


def unsettled(flags: Iterable[str], decided: Decisions) -> list[str]:
    left = set(flags)
    if decided.fix_the_grade:
        left &= OUTLAST_OVERRIDE
    if decided.days_late is not None or (decided.extension_days and DAYS_UNKNOWN not in left):
        left -= ABOUT_TIME
    if decided.seen:
        left &= OUTLAST_SEEN
    return gravest_first(left)
