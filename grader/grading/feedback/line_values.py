"""Say what the variables on a line hold, on the smallest failing check that may be shown."""

from __future__ import annotations

import ast
from itertools import zip_longest

from grader.grading.feedback.catalogue import REMARKS
from grader.grading.model.check import Case, Check
from grader.grading.model.finding import Finding
from grader.grading.run.jobs import Run
from grader.grading.sandbox.records import LineValues
from grader.grading.score.lines import lines_of
from grader.grading.score.scoring import Scored
from grader.grading.score.traces import run_alone
from grader.grading.source.parsing import Source
from grader.grading.text import abridged, clip, listed

MOST_NAMES, MOST_CHECKS, LONGEST = 5, 3, 30


def names_on(line: int, source: Source) -> list[str]:
    """Return its variables and their attributes, such as self.total, from left to right."""
    kinds = (ast.Name, ast.Attribute)
    nodes = [node for node in source.nodes if isinstance(node, kinds) and node.lineno == line]
    texts = map(ast.unparse, sorted(nodes, key=lambda node: node.col_offset))
    return [text for text in dict.fromkeys(texts) if text.replace(".", "_").isidentifier()]


def first_wrong_line(printed: str, check: Case) -> int:
    """Return how many lines of output are right, however they are spaced."""
    pairs = list(zip_longest(lines_of(printed), lines_of(check.expected), fillvalue="\0"))
    differing = (n for n, (got, wanted) in enumerate(pairs) if got.split() != wanted.split())
    return next(differing, len(pairs))


def last_values(run: Run, check: Check) -> list[str]:
    """A program goes over a line for one answer after another, so take its first wrong one."""
    seen = [pair for [pairs] in run.recorded(LineValues) for pair in pairs]
    if isinstance(check, Case) and seen[1:]:
        right, printed = first_wrong_line(run.printed, check), run.printed.encode()
        seen = [(size, texts) for size, texts in seen if printed.count(b"\n", 0, size) == right]
    return list(seen[-1][1]) if seen else []


def values_at(file: str, line: int, finding: Finding, scored: Scored) -> str:
    """Return a sentence, or nothing if no shown check that fails gets to the line."""
    names = names_on(line, scored.program.sources[file])
    watched = file, line, [compile(name, "<name>", "eval") for name in names]
    failed = [one for one in scored.judgement.judged if one.check.name in finding.checks]
    shown = [one.check for one in failed if not one.check.hidden and one.seen.ending.finished]
    shown.sort(key=lambda c: (1, len(c.input)) if isinstance(c, Case) else (0, len(c.code)))
    for check in shown[:MOST_CHECKS] if names else ():
        texts = last_values(run_alone(scored.runs, check, watched_line=watched), check)
        values = [
            f"`{name}` is {abridged(text, LONGEST)}" for name, text in zip(names, texts) if text
        ]
        if values:
            remark = REMARKS["values in a call" if check.code else "values in a case"]
            title = clip(check.label or check.name)
            return remark.format(check=title, values=listed(values[:MOST_NAMES]))
    return ""
