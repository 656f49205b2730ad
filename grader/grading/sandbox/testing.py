"""Run the instructor's own tests on a program, and record how each one goes."""

from __future__ import annotations

import _thread
import builtins
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from types import CodeType, ModuleType
from typing import Any

from grader.grading.sandbox import pytest_standin
from grader.grading.sandbox.claims import Claims, Tools, Unfair, lines_in
from grader.grading.sandbox.collect import Collector, call_if_there
from grader.grading.sandbox.doctests import Session
from grader.grading.sandbox.loader import Loader, loader_for, module_name, new_module
from grader.grading.sandbox.observe import LONGEST_TEXT, describe, frames_of, open_streams, printed
from grader.grading.sandbox.scratch import WorkFolder
from grader.grading.sandbox.tracing import Tracer
from grader.grading.sandbox.watchdog import Job, Watchdog

TO_LOAD_LIBRARIES = 5  # Times the limits of one check.
Report = Callable[[str, Any, bool], None]  # Takes a test's name, its error, and if it was loaded.


def prepare(libraries: list[str]) -> None:
    """Loading a module is slow, and is not the student's own time."""
    pytest_standin.install()
    vars(builtins).update(__session__=Session)
    if "threading" in libraries:  # The usual stacks of a few dozen would fill the memory limit.
        _thread.stack_size(512 * 1024)
    if "subprocess" in libraries:  # The files of a virtual environment are out of reach.
        sys.executable = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
        os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.defpath])
    for name in libraries:
        with suppress(Exception):
            __import__(name)


def is_skip(error: BaseException | None) -> bool:
    return type(error).__name__ in ("Skipped", "SkipTest")


def discovered(module: ModuleType) -> Iterator[str]:
    """Yield the tests that pytest would collect, including those that are inherited or made."""
    for name, value in list(vars(module).items()):
        if getattr(value, "__module__", None) != module.__name__:
            continue
        if not isinstance(value, type):
            if (
                name.startswith("test")
                and callable(value)
                and not hasattr(value, "fixture_options")
            ):
                yield name
        elif hasattr(value, "assertEqual") or name.startswith("Test"):
            methods = [m for m in dir(value) if m.startswith("test") or m == "runTest"]
            yield from (f"{name}.{m}" for m in methods if callable(getattr(value, m)))


class Attempt:
    """Keeps the first error of a test, its set-up and its tear-down."""

    def __init__(self) -> None:
        self.error: BaseException | None = None
        self.entered = False

    @contextmanager
    def test(self) -> Iterator[None]:
        self.entered = True
        try:
            yield
        except BaseException as error:
            self.error = self.error or error


class FileRun:
    """One loading of a test file, with fresh modules."""

    def __init__(self, loader: Loader, claims: Claims, begin: Callable[[], None], report: Report):
        self.loader, self.claims, self.begin, self.report = loader, claims, begin, report
        self.done: list[str] = []

    def finish(self, name: str, error: BaseException | None, loaded: bool = True) -> None:
        self.done.append(name)
        self.report(name, error, loaded)
        self.begin()

    @contextmanager
    def loose_test(self, name: str) -> Iterator[None]:
        attempt = Attempt()
        with attempt.test():
            yield
        self.finish(name, attempt.error)

    def load(self, file: str, codes: dict[str, CodeType]) -> ModuleType:
        self.loader.forget()
        self.loader.helpers = {name: code for name, code in codes.items() if name != file}
        self.claims.file = file
        vars(builtins).update(__test__=self.loose_test)
        if "random" in sys.modules:
            sys.modules["random"].seed()
        module = new_module(module_name(file), file)
        if "conftest.py" in codes:
            __import__("conftest")
        exec(codes[file], vars(module))
        return module

    def run_group(self, collector: Collector, owner_name: str, names: list[str]) -> None:
        """Run the tests of one class or, with no name, some functions."""
        setting_up, owner = Attempt(), getattr(collector.module, owner_name, None)
        with setting_up.test():
            if getattr(owner, "__unittest_skip__", False):
                raise pytest_standin.Skipped
            for hook in ("setUpClass", "setup_class"):
                call_if_there(owner, hook, owner)
        for name in names:
            collector.trial = attempt = Attempt()
            try:
                if not setting_up.error:
                    collector.run_named(owner, name.rpartition(".")[2])
            except BaseException as error:
                attempt.error = error
            passed_over = None if attempt.entered else pytest_standin.Skipped()
            self.finish(name, setting_up.error or attempt.error or passed_over)
        if not setting_up.error:
            for hook in ("tearDownClass", "teardown_class", "doClassCleanups"):
                call_if_there(owner, hook, owner)

    def run_functions(self, module: ModuleType, names: list[str]) -> None:
        shared = [sys.modules["conftest"]] if "conftest.py" in self.loader.helpers else []
        collector = Collector(module, Attempt(), True, shared, lasting={})
        for hook in ("setUpModule", "setup_module"):
            call_if_there(module, hook, module)
        for owner_name, own in groupby(names, lambda name: name.rpartition(".")[0]):
            self.run_group(collector, owner_name, list(own))
        for hook in ("tearDownModule", "teardown_module"):
            call_if_there(module, hook, module)

    def run(self, file: str, codes: dict[str, CodeType], names: list[str]) -> None:
        """An error outside every test fails those that are still to run, or else the last one."""
        self.begin()
        try:
            module = self.load(file, codes)
            loose = set(self.done)
            self.run_functions(module, [name for name in names if name not in loose])
        except BaseException as error:
            done = set(self.done)
            for name in [name for name in names if name not in done] or names[-1:]:
                self.finish(name, error, loaded=False)


def concerned(error: BaseException) -> str:
    """Return the file or the name that an error says is not there."""
    if isinstance(error, FileNotFoundError):
        return str(error.filename)
    if not isinstance(error, (ImportError, NameError, AttributeError)):
        return ""
    quoted = re.findall(r"'(\w+)'", str(error)[:LONGEST_TEXT]) or [""]
    return str(quoted[0 if isinstance(error, ImportError) else -1])


class Reporter:
    def __init__(self, job: Job, watchdog: Watchdog) -> None:
        self.claims = Claims(job["opened"], job["room"] // 16)
        self.watchdog, self.tools = watchdog, Tools()
        self.tracer = None if job["traced"] is None else Tracer(job["traced"])
        self.started = 0.0, 0.0

    def begin(self) -> None:
        self.watchdog.begin()
        self.started = time.process_time(), time.monotonic()

    def report(self, name: str, error: BaseException | None, loaded: bool) -> None:
        watchdog, (claims, result) = self.watchdog, self.claims.taken()
        if self.tools.put_back():
            error = Unfair("patches the tests")
        outcome, message, lines = "ran", "", []
        if error is not None:
            raised = describe(error, watchdog)
            message, lines = raised[1], lines_in(self.claims.file, frames_of(error))
            if is_skip(error):
                outcome = "skipped"
            elif isinstance(error, Unfair):
                outcome = message
            elif isinstance(error, AssertionError) and not raised[2] and loaded:
                outcome = "failed"
                if error.__context__ and not result:  # Its message was not the one expected.
                    message = describe(error.__context__, watchdog)[1]
            else:
                outcome, result = "raised" if loaded else "not loaded", concerned(error)
                watchdog.record("raised", *raised)
        watchdog.check_output()
        if self.tracer:
            watchdog.record("traced", name, *self.tracer.taken())
        cpu, clock = time.process_time() - self.started[0], time.monotonic() - self.started[1]
        text = printed(watchdog, LONGEST_TEXT)
        watchdog.record("tested", name, text, claims, outcome, message, lines, result, cpu, clock)
        watchdog.empty_output()


def run_suite(job: Job, watchdog: Watchdog) -> None:
    """Each row of tests starts with fresh files and fresh modules."""
    watchdog.begin(TO_LOAD_LIBRARIES)
    prepare(job["libraries"])
    loader, folder, reporter = loader_for(job), WorkFolder(watchdog.files), Reporter(job, watchdog)
    for codes, names, pieces, files in job["rows"]:
        loader.pieces = pieces or job["pieces"]
        folder.restore(files)
        open_streams(watchdog)
        FileRun(loader, reporter.claims, reporter.begin, reporter.report).run(
            job["file"], codes, names
        )
        if reporter.tracer:
            watchdog.record("left", 0, [(name, b"") for name, _ in folder.written()])
        watchdog.record("row")


def run_discovery(job: Job, watchdog: Watchdog) -> None:
    prepare(job["libraries"])
    open_streams(watchdog)
    run = FileRun(loader_for(job), Claims({}, 0), watchdog.begin, lambda *report: None)
    try:
        watchdog.record("found", list(discovered(run.load(job["file"], job["codes"]))))
    except BaseException as error:
        watchdog.record("raised", *describe(error, watchdog))
