"""Run a student's test file many times, each time against a different version of one function.

This is the only job that is given the solution, so nothing printed here is ever read.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import Any

from grader.sandbox import pytest_standin
from grader.sandbox.collect import Collector, Trial
from grader.sandbox.loader import Loader, allow, load_apart, new_module
from grader.sandbox.observe import import_program, open_streams
from grader.sandbox.values import literal
from grader.sandbox.watchdog import Job, Watchdog

Function = Callable[..., Any]

SHARE_OF_LIMITS = 0.25
MOST_BUG_TRIPS = 100_000


def cut_short(bug: Function) -> Function:
    """If a bug of ours loops for ever on a student's input, their assert has caught it."""

    def function(*arguments: Any, **named: Any) -> Any:
        allow(MOST_BUG_TRIPS)
        return bug(*arguments, **named)

    return function


def in_order(theirs: Any, arguments: tuple[Any, ...], named: dict[str, Any]) -> list[Any]:
    """Return a call's arguments by position, since parameter names are the student's choice."""
    code = getattr(theirs, "__code__", None)
    names = code.co_varnames[len(arguments) : code.co_argcount] if code else ()
    if not named or not set(named) <= set(names):
        return [*arguments, *([named[name] for name in names if name in named] or named.values())]
    values = dict(zip(reversed(names), reversed(theirs.__defaults__ or ()))) | named
    needed = names[: max(map(names.index, named)) + 1]
    return [*arguments, *(values[name] for name in needed if name in values)]


class TestFile:
    """Shows the test file stand-ins for the student's modules, whose functions can be swapped."""

    def __init__(self, job: Job, watchdog: Watchdog) -> None:
        self.job, self.watchdog = job, watchdog
        loader = Loader(job["pieces"], job["whole"])
        import_program(loader, watchdog)
        self.modules = list(loader.imported)
        self.trial = Trial(watchdog)
        self.theirs = {name: loader.function(name) for name in job["tested"]}
        self.usual: dict[str, Function] = {n: f or int for n, f in self.theirs.items()}
        if job["swapped"]:
            solution = load_apart(job["solution"])
            self.usual.update({name: solution.function(name) for name in job["swapped"]})
        self.current = self.usual
        if job["pytest"]:
            pytest_standin.install()
        for name in job["libraries"]:  # Loading a module is slow, and is not the tests' own time.
            with self.trial(None):
                __import__(name)
        if "unittest" in sys.modules:
            vars(sys.modules["unittest"])["main"] = lambda *arguments, **named: None

    def stand_in(self, name: str) -> Function:
        def function(*arguments: Any, **named: Any) -> Any:
            if name in self.job["swapped"]:
                # An extra parameter is charged to the function, so here it is dropped.
                ordered = in_order(self.theirs[name], arguments, named)
                arguments, named = tuple(ordered[: self.job["swapped"][name]]), {}
            self.trial.note_call(name, (*arguments, *named.values()))
            return self.current[name](*arguments, **named)

        return function

    def show_stand_ins(self) -> None:
        stand_ins = {name: self.stand_in(name) for name in self.usual}
        for module in self.modules:
            copy = sys.modules[module.__name__] = ModuleType(module.__name__)
            vars(copy).update(vars(module) | stand_ins)
        for alias in self.job["aliases"]:
            sys.modules[alias] = sys.modules[self.modules[0].__name__]

    def run(self, name: str = "", change: CodeType | None = None, **given: object) -> Trial:
        """Run the file with one function changed, and with the `given` names already defined."""
        self.current = dict(self.usual)
        if change is not None:
            correct = self.usual[name]
            changed = getattr(correct, "__globals__", {}) | {"correct": correct}
            exec(change, changed)
            self.current[name] = cut_short(changed[name])
        self.watchdog.begin(SHARE_OF_LIMITS)
        open_streams(self.watchdog)
        self.show_stand_ins()
        self.trial = Trial(self.watchdog)
        module = new_module("__main__", self.job["tests_file"])
        namespace = vars(module)
        namespace.update(given, __step__=self.trial)
        with self.trial(None):
            exec(self.job["tests"], namespace)
        Collector(module, self.trial, self.job["pytest"]).run_all()
        return self.trial


def run_tests(job: Job, watchdog: Watchdog) -> None:
    """Record everything about the first trial, and for each later one which asserts passed."""
    file = TestFile(job, watchdog)
    first = file.run()
    watchdog.record("asserts", first.outcomes, first.errors[:10])
    for name, change in job["versions"]:
        outcomes = file.run(name, change).outcomes
        watchdog.record("trial", [(number, passed) for number, passed, _ in outcomes])


class ExampleFile(TestFile):
    def __init__(self, job: Job, watchdog: Watchdog) -> None:
        super().__init__(job, watchdog)
        # Each call's result, then its function, arguments and result as they were at the time.
        self.log: list[tuple[Any, tuple[str, str, str]]] = []

    def stand_in(self, name: str) -> Function:
        def function(*arguments: Any, **named: Any) -> Any:
            ordered = in_order(self.theirs[name], arguments, named)
            given = literal(ordered)
            result = self.theirs[name](*ordered)
            self.log.append((result, (name, given, literal(result))))
            return result

        return function

    def watch(self, line: int, value: Any, tolerance: float) -> Any:
        """The file calls this on each side of each assert that might be a function's result."""
        for result, call in reversed(self.log):
            if result is value:
                self.watchdog.record("example", line, *call, float(tolerance))
                break
        return value


def run_examples(job: Job, watchdog: Watchdog) -> None:
    """A course's asserts often have no import, so the solution's names are there already."""
    file = ExampleFile(job, watchdog)
    names = {name: value for module in file.modules for name, value in vars(module).items()}
    names = {name: value for name, value in names.items() if not name.startswith("__")}
    names |= {name: file.stand_in(name) for name in file.usual}
    trial = file.run("", None, **names | {"__watch__": file.watch})
    watchdog.record("trial", [(number, passed) for number, passed, _ in trial.outcomes])
