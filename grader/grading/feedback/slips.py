"""Findings for the slips that were mended, and the lines of the file as it was handed in."""

from grader.grading.feedback.endings import syntax_finding
from grader.grading.feedback.nudges import REMARKS
from grader.grading.mend.forgive import Mender, charge_name
from grader.grading.mend.slip import NEWER, OWN_FILE, OWN_NAME, Slip
from grader.grading.model.finding import Finding
from grader.grading.source.parsing import lines_of_node
from grader.grading.source.source import Source
from grader.grading.text import clip

CODE_AND_FORM = {
    "misspelt": ("misspelt-name", ""),
    "unused import": ("bad-import", "unused import"),
    "module": ("bad-import", "module"),
    "file name": ("crash", "file name"),
    "guard": ("no-output", "guard"),
    OWN_NAME: ("missing-function", "mended"),
    OWN_FILE: ("missing-file", "own name"),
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
    return finding.within(slip.file, "", slip.lines[0] or None)


def as_handed_in(finding: Finding, mender: Mender) -> Finding:
    draft = mender.drafts.get(finding.file or "")
    if draft is None or not finding.line:
        return finding
    lines = list(map(draft.origin, finding.lines))
    return finding._replace(line=draft.origin(finding.line), lines=lines)


def is_touched(finding: Finding, slip: Slip, mender: Mender) -> bool:
    """Return whether a finding may come of our own edit, and so is not the student's to hear."""
    program = mender.program
    if finding.file == slip.file and finding.line in slip.lines and slip.kind != OWN_NAME:
        return finding.code != "banned-construct"
    of_tests = finding.file == program.assignment.tests.file
    if not slip.left_out or of_tests != (slip.file == program.assignment.tests.file):
        return False
    if finding.code in ("banned-construct", "wrong-test", "missing-file"):
        return False
    if finding.function not in program.routines or finding.error == "NameError":
        return True
    source, draft = program.sources[slip.file], mender.drafts[slip.file]
    needed = {finding.function.partition(".")[0], *program.reached_from(finding.function)}
    tops = [top for top in source.tree.body if getattr(top, "name", "") in needed]
    spans = [
        range(draft.origin(top.lineno), draft.origin(lines_of_node(top)[-1]) + 2) for top in tops
    ]
    return slip.name in needed or any(line in span for line in slip.lines for span in spans)


def with_slips(findings: list[Finding], mender: Mender) -> list[Finding]:
    """Return a finding for each slip, which takes in all that follows from it, and the others."""
    others, slips = [as_handed_in(finding, mender) for finding in findings], []
    for slip in (slip for slip in mender.slips if slip.kind != NEWER or slip.left_out):
        touched = [finding for finding in others if is_touched(finding, slip, mender)]
        others = [finding for finding in others if finding not in touched]
        checks = [charge_name(slip), *(name for finding in touched for name in finding.checks)]
        finding = slip_finding(slip, mender)._replace(cause=checks[0], mended=True)
        if touched and not slip.left_out:
            finding = finding.remarking(REMARKS["still wrong"])
        slips.append(finding.explaining(checks))
    return slips + others
