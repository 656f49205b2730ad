"""Observe a program, judge what was seen, and turn that into checks. No finding exists yet."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from grader.model.assignment import Assignment
from grader.model.result import Mark
from grader.model.verdict import Judgement
from grader.run.jobs import ProgramRunner
from grader.run.perform import observe
from grader.run.trials import run_trials
from grader.score.compare import judge
from grader.score.marks import (
    function_checks,
    output_checks,
    unrun_function_checks,
    unrun_output_checks,
)
from grader.score.pack import Pack
from grader.score.rules import Breaches, find_breaches, rule_checks, rule_names
from grader.score.shortcuts import Shortcuts, capped, find_shortcuts, without_shortcuts
from grader.score.student_tests import (
    TestsVerdict,
    assert_checks,
    functions_to_test,
    judge_tests,
    no_test_checks,
    reword_asserts,
)


class Scored(NamedTuple):
    """The checks, and the facts that they came from. What could not be run is None."""

    runs: ProgramRunner
    checks: list[Mark]
    judgement: Judgement | None = None
    breaches: Breaches | None = None
    shortcuts: Shortcuts | None = None
    tests: TestsVerdict | None = None

    @property
    def total(self) -> float:
        return sum(check.score for check in self.checks)

    @property
    def flawless(self) -> bool:
        """Whether there is nothing at all to tell the student."""
        if self.judgement is None or not all(
            c.full_marks and (c.passed or c.max_score) for c in self.checks
        ):
            return False
        if self.tests and (self.tests.failed_lines or self.tests.broken_lines or self.tests.stops):
            return False
        verdicts = [one.verdict for one in self.judgement.cases] + [
            c.verdict for c in self.judgement.calls
        ]
        finished = all(ending.finished for ending in self.judgement.endings)
        return finished and all(verdict.exact for verdict in verdicts)

    @property
    def stopped_in(self) -> set[str]:
        """The functions in which some run or call stopped."""
        if self.judgement is None:
            return set()
        return {ending.frames[-1].function for ending in self.judgement.endings if ending.frames}


def unrun_checks(assignment: Assignment) -> list[Mark]:
    """Return the checks on the program, all failed, for a program that cannot be run."""
    rules = rule_checks(assignment.rules, set(rule_names(assignment.rules)))
    checks = unrun_output_checks(assignment) + unrun_function_checks(assignment) + rules
    return [check._replace(unchecked=True) for check in checks]


def judged(runs: ProgramRunner, judgement: Judgement | None) -> Scored:
    assignment = runs.assignment
    if judgement is None:
        return Scored(runs, unrun_checks(assignment))
    breaches = find_breaches(assignment.rules, runs.program, judgement.never_called)
    checks = output_checks(assignment, judgement) + function_checks(assignment, judgement)
    checks += rule_checks(assignment.rules, breaches.rules)
    shortcuts = find_shortcuts(assignment, runs.program, judgement, breaches)
    return Scored(
        runs, without_shortcuts(checks, shortcuts, judgement), judgement, breaches, shortcuts
    )


def score_program(pack: Pack, runs: ProgramRunner) -> Scored:
    """Score every group but `tests`."""
    program = runs.program
    return judged(runs, None if program.broken else judge(pack, observe(runs), program.prompts))


def with_tests(pack: Pack, scored: Scored) -> Scored:
    """The tests run last, since their child is given the solution."""
    assignment, program = scored.runs.assignment, scored.runs.program
    verdict, checks = None, no_test_checks(assignment)
    if program.tests and not program.tests.error:
        tested = functions_to_test(assignment, program)
        reword = partial(reword_asserts, pack, scored.judgement)
        verdict = judge_tests(pack, run_trials(scored.runs, program.tests, tested, reword), tested)
        checks = assert_checks(assignment, verdict.counts, verdict.caught)
    checks = capped(scored.checks + checks, assignment, scored.breaches)
    return scored._replace(checks=checks, tests=verdict)
