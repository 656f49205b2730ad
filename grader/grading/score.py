"""Observe a program, judge what was seen, and turn that into checks. No finding exists yet."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from grader.grading.assignment import Assignment
from grader.grading.checks import tests
from grader.grading.checks.functions import function_checks, unrun_function_checks
from grader.grading.checks.judge import judge
from grader.grading.checks.output import output_checks, unrun_output_checks
from grader.grading.checks.rules import Breaches, find_breaches, rule_checks, rule_names
from grader.grading.checks.verdict import Judgement
from grader.grading.observe import observe
from grader.grading.pack import Pack
from grader.grading.result import Check
from grader.grading.runs import ProgramRunner
from grader.grading.trials import run_trials


class Scored(NamedTuple):
    """The checks, and the facts that they came from. What could not be run is None."""

    runs: ProgramRunner
    checks: list[Check]
    judgement: Judgement | None = None
    breaches: Breaches | None = None
    tests: tests.TestsVerdict | None = None

    @property
    def total(self) -> float:
        return sum(check.score for check in self.checks)


def unrun_checks(assignment: Assignment) -> list[Check]:
    """Return the checks on the program, all failed, for a program that cannot be run."""
    rules = rule_checks(assignment.rules, set(rule_names(assignment.rules)))
    return unrun_output_checks(assignment) + unrun_function_checks(assignment) + rules


def score_program(pack: Pack, runs: ProgramRunner) -> Scored:
    """Score every group but `tests`."""
    assignment, program = runs.assignment, runs.program
    if program.broken:
        return Scored(runs, unrun_checks(assignment))
    judgement = judge(pack, observe(runs), program.prompts)
    breaches = find_breaches(assignment.rules, program, judgement.never_called)
    checks = output_checks(assignment, judgement) + function_checks(assignment, judgement)
    checks += rule_checks(assignment.rules, breaches.rules)
    return Scored(runs, checks, judgement, breaches)


def with_tests(pack: Pack, scored: Scored) -> Scored:
    """The tests run last, since their child is given the solution."""
    assignment, program = scored.runs.assignment, scored.runs.program
    if program.tests is None or program.tests.error:
        return scored._replace(checks=scored.checks + tests.no_test_checks(assignment))
    tested = tests.functions_to_test(assignment, program)
    reword = partial(tests.reword_asserts, pack, scored.judgement)
    verdict = tests.judge_tests(
        pack, run_trials(scored.runs, program.tests, tested, reword), tested
    )
    checks = tests.assert_checks(assignment, verdict.counts, verdict.caught)
    return scored._replace(checks=scored.checks + checks, tests=verdict)
