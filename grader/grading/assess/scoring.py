"""Score a program: run its checks and its own tests, and mark them. No finding exists yet."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from grader.grading.assess.checks import judge
from grader.grading.model.result import Mark
from grader.grading.model.verdict import Fault, Judgement
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.trials import run_trials
from grader.grading.score import student_tests
from grader.grading.score.pack import Pack
from grader.grading.score.rubric import program_marks, unrun_checks
from grader.grading.score.rules import Breaches
from grader.grading.score.shortcuts import Shortcuts, capped
from grader.grading.score.student_tests import TestsVerdict, reword_asserts
from grader.grading.source.program import Program


class Scored(NamedTuple):
    """The marks, and the facts that they came from."""

    pack: Pack
    runs: ProgramRunner
    checks: list[Mark]
    judgement: Judgement = Judgement()  # Empty if Python cannot read the program.
    breaches: Breaches = Breaches([], [], None)
    shortcuts: Shortcuts = Shortcuts({}, [])
    tests: TestsVerdict | None = None

    @property
    def program(self) -> Program:
        return self.runs.program

    @property
    def total(self) -> float:
        return sum(check.score for check in self.checks)

    @property
    def flawless(self) -> bool:
        """Whether there is nothing at all to tell the student."""
        earned = all(mark.full_marks and (mark.passed or mark.max_score) for mark in self.checks)
        if self.program.broken or self.judgement.on_import or not earned:
            return False
        if self.tests and (self.tests.failed_lines or self.tests.broken_lines or self.tests.stops):
            return False
        return all(one.passed for one in self.judgement.outcomes)

    @property
    def stopped_in(self) -> set[str]:
        """The functions in which some run or call stopped."""
        return {ending.frames[-1].function for ending in self.judgement.endings if ending.frames}

    @property
    def flags(self) -> list[str]:
        """Why this score might be another with a little more luck."""
        flags = ["near the time limit"] if self.judgement.near_limit else []
        if any(mark.skipped for mark in self.checks):
            flags.append("checks not run")
        if any(Fault.DRAW in one.verdict.faults for one in self.judgement.cases):
            flags.append("other random draws")
        if any(one.verdict.guessed for one in self.judgement.cases):
            flags.append("verdict in own words")
        return flags

    @property
    def protections(self) -> list[str]:
        return self.runs.tally.protections or []


def marked(pack: Pack, runs: ProgramRunner, judgement: Judgement) -> Scored:
    if runs.program.broken:
        return Scored(pack, runs, unrun_checks(pack.assignment))
    marks, breaches, shortcuts = program_marks(pack, runs.program, judgement)
    return Scored(pack, runs, marks, judgement, breaches, shortcuts)


def score_program(pack: Pack, runs: ProgramRunner) -> Scored:
    """Score every group but `tests`."""
    checks = [] if runs.program.broken else pack.assignment.checks
    judgement = judge(pack, runs, checks)
    return marked(pack, runs.started(judgement.start), judgement)


def score_copy(scored: Scored, copy: Program) -> Scored:
    """Score an edited copy, without its tests. Every mend and every repair is tried so."""
    return score_program(scored.pack, scored.runs.on(copy))


def with_student_tests(scored: Scored) -> Scored:
    """The tests run last, since their child is given the solution."""
    pack, assignment, program = scored.pack, scored.pack.assignment, scored.program
    verdict, marks = None, student_tests.no_test_checks(assignment)
    if program.tests and not program.tests.error:
        tested = student_tests.functions_to_test(assignment, program)
        reword = partial(reword_asserts, pack, scored.judgement)
        trials = run_trials(scored.runs, program.tests, tested, reword)
        scored = scored._replace(runs=scored.runs.started(trials.start))
        verdict = student_tests.judge_tests(pack, trials, tested)
        marks = student_tests.assert_checks(assignment, verdict.counts, verdict.caught)
    marks = capped(scored.checks + marks, assignment, scored.breaches)
    return scored._replace(checks=marks, tests=verdict)
