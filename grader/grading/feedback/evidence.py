"""Before a check is put down to a function's mistake, see that mistake happen in its run."""

from __future__ import annotations

from collections.abc import Sequence

from grader.grading.assess.traces import run_alone
from grader.grading.model.check import Test
from grader.grading.model.finding import Finding
from grader.grading.model.verdict import Judgement
from grader.grading.run.jobs import ProgramRunner
from grader.grading.sandbox.records import CallsMade
from grader.grading.score.pack import Pack

OF_A_RESULT = ("prints-not-returns", "wrong-type", "wrong-answer", "not-written")
SLOWER = 10  # How many times as long a run may take while it is watched.


class Evidence:
    def __init__(self, pack: Pack, runs: ProgramRunner, judgement: Judgement) -> None:
        self.pack, self.runs, self.program = pack, runs, runs.program
        self.outcomes = {one.check.name: one for one in judgement.outcomes}
        self.seen: dict[str, list[tuple[str, str]] | None] = {}

    def results_in(self, name: str) -> list[tuple[str, str]] | None:
        """Return None for what is not watched: a test takes a session, and a loop its limit."""
        one = self.outcomes.get(name)
        if one is None or isinstance(one.check, Test) or one.seen.ending.hit_limit:
            return None
        if name not in self.seen:
            seconds = SLOWER * self.runs.limits.cpu_seconds
            run = run_alone(self.runs, one.check, watch_until=0, cpu_seconds=seconds)
            self.seen[name] = next((own.results for own in run.recorded(CallsMade)), None)
        return self.seen[name]

    def is_apart(self, name: str, function: str) -> bool:
        """Return whether a test, which is not watched, has no way to get to a function."""
        one = self.outcomes.get(name)
        if one is None or not isinstance(one.check, Test):
            return False
        named = function.rpartition(".")[2] in one.check.code
        return not (named or self.program.relies_on(one.check.function, function))

    def shows(self, cause: Finding, check: str) -> bool:
        """The run must crash alike, or have the function give the type of result in question."""
        if cause.code == "crash" and check in self.outcomes:
            return self.outcomes[check].seen.ending.error == cause.error
        if cause.code not in OF_A_RESULT or not cause.function or check in cause.checks:
            return True
        if self.is_apart(check, cause.function):
            return False
        results = self.results_in(check)
        name, kind = cause.function.rpartition(".")[2], cause.facts.get("result")
        return results is None or any(n == name and kind in (None, own) for n, own in results)

    def showing(self, cause: Finding, checks: Sequence[str]) -> list[str]:
        return [check for check in checks if self.shows(cause, check)]
