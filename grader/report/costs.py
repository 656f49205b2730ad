"""Share the lost points among the findings, so that they add up."""

from __future__ import annotations

from grader.model.assignment import Assignment
from grader.model.finding import Finding
from grader.model.result import Mark, rounded
from grader.score.marks import Losses

# Mistakes that cost a case only its points for exact output.
LAYOUT = {"prompt", "extra-output", "trailing-space", "blank-line", "wording", "no-strip"}


def claimants(
    check: Mark, findings: list[Finding], groups: dict[str, str], tests_file: str
) -> list[int]:
    """Return the findings that explain a check or, if none names it, the one likeliest to."""
    named = [index for index, finding in enumerate(findings) if check.name in finding.checks]

    def likelihood(index: int) -> tuple[bool, bool, bool, int]:
        finding = findings[index]
        about_tests = finding.file == tests_file and finding.code != "banned-construct"
        same_group = sum(groups.get(name) == check.group for name in finding.checks)
        return (
            not finding.mended or bool(finding.remarks),
            about_tests == (check.group == "tests"),
            same_group > 0 and finding.code not in LAYOUT,
            same_group,
        )

    return named or [max(range(len(findings)), key=likelihood)]


def charged(
    findings: list[Finding], losses: Losses, checks: list[Mark], assignment: Assignment
) -> list[Finding]:
    """Add these losses to the findings that explain them. Each lists only checks that it cost."""
    named = {check.name: check for check in checks}
    groups = {name: check.group for name, check in named.items()}
    exact = assignment.output.exact_points / (len(assignment.cases) or 1)
    shares: list[Losses] = [{} for _ in findings]
    for name, lost in losses.items():
        owners = claimants(named[name], findings, groups, assignment.tests.file)
        layout = [index for index in owners if findings[index].code in LAYOUT]
        others = [index for index in owners if index not in layout]
        for_layout = lost if layout else 0.0
        if layout and others:
            for_layout = min(lost, exact) if groups[name] == "output" else 0.0
        for index in owners:
            share = (
                for_layout / len(layout) if index in layout else (lost - for_layout) / len(others)
            )
            shares[index][name] = share
    return [
        finding._replace(points=finding.points + sum(share.values()), checks=list(share))
        for finding, share in zip(findings, shares)
    ]


def in_cents(findings: list[Finding], total: float) -> list[Finding]:
    """Round each cost. What rounding leaves over goes to the largest."""
    costs = [rounded(finding.points) for finding in findings]
    if costs:
        largest = costs.index(max(costs))
        costs[largest] = rounded(costs[largest] + total - sum(costs))
    return [finding._replace(points=cost) for finding, cost in zip(findings, costs)]
