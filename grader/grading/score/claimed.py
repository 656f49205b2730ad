"""Judge the asserts of an instructor's test, on the values that the child reported."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cache
from types import CodeType, SimpleNamespace
from typing import Any, NamedTuple

from grader.grading.model.check import Claim, Observation
from grader.grading.run.jobs import read_literal
from grader.grading.sandbox.pytest_standin import Approx
from grader.grading.source.suite import Suite


class Case:
    """Stands for the test's `self`. Loading unittest would take longer than most of a grade."""

    def assertEqual(self, first: Any, second: Any) -> None:
        if first != second:
            raise AssertionError

    def __getattr__(self, name: str) -> Any:
        def method(first: Any, second: Any, *more: Any, **named: Any) -> None:
            # Where they differ, unittest could take minutes to describe how.
            if name in SAME_TYPE and type(first) is type(second) is SAME_TYPE[name]:
                return self.assertEqual(first, second)
            from unittest import TestCase

            getattr(TestCase(), name)(first, second, *more, **named)
            return None

        return method


TOOLS: dict[str, Any] = {"approx": Approx, "isclose": math.isclose, "math": math}
TOOLS["pytest"] = SimpleNamespace(approx=Approx)
SAME_TYPE: dict[str, type] = {
    "assertListEqual": list,
    "assertTupleEqual": tuple,
    "assertDictEqual": dict,
}
SAME_TYPE["assertMultiLineEqual"] = str


@cache
def judge_code(judge: str) -> CodeType:
    return compile(judge, "<assert>", "eval")


def value_of(operand: tuple[str, str], suite: Suite) -> Any:
    """Only plain values are made here: nothing of the student's runs."""
    kind, text = operand
    if kind == "sealed":
        return eval(suite.literal(int(text)), {})
    return read_literal(text)[1] if kind == "literal" else object()


def holds(claim: Claim, suite: Suite) -> bool | None:
    """Return None if that depends on code of the student's, which only a child can run."""
    kinds = {kind for kind, _ in claim.operands}
    if claim.failed or "sealed" not in kinds:
        return False
    if "other" in kinds:
        return None
    assertion = suite.assertions[claim.site]
    try:
        values = {f"_{n}": value_of(operand, suite) for n, operand in enumerate(claim.operands)}
        return bool(
            eval(judge_code(assertion.judge), {**TOOLS, assertion.receiver: Case(), **values})
        )
    except Exception:  # As the assert itself would have failed on such values.
        return None if "object" in kinds and assertion.relation not in ("==", "is") else False


class Outcome(NamedTuple):
    passed: bool
    claim: Claim | None = None  # The first that does not hold.
    undecided: bool = False


def outcome_of(name: str, seen: Observation, suite: Suite, opened: Iterable[str]) -> Outcome:
    """`opened` holds the tests whose literals the child was given."""
    claims = [c for c in seen.test.claims if 0 <= c.site < len(suite.assertions)]
    undecided = False
    for claim in claims:
        held = holds(claim, suite)
        # An assert that failed in the child and did not end the test was caught by the test.
        if held is False and not (claim.failed and seen.test.outcome != "failed"):
            return Outcome(False, claim)
        undecided = undecided or held is None
    if seen.test.outcome != "ran" or not seen.returned:
        return Outcome(False)
    if undecided:
        return Outcome(False, undecided=True)
    # Tests of one name may be one method, which several classes inherit.
    if any(name.rpartition(".")[2] == other.rpartition(".")[2] for other in opened):
        return Outcome(True)
    return Outcome(suite.certain(name) <= {claim.site for claim in claims})
