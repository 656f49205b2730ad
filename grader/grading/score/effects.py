"""Judge what a run leaves behind: the files that it wrote, and its exit status."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Optional

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import WRITTEN, Case, Observation
from grader.grading.model.verdict import Fault, Flaw, Verdict
from grader.grading.sandbox.values import same_file, text_in

EFFECTS = {Fault.FILE, Fault.STATUS}
# The credit for one thing that a run should do, or None where its answers decide that.
Part = tuple[Optional[float], list[Flaw]]


def judge_file(name: str, case: Case, got: bytes | None, assignment: Assignment) -> Part:
    wanted, loosely = case.written[name], assignment.output.ignore_whitespace
    if got is None:
        return None if case.answers.get(WRITTEN) else 0, [
            Flaw(Fault.FILE, "not written", where=name)
        ]
    if same_file(wanted, got, loosely):
        return None if text_in(wanted) else 1, []
    expected, actual = text_in(wanted), text_in(got)
    if expected is None or actual is None:
        same = next((i for i, (a, b) in enumerate(zip(wanted, got)) if a != b), len(got))
        start = min(same, len(wanted))
        texts = (f"{len(b)} bytes; from byte {start}: {b[start:][:8]!r}" for b in (wanted, got))
        return 0, [Flaw(Fault.FILE, "bytes", next(texts), next(texts), name)]
    return None, [Flaw(Fault.FILE, "text", expected, actual, name)]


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


def with_effects(
    printing: Verdict, assignment: Assignment, wanted: Case, seen: Observation
) -> Verdict:
    """The answers, each file that is not text and a status other than 0 have equal shares."""
    parts = list(effects(assignment, wanted, seen))
    credits = [credit for credit, _ in parts if credit is not None]
    if any(wanted.answers.values()) or not wanted.answers or not (credits or wanted.status):
        credits.append(printing.credit)
    if wanted.status and seen.status == wanted.status and seen.ending.finished:
        credits.append(not credits or any(credits))  # By itself it may be right by luck.
    flaws = [flaw for _, own in parts for flaw in own]
    same = printing.same and not flaws
    return printing._replace(
        credit=1 if same else sum(credits) / len(credits),
        same=same,
        exact=printing.exact and not flaws,
        flaws=[*flaws, *printing.flaws],
    )
