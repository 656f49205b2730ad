"""Run one of the instructor's tests again and again, inside one pytest session."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from grader.grading.sandbox import jobs
from grader.grading.sandbox.loader import Loader, allow
from grader.grading.sandbox.plugin import Plugin, decorators_of, is_partial, named_items
from grader.grading.sandbox.stepwise import Suite

if TYPE_CHECKING:
    import pytest

TRIPS_TO_COLLECT = 1_000_000


class Rerun(Suite):
    """Runs one test again and again, each time with the program loaded afresh."""

    def __init__(self, task: jobs.RunTests, loader: Loader) -> None:
        super().__init__(task, loader)
        self.plugin: Plugin | None = None
        self.items: dict[str, list[pytest.Item]] = {}
        self.modules: list[Any] = []
        self.errors: list[BaseException] = []

    def end(self, error: BaseException | None) -> None:
        if error or self.said_otherwise:
            self.errors.append(error or AssertionError())
        super().end(error)

    def collect(self, then: Callable[[], None]) -> None:
        def work(session: pytest.Session) -> None:
            for name, item in named_items(session, self.task):
                self.items.setdefault(name, []).append(item)
            plugins = session.config.pluginmanager.get_plugins()
            self.modules = sorted(filter(self.file_of, plugins), key=self.file_of)
            then()

        allow(TRIPS_TO_COLLECT)
        self.plugin = Plugin(self.task.collected, work)
        self.plugin.start(*self.task.options, "--capture=no")

    def run(self, test: jobs.ProbedTest) -> list[BaseException]:
        """pytest keeps a test's function, but running its module again gives that new globals."""
        self.skipped, self.errors, self.asserts_passed = test.skipped, [], 0
        self.loader.forget()
        if not test.items or not self.plugin:
            self.run_script(test.file)
            return self.errors
        items: list[Any] = [(name, item) for name in test.items for item in self.items[name]]
        own = next(node.obj for node in items[0][1].listchain() if node.nodeid == test.file)
        for module in [*self.modules, own]:
            sys.modules[module.__name__] = module
            self.exec_module(module)
        for name, item in items:
            self.begin(name)
            self.plugin.run(item, None)
            failed = any(report.failed for report in self.plugin.reports)
            failed |= is_partial(decorators_of(item))
            self.end([*self.plugin.errors, AssertionError()][0] if failed else None)
        return self.errors
