"""Points taken off after the checks. Each is a check that is worth nothing and scores less."""

from __future__ import annotations

from grader.model.result import Check

FROM_THE_PROGRAM = ["functions", "output", "rules", "tests"]


def deducted(checks: list[Check], name: str, points: float, groups: list[str]) -> list[Check]:
    """Take the points from the groups in turn, so that none goes under 0."""
    for group in groups:
        taken = min(points, sum(check.score for check in checks if check.group == group))
        if taken > 1e-9:
            checks = [*checks, Check(name, group, False, False, -taken, 0)]
            points -= taken
    return checks
