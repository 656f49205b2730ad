"""Our pytest plugin. pytest collects and runs the tests, and this hears how each one goes.

pytest is imported inside functions, because most children do not have it.
"""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import redirect_stderr, suppress
from glob import glob
from importlib import import_module
from itertools import groupby
from math import inf
from numbers import Real
from typing import TYPE_CHECKING, Any

from grader.grading.sandbox.jobs import RunTests

if TYPE_CHECKING:
    import pytest

# `--assert=plain` leaves each assert as it was written. Nobody reads pytest's own report.
OPTIONS = ["--assert=plain", "--rootdir=.", "--confcutdir=.", "--basetemp=.tmp", "--no-header"]
OPTIONS += ["-o", "tmp_path_retention_policy=failed", "-o", "cache_dir=.tmp/cache", "--no-summary"]


DECORATED = ["weight", "score", "visibility", "hide_errors", "number", "tags"]
DECORATED += ["leaderboard_column", "leaderboard_sort_order", "leaderboard_value"]


def preload() -> None:
    """Import what every session needs before any child is forked."""
    plugins = import_module("_pytest.config").default_plugins
    for name in ("pytest", "unittest", "doctest", "pdb", *(f"_pytest.{own}" for own in plugins)):
        import_module(name)


def file_of(node: pytest.Item | pytest.Collector) -> str:
    return node.nodeid.partition("::")[0]


def name_of(item: pytest.Item) -> str:
    """Return a name such as test_lab.py::Tanks.test_fill, whatever parameters it has."""
    import pytest

    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    own = getattr(item, "originalname", None) or item.name.rpartition(".")[2]
    return f"{file_of(item)}::{'.'.join([*classes, own])}"


def in_order(item: pytest.Item) -> list[str]:
    """doctest sorts by name, which would put a tenth example before the second."""
    return [part.zfill(9) for part in item.name.split("__")] if hasattr(item, "dtest") else []


def named_items(session: pytest.Session, task: RunTests) -> list[tuple[str, pytest.Item]]:
    """Where a test's rows are checks, the nth is called test_x__n.

    A file of doctests holds them in functions, which are no tests themselves.
    """
    items = [i for i in session.items if hasattr(i, "dtest") == (file_of(i) in task.doctests)]
    named, counts = [], Counter[object]()
    for item in (i for _, own in groupby(items, file_of) for i in sorted(own, key=in_order)):
        name = name_of(item)
        if name in task.rows and hasattr(item, "callspec"):
            given = item.callspec.params
            others = name, *(id(given[key]) for key in given if key not in task.rows[name])
            counts[others] += 1
            name = f"{name}__{counts[others]}"
        named.append((name, item))
    return named


def decorators_of(item: pytest.Item) -> dict[str, Any]:
    """Return what the decorators of gradescope-utils have set on a test that has run."""
    function = getattr(item, "function", None)
    values: dict[str, Any] = {name: getattr(function, f"__{name}__", None) for name in DECORATED}
    getattr(function, "__dict__", {}).pop("__score__", None)  # The test may be run again.
    for name in values.keys() & {"score", "weight", "leaderboard_value"}:
        if isinstance(values[name], Real):  # Such as one of NumPy's.
            values[name] = float(values[name])
    return {name: value for name, value in values.items() if value is not None}


def is_partial(decorators: dict[str, Any]) -> bool:
    return bool(decorators.get("score", inf) < decorators.get("weight", 0))


class Plugin:
    """Collects some files, and then hands the session to `work`, which runs what it wants."""

    def __init__(self, files: list[str], work: Callable[[pytest.Session], None]) -> None:
        self.files, self.work = files, work
        self.errors: list[BaseException] = []
        self.reports: list[pytest.TestReport] = []

    def start(self, *options: str) -> None:
        import pytest

        with suppress(ImportError):  # Here the submission is in the current folder.
            files = import_module("gradescope_utils.autograder_utils.files")
            files.check_submitted_files.__defaults__ = (os.getcwd(),)
        sys.argv = ["pytest"]
        with redirect_stderr(sys.stdout):  # If it cannot start, the grader reads why.
            pytest.main([*OPTIONS, *options, *self.files], [self])

    def run(self, item: pytest.Item, following: pytest.Item | None) -> None:
        self.errors, self.reports = [], []
        # Nobody reads pytest's own account of a failure, and writing it takes most of the time.
        vars(item)["repr_failure"] = lambda *given, **named: "failed"
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        for link in glob(".tmp/*current"):  # Each tmp_path leaves one, and files are limited.
            os.unlink(link)

    def pytest_load_initial_conftests(
        self, early_config: pytest.Config, args: list[str], parser: pytest.Parser
    ) -> Generator[None, None, None]:
        """Once conftest.py has added its options, drop those of absent plugins, such as --cov."""
        yield
        unknown = parser.parse_known_and_unknown_args(args)[1]
        args[:] = [option for option in args if option not in unknown or option in self.files]
        if early_config.pluginmanager.hasplugin("xdist"):  # Its workers would not report to us.
            args.append("-n0")

    vars(pytest_load_initial_conftests).update(pytest_impl={"wrapper": True})

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        session.config.args = self.files

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.work(session)
        return True

    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> None:
        """pytest leaves an `async def` to a plugin, which need only wait for it."""
        from inspect import iscoroutinefunction

        test: Any = pyfuncitem.obj
        if iscoroutinefunction(test):
            pyfuncitem.obj = lambda **given: import_module("asyncio").run(test(**given))

    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        if call.excinfo:
            self.errors.append(call.excinfo.value)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.reports.append(report)
        if report.skipped and hasattr(report, "context"):  # Only one subtest was skipped.
            del self.errors[-1:]
