"""Run one program on many inputs in one child, and report briefly what comes of each.

No score is taken from here. A child that runs a student's code is given no answers.
"""

from __future__ import annotations

import builtins
import gc
import io
import sys
from types import CodeType
from typing import Any

from grader.grading.sandbox.hooks import Watcher, perturb
from grader.grading.sandbox.jobs import Explore, Job
from grader.grading.sandbox.loader import Loader, allow
from grader.grading.sandbox.observe import exit_status, flush_files, frames_of
from grader.grading.sandbox.records import Explored
from grader.grading.sandbox.repeatable import restart
from grader.grading.sandbox.scratch import WorkFolder
from grader.grading.sandbox.values import literal
from grader.grading.sandbox.watchdog import Watchdog

Outcome = tuple[str, str, int]  # Gives, raises, endless or unwritable; what; and on which line.


class InputRunner:
    def __init__(self, task: Explore, job: Job) -> None:
        self.task, self.job, self.loader = task, job, Loader(job)
        self.folder = WorkFolder(job.files | job.given)
        self.names: dict[str, Any] = {}
        self.reads: list[tuple[int, str]] = []  # The line and the prompt of each input().
        self.trips = 0
        gc.freeze()  # Looking for open files then takes no time.
        builtins.input = self.input

    def input(self, prompt: object = "") -> str:
        sys.stdout.write(str(prompt))
        self.reads.append((sys._getframe(1).f_lineno, str(prompt)[:40]))
        if line := sys.stdin.readline():
            return line.removesuffix("\n")
        raise EOFError

    def text_of(self, value: Any) -> str:
        """An object will do if it is shown as Python that makes an equal one."""
        if isinstance(value, (list, tuple, set, dict)) and len(value) > self.task.longest:
            raise ValueError("it is too long")
        if text := literal(value):
            return text
        if eval(repr(value), dict(self.names)) != value:
            raise ValueError("it cannot be written down")
        return ascii(value)

    def steps(self, code: CodeType) -> Any:
        if not self.names:
            self.loader.forget()
            self.names = self.loader.script_names()
        names = dict(self.names)
        exec(code, names)
        return names["seen"]

    def program(self, argv: list[str]) -> Any:
        status = 0
        try:
            self.loader.run(argv)
        except SystemExit as error:
            status = exit_status(error)
        if self.job.writes:
            flush_files()
        written = self.folder.written() if self.job.writes else []
        return [sys.stdout.getvalue(), status, written, sys.stdin.read().strip()]  # type: ignore[union-attr]

    def attempt(self, code: CodeType | None, given: str, argv: list[str]) -> Outcome:
        sys.stdin = io.TextIOWrapper(io.BytesIO(given.encode()), "utf-8", newline="\n")
        sys.stdout, self.reads = io.StringIO(), []
        try:
            seen = self.steps(code) if code else self.program(argv)
        except BaseException as error:
            lines = [n for f, n in frames_of(error) if f.f_code.co_filename in self.job.files]
            return "raises", type(error).__name__, lines[-1] if lines else 0
        try:
            text = f"[{', '.join(map(self.text_of, seen))}]"
        except Exception:
            return "unwritable", "", 0
        return ("gives", text, 0) if len(text) <= self.task.longest else ("unwritable", "", 0)

    def outcome(self, *trial: Any) -> Outcome:
        supply = allow(self.task.trips)
        restart()
        outcome = self.attempt(*trial)
        self.trips = self.task.trips - supply.__length_hint__()
        if self.job.writes:
            self.folder.restore()
        return outcome if self.trips < self.task.trips else ("endless", "", 0)


def explore(task: Explore, watchdog: Watchdog) -> None:
    runner, watcher = InputRunner(task, watchdog.job), Watcher()
    perturb(task.sign)
    for trial in task.inputs:
        watchdog.begin()
        outcome = runner.outcome(*trial)
        watchdog.record(Explored(outcome, runner.trips, *watcher.taken(), runner.reads[:200]))
