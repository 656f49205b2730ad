"""Findings about what the whole program printed."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from grader.explain.endings import ending_finding
from grader.model.assignment import Case, Limits
from grader.model.finding import Finding
from grader.model.verdict import Fault, Flaw, JudgedCase, Judgement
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
    finding = Finding(CODE_OF[flaw.fault], example=flaw_example(flaw), form=flaw.form)
    if flaw.fault is Fault.STRAY_NONE:
        return finding._replace(form="none", cause="None")
    return finding


def command_for(program: Program, case: Case) -> str:
    return f"python3 {program.main.name} < {shlex.quote(case.file or case.name + '.in')}"


def about_case(finding: Finding, case: Case, program: Program) -> Finding:
    example = finding.example and f"In {case.name}:\n{finding.example}"
    command = command_for(program, case)
    finding = finding._replace(example=example, command=command, checks=[case.name])
    return finding.concealed() if case.hidden else finding


def ending_findings(judged: JudgedCase, program: Program, limits: Limits) -> Iterator[Finding]:
    text, ending = judged.printout
    if ending.kind == "skipped":
        return
    if not ending.finished:
        yield ending_finding(ending, "Your program", limits)
    elif text.strip() or judged.verdict.same:
        return
    elif ending.frames:
        yield Finding(
            "no-output", form="exits", file=ending.frames[-1].file, line=ending.frames[-1].line
        )
    else:
        yield Finding("no-output", form="" if "main" in program.functions else "no main")


def strip_findings(judged: JudgedCase) -> Iterator[Finding]:
    if judged.on_crlf:
        with_crlf = lines_of(judged.on_crlf.text.replace("\r\n", "\n"))
        pairs = zip(lines_of(judged.printout.text), [*with_crlf, NO_LINE])
        example = next((contrast(want, got) for want, got in pairs if want != got), "")
        yield Finding("no-strip", example=example)


def output_findings(judgement: Judgement, program: Program, limits: Limits) -> list[Finding]:
    findings = []
    if judgement.never_called:
        names = [judged.case.name for judged in judgement.cases]
        findings.append(
            Finding("no-output", form="never called", file=program.main.name, checks=names)
        )
    for judged in judgement.cases:
        own = [*ending_findings(judged, program, limits), *strip_findings(judged)]
        own += [flaw_finding(flaw) for flaw in judged.verdict.flaws if flaw.fault in CODE_OF]
        findings += [about_case(finding, judged.case, program) for finding in own]
    return findings
