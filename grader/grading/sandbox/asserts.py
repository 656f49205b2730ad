"""Run a student's test file many times, each time against a different version of one function.

This is the only job that is given the solution, so nothing printed here is ever read.
"""

from __future__ import annotations

import os
import sys
from collections import ChainMap
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

from grader.grading.sandbox.jobs import RunAsserts
from grader.grading.sandbox.loader import Loader, allow, load_apart, load_libraries, new_module
from grader.grading.sandbox.observe import describe, import_program, open_streams
from grader.grading.sandbox.plugin import Plugin
from grader.grading.sandbox.records import Asserted
from grader.grading.sandbox.values import literal
from grader.grading.sandbox.watchdog import Watchdog

if TYPE_CHECKING:
    import pytest

Function = Callable[..., Any]

SHARE_OF_LIMITS, LEAST_SECONDS = 0.25, 0.25
MOST_BUG_TRIPS = 100_000
MOST_ASSERTS = 500
LONGEST_CALLS = 400
OPTIONS = ["-c", os.devnull, "--capture=no", "--noconftest", "--keep-duplicates"]
OPTIONS += ["-o", "python_functions=test *_test", "-o", "python_classes=*"]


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


class Trial:
    """One run of the test file. It is the context manager that keeps a failure to its statement."""

    def __init__(self, watchdog: Watchdog) -> None:
        self.watchdog, self.found = watchdog, Asserted([], [])
        self.open_steps: list[int | None] = []
        self.calls: list[tuple[str, str]] = []

    def note_call(self, name: str, arguments: tuple[Any, ...]) -> None:
        room = LONGEST_CALLS - sum(len(called) + len(given) for called, given in self.calls)
        if room > 0 and len(self.calls) < 10:
            self.calls.append((name, ascii(arguments)[:room]))

    def __call__(self, number: int | None) -> Trial:
        """A step that is an assert has a number."""
        self.open_steps.append(number)
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: Any) -> bool:
        number = self.open_steps.pop()
        if type(error).__name__ in ("Skipped", "SkipTest"):
            return False
        if isinstance(error, MemoryError):
            describe(error, self.watchdog)
        tested = number is not None and (self.calls or isinstance(error, AssertionError))
        if number is not None:
            if len(self.found.outcomes) < MOST_ASSERTS:
                self.found.outcomes.append((number, error is None, self.calls))
            self.calls = []
        if error is not None and not isinstance(error, SystemExit) and not tested:
            self.found.errors.append((trace.tb_lineno, type(error).__name__))
        return True


class OwnTests:
    """Shows the test file stand-ins for the student's modules, whose functions can be swapped."""

    def __init__(self, task: RunAsserts, watchdog: Watchdog) -> None:
        self.task, self.watchdog, self.file = task, watchdog, task.code.co_filename
        loader = Loader(watchdog.job)
        import_program(loader, watchdog)
        self.modules, self.trial = loader.imported, Trial(watchdog)
        self.theirs = {name: routine(loader, name) for name in task.tested}
        self.usual: dict[str, Function] = {n: f or int for n, f in self.theirs.items()}
        watchdog.rest()
        if task.solution:
            loader = load_apart(watchdog.job, task.solution)
            self.usual.update({name: routine(loader, name) for name in task.swapped})
        owners = {name.partition(".")[0] for name in self.usual if "." in name}
        names = ChainMap(*map(vars, loader.imported))
        self.replaced = {name: names[name] for name in [*task.replaced, *owners] if name in names}
        self.current = self.usual
        self.plugin = Plugin([], self.run_all)
        load_libraries(task.libraries)

    def stand_in(self, name: str) -> Function:
        def function(*arguments: Any, **named: Any) -> Any:
            if self.task.swapped.get(name) is not None:
                # An extra parameter is charged to the function, so here it is dropped.
                ordered = in_order(self.theirs[name], arguments, named)
                arguments, named = tuple(ordered[: self.task.swapped[name]]), {}
            if "." not in name:
                self.trial.note_call(name, (*arguments, *named.values()))
            else:  # An object goes by what it holds, since its address differs each time.
                held = literal(getattr(arguments[0], "__dict__", None))
                self.trial.note_call(name, (*map(literal, arguments[1:]), held))
            return self.current[name](*arguments, **named)

        return function

    def show_stand_ins(self) -> None:
        stand_ins = dict(self.replaced)
        for name in self.usual:
            owner, _, method = name.rpartition(".")
            if not owner:
                stand_ins[name] = self.stand_in(name)
            elif owner in self.replaced:
                setattr(self.replaced[owner], method, self.stand_in(name))
        for module in self.modules:
            copy = sys.modules[module.__name__] = ModuleType(module.__name__)
            vars(copy).update(vars(module) | stand_ins)
            package, _, own = module.__name__.rpartition(".")
            if package:
                setattr(sys.modules[package], own, copy)
        for alias in self.task.aliases:
            sys.modules[alias] = sys.modules[self.modules[0].__name__]

    def run(self, name: str, change: CodeType | None, session: pytest.Session | None) -> Asserted:
        """Run the file as a script with one function changed, and then its tests under pytest."""
        self.current = dict(self.usual)
        if change is not None:
            correct = self.usual[name]
            changed = getattr(correct, "__globals__", {}) | {"correct": correct}
            exec(change, changed)
            self.current[name] = cut_short(changed[name.rpartition(".")[2]])
        open_streams(self.watchdog)
        self.show_stand_ins()
        self.trial = Trial(self.watchdog)
        module = sys.modules[self.file.removesuffix(".py")] = new_module("__main__", self.file)
        vars(module)["__step__"] = self.trial
        cpu = min(self.watchdog.cpu, max(LEAST_SECONDS, self.watchdog.cpu * SHARE_OF_LIMITS))
        self.watchdog.begin((cpu, self.watchdog.wait * SHARE_OF_LIMITS))
        with suppress(BaseException):  # It may skip itself.
            exec(self.task.code, vars(module))
        self.watchdog.rest()
        if session:
            self.run_items(session)
        return self.trial.found

    def run_items(self, session: pytest.Session) -> None:
        session.perform_collect([self.file])
        items = [item for item in session.items if not item.get_closest_marker("xfail")]
        for item, following in zip(items, [*items[1:], None]):
            self.watchdog.begin()
            self.plugin.run(item, following)

    def run_all(self, session: pytest.Session | None = None) -> None:
        """Only the first trial's calls and errors are of use."""
        if session:  # The file may start pytest itself, but pytest is running already.
            vars(sys.modules["pytest"])["main"] = lambda *arguments, **named: 0
        outcomes, errors = self.run("", None, session)
        self.watchdog.record(Asserted(outcomes, errors[:10]))
        for name, change in self.task.versions:
            outcomes = self.run(name, change, session).outcomes
            self.watchdog.record(Asserted([(n, passed, []) for n, passed, _ in outcomes], []))


def run_asserts(task: RunAsserts, watchdog: Watchdog) -> None:
    file = OwnTests(task, watchdog)
    if task.pytest:
        file.plugin.start(*OPTIONS)
    else:
        file.run_all()
