"""Offer a few lines for a failed test, but only once they have been seen to show the failure."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from grader.grading.feedback.retelling import Retelling, indented, statements_of
from grader.grading.model.check import Observation, Test
from grader.grading.model.finding import Finding
from grader.grading.model.verdict import Judged, Mismatch
from grader.grading.run.jobs import read_literal
from grader.grading.run.rows import Row, perform_rows
from grader.grading.score.marks import MOST_STEPS
from grader.grading.score.scoring import Scored
from grader.grading.source.selection import MARK
from grader.grading.source.suite import Suite, suite_of, with_earlier
from grader.grading.text import clip

MOST_LINES = 30
LONGEST_ONE_LINER = 160
MOST_EARLIER = 4


def reproduces(script: str, one: Judged, found: Mismatch, scored: Scored) -> bool:
    text = "\n".join([f"with {MARK}('lines'):", *indented([script])])
    suite, runs = (
        Suite("try_it.py", {"try_it.py": text}, frozenset()),
        scored.runs.on(scored.program),
    )
    [done], _ = perform_rows(runs, suite, [Row(["lines"], cut=False)], [])
    seen, got = done.get("lines", Observation()), found.got
    if found.form == "message":
        return repr(seen.ending.detail) == got
    if found.site < 0 and found.form != "no error":
        return not seen.returned and seen.ending[:2] == one.seen.ending[:2]
    if found.form in ("printed", "shown") and got not in seen.printed:
        got = str(read_literal(got)[1])
    return seen.returned and (got.startswith("<a ") or got.strip()[:200] in seen.printed)


def rows_to_try(test: Test, one: Judged, order: list[str]) -> Iterator[list[str]]:
    """A test that fails only among others is tried after each of a few earlier ones."""
    if not one.verdict.only_in_a_row or one.seen.test.outcome == "not loaded":
        yield with_earlier(test, order)
        return
    earlier = order[: order.index(test.name)]
    yield from ([name, test.name] for name in earlier[::-1][:MOST_EARLIER])
    yield [*earlier, test.name]


def scripts_for(test: Test, one: Judged, found: Mismatch, scored: Scored) -> Iterator[str]:
    assignment = scored.pack.assignment
    written = suite_of(assignment, test.file).written
    order = written.in_order([own.name for own in assignment.tests_of(test.file) if not own.hidden])
    for names, *manner in product(rows_to_try(test, one, order), (True, False), (False, True)):
        with suppress(SyntaxError, ValueError, IndexError):  # Not every test makes a script.
            script = Retelling(written, found, *manner).script(names)
            if script and script.count("\n") < MOST_LINES:
                yield script


def as_command(script: str) -> str:
    line = "; ".join(script.split("\n"))
    simple = not any(hasattr(statement, "body") for statement in statements_of(script))
    if simple and len(line) <= LONGEST_ONE_LINER and not re.search(r'["$`\\!]', line):
        return f'python3 -c "{line}"'
    return f"python3 - <<'END'\n{script}\nEND"


def with_lines_to_try(finding: Finding, scored: Scored) -> Finding:
    """Where there are none, the example gets the test's steps."""
    one = next(
        (one for one in scored.judgement.calls if one.check.name in finding.checks[:1]), None
    )
    if not (one and one.check.test and one.verdict.mismatch and finding.example):
        return finding
    found = one.verdict.mismatch
    for script in dict.fromkeys(scripts_for(one.check.test, one, found, scored)):
        if not one.seen.ending.hit_limit and reproduces(script, one, found, scored):
            return finding._replace(command=as_command(script))
    steps = [clip(step) for step in found.steps if step != found.after]
    return finding._replace(example="\n".join([*steps[-MOST_STEPS:], finding.example]))
