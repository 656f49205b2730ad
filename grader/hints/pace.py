"""Tell a loop that never ends from one that goes round a few times, slowly."""

from __future__ import annotations

from grader.model.finding import Finding
from grader.model.verdict import Judgement
from grader.run.jobs import ProgramRunner
from grader.source.edit import draft_of
from grader.source.instrument import counting_whiles

MANY_TRIPS = 300
SECONDS = 0.4


def with_pace(finding: Finding, runs: ProgramRunner, judgement: Judgement) -> Finding:
    """Run the case again, stopping the loop after more trips than its input can need."""
    case = next((one.case for one in judgement.cases if one.case.name in finding.checks), None)
    if finding.form != "outer loop" or not (case and finding.file and finding.line):
        return finding
    draft, line = draft_of(runs.program.sources[finding.file].text), finding.line
    draft = draft.replaced(line, line, [counting_whiles(draft.lines[line - 1])])
    assignment = runs.assignment._replace(
        limits=runs.assignment.limits._replace(cpu_seconds=SECONDS)
    )
    counted = ProgramRunner(runs.runner, assignment, runs.program.edited({finding.file: draft}))
    _, ending = counted.run_program(
        case.input, judgement.never_called, MANY_TRIPS + len(case.input)
    )
    return finding._replace(form="" if ending.error == "StopIteration" else "slow")
