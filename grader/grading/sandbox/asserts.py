"""Run a student's test file many times, each time against a different version of one function.

This is the only job that is given the solution, so nothing printed here is ever read.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import Any

from grader.grading.sandbox import pytest_standin
from grader.grading.sandbox.collect import Collector, Trial
from grader.grading.sandbox.loader import Loader, allow, load_apart, loader_for, new_module
from grader.grading.sandbox.observe import import_program, open_streams
from grader.grading.sandbox.values import literal
from grader.grading.sandbox.watchdog import Job, Watchdog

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
    if not named:
        return list(arguments)
    code = getattr(theirs, "__code__", None)
    names = code.co_varnames[len(arguments) : code.co_argcount] if code else ()
    if not set(named) <= set(names):
        return [*arguments, *([named[name] for name in names if name in named] or named.values())]
    values = dict(zip(reversed(names), reversed(theirs.__defaults__ or ()))) | named
    needed = names[: max(map(names.index, named)) + 1]
    return [*arguments, *(values[name] for name in needed if name in values)]


def routine(loader: Loader, name: str) -> Any:
    owner, _, method = name.rpartition(".")
    return getattr(loader.function(owner), method, None) if owner else loader.function(name)


class TestFile:
    """Shows the test file stand-ins for the student's modules, whose functions can be swapped."""

    def __init__(self, job: Job, watchdog: Watchdog) -> None:
        self.job, self.watchdog = job, watchdog
        loader = loader_for(job)
        import_program(loader, watchdog)
        self.modules = list(loader.imported)
        self.trial = Trial(watchdog)
        self.theirs = {name: routine(loader, name) for name in job["tested"]}
        self.usual: dict[str, Function] = {n: f or int for n, f in self.theirs.items()}
        if job["swapped"]:
            loader = load_apart(job["solution"])
            self.usual.update({name: routine(loader, name) for name in job["swapped"]})
        owners = {name.partition(".")[0] for name in self.usual if "." in name}
        self.classes = {name: loader.function(name) for name in [*job["classes"], *owners]}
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
            if self.job["swapped"].get(name) is not None:
                # An extra parameter is charged to the function, so here it is dropped.
                ordered = in_order(self.theirs[name], arguments, named)
                arguments, named = tuple(ordered[: self.job["swapped"][name]]), {}
            if "." not in name:
                self.trial.note_call(name, (*arguments, *named.values()))
            else:  # An object goes by what it holds, since its address differs each time.
                held = literal(getattr(arguments[0], "__dict__", None))
                self.trial.note_call(name, (*map(literal, arguments[1:]), held))
            return self.current[name](*arguments, **named)

        return function

    def show_stand_ins(self) -> None:
        stand_ins: dict[str, Any] = {name: own for name, own in self.classes.items() if own}
        for name in self.usual:
            owner, _, method = name.rpartition(".")
            if not owner:
                stand_ins[name] = self.stand_in(name)
            elif self.classes[owner]:
                setattr(self.classes[owner], method, self.stand_in(name))
        for module in self.modules:
            copy = sys.modules[module.__name__] = ModuleType(module.__name__)
            vars(copy).update(vars(module) | stand_ins)
        for alias in self.job["aliases"]:
            sys.modules[alias] = sys.modules[self.modules[0].__name__]

    def run(self, name: str = "", change: CodeType | None = None) -> Trial:
        """Run the file with one function changed."""
        self.current = dict(self.usual)
        if change is not None:
            correct = self.usual[name]
            changed = getattr(correct, "__globals__", {}) | {"correct": correct}
            exec(change, changed)
            self.current[name] = cut_short(changed[name.rpartition(".")[2]])
        self.watchdog.begin(SHARE_OF_LIMITS)
        open_streams(self.watchdog)
        self.show_stand_ins()
        self.trial = Trial(self.watchdog)
        module = new_module("__main__", self.job["tests_file"])
        namespace = vars(module)
        namespace["__step__"] = self.trial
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
        # As "0+ 1- 2+". Reading so many lists back would take longer than running the asserts.
        signed = (f"{number}{'+' if passed else '-'}" for number, passed, _ in outcomes)
        watchdog.record("trial", " ".join(signed))
