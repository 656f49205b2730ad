"""Gather one Result: each mistake named once, placed, costed, ranked and worded."""

import platform
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping

from grader.grading.feedback.catalogue import catalogue, worded
from grader.grading.feedback.causes import root_causes
from grader.grading.feedback.slips import as_handed_in, slip_findings
from grader.grading.feedback.symptoms import missing_file, other_findings, with_reason
from grader.grading.mend.forgive import Mender
from grader.grading.mend.names import IMPORT_ERRORS
from grader.grading.mend.newer import uses_newer_library
from grader.grading.mend.slip import NEWER
from grader.grading.model.assignment import Assignment
from grader.grading.model.finding import Finding
from grader.grading.model.result import Mark, Result, rounded
from grader.grading.model.verdict import Judgement
from grader.grading.repair.proofs import Proofs, run_losses
from grader.grading.run.jobs import SKIPPED
from grader.grading.score.marks import Losses, difference, less, losses_in
from grader.grading.score.pack import Pack
from grader.grading.score.scoring import Scored, unrun_checks
from grader.grading.score.student_tests import no_test_checks
from grader.grading.source.edit import Draft
from grader.grading.submission import Submission
from grader.grading.text import clip, counted, line_numbers

# Mistakes that cost a case only its points for exact output.
LAYOUT = {"prompt", "extra-output", "trailing-space", "blank-line", "wording", "no-strip"}
# While the program has one of these, nothing else that the student tries can work.
FIX_FIRST = ("missing-file", "syntax-error")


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
        for group, points in ((layout, for_layout), (others, lost - for_layout)):
            for index in group:
                shares[index][name] = points / len(group)
    return [
        finding._replace(
            points=finding.points + sum(share.values()), checks=list(share), costs=share
        )
        for finding, share in zip(findings, shares)
    ]


def in_cents(findings: list[Finding], total: float) -> list[Finding]:
    """Round each cost. What rounding leaves over goes to the largest."""
    costs = [rounded(finding.points) for finding in findings]
    if costs:
        largest = costs.index(max(costs))
        costs[largest] = rounded(costs[largest] + total - sum(costs))
    return [finding._replace(points=cost) for finding, cost in zip(findings, costs)]


def finished(findings: list[Finding], checks: list[Mark], pack: Pack) -> list[Finding]:
    """Round the costs, rank by them, and only now make the words."""
    codes, tests = catalogue(pack.codes()), pack.assignment.tests.file
    earned = sum(min(c.score, c.max_score) for c in checks)  # Extra credit makes up for no mistake.
    lost = rounded(sum(c.max_score for c in checks)) - rounded(earned)

    def rank(finding: Finding) -> tuple[bool, float, int]:
        first = finding.mended or (finding.code in FIX_FIRST and finding.file != tests)
        return not first, -finding.points, codes[finding.code].rank

    return [worded(finding, codes) for finding in sorted(in_cents(findings, lost), key=rank)]


def nothing_to_grade(pack: Pack, submission: Submission) -> Result:
    """Return the result for a submission with no program, or with no work in it."""
    assignment, name = pack.assignment, pack.assignment.program
    checks = unrun_checks(assignment) + no_test_checks(assignment)
    finding = Finding("no-output", file=name, form="not started")
    if name not in submission.files:
        finding = missing_file(name, submission)
    findings = charged([finding], losses_in(checks), checks, assignment)
    return Result(assignment.title, checks, finished(findings, checks, pack), [], [], {})


def all_findings(
    submission: Submission, scored: Scored, mender: Mender, proofs: Proofs
) -> list[Finding]:
    rest = [*slip_findings(mender), *proofs.unproved, *other_findings(submission, scored)]
    rest = root_causes(rest, scored.program)
    # One endless loop is one mistake, though the student's tests may have met it too.
    proved = {(finding.code, finding.cause) for finding in proofs.proved}
    rest = [f for f in rest if f.sure or f.is_guess or (f.code, f.cause) not in proved]
    losses = less(losses_in(scored.checks), proofs.recovered)
    if losses and not rest:
        rest = [Finding("wrong-answer", form="unexplained")]
    findings = [*proofs.proved, *charged(rest, losses, scored.checks, scored.pack.assignment)]
    return finished(
        [with_reason(as_handed_in(f, mender), submission) for f in findings],
        scored.checks,
        scored.pack,
    )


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
    sources, files = scored.program.sources, {**submission.spare, **submission.files}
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
    if skipped := sum(check.skipped for check in scored.checks):
        notes.append(f"{counted(skipped, 'check')} {SKIPPED}.")
    return notes


def hidden_details(judgement: Judgement) -> dict[str, str]:
    failed = [one for one in judgement.judged if one.on_crlf or not one.verdict.same]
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
        protections=scored.runs.protections or [],
        quotes=quotes_for(findings, scored, mender),
        repaired=repaired_files(submission, scored, mender, proofs.repaired),
        one_edit_gain=rounded(proofs.one_edit_gain),
        flags=[*flags_for(findings, mender), *scored.flags],
        hidden_details=hidden_details(scored.judgement),
    )
