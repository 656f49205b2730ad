"""Run some checks on a program, and give each its verdict."""

from grader.grading.model.check import Call, Case, Check, Test
from grader.grading.model.verdict import Judged, Judgement
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.perform import run_calls
from grader.grading.score.compare import judge_cases
from grader.grading.score.pack import Pack
from grader.grading.suite.verdicts import judge_tests


def judge_calls(pack: Pack, runs: ProgramRunner, calls: list[Call]) -> list[Judged[Call]]:
    pairs = zip(calls, run_calls(runs, calls))
    return [Judged(call, seen, pack.judge_value(call, seen)) for call, seen in pairs]


def judge(pack: Pack, runs: ProgramRunner, checks: list[Check]) -> Judgement:
    """Run some checks on a program, and give each its verdict."""
    cases = judge_cases(pack, runs, [check for check in checks if isinstance(check, Case)])
    calls = judge_calls(pack, runs, [check for check in checks if isinstance(check, Call)])
    tests = judge_tests(runs, [check for check in checks if isinstance(check, Test)])
    return Judgement(cases, calls, tests.tests, runs.call_main, runs.near_limit, tests.on_import)
