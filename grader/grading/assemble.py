"""Gather one Result: each mistake named once, placed, costed, ranked and worded."""

import platform
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping

from grader.grading.assess.scoring import Scored
from grader.grading.feedback.calls import all_with_calls
from grader.grading.feedback.catalogue import catalogue, worded
from grader.grading.feedback.causes import root_causes
from grader.grading.feedback.costs import charged, in_cents, ranked, with_needs
from grader.grading.feedback.evidence import Evidence
from grader.grading.feedback.files import missing_file, with_files
from grader.grading.feedback.nudges import REMARKS
from grader.grading.feedback.progress import progress_of
from grader.grading.feedback.slips import with_slips
from grader.grading.feedback.symptoms import in_main, other_findings, unexplained
from grader.grading.mend.forgive import Mender
from grader.grading.mend.names import IMPORT_ERRORS
from grader.grading.mend.newer import uses_newer_library
from grader.grading.mend.slip import NEWER
from grader.grading.model.finding import Finding
from grader.grading.model.result import Mark, Result, rounded
from grader.grading.model.verdict import Judgement
from grader.grading.repair.proofs import Proofs, run_losses
from grader.grading.score.marks import difference
from grader.grading.score.pack import Pack
from grader.grading.score.rubric import unrun_checks
from grader.grading.score.shortcuts import CAP
from grader.grading.score.student_tests import no_test_checks
from grader.grading.source.edit import Draft
from grader.grading.submission import Submission
from grader.grading.text import clip, counted, line_numbers


def finished(findings: list[Finding], checks: list[Mark], pack: Pack) -> list[Finding]:
    """Give each its cost and its place, and only now make the words."""
    codes = catalogue(pack.codes())
    earned = sum(min(c.score, c.max_score) for c in checks)  # Extra credit makes up for no mistake.
    lost = rounded(sum(c.max_score for c in checks)) - rounded(earned)
    findings = in_cents(charged(findings, checks, pack.assignment), lost)
    order = ranked(findings, codes, pack.assignment.tests.file)
    findings = list(with_needs(findings, order))
    if any(check.name == CAP for check in checks):
        free = REMARKS["under the cap"]
        findings = [f if f.points or f.needs else f.remarking(free) for f in findings]
    return [worded(finding, codes) for finding in findings]


def nothing_to_grade(pack: Pack, submission: Submission) -> Result:
    """Return the result for a submission with no program, or with no work in it."""
    assignment, name = pack.assignment, pack.assignment.program
    checks = unrun_checks(assignment) + no_test_checks(assignment)
    finding = Finding("no-output", file=name, form="not started")
    if name not in submission.files:
        finding = missing_file(name, submission)
    return Result(assignment.title, checks, finished([finding], checks, pack), [], [], {})


def all_findings(
    submission: Submission, scored: Scored, mender: Mender, proofs: Proofs
) -> list[Finding]:
    watched = all_with_calls([*proofs.proved, *proofs.unproved], scored)
    proved, rest = watched[: len(proofs.proved)], watched[len(proofs.proved) :]
    evidence = Evidence(scored.pack, scored.runs, scored.judgement)
    rest = root_causes([*rest, *other_findings(submission, scored)], evidence)
    # One endless loop is one mistake, though the student's tests may have met it too.
    known = {(finding.code, finding.cause) for finding in proved}
    rest = [f for f in rest if f.sure or (f.code, f.cause) not in known]
    findings = with_slips([*proved, *rest], mender)
    if skipped := [check.name for check in scored.checks if check.skipped]:
        form = "" if scored.pack.assignment.solution else "check.pyz"
        facts = {"count": counted(len(skipped), "check")}
        findings.append(Finding("not-run", form=form, facts=facts, checks=skipped))
    findings = with_files(findings, submission, scored)
    findings += unexplained(findings, scored)
    return finished([in_main(f, scored) for f in findings], scored.checks, scored.pack)


def as_saved(text: str, original: bytes) -> str:
    """Return an edited text with the line endings and the byte-order mark that the file had."""
    if b"\r\n" in original:
        text = text.replace("\n", "\r\n")
    return "\ufeff" + text if original.startswith(BOM_UTF8) else text


def repaired_files(
    submission: Submission, scored: Scored, mender: Mender, fixes: Mapping[str, Draft]
) -> dict[str, str]:
    """Return each changed file, if the mends and the fixes together make every run pass."""
    if any(slip.left_out for slip in mender.slips) or (run_losses(scored) and not fixes):
        return {}
    sources = scored.program.sources
    files = {**scored.program.files, **submission.spare, **submission.files}
    changed = {name: draft for name, draft in fixes.items() if draft.text != sources[name].text}
    drafts = mender.drafts | changed
    return {name: as_saved(draft.text, files[name]) for name, draft in drafts.items()}


def quotes_for(findings: list[Finding], scored: Scored, mender: Mender) -> dict[str, str]:
    texts = {name: source.lines for name, source in scored.program.sources.items()}
    texts |= {name: list(mending.original.lines) for name, mending in mender.mendings.items()}
    return {
        f"{f.file}:{f.line}": clip("".join(texts[f.file][f.line - 1 : f.line]).strip())
        for f in findings
        if f.line and f.file in texts
    }


def more_notes(submission: Submission, scored: Scored, mender: Mender) -> list[str]:
    notes = [
        f"{slip.file} needs a newer Python than the grader's {platform.python_version()}"
        f" ({line_numbers(slip.lines)}). We graded a copy that means the same, at no cost."
        for slip in mender.slips
        if slip.kind == NEWER and not slip.left_out
    ]
    asked_for = scored.pack.assignment.handed_in
    notes += [submission.problems[name] for name in submission.unusable if name not in asked_for]
    return notes


def hidden_details(judgement: Judgement) -> dict[str, str]:
    failed = [one for one in judgement.outcomes if one.on_crlf or not one.verdict.same]
    return {one.check.name: difference(one, judgement) for one in failed if one.check.hidden}


def flags_for(findings: list[Finding], mender: Mender) -> Iterator[str]:
    if any(slip.kind != NEWER for slip in mender.slips):
        yield "mended slips"
    absent = any(f.error in ("AttributeError", "TypeError", *IMPORT_ERRORS) for f in findings)
    library = absent and any(uses_newer_library(part.text) for part in mender.program.parts)
    if library or NEWER in [*(slip.kind for slip in mender.slips), *(f.form for f in findings)]:
        yield "newer Python"
    if any(finding.code == "hard-coded" for finding in findings):
        yield "hard-coded answers"


def assemble(
    submission: Submission, scored: Scored, mender: Mender, proofs: Proofs, notes: list[str]
) -> Result:
    findings = all_findings(submission, scored, mender, proofs)
    return Result(
        title=scored.pack.assignment.title,
        checks=scored.checks,
        findings=findings,
        notes=more_notes(submission, scored, mender) + notes,
        protections=scored.protections,
        quotes=quotes_for(findings, scored, mender),
        repaired=repaired_files(submission, scored, mender, proofs.repaired),
        one_edit_gain=rounded(proofs.one_edit_gain),
        flags=[*flags_for(findings, mender), *scored.flags],
        hidden_details=hidden_details(scored.judgement),
        progress=progress_of(scored.judgement, findings, scored.program),
    )
