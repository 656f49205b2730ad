"""Run some checks on a program, and give each its verdict."""

from grader.grading.model.check import Call, Case, Check, Test
from grader.grading.model.verdict import CheckOutcome, Judgement
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.perform import run_calls, run_cases
from grader.grading.score.compare import judge_cases
from grader.grading.score.pack import Pack
from grader.grading.suite.verdicts import judge_tests


def judge(pack: Pack, runs: ProgramRunner, checks: list[Check]) -> Judgement:
    """The cases run first, then the calls, and then the tests. Each tells the next how to start."""
    done, start = run_cases(runs, [check for check in checks if isinstance(check, Case)])
    cases = judge_cases(pack, runs.program, done)

    asked = [check for check in checks if isinstance(check, Call)]
    seen, start = run_calls(runs.started(start), asked)
    calls = [CheckOutcome(call, own, pack.judge_value(call, own)) for call, own in zip(asked, seen)]

    listed = [check for check in checks if isinstance(check, Test)]
    tests, on_import = judge_tests(runs.started(start), listed)
    if on_import:
        start = start._replace(importable=False)
    return Judgement(cases, calls, tests, start, runs.tally.near_limit, on_import)
