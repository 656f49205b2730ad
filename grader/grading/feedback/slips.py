"""Findings for the slips that were mended, and the lines of the file as it was handed in."""

from collections.abc import Iterator

from grader.grading.feedback.catalogue import REMARKS
from grader.grading.feedback.endings import syntax_finding
from grader.grading.mend.forgive import Mender, charge_name
from grader.grading.mend.slip import NEWER, Slip
from grader.grading.model.finding import Finding
from grader.grading.source.parsing import Source
from grader.grading.text import clip

CODE_AND_FORM = {
    "misspelt": ("misspelt-name", ""),
    "unused import": ("bad-import", "unused import"),
    "module": ("bad-import", "module"),
    "file name": ("crash", "file name"),
    "guard": ("no-output", "guard"),
}


def left_out_finding(slip: Slip, mender: Mender) -> Finding:
    """Describe what Python makes of the part that was left out."""
    lines = mender.mendings[slip.file].original.lines
    start = next((n for n in range(slip.lines[0], 0, -1) if lines[n - 1].startswith("def ")), 1)
    text = "\n" * (start - 1) + "\n".join(lines[start - 1 :]) if slip.name else "\n".join(lines)
    source = Source(slip.file, text.encode(errors="replace"))
    finding = syntax_finding(source) if source.error else Finding("syntax-error", file=slip.file)
    remark = REMARKS["function left out" if slip.name else "lines left out"].format(name=slip.name)
    line = finding.line if finding.form == "merge" else slip.lines[0]
    return finding.within(slip.file, slip.name, line).remarking(remark)


def slip_finding(slip: Slip, mender: Mender) -> Finding:
    if slip.left_out:
        return left_out_finding(slip, mender)
    code, form = CODE_AND_FORM.get(slip.kind, ("syntax-error", f"mended {slip.kind}"))
    before, after = (clip(text.strip("\n")) or "(nothing)" for text in (slip.before, slip.after))
    example = f"you wrote  {before}\nwe graded  {after}" if slip.before else ""
    facts = {"name": clip(slip.name), "meant": clip(slip.meant)}
    finding = Finding(code, example=example, lines=slip.lines, form=form, facts=facts)
    return finding.within(slip.file, "", slip.lines[0])


def as_handed_in(finding: Finding, mender: Mender) -> Finding:
    draft = mender.drafts.get(finding.file or "")
    if draft is None or finding.mended or not finding.line:
        return finding
    lines = list(map(draft.origin, finding.lines))
    return finding._replace(line=draft.origin(finding.line), lines=lines)


def slip_findings(mender: Mender) -> Iterator[Finding]:
    for slip in mender.slips:
        if slip.kind != NEWER or slip.left_out:
            charge = charge_name(slip)
            yield slip_finding(slip, mender)._replace(cause=charge, checks=[charge], mended=True)
