"""Findings about a check that failed, each with its example and a command to try."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from typing import Any

from grader.grading.feedback.catalogue import job_of
from grader.grading.feedback.endings import ending_finding
from grader.grading.feedback.failed_tests import call_command, missing_function, wrong_signature
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Call, Case, Ending
from grader.grading.model.finding import Finding
from grader.grading.model.verdict import (
    CheckOutcome,
    Fault,
    Flaw,
    Judgement,
    Verdict,
    has_right_type,
)
from grader.grading.score.answers import plain
from grader.grading.score.effects import EFFECTS
from grader.grading.score.lines import NO_LINE, lines_of, squash
from grader.grading.score.marks import describe_call, effect_in_words
from grader.grading.shell import command_line
from grader.grading.source.program import Program
from grader.grading.source.wording import NUMBER
from grader.grading.text import clip, contrast, counted, look_alike, shared_start

CODE_OF = {
    Fault.PROMPT: "prompt",
    Fault.EXTRA_LINE: "extra-output",
    Fault.STRAY_NONE: "extra-output",
    Fault.TRAILING_SPACE: "trailing-space",
    Fault.BLANK_LINE: "blank-line",
    Fault.WORDING: "wording",
    Fault.ORDER: "wrong-order",
    Fault.CONTENT: "wrong-answer",
    Fault.DRAW: "wrong-answer",
    Fault.FILE: "wrong-file",
    Fault.STATUS: "exit-status",
}
LINES_OF_A_DIFF = 10


def case_command(assignment: Assignment, check: Case, windows: bool = False) -> str:
    command = command_line([*assignment.command, *check.argv], windows)
    return (
        f"{command} < {command_line([check.input_file], windows)}" if check.has_input else command
    )


def command_for(check: Case | Call, program: Program) -> str:
    if isinstance(check, Case):
        return case_command(program.assignment, check, sys.platform == "win32")
    return call_command(check.function, check.code, program)


def shown_by(one: CheckOutcome[Any], finding: Finding, program: Program) -> Finding:
    """Give a finding its example, from a case or a call."""
    check, example = one.check, finding.example
    if isinstance(check, Call):
        example = example or describe_call(one)
    elif example:
        example = f"In {check.name}:\n{example}"
    if check.function and finding.file is None:
        finding = finding.within(program.file_of(check.function), check.function)
    command = command_for(check, program)
    finding = finding._replace(example=example, command=command, checks=[check.name])
    finding = finding.knowing(check=check.name)
    return finding.concealed() if check.hidden else finding


def difference_in_words(expected: str, actual: str) -> str:
    if look_alike(expected, actual):
        return "an accent is a character of its own in one of them: type that letter again"
    numbers = zip(*(re.findall(NUMBER, text) for text in (expected, actual)))
    for ours, theirs in numbers:
        if ours != theirs and plain(ours) == plain(theirs):
            return f"{theirs} is the right number, but it must be written {ours}"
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
    if fault in EFFECTS:
        return "\n".join(effect_in_words(flaw).split("\n")[:LINES_OF_A_DIFF])
    if fault is Fault.TRAILING_SPACE:
        tail = actual[len(actual.rstrip()) :]
        name = {"\t": "tab", "\r": "carriage return"}.get(tail[-1], "space")
        return f'"{clip(actual)}" ends with {counted(len(tail), name)}'
    if fault is Fault.BLANK_LINE and (expected or actual):
        place = f'after "{clip(where)}"' if where else "at the start"
        return f"{place}: expected {counted(len(expected), 'blank line')}, you have {len(actual)}"
    if fault is Fault.EXTRA_LINE:
        return f'{where} is extra: "{clip(actual)}"'
    if fault is Fault.DRAW:
        return f"you draw {clip(actual)}, where our solution draws {clip(expected)}"
    if fault is Fault.PROMPT and flaw.form == "again":
        return f'it should ask "{clip(expected)}" again'
    if fault is Fault.PROMPT and not expected:
        return f'you print "{clip(actual)}"'
    if fault is Fault.PROMPT:
        return contrast(f'"{expected}"', f'"{actual}"')
    if fault is Fault.WORDING and not flaw.form and where:  # Its values are wrong as well.
        return contrast(where, actual)
    if fault is Fault.WORDING and not flaw.form:
        return f"{contrast(expected, actual)}\n({difference_in_words(expected, actual)})"
    return f"{where}\n{contrast(expected, actual)}".lstrip() if expected else ""


def flaw_finding(flaw: Flaw) -> Finding:
    if flaw.fault is Fault.STRAY_NONE:
        return Finding("extra-output", example=flaw_example(flaw), form="none", cause="None")
    finding = Finding(CODE_OF[flaw.fault], example=flaw_example(flaw), form=flaw.form)
    if flaw.fault is Fault.DRAW or flaw.form == "again":
        return finding._replace(cause=flaw.form).knowing(layout=False)
    return finding.knowing(given=flaw.actual, expected=flaw.expected)


def flaw_findings(verdict: Verdict) -> list[Finding]:
    return [flaw_finding(flaw) for flaw in verdict.flaws if flaw.fault in CODE_OF]


def no_output(ending: Ending, program: Program) -> Finding:
    if ending.frames:
        file, line, _ = ending.frames[-1]
        return Finding("no-output", form="exits", file=file, line=line)
    return Finding("no-output", form="" if "main" in program.functions else "no main")


def run_findings(one: CheckOutcome[Case], program: Program) -> Iterator[Finding]:
    ending = one.seen.ending
    causes = [f for f in one.verdict.flaws if f.fault is Fault.DRAW or f.form == "again"]
    if causes:  # From there on the run is not the solution's, and nothing in it can be judged.
        yield flaw_finding(causes[0])
        return
    if ending.finished and not one.seen.printed.strip() and one.check.expected.strip():
        yield no_output(ending, program)
    elif not ending.finished and ending.kind != "skipped":
        yield ending_finding(ending, "Your program", program.assignment.limits)
    if one.on_crlf:
        with_crlf = lines_of(one.on_crlf.printed.replace("\r\n", "\n"))
        pairs = zip(lines_of(one.seen.printed), [*with_crlf, NO_LINE])
        example = next((contrast(want, got) for want, got in pairs if want != got), "")
        yield Finding("no-strip", example=example)
    # A run that was stopped had no chance to finish its files.
    yield from (f for f in flaw_findings(one.verdict) if ending.finished or f.code != "wrong-file")


def output_findings(judgement: Judgement, program: Program) -> Iterator[Finding]:
    if judgement.never_called:
        names = [one.check.name for one in judgement.cases]
        finding = Finding("no-output", form="never called", file=program.main.name, checks=names)
        yield finding.knowing(layout=True)  # We called it, so it lost only the exact points.
    for one in judgement.cases:
        yield from (shown_by(one, finding, program) for finding in run_findings(one, program))


def longest(calls: list[CheckOutcome[Call]]) -> CheckOutcome[Call]:
    """Of a function's calls, the longest is most like those that the program makes."""
    return max(calls, key=lambda one: len(one.check.code))


def value_findings(
    one: CheckOutcome[Call], own: list[CheckOutcome[Call]], assignment: Assignment
) -> list[Finding]:
    """`own` holds all the calls to the same function."""
    check, name = one.check, one.check.function
    about = job_of(assignment.function(name))
    if not one.seen.returned:
        finding = ending_finding(one.seen.ending, name, assignment.limits)
        return [finding._replace(example=f"{clip(check.code, 200)}\n{finding.example}".strip())]
    if one.verdict.evidence:  # The pack explains a wrong answer, along with the program's.
        return flaw_findings(one.verdict)
    if one.verdict.printed_instead:
        return [Finding("prints-not-returns", cause=name).knowing(result=one.seen.kind)]
    if one.seen.kind == "NoneType":
        return [Finding("wrong-type", cause=name, form="none").knowing(result="NoneType")]
    numbers = {one.seen.kind, check.kind} == {"int", "float"}
    wrong_number = numbers and one.seen.value != check.returns
    if not (has_right_type(one) or wrong_number) and check.returns is not None:
        finding = Finding("wrong-type", cause=name)
        return [finding.knowing(wanted=check.kind, about=about, result=one.seen.kind)]
    failed = sum(not other.verdict.same for other in own)
    facts = {"failed": failed, "calls": counted(len(own), "call"), "about": about}
    return [Finding("wrong-answer", cause=name, facts=facts)]


def function_findings(judgement: Judgement, program: Program) -> Iterator[Finding]:
    """The shortest failing call comes first."""
    assignment = program.assignment
    for one in sorted(judgement.calls, key=lambda one: len(one.check.code)):
        name, ending = one.check.function, one.seen.ending
        if one.verdict.same or ending.kind == "skipped":
            continue
        if ending.kind == "missing":
            yield missing_function(name, program).explaining([one.check.name])
        elif ending.error == "TypeError" and not ending.frames:
            yield wrong_signature(assignment.function(name), program).explaining([one.check.name])
        else:
            for finding in value_findings(one, judgement.calls_to(name), assignment):
                yield shown_by(one, finding, program)
