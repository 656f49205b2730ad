"""Give the likeliest line for a mistake that no edit proves."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from grader.explain.catalogue import NUDGES
from grader.explain.line_values import first_wrong_line, values_at
from grader.explain.symptoms import trace
from grader.model.finding import Finding
from grader.repair.probing import Place, line_suspicion
from grader.repair.search import Attempt, Search
from grader.score.scoring import Scored
from grader.source.parsing import (
    called_name,
    is_docstring,
    is_main_guard,
    lines_of_node,
    name_of,
    variables_in,
    walk,
)
from grader.source.program import Program

UNPLACED = ("missing-file", "missing-function", "no-output", "hard-coded")  # No line is at fault.
IDLE = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
WORK = (ast.BinOp, ast.Compare, ast.BoolOp, ast.Call, ast.Subscript, ast.Return)


class Guesses(NamedTuple):
    """The likeliest come first."""

    helped: Sequence[Place] = ()  # An edit there makes more checks pass.
    run: Sequence[Place] = ()  # By the failing checks.


def work_on_each_line(program: Program) -> Counter[Place]:
    return Counter(
        (part.name, node.lineno)
        for part in program.parts
        for node in part.nodes
        if isinstance(node, WORK)
    )


def likeliest_lines(search: Search, best: Attempt) -> Guesses:
    """A line is likely if changing it helps, or else if it is mostly failing checks that run it.

    Of lines that are as likely, the one that does most has the most room for a mistake.
    """
    attempt = best if best.opened else search.start
    if attempt.opened is None:
        return Guesses()
    (program, baseline), drafts = attempt.opened, search.drafts_of(attempt)
    suspicion, work = line_suspicion(baseline), work_on_each_line(program)

    def unlikelihood(place: Place) -> tuple[float, int, Place]:
        file, line = place
        doubt = search.doubt(
            file, drafts[file].origin(line), program.sources[file].function_at(line), ""
        )
        return round(doubt - suspicion[place], 1), -work[place], place

    better = sorted(attempt.better, key=lambda one: (-one.passed, one.cost))
    helped = [(one.steps[-1].file, one.steps[-1].edit.line) for one in better]
    run = sorted((place for place in suspicion if place[0] in drafts), key=unlikelihood)
    return Guesses(*([(f, drafts[f].origin(n)) for f, n in own] for own in (helped, run)))


def labels_of(finding: Finding) -> list[object]:
    labels = finding.facts.get("labels")
    return labels if isinstance(labels, list) else []


def lines_with_labels(finding: Finding, program: Program) -> Iterator[Place]:
    """Where a mistake goes with some word or number, the line that spells it out is suspect."""
    for label, part in product(labels_of(finding), program.parts):
        whole_word = re.compile(rf"(?i)(?<![\w-]){re.escape(str(label))}(?![\w-])")
        for node in walk([part.tree], is_docstring):
            value = node.value if isinstance(node, ast.Constant) else None
            if type(value) is type(label) and whole_word.search(str(value)):
                yield part.name, getattr(node, "lineno", 1)


def why_not_run(place: Place, program: Program) -> Place:
    """Return the line that last sets what the `if` above this line tests, or else that `if`."""
    file, line = place
    source = program.sources[file]
    guards = [n for n in source.nodes if isinstance(n, ast.If) and line in lines_of_node(n)]
    if not guards:
        return place
    guard = max(guards, key=lambda node: node.lineno)
    tested = variables_in(ast.walk(guard.test), ast.Load)
    function = source.function_at(line)
    assignments = [n for n in source.nodes if isinstance(n, ast.Assign) and n.lineno < guard.lineno]
    setting = [
        node.lineno
        for node in assignments
        if name_of(node.targets[0]) in tested and source.function_at(node.lineno) == function
    ]
    return file, max(setting, default=guard.lineno)


def first_wrong_print(finding: Finding, scored: Scored) -> list[Place]:
    """Return where the output first goes wrong, unless that line prints a function's result."""
    one, program = scored.judgement.first_case(finding.checks), scored.program
    if finding.function or one is None or one.seen.ending.hit_limit:
        return []
    pieces = [piece for piece in trace(scored.runs, one.check) if piece.kind != "read"]
    left = first_wrong_line("".join(piece.text for piece in pieces), one.check)
    for piece in pieces:
        left -= piece.text.count("\n")
        if left < 0:
            calls = map(called_name, program.sources[piece.file].calls_on(piece.line))
            return [] if program.functions.keys() & calls else [(piece.file, piece.line)]
    return []


def end_without_return(finding: Finding, program: Program) -> list[Place]:
    function = program.routines.get(finding.function)
    if (finding.code, finding.form) != ("wrong-type", "none") or function is None:
        return []
    return [(program.file_of(finding.function), lines_of_node(function)[-1])]


def may_be_at(finding: Finding, place: Place, program: Program) -> bool:
    """It must do some work, in the finding's function or in one that it calls."""
    if not program.has_line(*place):
        return False
    source = program.sources[place[0]]
    starting = [n for n in source.nodes if isinstance(n, ast.stmt) and n.lineno == place[1]]
    idle = (isinstance(s, IDLE) or is_docstring(s) or is_main_guard(s) for s in starting)
    if starting and all(idle):
        return False
    function = source.function_at(place[1])
    return finding.function in ("", function) or function in program.reached_from(finding.function)


def with_guess(finding: Finding, guesses: Guesses, scored: Scored, taken: set[Place]) -> Finding:
    """Give the likeliest line that is not yet `taken`."""
    if finding.line or finding.code in UNPLACED:
        return finding
    program = scored.program
    labelled = lines_with_labels(finding, program)
    likeliest = [
        *guesses.helped,
        *(place if place in guesses.run else why_not_run(place, program) for place in labelled),
        *first_wrong_print(finding, scored),
        *end_without_return(finding, program),
        *guesses.run,
    ]
    for file, line in likeliest:
        if (file, line) not in taken and may_be_at(finding, (file, line), program):
            taken.add((file, line))
            nudge = f"{NUDGES['guess']} {values_at(file, line, finding, scored)}".rstrip()
            return finding._replace(file=file, line=line, sure=False, nudge=nudge)
    return finding
