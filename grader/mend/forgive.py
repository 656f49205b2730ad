"""Grade a mended copy of a submission, and charge a fixed price for each slip."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy

from grader.mend.mender import MOST_SLIPS, Mender
from grader.mend.slip import NEWER, Slip
from grader.score.marks import FROM_THE_PROGRAM, deducted
from grader.score.scoring import Scored, marked, with_tests


def charge_name(slip: Slip) -> str:
    return f"slip in {slip.file}, line {slip.lines[0]}"


def with_charges(
    scored: Scored, slips: list[Slip], price: float, gained: float, groups: list[str]
) -> Scored:
    """The charges never come to more than the mending gained."""
    checks, total = scored.checks, min(gained, price * min(len(slips), MOST_SLIPS))
    for slip in slips:
        checks = deducted(checks, charge_name(slip), total / len(slips), groups)
    return scored._replace(checks=checks)


def mended_program(plain: Scored, mender: Mender) -> Scored | None:
    """Return the mended program's score without its tests, or None if there is no mend."""
    scored = plain
    if mender.program.broken:
        if not mender.mend_syntax() or not mender.program.attempted:
            return None
        scored = plain.instead(mender.program)
    for _ in range(2 * MOST_SLIPS):
        if scored.program.broken or not mender.mend_stop(scored.judgement):
            break
        scored = plain.instead(mender.program)
    return None if scored is plain else scored


def with_mended_tests(scored: Scored, mender: Mender) -> Scored:
    def retested() -> Scored:
        runs = copy(scored.runs)  # What was learnt of the program still holds.
        runs.program = mender.program
        # The rules cover the tests too, and a mend may have been to a banned import.
        return with_tests(marked(scored.pack, runs, scored.judgement))

    mended = retested() if mender.mend_test_syntax() else scored
    return retested() if mended.tests and mender.mend_test_names(mended.tests) else mended


def is_charged(slip: Slip, scored: Scored) -> bool:
    """A function that was left out costs the checks that need it, and so nothing more."""
    return slip.kind != NEWER and not (slip.left_out and slip.name in scored.stopped_in)


def forgive(plain: Scored, spare: Mapping[str, bytes]) -> tuple[Scored, Mender]:
    """Return the copy's score, with the charges among its marks. It is never less than `plain`."""
    prices, tests_file = plain.pack.assignment.mending, plain.pack.assignment.tests.file
    mender = Mender(plain.program, spare)
    if not prices.enabled:
        return plain, mender
    mended = mended_program(plain, mender)
    scored = with_tests(mended) if mended else plain
    if not mended or scored.total < plain.total:
        scored, mender = plain, Mender(plain.program, spare)
    in_program = [slip for slip in mender.slips if is_charged(slip, scored)]

    best = with_mended_tests(scored, mender)
    if best.total < scored.total:
        best = scored
        del mender.mendings[tests_file]
    # One misnamed module or function may be in both files.
    charged = {(slip.kind, slip.name) for slip in in_program if slip.name}
    in_tests = [slip for slip in mender.slips if slip.file == tests_file and slip.kind != NEWER]
    in_tests = [slip for slip in in_tests if (slip.kind, slip.name) not in charged]
    gained = best.total - scored.total
    best = with_charges(best, in_tests, prices.test_slip_points, gained, ["tests"])
    gained = best.total - plain.total
    return with_charges(best, in_program, prices.slip_points, gained, FROM_THE_PROGRAM), mender
