"""Everything that can be said of a scored program without trying any edit on it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from itertools import chain, repeat
from typing import NamedTuple

from grader.grading.assess.scoring import Scored
from grader.grading.feedback.causes import root_causes
from grader.grading.feedback.endings import syntax_finding, with_pace
from grader.grading.feedback.evidence import Evidence
from grader.grading.feedback.failed_checks import (
    CODE_OF,
    LINES_OF_A_DIFF,
    flaw_finding,
    function_findings,
    output_findings,
)
from grader.grading.feedback.failed_tests import findings_of_tests, missing_function
from grader.grading.feedback.files import forgotten_files, missing_file
from grader.grading.feedback.nudges import NUDGES
from grader.grading.feedback.progress import unread_input, unwritten_functions, with_users
from grader.grading.feedback.rules_and_tests import rule_findings, test_findings
from grader.grading.model.check import Case
from grader.grading.model.finding import Finding
from grader.grading.model.verdict import CheckOutcome, Fault, Flaw, Judgement
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.packages import name_of_package
from grader.grading.run.perform import run_case
from grader.grading.sandbox.jobs import FindOrigins
from grader.grading.sandbox.records import Origins
from grader.grading.score.marks import ON_IMPORT, difference, losses_in
from grader.grading.score.student_tests import returns_a_value
from grader.grading.source.edit import Edit, draft_of
from grader.grading.source.parsing import called_name, imported_modules, strings_in
from grader.grading.source.program import Program
from grader.grading.source.wording import literals_in
from grader.grading.submission import Submission
from grader.grading.text import clip

TRACED = ("prompt", "extra-output", "trailing-space", "no-strip")


class Piece(NamedTuple):
    kind: str  # printed, prompt or read
    file: str
    line: int
    text: str


def trace(runs: ProgramRunner, check: Case) -> list[Piece]:
    given = check.input.replace("\r\n", "\n")
    run = runs.run(FindOrigins(list(check.argv)), given, hidden=check.hidden)
    pieces = [Piece(*piece) for [recorded] in run.recorded(Origins) for piece in recorded]
    return [piece for piece in pieces if runs.program.has_line(piece.file, piece.line)]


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
    calls = program.sources[piece.file].calls_on(piece.line)
    return [node for call in calls for node in ast.walk(call)]


def prompter(flaw: Flaw, pieces: list[Piece], case: Case) -> Piece | None:
    """A prompt may be one of ours, and still be in the wrong place."""
    if flaw.form in ("again", "extra"):
        return None
    own = [piece for piece in pieces if piece.kind == "printed"]
    if flaw.form != "printed":
        wanted = chain((text for _, text in case.prompts), repeat(None))
        asked = zip((piece for piece in pieces if piece.kind == "prompt"), wanted)
        own = [piece for piece, text in asked if piece.text != text]
    return next((piece for piece in own if piece.text.rstrip() == flaw.actual[:200].rstrip()), None)


def adds_space(piece: Piece, program: Program) -> bool:
    """A space at the end of some value was put there by another line."""
    nodes = nodes_on(piece, program)
    if any(called_name(node) in program.functions for node in nodes):
        return not piece.text.strip()
    return not piece.text.strip() or any(text.endswith(" ") for text in strings_in(nodes))


def culprit(flaw: Flaw, pieces: list[Piece], program: Program, case: Case) -> Piece | None:
    if flaw.fault is Fault.PROMPT:
        return prompter(flaw, pieces, case)
    for line in printed_lines(pieces):
        if line and "".join(piece.text for piece in line) == flaw.actual:
            if flaw.fault is not Fault.TRAILING_SPACE:
                return line[0]
            return line[-1] if adds_space(line[-1], program) else None
    return None


def at_piece(finding: Finding, piece: Piece, nudge: str, program: Program) -> Finding:
    function = program.sources[piece.file].function_at(piece.line)
    return finding.within(piece.file, function, piece.line)._replace(nudge=NUDGES[nudge])


def where_to_strip(
    finding: Finding, one: CheckOutcome[Case], pieces: list[Piece], scored: Scored
) -> Finding:
    """Try strip() on each line that reads input, and name the first where it makes a difference."""
    program = scored.program
    for piece in dict.fromkeys(piece for piece in pieces if piece.kind == "read"):
        draft = draft_of(program.sources[piece.file].text)
        line = re.sub(r"\binput\([^()]*\)", r"\g<0>.strip()", draft.lines[piece.line - 1])
        edited = program.edited({piece.file: draft.edited(Edit(piece.line, piece.line, [line]))})
        runs = scored.runs.on(edited, scored.runs.start)
        if one.on_crlf and run_case(runs, one.check).printed != one.on_crlf.printed:
            return at_piece(finding, piece, "strip", program)
    return finding


def where_worded(finding: Finding, program: Program) -> Finding:
    """Name the function that has the text which is printed, and should not be."""
    given, expected = finding.facts.get("given", ""), finding.facts.get("expected", "")
    places = {
        (part.name, part.function_at(node.lineno))
        for part in program.parts
        for node, text in literals_in(part)
        if text.strip() and text in given and text not in expected
    }
    return finding.within(*places.pop()) if len(places) == 1 else finding


def with_origin(finding: Finding, scored: Scored) -> Finding:
    one, program = scored.judgement.first_case(finding.checks), scored.program
    if finding.code == "wording" and not finding.function:
        return where_worded(finding, program)
    if finding.code not in TRACED or finding.line or not one or one.seen.ending.hit_limit:
        return finding
    pieces, piece = trace(scored.runs, one.check), None
    if finding.code == "no-strip":
        return where_to_strip(finding, one, pieces, scored)
    for flaw in (flaw for flaw in one.verdict.flaws if flaw.fault in CODE_OF):
        named = flaw_finding(flaw)
        if (named.code, named.form) == (finding.code, finding.form):
            piece = culprit(flaw, pieces, program, one.check)
    return at_piece(finding, piece, "printed here", program) if piece else finding


def unavailable_modules(judgement: Judgement, program: Program) -> Iterator[Finding]:
    """The name comes from the student's own line, since an error's message could be anything."""
    packages = ["Python's own modules", *map(name_of_package, program.assignment.packages)]
    endings = {one.check.name: one.seen.ending for one in judgement.outcomes}
    if judgement.on_import:
        endings[ON_IMPORT] = judgement.on_import
    for check, ending in endings.items():
        for file, line, _ in ending.frames[-1:] if ending.error == "ModuleNotFoundError" else ():
            statements = [s for s in program.sources[file].nodes if getattr(s, "lineno", 0) == line]
            names = [name for node in statements for name in imported_modules(node)]
            missing = [name for name in names if f"'{name}" in ending.detail]
            name = missing[0] if missing else "".join(names[-1:])
            if name and f"{name}.py" not in program.assignment.files:
                facts = {"name": clip(name), "available": ", ".join(packages)}
                finding = Finding("bad-import", form="unavailable", cause=name, facts=facts)
                yield finding.within(file, "", line).explaining([check])


def other_missing_functions(
    found: list[Finding], judgement: Judgement, program: Program
) -> list[Finding]:
    """A test stops at the first name that it lacks, which may not be the one that it is about."""
    stopped = {name for f in found if f.code == "missing-function" for name in f.checks}
    written = {name.rpartition(".")[2] for name in program.homes}
    written.update(name for part in program.parts for name in part.top_names)
    named = {function.name for function in program.assignment.functions if function.signature}
    tests = [one.check for one in judgement.tests if one.check.name in stopped]
    return [
        missing_function(test.function, program).explaining([test.name])
        for test in tests
        if test.function.rpartition(".")[2] not in written and test.function in named
    ]


def with_its_printer(finding: Finding, program: Program) -> Finding:
    """A function that returns on other paths, and has no print, did not print what was seen."""
    function = program.routines.get(finding.function)
    if finding.code != "prints-not-returns" or not function or not returns_a_value(function):
        return finding
    if finding.facts.get("result") != "NoneType" or "print" in map(called_name, ast.walk(function)):
        return finding
    return finding._replace(code="wrong-type", form="none")


def symptoms(scored: Scored) -> list[Finding]:
    """Return what is wrong with the program's output and its functions."""
    program, judgement = scored.program, scored.judgement
    if program.broken:
        return [syntax_finding(source) for source in program.broken]
    found = list(unwritten_functions(judgement, program))
    if unread := unread_input(judgement, program):
        # It may crash too, as in a line that tries a function out, but that is not what costs.
        crashes = [f for f in output_findings(judgement, program) if f.error and not unread.line]
        crashes = [finding._replace(checks=[]) for finding in crashes]
        found += [unread, *crashes]
        judgement = judgement._replace(start=judgement.start._replace(call_main=False))
    judgement = judgement.without([name for finding in found for name in finding.checks])
    found += [*output_findings(judgement, program), *function_findings(judgement, program)]
    found += findings_of_tests(judgement, program)
    found = [with_its_printer(finding, program) for finding in found]
    if any(f.error == "ModuleNotFoundError" or f.code == "missing-function" for f in found):
        found += forgotten_files(program)
    found += unavailable_modules(scored.judgement, program)
    found += other_missing_functions(found, judgement, program)
    evidence = Evidence(scored.pack, scored.runs, scored.judgement)
    found = root_causes(scored.pack.diagnose(judgement, scored.runs, found), evidence)
    return [with_users(finding, scored.judgement, evidence) for finding in found]


def placed_symptoms(scored: Scored) -> list[Finding]:
    """Running a case again, and watching it, gives some symptoms their line or their cause."""
    return [with_pace(with_origin(finding, scored), scored) for finding in symptoms(scored)]


def unexplained(findings: list[Finding], scored: Scored) -> list[Finding]:
    """A check that fails, and shows no mistake that has been named, is put down to none of them."""
    lost, named = losses_in(scored.checks), {name for f in findings for name in f.checks}
    failed = [one for one in scored.judgement.outcomes if one.check.name in lost.keys() - named]
    failed = sorted((one for one in failed if not one.passed), key=lambda one: one.check.hidden)
    finding = Finding("wrong-answer", form="unexplained")
    if not failed or scored.program.broken:
        return [finding] if lost and not findings else []
    first = failed[0]
    lines = difference(first, scored.judgement).split("\n")[:LINES_OF_A_DIFF]
    finding = finding._replace(example="\n".join(lines), checks=[one.check.name for one in failed])
    if first.check.function:
        finding = finding.within(scored.program.file_of(first.check.function), first.check.function)
    return [finding.concealed() if first.check.hidden else finding]


def in_main(finding: Finding, scored: Scored) -> Finding:
    """Where a guard only calls main, all that a run does is done by main or what it calls."""
    program = scored.program
    of_a_run = scored.judgement.first_case(finding.checks) and finding.code != "missing-function"
    if finding.file or not of_a_run or not (program.main.guarded and "main" in program.functions):
        return finding
    return finding.within(program.file_of("main"), "main")


def other_findings(submission: Submission, scored: Scored) -> Iterator[Finding]:
    """Yield the rules that are broken, and what is wrong with the tests."""
    assignment = scored.pack.assignment
    yield from rule_findings(scored)
    of_tests = [check.name for check in scored.checks if check.group == "tests"]
    if scored.tests:
        yield from test_findings(scored.tests, scored)
    elif scored.program.tests:
        yield syntax_finding(scored.program.tests).explaining(of_tests)
    elif assignment.has_tests:
        yield missing_file(assignment.tests.file, submission).explaining(of_tests)
