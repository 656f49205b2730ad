"""Judge what a run leaves behind: the files that it wrote, and its exit status."""

from __future__ import annotations

from collections.abc import Iterator

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Case, Observation
from grader.grading.model.verdict import Fault, Flaw, Verdict
from grader.grading.sandbox.values import same_file, text_in
from grader.grading.score.lines import judge_lines
from grader.grading.score.worked_out import WRITTEN, credit_for

EFFECTS = {Fault.FILE, Fault.STATUS}
Part = tuple[float, list[Flaw]]  # The credit for one thing that a run should do.


def judge_file(name: str, case: Case, got: bytes | None, assignment: Assignment) -> Part:
    wanted, loosely = case.written[name], assignment.output.ignore_whitespace
    if got is None:
        return 0, [Flaw(Fault.FILE, "not written", where=name)]
    if same_file(wanted, got, loosely):
        return 1, []
    expected, actual = text_in(wanted), text_in(got)
    if expected is None or actual is None:
        same = next((i for i, (a, b) in enumerate(zip(wanted, got)) if a != b), len(got))
        start = min(same, len(wanted))
        texts = (f"{len(b)} bytes; from byte {start}: {b[start:][:8]!r}" for b in (wanted, got))
        return 0, [Flaw(Fault.FILE, "bytes", next(texts), next(texts), name)]
    credit = judge_lines(expected, actual, True, loosely).credit
    if (template := assignment.templates.get(WRITTEN)) and template.varies:
        credit, _ = credit_for(template, case, expected, actual)
    return credit, [Flaw(Fault.FILE, "text", expected, actual, name)]


def effects(assignment: Assignment, wanted: Case, seen: Observation) -> Iterator[Part]:
    for name in wanted.written:
        yield judge_file(name, wanted, seen.written.get(name), assignment)
    for name, content in assignment.given.items():
        if name not in wanted.written and seen.written.get(name, content) != content:
            yield 0, [Flaw(Fault.FILE, "spoiled", where=name)]
    if not seen.ending.finished:  # A crash has a status too, and is reported as a crash.
        if wanted.status:
            yield 0, []
    elif seen.status != wanted.status:
        yield 0, [Flaw(Fault.STATUS, "", str(wanted.status), str(seen.status))]
    elif wanted.status:
        yield 1, []


def with_effects(
    printing: Verdict, assignment: Assignment, wanted: Case, seen: Observation
) -> Verdict:
    """The output, each file and a status other than 0 have equal shares of the credit."""
    parts = list(effects(assignment, wanted, seen))
    credits = [credit for credit, _ in parts]
    if wanted.expected.strip() or seen.printed.strip():
        if not parts:
            return printing
        varying = [key for key, template in assignment.templates.items() if template.varies]
        if varying != [WRITTEN]:  # Otherwise it only ever prints something like "Saved."
            credits.append(printing.credit)
    flaws = [flaw for _, own in parts for flaw in own]
    return printing._replace(
        credit=sum(credits) / len(credits) if credits else float(seen.ending.finished),
        same=printing.same and not flaws,
        exact=printing.exact and not flaws,
        genuine=True if parts else printing.genuine,
        flaws=[*flaws, *printing.flaws],
    )
