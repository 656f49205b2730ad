"""Checks that were passed by skipping the exercise: with what is banned, or with copied answers."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import NamedTuple

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Call, Case, Check
from grader.grading.model.result import Mark
from grader.grading.model.verdict import CheckOutcome, Judgement
from grader.grading.score.marks import FROM_THE_PROGRAM, deducted
from grader.grading.score.rules import Breaches, Use, within
from grader.grading.source.parsing import is_docstring, strings_in, walk
from grader.grading.source.program import Program, solution_of
from grader.grading.suite.assertions import calls_in

CAP = "the cap for breaking a ban"
FORFEITED = "No points, as this function breaks a rule of the exercise."
COPIED = "No points, as the expected answer is written into the code."
DISTINCTIVE = 5  # Characters. Anything shorter could be in an honest program.


class Shortcuts(NamedTuple):
    forfeited: dict[str, list[Use]]  # Each function that earns nothing, and the uses that are why.
    copied: list[str]  # The checks whose answers are written into the code.


def forfeited(assignment: Assignment, program: Program, breaches: Breaches) -> dict[str, list[Use]]:
    """A required function answers for the student's own helpers, not for another required one."""
    required = [function.name for function in assignment.functions]
    uses = [use for use in breaches.uses if use.rule != "imports"]
    found = {}
    for name in required:
        own = {name} | program.reached_from(name, stop_at=required)
        if tainted := [use for use in uses if within(use, own, program)]:
            found[name] = tainted
    # One stray tuple is charged once, however many functions share the helper that it is in.
    places = {(use.file, use.line, use.rule) for tainted in found.values() for use in tainted}
    if [rule for _, _, rule in places] == ["tuples"]:
        found = dict(list(found.items())[:1])
    return {function: [] for function, _ in breaches.lacking} | found


class Literals:
    def __init__(self, program: Program) -> None:
        """An answer may honestly stand in an assert or a docstring."""
        trees = [part.tree for part in program.parts]
        working = walk(trees, lambda node: is_docstring(node) or isinstance(node, ast.Assert))
        kinds = (ast.Constant, ast.List, ast.Tuple, ast.Dict, ast.Set, ast.UnaryOp)
        nodes = [node for node in working if isinstance(node, kinds)]
        self.values = {ast.unparse(node) for node in nodes}
        self.text = "\n".join(strings_in(nodes))

    def holds(self, value: object) -> bool:
        long_text = isinstance(value, str) and len(value) >= 2 * DISTINCTIVE
        return repr(value) in self.values or (long_text and str(value) in self.text)


def hidden_mostly_fail(outcomes: Sequence[CheckOutcome[Check]]) -> bool:
    credits = [one.verdict.credit for one in outcomes if one.check.hidden]
    return bool(credits) and sum(credits) <= len(credits) / 2


def is_looked_up(call: Call, theirs: Literals, ours: Literals) -> bool:
    returns = call.returns
    keys = [value for value in call.args if theirs.holds(value) and not ours.holds(value)]
    distinctive = any(len(repr(value)) >= DISTINCTIVE for value in [*keys, returns])
    return bool(keys) and distinctive and theirs.holds(returns) and not ours.holds(returns)


def is_written_out(check: Case, prompts: Sequence[str], theirs: Literals, ours: Literals) -> bool:
    lines = {line.strip() for line in check.expected.split("\n")}
    for prompt in prompts:
        lines = {line.replace(prompt, "").strip() for line in lines}
    own = [line for line in lines if len(line) >= DISTINCTIVE and line not in ours.text]
    written = sum(line in theirs.text for line in own)
    return written > 0 and 3 * written >= len(own)


def copied_results(name: str, judgement: Judgement, theirs: Literals, ours: Literals) -> list[str]:
    """Return the checks of a function that earn points, if it looks the shown ones up."""
    own = judgement.of(name)
    earning = [one.check.name for one in own if one.verdict.credit]
    calls = [one.check for one in judgement.calls_to(name) if one.check.name in earning]
    for test in (one.check for one in judgement.tests if one.check.name in earning):
        calls += list(calls_in(test))[:1]
    looked_up = sum(is_looked_up(call, theirs, ours) for call in calls if not call.hidden)
    return earning if looked_up >= min(2, sum(not one.check.hidden for one in own)) > 0 else []


def copied(assignment: Assignment, program: Program, judgement: Judgement) -> list[str]:
    """It takes both signs: public answers in the code, and hidden checks that mostly fail."""
    suspects = [f.name for f in assignment.functions if hidden_mostly_fail(judgement.of(f.name))]
    cases = judgement.cases if hidden_mostly_fail(judgement.cases) else []
    if not assignment.solution or not (suspects or cases):
        return []
    theirs = Literals(program)
    ours = Literals(solution_of(assignment))
    prompts = assignment.output.prompts
    found = [check for name in suspects for check in copied_results(name, judgement, theirs, ours)]
    shown = [one.check for one in cases if one.verdict.credit and not one.check.hidden]
    return found + [case.name for case in shown if is_written_out(case, prompts, theirs, ours)]


def find_shortcuts(
    assignment: Assignment, program: Program, judgement: Judgement, breaches: Breaches
) -> Shortcuts:
    fairness = assignment.fairness
    return Shortcuts(
        forfeited(assignment, program, breaches) if fairness.forfeit_functions else {},
        copied(assignment, program, judgement) if fairness.catch_hard_coding else [],
    )


def without_shortcuts(checks: list[Mark], shortcuts: Shortcuts, judgement: Judgement) -> list[Mark]:
    lost = [one for name in shortcuts.forfeited for one in judgement.of(name)]
    reasons = {one.check.name: FORFEITED for one in lost} | dict.fromkeys(shortcuts.copied, COPIED)
    lose = {check.name for check in checks if check.score} & reasons.keys()
    return [c.failed(reasons[c.name]) if c.name in lose else c for c in checks]


def capped(checks: list[Mark], assignment: Assignment, breaches: Breaches) -> list[Mark]:
    cap = assignment.fairness.cap
    if cap is None or not (breaches.uses or breaches.lacking):
        return checks
    return deducted(checks, CAP, sum(check.score for check in checks) - cap, FROM_THE_PROGRAM)
