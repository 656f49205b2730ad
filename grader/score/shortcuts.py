"""Checks that were passed by skipping the exercise: with what is banned, or with copied answers."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from grader.model.assignment import Assignment
from grader.model.result import Mark
from grader.model.verdict import JudgedCall, Judgement
from grader.score.constructs import Use
from grader.score.marks import FROM_THE_PROGRAM, deducted
from grader.score.rules import Breaches, within
from grader.source.program import Program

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
    if len({(use.file, use.line) for tainted in found.values() for use in tainted}) == 1 and all(
        use.rule == "tuples" for tainted in found.values() for use in tainted
    ):
        found = dict(list(found.items())[:1])
    return {function: [] for function, _ in breaches.lacking} | found


def working_nodes(program: Program) -> Iterator[ast.AST]:
    """Yield the code, but not the asserts and docstrings in which an answer may honestly stand."""
    waiting: list[ast.AST] = [top for part in program.parts for top in part.tree.body]
    for node in waiting:
        docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not docstring and not isinstance(node, ast.Assert):
            yield node
            waiting += ast.iter_child_nodes(node)


class Literals:
    def __init__(self, program: Program) -> None:
        kinds = (ast.Constant, ast.List, ast.Tuple, ast.Dict, ast.Set, ast.UnaryOp)
        nodes = [node for node in working_nodes(program) if isinstance(node, kinds)]
        self.values = {ast.unparse(node) for node in nodes}
        strings = [
            n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)
        ]
        self.text = "\n".join(strings)

    def holds(self, value: object) -> bool:
        long_text = isinstance(value, str) and len(value) >= 2 * DISTINCTIVE
        return repr(value) in self.values or (long_text and str(value) in self.text)


def mostly_fail(verdicts: list[float]) -> bool:
    return bool(verdicts) and sum(verdicts) <= len(verdicts) / 2


def is_looked_up(call: JudgedCall, theirs: Literals, ours: Literals) -> bool:
    arguments, returns = call.outcome.call.args, call.outcome.call.returns
    keys = [value for value in arguments if theirs.holds(value) and not ours.holds(value)]
    distinctive = any(len(repr(value)) >= DISTINCTIVE for value in [*keys, returns])
    return bool(keys) and distinctive and theirs.holds(returns) and not ours.holds(returns)


def copied(assignment: Assignment, program: Program, judgement: Judgement) -> list[str]:
    """It takes both signs: public answers in the code, and hidden checks that mostly fail."""
    hidden_cases = [one.verdict.credit for one in judgement.cases if one.case.hidden]
    suspects = [
        calls
        for calls in (judgement.calls_to(function.name) for function in assignment.functions)
        if mostly_fail([call.verdict.credit for call in calls if call.outcome.call.hidden])
    ]
    if not assignment.solution or not (suspects or mostly_fail(hidden_cases)):
        return []
    theirs, ours = Literals(program), Literals(Program(assignment, assignment.solution_files))
    checks = []
    for calls in suspects:
        public = [call for call in calls if not call.outcome.call.hidden]
        looked_up = [c for c in public if c.verdict.credit and is_looked_up(c, theirs, ours)]
        if len(looked_up) >= min(2, len(public)) > 0:
            checks += [call.outcome.check for call in calls if call.verdict.credit]
    for case, _, verdict, _ in judgement.cases if mostly_fail(hidden_cases) else []:
        lines = {line.strip() for line in case.expected.split("\n")}
        for prompt in assignment.output.prompts:
            lines = {line.replace(prompt, "").strip() for line in lines}
        own = [line for line in lines if len(line) >= DISTINCTIVE and line not in ours.text]
        written = sum(line in theirs.text for line in own)
        if verdict.credit and not case.hidden and written and 3 * written >= len(own):
            checks.append(case.name)
    return checks


def find_shortcuts(
    assignment: Assignment, program: Program, judgement: Judgement, breaches: Breaches
) -> Shortcuts:
    fairness = assignment.fairness
    return Shortcuts(
        forfeited(assignment, program, breaches) if fairness.forfeit_functions else {},
        copied(assignment, program, judgement) if fairness.catch_hard_coding else [],
    )


def without_shortcuts(checks: list[Mark], shortcuts: Shortcuts, judgement: Judgement) -> list[Mark]:
    reasons = {
        call.outcome.check: FORFEITED
        for call in judgement.calls
        if call.name in shortcuts.forfeited
    }
    reasons |= dict.fromkeys(shortcuts.copied, COPIED)
    return [
        check._replace(score=0, passed=False, detail=reasons[check.name])
        if check.name in reasons and check.score
        else check
        for check in checks
    ]


def capped(checks: list[Mark], assignment: Assignment, breaches: Breaches | None) -> list[Mark]:
    cap = assignment.fairness.cap
    if cap is None or not breaches or not (breaches.uses or breaches.lacking):
        return checks
    return deducted(checks, CAP, sum(check.score for check in checks) - cap, FROM_THE_PROGRAM)
