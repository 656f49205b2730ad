"""From a scored submission to its findings: each named once, placed, costed, ranked and worded."""

from __future__ import annotations

from typing import NamedTuple

from grader.grading.mending.mender import Mender
from grader.hints.catalogue import catalogue, worded
from grader.hints.causes import absorbed, follows_from, merged
from grader.hints.costs import charged, in_cents, losses_in
from grader.hints.origins import with_origins
from grader.hints.pace import with_pace
from grader.hints.repair.locate import Locator
from grader.hints.repair.proofs import Proofs, prove
from grader.hints.slips import as_handed_in, slip_findings
from grader.hints.symptoms import missing_file, other_findings, symptoms
from grader.model.finding import Finding
from grader.model.result import Check, rounded
from grader.score.pack import Pack
from grader.score.scoring import Scored
from grader.source.edit import Draft
from grader.source.submission import Submission

# While the program has one of these, nothing else that the student tries can work.
FIX_FIRST = ("missing-file", "syntax-error")


class Explanation(NamedTuple):
    findings: list[Finding]
    repaired: dict[str, Draft]
    one_edit_gain: float = 0


def finished(findings: list[Finding], checks: list[Check], pack: Pack) -> list[Finding]:
    """Round the costs, rank by them, and only now make the words."""
    codes, tests = catalogue(pack.codes()), pack.assignment.tests.file
    lost = rounded(sum(c.max_score for c in checks)) - rounded(sum(c.score for c in checks))

    def rank(finding: Finding) -> tuple[bool, float, int]:
        first = finding.mended or (finding.code in FIX_FIRST and finding.file != tests)
        return not first, -finding.points, codes[finding.code].rank

    return [worded(finding, codes) for finding in sorted(in_cents(findings, lost), key=rank)]


def explain_nothing(pack: Pack, submission: Submission, checks: list[Check]) -> list[Finding]:
    """Return the one finding for a submission with no program, or with no work in it."""
    name = pack.assignment.program
    finding = Finding("no-output", file=name, form="not started")
    if name not in submission.files:
        finding = missing_file(name, submission)
    return finished(charged([finding], losses_in(checks), checks, pack.assignment), checks, pack)


def explain(
    pack: Pack, submission: Submission, scored: Scored, mender: Mender, search: bool
) -> Explanation:
    program, found = scored.runs.program, symptoms(pack, scored)
    if scored.judgement:
        found = with_origins(found, scored.runs, scored.judgement)
        found = [with_pace(finding, scored.runs, scored.judgement) for finding in found]
    proofs = Proofs([], found, {}, {}, 0)
    if (
        search
        and found
        and scored.judgement
        and not any(slip.left_out and slip.name in scored.stopped_in for slip in mender.slips)
    ):
        proofs = prove(pack, scored, found, Locator(pack, scored, scored.judgement, found).locate())

    rest = merged(
        [*slip_findings(mender), *proofs.unproved, *other_findings(pack, submission, scored)]
    )
    rest = absorbed(rest, lambda finding, cause: follows_from(finding, cause, program))
    # One endless loop is one mistake, though the student's tests may have met it too.
    rest = [
        f
        for f in rest
        if f.sure or not any((f.code, f.cause) == (p.code, p.cause) for p in proofs.proved)
    ]
    losses = {
        name: lost - proofs.recovered.get(name, 0)
        for name, lost in losses_in(scored.checks).items()
    }
    losses = {name: lost for name, lost in losses.items() if lost > 1e-9}
    if losses and not rest:
        rest = [Finding("wrong-answer", form="unexplained")]
    findings = proofs.proved + charged(rest, losses, scored.checks, pack.assignment)
    findings = [as_handed_in(finding, mender) for finding in findings]
    return Explanation(
        finished(findings, scored.checks, pack), proofs.repaired, proofs.one_edit_gain
    )
