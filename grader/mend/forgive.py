"""Grade a mended copy of a submission, and charge a fixed price for each slip."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from grader.mend.mender import MOST_SLIPS, Mender
from grader.mend.slip import NEWER, Slip
from grader.score.marks import FROM_THE_PROGRAM, deducted
from grader.score.pack import Pack
from grader.score.scoring import Scored, judged, score_program, with_tests


class Forgiven(NamedTuple):
    scored: Scored  # Of the copy, with the charges among its checks.
    mender: Mender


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


def mended_program(pack: Pack, plain: Scored, mender: Mender) -> Scored | None:
    """Return the mended program's score without its tests, or None if there is no mend."""
    scored = plain
    if mender.program.broken:
        if not mender.mend_syntax() or not mender.program.attempted:
            return None
        scored = score_program(pack, plain.runs.on(mender.program))
    for _ in range(2 * MOST_SLIPS):
        if not (scored.judgement and mender.mend_stop(scored.judgement)):
            break
        scored = score_program(pack, plain.runs.on(mender.program))
    return None if scored is plain else scored


def with_mended_tests(pack: Pack, scored: Scored, mender: Mender) -> Scored:
    def retested() -> Scored:
        runs = scored.runs.on(mender.program)
        runs.importable, runs.stuck_lines = scored.runs.importable, scored.runs.stuck_lines
        # The rules cover the tests too, and a mend may have been to a banned import.
        return with_tests(pack, judged(runs, scored.judgement))

    mended = scored
    if (tests := mender.program.tests) and tests.error and mender.mend_test_syntax(tests):
        mended = retested()
    if (
        (tests := mender.program.tests)
        and mended.tests
        and mender.mend_test_names(tests, mended.tests)
    ):
        mended = retested()
    return mended


def is_charged(slip: Slip, scored: Scored) -> bool:
    """A function that was left out costs the checks that need it, and so nothing more."""
    return slip.kind != NEWER and not (slip.left_out and slip.name in scored.stopped_in)


def forgive(pack: Pack, plain: Scored, spare: Mapping[str, bytes]) -> Forgiven:
    """`plain` is the whole score of the submission as handed in. We never give less."""
    prices, tests_file = pack.assignment.mending, pack.assignment.tests.file
    mender = Mender(plain.runs.program, spare)
    mended = mended_program(pack, plain, mender)
    scored = with_tests(pack, mended) if mended else plain
    if not mended or scored.total < plain.total:
        scored, mender = plain, Mender(plain.runs.program, spare)
    in_program = [slip for slip in mender.slips if is_charged(slip, scored)]

    best = with_mended_tests(pack, scored, mender)
    if best.total < scored.total:
        best = scored
        del mender.mendings[tests_file]
    # One misnamed module or function may be in both files.
    charged = {(slip.kind, slip.name) for slip in in_program if slip.name}
    in_tests = [
        s
        for s in mender.slips
        if s.file == tests_file and s.kind != NEWER and (s.kind, s.name) not in charged
    ]
    best = with_charges(
        best, in_tests, prices.test_slip_points, best.total - scored.total, ["tests"]
    )
    gained = best.total - plain.total
    return Forgiven(
        with_charges(best, in_program, prices.slip_points, gained, FROM_THE_PROGRAM), mender
    )
