"""Run the instructor's tests on a program, and record how each one goes."""

from __future__ import annotations

import re
import sys
from contextlib import suppress
from types import FrameType
from typing import TYPE_CHECKING, Any

from grader.grading.sandbox.guards import Guards
from grader.grading.sandbox.jobs import RunAlone, RunTests, is_check
from grader.grading.sandbox.loader import Loader, load_libraries
from grader.grading.sandbox.observe import (
    LONGEST_TEXT,
    describe,
    frames_of,
    open_streams,
    printed,
)
from grader.grading.sandbox.plugin import Plugin, decorators_of, is_partial, named_items
from grader.grading.sandbox.records import Began, Raised, Tested, Wrote
from grader.grading.sandbox.repeatable import restart
from grader.grading.sandbox.rerun import Rerun
from grader.grading.sandbox.scratch import WorkFolder
from grader.grading.sandbox.stepwise import Suite
from grader.grading.sandbox.tracing import Tracer
from grader.grading.sandbox.values import literal, shown
from grader.grading.sandbox.watchdog import Watchdog

if TYPE_CHECKING:
    import pytest

MOST_VALUES = 12
Values = list[tuple[str, str]]


def missing_in(error: BaseException) -> str:
    """Return the file or the name that an error says is not there."""
    if isinstance(error, FileNotFoundError):
        return str(error.filename)
    if not isinstance(error, (ImportError, NameError, AttributeError)):
        return ""
    quoted = re.findall(r"'(\w+)'", str(error)[:LONGEST_TEXT]) or [""]
    return str(quoted[0 if isinstance(error, ImportError) else -1])


def reads_captured_input(error: BaseException) -> bool:
    """Under pytest, input() raises an OSError of pytest's own in place of EOFError."""
    owners = [frame.f_locals.get("self") for frame, _ in frames_of(error)[-1:]]
    return isinstance(error, OSError) and "DontReadFromInput" in [type(o).__name__ for o in owners]


class Recorder(Suite):
    def __init__(self, task: RunTests, watchdog: Watchdog) -> None:
        super().__init__(task, Loader(watchdog.job))
        self.watchdog, self.guards = watchdog, Guards(watchdog.job.files, self.files)
        self.tracer = None if watchdog.job.traced is None else Tracer(watchdog.job.traced)
        self.at_failure: tuple[object, Values] = None, []
        self.in_session = False

    def wants(self, name: str) -> bool:
        about = self.task.functions.get(name)
        return super().wants(name) and (about is None or self.task.allowance.allows(about))

    def seen(self, text: str, value: Any) -> Any:
        if not self.tracer:  # The guard's own call to __eq__ would pass for the test's.
            self.guards.check_equality(value, only_theirs=self.task.wildcards)
        return super().seen(text, value)

    def returned(self, text: str, value: Any) -> Any:
        if self.task.wildcards and not self.tracer:
            self.guards.check_equality(value, only_theirs=False)
        return super().returned(text, value)

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        """A tear-down may change the values before the failure is reported."""
        if error and error is not self.at_failure[0]:
            self.at_failure = error, self.values_at(error)

    def test_frames(self, error: BaseException) -> list[tuple[FrameType, int]]:
        return [pair for pair in frames_of(error) if pair[0].f_code.co_filename in self.task.files]

    def values_at(self, error: BaseException) -> Values:
        values = list(self.values.items())[-MOST_VALUES:]
        for frame, _ in self.test_frames(error)[-1:]:
            simple = (bool, int, float, str, tuple, list)
            variables = [pair for pair in frame.f_locals.items() if type(pair[1]) in simple]
            values = variables[-MOST_VALUES:] + values
        return [(text, shown(value)) for text, value in values]

    def failure(self, name: str, error: BaseException) -> Tested:
        if hasattr(error, "exc_info") and hasattr(error, "example"):  # A doctest raised.
            return self.failure(name, error.exc_info[1])._replace(lines=example_line(error))
        if hasattr(error, "got") and hasattr(error, "example"):
            detail = str(error.got)[:LONGEST_TEXT]
            return Tested(name, "failed", lines=example_line(error), detail=detail)
        raised = describe(error, self.watchdog)
        detail = missing_in(error)
        outcome = "raised"
        if reads_captured_input(error):
            raised = Raised("EOFError", "", raised.stack)
        if not raised.stack:
            if isinstance(error, SystemExit) and not error.code:
                return Tested(name, "passed")
            if isinstance(error, AssertionError) or raised.error == "Failed":
                outcome = "failed"
                detail = describe(error.__context__, self.watchdog)[1] if error.__context__ else ""
        lines = [(frame.f_code.co_filename, line) for frame, line in self.test_frames(error)]
        values = self.at_failure[1] if error is self.at_failure[0] else self.values_at(error)
        return Tested(name, outcome, raised, lines, values, self.call_before, detail)

    def begin(self, name: str) -> None:
        super().begin(name)
        self.values, self.call_before, self.guards.equals_everything = {}, self.last_call, False
        self.watchdog.record(Began(name))
        # A loop in the import of a student's file would stop each step that imports it.
        self.watchdog.resumes = name in self.task.functions
        self.watchdog.begin(self.task.limits.get(name))

    def end(self, error: BaseException | None, **more: Any) -> None:
        seconds, stop, name = self.watchdog.used(), self.watchdog.interrupted, self.running[-1]
        if stop:
            limits = self.task.limits.get(name, (self.watchdog.cpu, self.watchdog.wait))
            self.task.allowance.charge(self.task.functions[name], limits, bool(stop.detail))
            self.watchdog.rest()
        tested = self.failure(name, error) if error else Tested(name, "passed")
        output = "" if self.in_session else printed(self.watchdog)  # There it is pytest's own.
        tested = tested._replace(seconds=seconds, printed=output, said=self.said)._replace(**more)
        if tested.outcome == "passed" and self.said_otherwise:
            tested = tested._replace(outcome="said otherwise")
        self.watchdog.record(tested._replace(outcome=self.guards.trick() or tested.outcome))
        if self.tracer:
            self.watchdog.record(self.tracer.taken(name))
        self.watchdog.check_output()
        if is_check(name):  # What its set-up prints belongs to a test.
            self.watchdog.empty_output()
        self.watchdog.rest()
        super().end(error)

    def run_items(self, plugin: Plugin, session: pytest.Session) -> None:
        named = [pair for pair in named_items(session, self.task) if self.wants(pair[0])]
        for (name, item), (_, following) in zip(named, [*named[1:], ("", None)]):
            if not self.wants(name):  # Time has run out. What was set up for it is put away.
                with suppress(BaseException):
                    session._setupstate.teardown_exact(following)
                continue
            self.last_call = ""
            self.begin(name)
            plugin.run(item, following)
            self.end_item(item, plugin)

    def end_item(self, item: pytest.Item, plugin: Plugin) -> None:
        reports, error = plugin.reports, next(iter(plugin.errors), None)
        decorators = decorators_of(item)
        more: dict[str, Any] = {"decorators": literal(decorators)}
        more["printed"] = "".join(report.capstdout[:LONGEST_TEXT] for report in reports[-1:])
        rows = [report for report in reports if hasattr(report, "context") and not report.skipped]
        reports = [report for report in reports if not hasattr(report, "context")]
        if any(row.failed for row in rows):  # Each subtest is a row.
            finished = len(plugin.errors) == sum(row.failed for row in rows)
            share = sum(row.passed for row in rows) / len(rows) if finished else 0.0
            self.end(error or AssertionError(), share=share, **more)
        elif any(report.failed for report in reports) or not reports:
            self.end(error or AssertionError(), **more)
        elif error and describe(error, self.watchdog).stack:  # The student's code skipped it.
            self.end(error, **more)
        elif any(report.skipped or hasattr(report, "wasxfail") for report in reports):
            self.end(None, outcome="skipped", **more)
        else:
            self.end(None, outcome="partial" if is_partial(decorators) else "passed", **more)


def example_line(failure: Any) -> list[tuple[str, int]]:
    """For a doctest, the number of the example stands in place of a line."""
    return [("", failure.test.examples.index(failure.example))]


class Collecting(Plugin):
    """Importing a file of tests is reported as a test is, under the file's name."""

    def __init__(self, recorder: Recorder) -> None:
        super().__init__(recorder.task.collected, lambda session: recorder.run_items(self, session))
        self.recorder = recorder

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if collector.nodeid in self.files:
            self.errors = []
            self.recorder.begin(collector.nodeid)

    def pytest_exception_interact(self, call: pytest.CallInfo[None]) -> None:
        """pytest wraps an ImportError in an error of its own."""
        if call.when == "collect" and call.excinfo:
            self.errors.append(call.excinfo.value.__cause__ or call.excinfo.value)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.nodeid in self.files and report.skipped:
            self.recorder.end(None, outcome="skipped")
        elif report.nodeid in self.files:
            self.recorder.end(next(iter(self.errors), None))


def run_tests(task: RunTests, watchdog: Watchdog) -> None:
    watchdog.rest()
    load_libraries(task.libraries)
    recorder, folder = Recorder(task, watchdog), WorkFolder(watchdog.files)
    if task.collected:
        open_streams(watchdog)
        recorder.in_session = True
        Collecting(recorder).start(*task.options)
        recorder.in_session = False
    for file in task.scripts:
        watchdog.record(Wrote([name for name, _ in folder.written()]))
        folder.restore()
        recorder.loader.loaded += [n for n, m in list(sys.modules.items()) if recorder.file_of(m)]
        recorder.loader.forget()
        restart()
        open_streams(watchdog)
        with recorder.step(f"{file}::script"):
            recorder.run_script(file)
    watchdog.record(Wrote([name for name, _ in folder.written()]))


def run_alone(task: RunAlone, watchdog: Watchdog) -> None:
    watchdog.rest()
    load_libraries(task.tests.libraries)
    tests, folder = Rerun(task.tests, Loader(watchdog.job)), WorkFolder(watchdog.files)

    def run_each() -> None:
        for name, test in task.each.items():
            folder.restore()
            watchdog.begin(task.tests.limits.get(name))
            watchdog.record(Tested(name, "failed" if tests.run(test) else "passed"))

    tests.collect(run_each)
