"""The Result for a submission that is not flawless: mended if it can be, then explained."""

from __future__ import annotations

import platform
from codecs import BOM_UTF8

from grader.grading.mending.forgive import forgive
from grader.grading.mending.mender import Mender
from grader.grading.mending.slip import NEWER
from grader.hints.explain import explain, explain_nothing
from grader.model.finding import Finding
from grader.model.result import Result, rounded
from grader.model.verdict import Judgement
from grader.run.jobs import SKIPPED
from grader.score.marks import as_student_sees_it, describe, labelled_diff
from grader.score.pack import Pack
from grader.score.scoring import Scored, unrun_checks
from grader.score.student_tests import no_test_checks
from grader.source.edit import Draft
from grader.source.submission import Submission
from grader.text import clip, counted, line_numbers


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
