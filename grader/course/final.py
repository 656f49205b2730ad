"""From the autograder's score to a final grade. Every report shows the sum made here."""

from __future__ import annotations

import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from grader.grading.model.assignment import Assignment, Late
from grader.grading.model.result import rounded
from grader.grading.text import listed

MANUAL, DAYS = "manual points", "days late"
MOST_TOTALS = 2  # A grade of more than this many times the total is a typing mistake.


class Decisions(NamedTuple):
    """What staff have decided about one student. None means that they have not said."""

    days_late: float | None = None
    extension_days: float | None = None
    manual: float | None = None
    adjustment: float | None = None  # Points added, or taken off.
    override: float | None = None
    excused: bool = False
    comment: str = ""
    seen: bool = False  # Staff have looked, and nothing more needs a look.

    @property
    def tags(self) -> list[tuple[str, str]]:
        """Each decision, and its amount if it has one."""
        amounts = {
            "days late": self.days_late,
            "extension": self.extension_days,
            "manual points": self.manual,
            "adjustment": self.adjustment,
            "override": self.override,
        }
        marks = {"excused": self.excused, "comment": self.comment, "seen": self.seen}
        tags = [(name, f"{amount:g}") for name, amount in amounts.items() if amount is not None]
        return tags + [(name, "") for name, given in marks.items() if given]

    @property
    def fix_the_grade(self) -> bool:
        """Whether the score and the days late no longer count."""
        return self.excused or self.override is not None


class Final(NamedTuple):
    points: float | None  # None where there is no grade to give.
    days_late: float = 0
    penalty: float = 0
    sum: str = ""
    lacks: Sequence[str] = ()  # What staff must still give, before the grade is final.


def days_after(submitted: datetime, due: datetime, policy: Late) -> int:
    """A part of a day counts as a day."""
    over = submitted - due - timedelta(minutes=policy.grace_minutes)
    return max(0, math.ceil(over / timedelta(days=1)))


def in_days(days: float) -> str:
    return "1 day" if days == 1 else f"{days:g} days"


def rate_of(policy: Late) -> str:
    limit = f", up to {policy.max_percent:g}%" if policy.max_percent < 100 else ""
    return f"{policy.percent_per_day:g}% of the total a day{limit}"


def terms_of(assignment: Assignment, decided: Decisions, score: float, penalty: float) -> list[str]:
    terms = [f"{score} from the checks"]
    if decided.manual is not None and assignment.manual_points:
        terms.append(f"+ {rounded(decided.manual)} graded by hand")
    if points := rounded(decided.adjustment or 0):
        terms.append(
            f"+ {points} added by staff" if points > 0 else f"- {-points} taken off by staff"
        )
    if penalty:
        late = f"{in_days(decided.days_late or 0)} late"
        if decided.extension_days:
            late += f", with an extension of {in_days(decided.extension_days)}"
        terms.append(f"- {penalty} for {late} ({rate_of(assignment.late)})")
    return terms


def working(assignment: Assignment, decided: Decisions, score: float, final: Final) -> str:
    """Return the sum as a student reads it."""
    terms = terms_of(assignment, decided, score, final.penalty)
    steps = f"{' '.join(terms)} = " if terms[1:] else ""
    name = "Grade so far" if final.lacks else "Final grade"
    floor = " (never under 0)" if terms[1:] and not final.points else ""
    text = f"{name}: {steps}{final.points} / {assignment.total}{floor}."
    if decided.extension_days and not final.penalty:
        text += f" You had an extension of {in_days(decided.extension_days)}."
    if final.lacks:
        text += f" Staff have yet to enter your {listed(final.lacks)}."
    return text


def late_penalty(assignment: Assignment, decided: Decisions) -> float:
    policy, days = assignment.late, (decided.days_late or 0) - (decided.extension_days or 0)
    charged = max(0, math.ceil(round(days, 6)))
    percent = min(policy.max_percent, policy.percent_per_day * charged)
    return rounded(assignment.total * percent / 100)


def final_grade(
    assignment: Assignment, score: float | None, decided: Decisions, late: bool = False
) -> Final:
    """`late` is what the course site says. The class page makes the same sum, in decisions.js."""
    days = decided.days_late or 0
    if decided.excused:
        return Final(None, days, 0, "Excused from this assignment.")
    if decided.override is not None:
        points = rounded(decided.override)
        return Final(points, days, 0, f"Final grade: {points} / {assignment.total}, set by staff.")
    if score is None:
        return Final(None, days)
    lacks = [MANUAL] if assignment.manual_points and decided.manual is None else []
    if late and decided.days_late is None and assignment.late.percent_per_day:
        lacks.append(DAYS)
    penalty = late_penalty(assignment, decided)
    points = rounded(score + (decided.manual or 0) + (decided.adjustment or 0) - penalty)
    final = Final(max(0, points), days, penalty, lacks=lacks)
    return final._replace(sum=working(assignment, decided, score, final))
