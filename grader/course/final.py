"""From the autograder's score to a final grade. Every report shows the sum made here."""

from __future__ import annotations

import math
from datetime import datetime, timedelta
from typing import NamedTuple

from grader.grading.model.assignment import Assignment, Late
from grader.grading.model.result import rounded


class Adjustment(NamedTuple):
    """What staff have decided about one student. None means that they have not said."""

    days_late: float | None = None
    extension_days: float | None = None
    manual: float | None = None
    override: float | None = None
    excused: bool = False
    comment: str = ""
    seen: bool = False  # Staff have looked, and nothing more needs a look.

    @property
    def tags(self) -> list[tuple[str, str]]:
        """Each decision, and its amount if it has one."""
        amounts = zip(("days late", "extension", "manual points", "override"), self)
        marks = {"excused": self.excused, "comment": self.comment, "seen": self.seen}
        tags = [(name, f"{amount:g}") for name, amount in amounts if amount is not None]
        return tags + [(name, "") for name, given in marks.items() if given]


class Final(NamedTuple):
    points: float | None  # None where there is no grade to give.
    days_late: float = 0
    penalty: float = 0
    sum: str = ""


def days_after(submitted: datetime, due: datetime, policy: Late) -> int:
    """A part of a day counts as a day."""
    over = submitted - due - timedelta(minutes=policy.grace_minutes)
    return max(0, math.ceil(over / timedelta(days=1)))


def in_days(days: float) -> str:
    return "1 day" if days == 1 else f"{days:g} days"


def rate_of(policy: Late) -> str:
    limit = f", up to {policy.max_percent:g}%" if policy.max_percent < 100 else ""
    return f"{policy.percent_per_day:g}% of the total a day{limit}"


def working(
    assignment: Assignment, adjustment: Adjustment, score: float, penalty: float, points: float
) -> str:
    """Return the sum as a student reads it."""
    terms, afterwards = [f"{score} from the checks"], ""
    if assignment.manual_points:
        given = "" if adjustment.manual is not None else " (not given yet)"
        terms.append(f"+ {rounded(adjustment.manual or 0)} graded by hand{given}")
    extension = f"an extension of {in_days(adjustment.extension_days or 0)}"
    if adjustment.days_late and assignment.late.percent_per_day:
        late = f"{in_days(adjustment.days_late)} late"
        if adjustment.extension_days:
            late += f", with {extension}"
        terms.append(f"- {penalty} for {late} ({rate_of(assignment.late)})")
    elif adjustment.extension_days:
        afterwards = f" You had {extension}."
    steps = f"{' '.join(terms)} = " if len(terms) > 1 else ""
    floor = " (never under 0)" if points < 0 else ""
    return f"Final grade: {steps}{max(0, points)} / {assignment.total}{floor}.{afterwards}"


def final_grade(assignment: Assignment, score: float | None, adjustment: Adjustment) -> Final:
    days, total = adjustment.days_late or 0, assignment.total
    if adjustment.excused:
        return Final(None, days, 0, "Excused from this assignment.")
    if adjustment.override is not None:
        points = rounded(adjustment.override)
        return Final(points, days, 0, f"Final grade: {points} / {total}, set by staff.")
    if score is None:
        return Final(None, days)
    policy, extension = assignment.late, adjustment.extension_days or 0
    charged = max(0, math.ceil(round(days - extension, 6)))
    penalty = rounded(total * min(policy.max_percent, policy.percent_per_day * charged) / 100)
    points = rounded(score + (adjustment.manual or 0) - penalty)
    text = working(assignment, adjustment, score, penalty, points)
    return Final(max(0, points), days, penalty, text)
