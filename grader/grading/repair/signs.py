"""The signs that a mistake is on some line: from the runs, from the edits, and from the finding."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator
from itertools import islice, product

from grader.grading.feedback.line_values import first_wrong_line
from grader.grading.feedback.symptoms import trace
from grader.grading.model.finding import Finding
from grader.grading.repair.probing import Baseline, Place, line_suspicion
from grader.grading.repair.scope import LOOPS
from grader.grading.repair.search import Attempt, Effect, Search
from grader.grading.score.scoring import Scored
from grader.grading.source.parsing import (
    Source,
    called_name,
    is_docstring,
    is_main_guard,
    lines_of_node,
    name_of,
    read_in,
    strings_in,
    variables_in,
    walk,
)
from grader.grading.source.program import Program

MOST_SHUT = 20
Signs = dict[str, Collection[Place]]  # For each kind of sign, the lines that show it.
# All that it takes to join fixed text to the values of variables.
JOINING = (ast.Constant, ast.Name, ast.Load, ast.BinOp, ast.Add, ast.JoinedStr, ast.FormattedValue)


def way_to(place: Place, program: Program) -> Place:
    """Return the line that last sets what the `if` above this line tests, or else that `if`."""
    file, line = place
    source = program.sources[file]
    guards = [n for n in source.nodes if isinstance(n, ast.If) and line in lines_of_node(n)]
    if not guards:
        return place
    guard = max(guards, key=lambda node: node.lineno)
    tested = read_in(guard.test)
    function = source.function_at(line)
    assignments = [n for n in source.nodes if isinstance(n, ast.Assign) and n.lineno < guard.lineno]
    setting = [
        node.lineno
        for node in assignments
        if name_of(node.targets[0]) in tested and source.function_at(node.lineno) == function
    ]
    return file, max(setting, default=guard.lineno)


def shut_blocks(program: Program, ran: set[Place]) -> Iterator[Place]:
    """Yield the first line of each block that checks get as far as, and that none goes into."""
    for part in program.parts:
        for node in part.nodes:
            if isinstance(node, (ast.If, *LOOPS)) and not is_main_guard(node):
                inside = part.name, node.body[0].lineno
                if (part.name, node.lineno) in ran and inside not in ran:
                    yield inside


def fixed_texts(program: Program) -> Iterator[Place]:
    """A line such as `return "not found"` is seldom at fault, though only failing checks run it."""
    for part in program.parts:
        for node in part.nodes:
            if isinstance(node, (ast.Assign, ast.Return)) and node.value:
                parts = list(ast.walk(node.value))
                if strings_in(parts) and all(isinstance(one, JOINING) for one in parts):
                    yield part.name, node.lineno


def from_runs(program: Program, baseline: Baseline) -> Signs:
    suspicion, ran = line_suspicion(baseline), set[Place]().union(*baseline.ran.values())
    shut = islice(shut_blocks(program, ran), MOST_SHUT)
    highest = {place for place, rating in suspicion.items() if rating > 0.99}
    return {
        "run": suspicion.keys(),
        "most suspect": highest.difference(fixed_texts(program)),
        "shuts a block": [way_to(place, program) for place in shut],
    }


def from_edits(effects: list[Effect]) -> Signs:
    cheapest = min((effect.cost for effect in effects if effect.cures), default=None)
    most = max((effect.gain for effect in effects if effect.gain > 0), default=None)
    return {
        "likeliest cure": [e.place for e in effects if e.cures and e.cost == cheapest],
        "helps most": [e.place for e in effects if e.gain == most],
    }


def from_search(search: Search, attempt: Attempt) -> Signs:
    """Return the signs that hold for any finding, on the lines of the program as handed in."""
    if attempt.opened is None:
        return {}
    drafts = search.drafts_of(attempt)
    return {
        kind: {(file, drafts[file].origin(line)) for file, line in places if file in drafts}
        for kind, places in (from_runs(*attempt.opened) | from_edits(attempt.effects)).items()
    }


def labels_of(finding: Finding) -> list[object]:
    labels = finding.facts.get("labels")
    return labels if isinstance(labels, list) else []


def spells_out(value: object, label: object) -> bool:
    if type(value) is not type(label):
        return False
    return bool(re.search(rf"(?i)(?<![\w-]){re.escape(str(label))}(?![\w-])", str(value)))


def lines_with_labels(finding: Finding, program: Program) -> Iterator[Place]:
    """Where a mistake goes with some word or number, the line that spells it out is suspect.

    A text that lists several of them says nothing about any one.
    """
    labels = labels_of(finding)
    for label, part in product(labels, program.parts):
        for node in walk([part.tree], is_docstring):
            if not isinstance(node, ast.Constant):
                continue
            if {own for own in labels if spells_out(node.value, own)} == {label}:
                yield part.name, node.lineno


def first_wrong_print(finding: Finding, scored: Scored) -> Place | None:
    one = scored.judgement.first_case(finding.checks)
    if finding.function or one is None or one.seen.ending.hit_limit:
        return None
    pieces = [piece for piece in trace(scored.runs, one.check) if piece.kind != "read"]
    left = first_wrong_line("".join(piece.text for piece in pieces), one.check)
    for piece in pieces:
        left -= piece.text.count("\n")
        if left < 0:
            return piece.file, piece.line
    return None


def lines_feeding(line: int, source: Source) -> list[int]:
    """Return the lines of its function that give a value to what it reads."""
    names = [node for node in source.nodes if isinstance(node, ast.Name)]
    names = [n for n in names if source.function_at(n.lineno) == source.function_at(line)]
    read = variables_in([name for name in names if name.lineno == line], ast.Load)
    return [name.lineno for name in names if name.id in read and isinstance(name.ctx, ast.Store)]


def from_print(place: Place, program: Program, ran: Collection[Place]) -> Signs:
    """A line that prints the result of a function passes the blame on to that function."""
    source = program.sources[place[0]]
    calls = [c for n in [place[1], *lines_feeding(place[1], source)] for c in source.calls_on(n)]
    called = program.functions.keys() & map(called_name, calls)
    if not called:
        return {"prints it": [place]}
    below = called.union(*map(program.reached_from, called))
    return {"makes it": [(f, n) for f, n in ran if program.sources[f].function_at(n) in below]}


def from_finding(finding: Finding, scored: Scored, ran: Collection[Place]) -> Signs:
    program = scored.program
    kind = "number" if int in map(type, labels_of(finding)) else "label"
    first = islice(lines_with_labels(finding, program), 1)
    signs: Signs = {kind: [p if p in ran else way_to(p, program) for p in first]}
    if printing := first_wrong_print(finding, scored):
        signs |= from_print(printing, program, ran)
    if finding.file and finding.line:
        feeding = lines_feeding(finding.line, program.sources[finding.file])
        signs["crashes"] = [(finding.file, finding.line)]
        signs["feeds the crash"] = [(finding.file, line) for line in feeding]
    function = program.routines.get(finding.function)
    if function and (finding.code, finding.form) == ("wrong-type", "none"):
        signs["gives none"] = [(program.file_of(finding.function), lines_of_node(function)[-1])]
    return signs
