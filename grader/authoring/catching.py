"""Find which checks catch each of many mutants of the solution. No student's score is made so."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from time import monotonic
from typing import NamedTuple, TypeVar

from grader.grading.model.check import Check, Observation, tests_by_file
from grader.grading.model.verdict import Verdict
from grader.grading.packs import pack_for
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.perform import SHARE_IN_A_ROW, perform
from grader.grading.run.rows import perform_rows, row_of
from grader.grading.score.claimed import outcome_of
from grader.grading.score.compare import compare, judge
from grader.grading.source.program import Program
from grader.grading.source.suite import suite_of

MUTANTS_SHARE = 0.1  # Of the time limit, since many never end.
AT_A_TIME = 20
Item = TypeVar("Item")


class Outcome(NamedTuple):
    check: Check
    seen: Observation
    passed: bool


def in_batches(mutants: Sequence[Item], deadline: float) -> Iterator[Sequence[Item]]:
    """No batch is begun once the deadline has passed."""
    for start in range(0, len(mutants), AT_A_TIME):
        if monotonic() < deadline:
            yield mutants[start : start + AT_A_TIME]


def by_tests(
    runs: ProgramRunner, mutants: list[Program], checks: list[Check]
) -> list[list[Outcome]]:
    """Mutants are our own code, so they share a child until one of them ends it."""
    outcomes: list[list[Outcome]] = [[] for _ in mutants]
    for file, tests in tests_by_file(checks).items():
        suite, row = suite_of(runs.assignment, file), row_of(runs.assignment, list(tests))
        done: list[dict[str, Observation]] = []
        while waiting := mutants[len(done) :]:
            rows = [row._replace(mutant=mutant) for mutant in waiting]
            done += perform_rows(runs, suite, rows, row.names)[0]
        for own, seen in zip(outcomes, done):
            for test, check in tests.items():
                # A test that its row never came to goes the way of the one that ended the row.
                one = seen.get(test.name) or [Observation(), *seen.values()][-1]
                passed = outcome_of(test.name, one, suite, [test.name]).passed
                own.append(Outcome(check, one, passed))
    return outcomes


def outcome(check: Check, seen: Observation, verdict: Verdict) -> Outcome:
    return Outcome(check, seen, verdict.exact and seen.ending.finished)


def came_back(seen: Observation) -> bool:
    """Return whether a call returned or raised, and so left its child able to go on."""
    return seen.returned or (seen.ending.kind == "crash" and seen.ending.error != "signal")


def by_calls(
    runs: ProgramRunner, mutants: list[Program], checks: list[Check]
) -> list[list[Outcome]]:
    """These share a child too, with short limits. One that ends it is tried again by itself."""
    calls = [check for check in checks if check.steps and not check.test]
    calls.sort(key=lambda check: check.hidden)
    if not calls:
        return [[] for _ in mutants]
    pack = pack_for(runs.assignment)
    outcomes: list[list[Outcome]] = []
    while waiting := mutants[len(outcomes) :]:
        shared = runs.on(runs.program, **runs.limits._asdict())
        seen = perform(shared, calls, waiting, share=SHARE_IN_A_ROW, traceless=True)
        seen = list(takewhile(came_back, seen)) if shared.importable else []
        through = len(seen) // len(calls)
        for start in range(0, through * len(calls), len(calls)):
            own = zip(calls, seen[start:])
            outcomes.append([outcome(c, one, compare(pack, c, one, [])) for c, one in own])
        if through < len(waiting):
            outcomes.append(by_others(runs, waiting[through], calls))
    return outcomes


def by_others(runs: ProgramRunner, mutant: Program, checks: list[Check]) -> list[Outcome]:
    """Perform the calls and the cases among these checks."""
    runs = runs.on(mutant, **runs.limits._asdict())
    judgement = judge(
        pack_for(runs.assignment), runs, [check for check in checks if not check.test]
    )
    return [outcome(one.check, one.seen, one.verdict) for one in judgement.judged]
