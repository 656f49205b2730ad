"""Findings about the required functions."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import get_close_matches

from grader.explain.endings import ending_finding
from grader.explain.evidence import shown_by
from grader.explain.wrong_output import flaw_findings
from grader.model.assignment import Assignment, Function
from grader.model.check import call_text
from grader.model.finding import Finding
from grader.model.verdict import Judged, Judgement
from grader.source.program import Program
from grader.text import clip, counted


def missing_function(name: str, program: Program) -> Finding:
    alike = get_close_matches(name, program.functions, 1, 0.7)
    if not alike:
        return Finding("missing-function", file=program.main.name, cause=name)
    finding = Finding("missing-function", cause=name, form="misnamed", facts={"theirs": alike[0]})
    return finding.within(program.file_of(alike[0]), "", program.functions[alike[0]].lineno)


def wrong_signature(function: Function, program: Program) -> Finding:
    name, wanted = function.name, len(function.parameters)
    signature = call_text(name, function.parameters, str)
    facts: dict[str, object] = {"wanted": counted(wanted, "parameter"), "signature": signature}
    if name not in program.functions:
        return Finding("wrong-signature", cause=name, facts=facts, function=name)
    facts["taken"] = taken = len(program.functions[name].args.args)
    form = "more" if taken > wanted else "fewer"
    finding = Finding("wrong-signature", cause=name, form=form, facts=facts)
    return finding.within(program.file_of(name), name, program.functions[name].lineno)


def longest(calls: list[Judged]) -> Judged:
    """Of a function's calls, the longest is most like those that the program makes."""
    return max(calls, key=lambda one: len(one.check.steps))


def value_findings(one: Judged, own: list[Judged], assignment: Assignment) -> list[Finding]:
    """`own` holds all the calls to the same function."""
    check, name = one.check, one.check.function
    about = assignment.function(name).about
    if not one.seen.returned:
        finding = ending_finding(one.seen.ending, name, assignment.limits)
        return [finding._replace(example=f"{clip(check.steps, 200)}\n{finding.example}".strip())]
    if one.verdict.evidence:  # The pack explains a wrong answer, along with the program's.
        return flaw_findings(one.verdict)
    if one.verdict.printed_instead:
        return [Finding("prints-not-returns", cause=name)]
    if one.seen.kind == "NoneType":
        return [Finding("wrong-type", cause=name, form="none")]
    if not one.right_type and check.expected.value is not None:
        wanted = check.expected.kind
        return [Finding("wrong-type", cause=name, facts={"wanted": wanted, "about": about})]
    # Unusual calls that go wrong in two ways are still one mistake, and a crash names its line.
    if longest(own).verdict.same and any(other.seen.ending.kind == "crash" for other in own):
        return []
    failed = sum(not other.verdict.same for other in own)
    facts = {"failed": failed, "calls": counted(len(own), "call"), "about": about}
    return [Finding("wrong-answer", cause=name, facts=facts)]


def function_findings(judgement: Judgement, program: Program) -> Iterator[Finding]:
    """The shortest failing call comes first."""
    assignment = program.assignment
    for one in sorted(judgement.calls, key=lambda one: len(one.check.steps)):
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
