"""From a scored submission to its findings: each named once, placed, costed, ranked and worded."""

from __future__ import annotations

import platform
from codecs import BOM_UTF8
from typing import NamedTuple

from grader.explain.catalogue import catalogue, worded
from grader.explain.causes import absorbed, follows_from, merged
from grader.explain.endings import with_pace
from grader.explain.origins import with_origins
from grader.explain.slips import as_handed_in, slip_findings
from grader.explain.symptoms import missing_file, other_findings, symptoms
from grader.mend.forgive import forgive
from grader.mend.mender import Mender
from grader.mend.slip import NEWER
from grader.model.finding import Finding
from grader.model.result import Mark, Result, rounded
from grader.model.verdict import Judgement
from grader.repair.locate import Locator
from grader.repair.proofs import Proofs, prove
from grader.report.costs import charged, in_cents
from grader.run.jobs import SKIPPED
from grader.score.marks import as_student_sees_it, describe, labelled_diff, losses_in
from grader.score.pack import Pack
from grader.score.scoring import Scored, unrun_checks
from grader.score.student_tests import no_test_checks
from grader.source.edit import Draft
from grader.source.submission import Submission
from grader.text import clip, counted, line_numbers

# While the program has one of these, nothing else that the student tries can work.
FIX_FIRST = ("missing-file", "syntax-error")


class Explanation(NamedTuple):
    findings: list[Finding]
    repaired: dict[str, Draft]
    one_edit_gain: float = 0


def finished(findings: list[Finding], checks: list[Mark], pack: Pack) -> list[Finding]:
    """Round the costs, rank by them, and only now make the words."""
    codes, tests = catalogue(pack.codes()), pack.assignment.tests.file
    lost = rounded(sum(c.max_score for c in checks)) - rounded(sum(c.score for c in checks))

    def rank(finding: Finding) -> tuple[bool, float, int]:
        first = finding.mended or (finding.code in FIX_FIRST and finding.file != tests)
        return not first, -finding.points, codes[finding.code].rank

    return [worded(finding, codes) for finding in sorted(in_cents(findings, lost), key=rank)]


def explain_nothing(pack: Pack, submission: Submission, checks: list[Mark]) -> list[Finding]:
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


def nothing_to_grade(pack: Pack, submission: Submission) -> Result:
    checks = unrun_checks(pack.assignment) + no_test_checks(pack.assignment)
    return Result(
        pack.assignment.title, checks, explain_nothing(pack, submission, checks), [], [], {}
    )


def as_saved(text: str, original: bytes) -> str:
    """Return an edited text with the line endings and the byte-order mark that the file had."""
    if b"\r\n" in original:
        text = text.replace("\n", "\r\n")
    return "\ufeff" + text if original.startswith(BOM_UTF8) else text


def repaired_files(
    scored: Scored, mender: Mender, fixes: dict[str, Draft], submission: Submission
) -> dict[str, str]:
    """Return each changed file, if the mends and the fixes together make every run pass."""
    runs = [c for c in scored.checks if c.group in ("output", "functions") and c.max_score]
    if not (fixes or all(check.full_marks for check in runs)) or any(
        s.left_out for s in mender.slips
    ):
        return {}
    sources = scored.runs.program.sources
    changed = {name: draft for name, draft in fixes.items() if draft.text != sources[name].text}
    files = {**submission.spare, **submission.files}
    return {
        name: as_saved(draft.text, files[name]) for name, draft in (mender.drafts | changed).items()
    }


def quotes_for(findings: list[Finding], scored: Scored, mender: Mender) -> dict[str, str]:
    texts = {name: source.text.split("\n") for name, source in scored.runs.program.sources.items()}
    texts |= {name: list(mending.original.lines) for name, mending in mender.mendings.items()}
    return {
        f"{finding.file}:{finding.line}": clip(
            "".join(texts[finding.file][finding.line - 1 : finding.line]).strip()
        )
        for finding in findings
        if finding.line and finding.file in texts
    }


def more_notes(scored: Scored, mender: Mender) -> list[str]:
    notes = [
        f"{slip.file} needs a newer Python than the grader's {platform.python_version()}"
        f" ({line_numbers(slip.lines)}). We graded a copy that means the same, at no cost."
        for slip in mender.slips
        if slip.kind == NEWER and not slip.left_out
    ]
    if skipped := sum(check.skipped for check in scored.checks):
        notes.append(f"{counted(skipped, 'check')} {SKIPPED}.")
    return notes


def hidden_details(judgement: Judgement | None) -> dict[str, str]:
    if judgement is None:
        return {}
    details = {
        one.case.name: labelled_diff(one.case.expected, as_student_sees_it(one, judgement))
        for one in judgement.cases
        if one.case.hidden and (one.on_crlf or not one.verdict.same)
    }
    failed = [o for o, verdict in judgement.calls if o.call.hidden and not verdict.same]
    return details | {outcome.check: describe(outcome) for outcome in failed}


def flags_for(findings: list[Finding], mender: Mender) -> list[str]:
    newer = any(s.kind == NEWER for s in mender.slips) or any(f.form == "newer" for f in findings)
    flags = {
        "mended slips": any(slip.kind != NEWER for slip in mender.slips),
        "newer Python": newer,
    }
    flags["hard-coded answers"] = any(finding.code == "hard-coded" for finding in findings)
    return [flag for flag, raised in flags.items() if raised]


def flawed_result(
    pack: Pack, submission: Submission, scored: Scored, notes: list[str], search: bool
) -> Result:
    mender = Mender(scored.runs.program, submission.spare)
    if pack.assignment.mending.enabled:
        scored, mender = forgive(pack, scored, submission.spare)
    findings, fixes, gain = explain(pack, submission, scored, mender, search)
    return Result(
        title=pack.assignment.title,
        checks=scored.checks,
        findings=findings,
        notes=more_notes(scored, mender) + notes,
        protections=scored.runs.protections or [],
        quotes=quotes_for(findings, scored, mender),
        repaired=repaired_files(scored, mender, fixes, submission),
        one_edit_gain=rounded(gain),
        flags=flags_for(findings, mender),
        hidden_details=hidden_details(scored.judgement),
    )
