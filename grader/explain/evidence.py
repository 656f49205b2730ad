"""Give a finding the check that shows it: an example, and a command to try."""

from __future__ import annotations

import shlex

from grader.model.check import Check
from grader.model.finding import Finding
from grader.model.verdict import Judged, Judgement
from grader.score.marks import describe
from grader.source.program import Program


def command_for(check: Check, program: Program) -> str:
    if not check.steps:
        return f"python3 {program.main.name} < {shlex.quote(check.input_file)}"
    module = program.file_of(check.function).removesuffix(".py")
    if any(character in check.steps for character in '"$`\\!') or not module.isidentifier():
        return ""
    return f'python3 -c "from {module} import *; print({check.steps})"'


def shown_by(one: Judged, finding: Finding, program: Program) -> Finding:
    check, example = one.check, finding.example
    if check.steps:
        example = example or describe(one)
    elif example:
        example = f"In {check.name}:\n{example}"
    if check.function and finding.file is None:
        finding = finding.within(program.file_of(check.function), check.function)
    command = command_for(check, program)
    finding = finding._replace(example=example, command=command, checks=[check.name])
    return finding.concealed() if check.hidden else finding


def first_case(finding: Finding, judgement: Judgement) -> Judged | None:
    """Return the first run of the whole program that a finding explains."""
    cases = {one.check.name: one for one in judgement.cases}
    return next((cases[name] for name in finding.checks if name in cases), None)
