"""Findings about the required functions."""

from __future__ import annotations

from difflib import get_close_matches

from grader.explain.endings import ending_finding
from grader.explain.wrong_output import CODE_OF, flaw_finding
from grader.model.assignment import Function, Limits
from grader.model.check import Outcome
from grader.model.finding import Finding
from grader.model.verdict import JudgedCall, Judgement
from grader.score.marks import describe
from grader.source.program import Program
from grader.text import clip, counted


def missing_function(name: str, program: Program) -> Finding:
    finding = Finding("missing-function", file=program.main.name, cause=name)
    alike = get_close_matches(name, program.functions, 1, 0.7)
    if not alike:
        return finding
    file, line = program.file_of(alike[0]), program.functions[alike[0]].lineno
    return finding._replace(file=file, line=line, form="misnamed", facts={"theirs": alike[0]})


def wrong_signature(function: Function, program: Program) -> Finding:
    name, wanted = function.name, len(function.parameters)
    facts: dict[str, object] = {
        "wanted": counted(wanted, "parameter"),
        "signature": f"{name}({', '.join(function.parameters)})",
    }
    finding = Finding("wrong-signature", cause=name, facts=facts, function=name)
    if name not in program.functions:
        return finding
    taken = len(program.functions[name].args.args)
    return finding._replace(
        file=program.file_of(name),
        line=program.functions[name].lineno,
        form="more" if taken > wanted else "fewer",
        facts=facts | {"taken": taken},
    )


def command_for_call(outcome: Outcome, program: Program) -> str:
    module = program.file_of(outcome.function.name).removesuffix(".py")
    if any(character in outcome.text for character in '"$`\\!') or not module.isidentifier():
        return ""
    return f'python3 -c "from {module} import *; print({outcome.text})"'


def about_call(finding: Finding, outcome: Outcome, program: Program) -> Finding:
    name = outcome.function.name
    if finding.file is None:
        finding = finding._replace(file=program.file_of(name), function=name)
    example, command = finding.example or describe(outcome), command_for_call(outcome, program)
    finding = finding._replace(example=example, command=command, checks=[outcome.check])
    return finding.concealed() if outcome.call.hidden else finding


def longest(calls: list[JudgedCall]) -> JudgedCall:
    """Of a function's calls, the longest is most like those that the program makes."""
    return max(calls, key=lambda call: len(call.outcome.text))


def value_findings(call: JudgedCall, own: list[JudgedCall], limits: Limits) -> list[Finding]:
    """`own` holds all the calls to the same function."""
    outcome, name, about = call.outcome, call.name, call.outcome.function.about
    if not outcome.returned:
        finding = ending_finding(outcome.ending, name, limits)
        return [finding._replace(example=f"{clip(outcome.text, 200)}\n{finding.example}".strip())]
    if call.verdict.evidence:  # The pack explains a wrong answer, along with the program's.
        return [flaw_finding(flaw) for flaw in call.verdict.flaws if flaw.fault in CODE_OF]
    if call.verdict.printed_instead:
        return [Finding("prints-not-returns", cause=name)]
    if outcome.kind == "NoneType":
        return [Finding("wrong-type", cause=name, form="none")]
    if not call.right_type and outcome.call.returns is not None:
        wanted = type(outcome.call.returns).__name__
        return [Finding("wrong-type", cause=name, facts={"wanted": wanted, "about": about})]
    # Unusual calls that go wrong in two ways are still one mistake, and a crash names its line.
    if longest(own).verdict.same and any(other.outcome.ending.kind == "crash" for other in own):
        return []
    failed = sum(not other.verdict.same for other in own)
    facts = {"failed": failed, "calls": counted(len(own), "call"), "about": about}
    return [Finding("wrong-answer", cause=name, facts=facts)]


def function_findings(judgement: Judgement, program: Program, limits: Limits) -> list[Finding]:
    """The shortest failing call comes first."""
    findings = []
    for call in sorted(judgement.calls, key=lambda call: len(call.outcome.text)):
        outcome, ending = call.outcome, call.outcome.ending
        if call.verdict.same or ending.kind == "skipped":
            continue
        if ending.kind == "missing":
            findings.append(missing_function(call.name, program).explaining([outcome.check]))
        elif ending.error == "TypeError" and not ending.frames:
            findings.append(wrong_signature(outcome.function, program).explaining([outcome.check]))
        else:
            found = value_findings(call, judgement.calls_to(call.name), limits)
            findings += [about_call(finding, outcome, program) for finding in found]
    return findings
