"""Give a finding about the output the line that printed it, or that read the input."""

from __future__ import annotations

import ast
from typing import NamedTuple

from grader.explain.catalogue import NUDGES
from grader.explain.wrong_output import CODE_OF, flaw_finding
from grader.model.finding import Finding
from grader.model.verdict import Fault, Flaw, JudgedCase, Judgement
from grader.run.jobs import ProgramRunner
from grader.source.parsing import called_name, lines_of_node
from grader.source.program import Program

TRACED = ("prompt", "extra-output", "trailing-space", "no-strip")


class Piece(NamedTuple):
    kind: str  # printed, prompt or read
    file: str
    line: int
    text: str


def trace(runs: ProgramRunner, judged: JudgedCase, call_main: bool) -> list[Piece]:
    run = runs.run("origins", judged.case.input.replace("\r\n", "\n"), call_main=call_main)
    pieces = [Piece(*piece) for r in run.records if r[0] == "origins" for piece in r[1]]
    sources = runs.program.sources
    return [
        p
        for p in pieces
        if p.file in sources and 0 < p.line <= sources[p.file].text.count("\n") + 1
    ]


def printed_lines(pieces: list[Piece]) -> list[list[Piece]]:
    """Return the pieces that make up each line of output."""
    lines: list[list[Piece]] = [[]]
    for piece in (piece for piece in pieces if piece.kind == "printed"):
        for index, text in enumerate(piece.text.split("\n")):
            if index:
                lines.append([])
            if text:
                lines[-1].append(piece._replace(text=text))
    return lines


def nodes_on(piece: Piece, program: Program) -> list[ast.AST]:
    calls = [
        call for call in program.sources[piece.file].calls if piece.line in lines_of_node(call)
    ]
    return [node for call in calls for node in ast.walk(call)]


def culprit(flaw: Flaw, pieces: list[Piece], program: Program) -> Piece | None:
    if flaw.fault is Fault.PROMPT:
        wanted = program.assignment.output.prompts
        asked = [
            p for p in pieces if p.kind == "prompt" and p.text not in wanted and (p.text or wanted)
        ]
        if asked:
            return asked[0]
        return next((p for p in pieces if p.text.strip() and p.text.strip() in flaw.actual), None)
    for line in printed_lines(pieces):
        if line and "".join(piece.text for piece in line) == flaw.actual:
            piece = line[-1] if flaw.fault is Fault.TRAILING_SPACE else line[0]
            # A space at the end of some value was put there by another line.
            nodes = nodes_on(piece, program)
            texts = [
                n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)
            ]
            from_a_function = any(called_name(node) in program.functions for node in nodes)
            own = not piece.text.strip() or (
                not from_a_function and any(t.endswith(" ") for t in texts)
            )
            return piece if own or flaw.fault is not Fault.TRAILING_SPACE else None
    return None


def unstripped(pieces: list[Piece], program: Program) -> Piece | None:
    reads = (piece for piece in pieces if piece.kind == "read")
    return next(
        (p for p in reads if not any("strip" in called_name(n) for n in nodes_on(p, program))), None
    )


def with_origins(
    findings: list[Finding], runs: ProgramRunner, judgement: Judgement
) -> list[Finding]:
    cases = {judged.case.name: judged for judged in judgement.cases}
    traces: dict[str, list[Piece]] = {}

    def placed(finding: Finding) -> Finding:
        judged = next((cases[name] for name in finding.checks if name in cases), None)
        if (
            finding.code not in TRACED
            or finding.line
            or not judged
            or judged.printout.ending.hit_limit
        ):
            return finding
        if judged.case.name not in traces:
            traces[judged.case.name] = trace(runs, judged, judgement.never_called)
        pieces, piece, nudge = traces[judged.case.name], None, "printed here"
        if finding.code == "no-strip":
            piece, nudge = unstripped(pieces, runs.program), "read here"
        for flaw in judged.verdict.flaws:
            if flaw.fault in CODE_OF and (flaw_finding(flaw).code, flaw_finding(flaw).form) == (
                finding.code,
                finding.form,
            ):
                piece = culprit(flaw, pieces, runs.program)
        if piece is None:
            return finding
        function = runs.program.sources[piece.file].function_at(piece.line)
        return finding._replace(
            file=piece.file, line=piece.line, function=function, nudge=NUDGES[nudge]
        )

    return [placed(finding) for finding in findings]
