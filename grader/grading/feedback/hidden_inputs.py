"""Where only hidden checks show a mistake, say what kind of input it is, and no more."""

from __future__ import annotations

import ast
from collections import Counter
from contextlib import suppress
from typing import Any

from grader.grading.feedback.nudges import REMARKS
from grader.grading.inputs.traits import traits_of
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Check
from grader.grading.model.finding import Finding
from grader.grading.model.verdict import Judgement
from grader.grading.source.parsing import called_name, name_of
from grader.grading.source.source import Source


def arguments_of(check: Check, assignment: Assignment) -> dict[str, Any] | None:
    """Return None unless the check calls its function just once, and on literals."""
    nodes = Source("check", check.code.encode()).nodes
    calls = [n for n in nodes if isinstance(n, ast.Call) and called_name(n) == check.function]
    assigned = {name_of(n.targets[0]): n.value for n in nodes if isinstance(n, ast.Assign)}
    with suppress(ValueError, TypeError):
        [call] = calls
        values = [ast.literal_eval(assigned.get(name_of(given), given)) for given in call.args]
        return dict(zip(assignment.function(check.function).parameters, values))
    return None


def with_kind_of_input(finding: Finding, judgement: Judgement, assignment: Assignment) -> Finding:
    """The kind must be one on which every check fails, so that the hint is true."""
    failed = [one for one in judgement.of_functions if one.check.name in finding.checks[:1]]
    if not (finding.hidden and failed) or finding.remarks:  # An instructor's message stands alone.
        return finding
    failing, passing = Counter[str](), set[str]()
    for one in judgement.of(failed[0].check.function):
        traits = traits_of(arguments_of(one.check, assignment) or {})
        if one.verdict.same:
            passing.update(traits)
        elif one.check.name in finding.checks:
            failing.update(traits)
    telling = [trait for trait, _ in failing.most_common() if trait not in passing]
    if not telling:
        return finding
    return finding.remarking(REMARKS["hidden input"].format(kind=telling[0]))
