"""Findings about what the whole program printed."""

from __future__ import annotations

from collections.abc import Iterator

from grader.explain.endings import ending_finding
from grader.explain.evidence import shown_by
from grader.model.check import Ending
from grader.model.finding import Finding
from grader.model.verdict import Fault, Flaw, Judged, Judgement, Verdict
from grader.score.layout import NO_LINE, lines_of, squash
from grader.source.program import Program
from grader.text import clip, contrast, counted, shared_start

CODE_OF = {
    Fault.PROMPT: "prompt",
    Fault.EXTRA_LINE: "extra-output",
    Fault.STRAY_NONE: "extra-output",
    Fault.TRAILING_SPACE: "trailing-space",
    Fault.BLANK_LINE: "blank-line",
    Fault.WORDING: "wording",
    Fault.ORDER: "wrong-order",
    Fault.CONTENT: "wrong-answer",
}


def difference_in_words(expected: str, actual: str) -> str:
    if expected.lower() == actual.lower():
        return "only capital and small letters differ"
    if expected.split() == actual.split() and "\t" in actual:
        return "yours has a tab"
    if expected == actual.lstrip():
        return f"yours starts with {counted(len(actual) - len(expected), 'space')}"
    if squash(expected) == squash(actual):
        more = actual.count(" ") - expected.count(" ")
        amount = counted(abs(more), "space") + (" too many" if more > 0 else " too few")
        return f"yours has {amount}" if more else "a space is in the wrong place"
    return f"they first differ at character {shared_start(expected, actual) + 1}"


def flaw_example(flaw: Flaw) -> str:
    fault, _, expected, actual, where = flaw
    if fault is Fault.TRAILING_SPACE:
        tail = actual[len(actual.rstrip()) :]
        name = {"\t": "tab", "\r": "carriage return"}.get(tail[-1], "space")
        return f'"{clip(actual)}" ends with {counted(len(tail), name)}'
    if fault is Fault.BLANK_LINE and (expected or actual):
        place = f'after "{clip(where)}"' if where else "at the start"
        return f"{place}: expected {counted(len(expected), 'blank line')}, you have {len(actual)}"
    if fault is Fault.EXTRA_LINE:
        return f'{where} is extra: "{clip(actual)}"'
    if fault is Fault.PROMPT and not expected:
        return f'you print "{clip(actual)}"'
    if fault is Fault.PROMPT:
        return contrast(f'"{expected}"', f'"{actual}"')
    if fault is Fault.WORDING and not flaw.form:
        return f"{contrast(expected, actual)}\n({difference_in_words(expected, actual)})"
    return f"{where}\n{contrast(expected, actual)}".lstrip() if expected else ""


def flaw_finding(flaw: Flaw) -> Finding:
    if flaw.fault is Fault.STRAY_NONE:
        return Finding("extra-output", example=flaw_example(flaw), form="none", cause="None")
    return Finding(CODE_OF[flaw.fault], example=flaw_example(flaw), form=flaw.form)


def flaw_findings(verdict: Verdict) -> list[Finding]:
    return [flaw_finding(flaw) for flaw in verdict.flaws if flaw.fault in CODE_OF]


def no_output(ending: Ending, program: Program) -> Finding:
    if ending.frames:
        file, line, _ = ending.frames[-1]
        return Finding("no-output", form="exits", file=file, line=line)
    return Finding("no-output", form="" if "main" in program.functions else "no main")


def run_findings(one: Judged, program: Program) -> Iterator[Finding]:
    ending = one.seen.ending
    if ending.finished and not one.seen.printed.strip() and not one.verdict.same:
        yield no_output(ending, program)
    elif not ending.finished and ending.kind != "skipped":
        yield ending_finding(ending, "Your program", program.assignment.limits)
    if one.on_crlf:
        with_crlf = lines_of(one.on_crlf.printed.replace("\r\n", "\n"))
        pairs = zip(lines_of(one.seen.printed), [*with_crlf, NO_LINE])
        example = next((contrast(want, got) for want, got in pairs if want != got), "")
        yield Finding("no-strip", example=example)
    yield from flaw_findings(one.verdict)


def output_findings(judgement: Judgement, program: Program) -> Iterator[Finding]:
    if judgement.never_called:
        names = [one.check.name for one in judgement.cases]
        yield Finding("no-output", form="never called", file=program.main.name, checks=names)
    for one in judgement.cases:
        yield from (shown_by(one, finding, program) for finding in run_findings(one, program))
