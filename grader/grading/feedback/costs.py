"""Share the lost points among the findings, and put those in the order in which to fix them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import IntEnum, auto

from grader.grading.feedback.progress import NOT_STARTED
from grader.grading.model.assignment import Assignment
from grader.grading.model.finding import Code, Finding
from grader.grading.model.result import TINY, Mark, rounded
from grader.grading.score.marks import Losses, losses_in

# Mistakes that cost a case only its points for exact output.
LAYOUT = {"prompt", "extra-output", "trailing-space", "blank-line", "wording", "no-strip"}
# While the program has one of these, nothing else that the student tries can work.
FIX_FIRST = ("missing-file", "syntax-error", "bad-import")
CAN_WAIT = ("not-run", "no-main-guard", "wrong-test", "too-few-tests", "weak-tests")


class Stage(IntEnum):
    STOPS_IT = auto()
    MISTAKE = auto()
    UNWRITTEN = auto()
    WRONG_TEST = auto()
    CAN_WAIT = auto()


def is_layout(finding: Finding) -> bool:
    """A finding may say otherwise than its code does."""
    return bool(finding.facts.get("layout", finding.code in LAYOUT))


def claimants(
    check: Mark, findings: list[Finding], groups: dict[str, str], tests_file: str
) -> list[int]:
    """Return the findings that explain a check or, if none names it, the one likeliest to."""
    named = [index for index, finding in enumerate(findings) if check.name in finding.checks]

    if check.skipped:
        return [index for index in named if findings[index].code == "not-run"]

    def likelihood(index: int) -> tuple[bool, bool, bool, int]:
        finding = findings[index]
        about_tests = finding.file == tests_file and finding.code != "banned-construct"
        same_group = sum(groups.get(name) == check.group for name in finding.checks)
        return (
            not finding.mended or bool(finding.remarks),
            about_tests == (check.group == "tests"),
            same_group > 0 and not is_layout(finding),
            same_group,
        )

    return named or [max(range(len(findings)), key=likelihood)]


def shares_of(lost: float, exact: float, name: str, owners: dict[int, Finding]) -> dict[int, float]:
    """Layout takes the exact points, a proved edit what it won back, and the others the rest."""
    layout = [index for index, finding in owners.items() if is_layout(finding)]
    others = [index for index in owners if index not in layout]
    for_layout = min(lost, exact) if others else lost
    shares = {index: for_layout / len(layout) for index in layout}
    for index in others:
        shares[index] = min(owners[index].costs.get(name, 0), lost - sum(shares.values()))
    left, takers = lost - sum(shares.values()), [i for i in others if not owners[i].fix] or others
    return shares | {index: shares[index] + left / len(takers) for index in takers}


def charged(findings: list[Finding], checks: list[Mark], assignment: Assignment) -> list[Finding]:
    """Give each loss to the findings that explain it. Each then lists only checks that lost."""
    named = {check.name: check for check in checks}
    groups = {name: check.group for name, check in named.items()}
    exact = assignment.output.exact_points / (len(assignment.cases) or 1)
    costs: list[Losses] = [{} for _ in findings]
    for name, lost in losses_in(checks).items():
        indexes = claimants(named[name], findings, groups, assignment.tests.file)
        owners = {index: findings[index] for index in indexes}
        for_layout = exact if groups[name] == "output" else 0
        for index, share in shares_of(lost, for_layout, name, owners).items():
            costs[index][name] = share
    return [
        finding._replace(points=sum(own.values()), checks=list(own), costs=own)
        for finding, own in zip(findings, costs)
    ]


def in_cents(findings: list[Finding], total: float) -> list[Finding]:
    """Round each cost. What that leaves over goes to the largest of those that were not round."""
    costs = [rounded(finding.points) for finding in findings]
    if costs:
        rough = [n for n, cost in enumerate(costs) if abs(cost - findings[n].points) > TINY]
        largest = max(rough or range(len(costs)), key=costs.__getitem__)
        costs[largest] = rounded(costs[largest] + total - sum(costs))
    return [finding._replace(points=cost) for finding, cost in zip(findings, costs)]


def has_points_from(finding: Finding, checks: Sequence[str]) -> bool:
    return any(finding.costs.get(name, 0) > TINY for name in checks)


def depends(index: int, other: int, findings: Sequence[Finding]) -> bool:
    """Return whether some of one finding's points come back only with another fixed as well.

    Proved findings are in the order of their edits, each tried with only the earlier ones made.
    """
    one, two = findings[index], findings[other]
    if index == other or not has_points_from(one, two.checks):
        return False
    if is_layout(one) or is_layout(two):
        return is_layout(one)
    return not one.fix or (bool(two.fix) and other < index)


def stage_of(finding: Finding, tests_file: str) -> Stage:
    stops = finding.code in FIX_FIRST and (finding.file != tests_file or finding.form == "unusable")
    if stops or finding.mended or finding.form == "never called":
        return Stage.STOPS_IT
    if finding.code in CAN_WAIT or finding.file == tests_file:
        return Stage.WRONG_TEST if finding.code == "wrong-test" else Stage.CAN_WAIT
    if finding.code in NOT_STARTED and finding.form not in ("misnamed", "file"):
        return Stage.UNWRITTEN
    return Stage.MISTAKE


def ranked(findings: list[Finding], codes: dict[str, Code], tests_file: str) -> list[int]:
    """Return their indexes. The dearest mistake comes first, but the smallest unwritten part."""
    stages = [stage_of(finding, tests_file) for finding in findings]

    def rank(index: int) -> tuple[int, float, int]:
        points, unwritten = findings[index].points, stages[index] == Stage.UNWRITTEN
        return (
            stages[index],
            round(points, 1) if unwritten else -points,
            codes[findings[index].code].rank,
        )

    def waits(index: int, other: int) -> bool:
        one = findings[index]
        if stages[index] == Stage.MISTAKE and stages[other] == Stage.UNWRITTEN:
            of_the_program = one.function in ("", "main") and one.code != "banned-construct"
            return of_the_program or depends(index, other, findings)
        needs_it = depends(index, other, findings) and not depends(other, index, findings)
        return needs_it and stages[index] >= stages[other]

    waiting, order = sorted(range(len(findings)), key=rank), []
    while waiting:
        ready = (index for index in waiting if not any(waits(index, other) for other in waiting))
        order.append(next(ready, waiting[0]))
        waiting.remove(order[-1])
    return order


def with_needs(findings: list[Finding], order: list[int]) -> Iterator[Finding]:
    """Yield them in that order. One with no points of its own says which finding has them."""
    for index in order:
        finding, numbered = findings[index], enumerate(order, 1)
        if finding.points:
            needs = [number for number, other in numbered if depends(index, other, findings)]
        else:
            needs = [n for n, other in numbered if has_points_from(findings[other], finding.checks)]
        yield finding._replace(needs=needs)
