"""Run a student's test file many times, each time against a different version of one function.

This is the only job that is given the solution, so nothing printed here is ever read.
"""

from __future__ import annotations

import sys

from grader.sandbox.jobs import describe, import_program, new_module, open_streams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, ModuleType
    from typing import Any

    from grader.sandbox.watchdog import Job, Watchdog

    Function = Callable[..., Any]

SHARE_OF_LIMITS = 0.25
MOST_ASSERTS = 500


class Trial:
    """One run of the test file. It is the context manager that keeps a failure to its statement."""

    def __init__(self, watchdog: Watchdog) -> None:
        self.watchdog = watchdog
        self.open_steps: list[int | None] = []
        self.calls: list[str] = []
        # The assert's number, whether it passed, and the calls made since the assert before.
        self.outcomes: list[tuple[int, bool, str]] = []
        self.errors: list[int] = []

    def __call__(self, number: int | None) -> Trial:
        self.open_steps.append(number)
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: Any) -> bool:
        number = self.open_steps.pop()
        if isinstance(error, MemoryError):
            describe(error, self.watchdog)
        if number is not None:
            if len(self.outcomes) < MOST_ASSERTS:
                self.outcomes.append((number, error is None, "\n".join(self.calls)[:400]))
            self.calls = []
        elif error is not None and not isinstance(error, SystemExit):
            self.errors.append(trace.tb_lineno)
        return True


def in_order(theirs: Any, arguments: tuple[Any, ...], named: dict[str, Any]) -> list[Any]:
    """Return a call's arguments by position, since parameter names are the student's choice."""
    code = getattr(theirs, "__code__", None)
    names = code.co_varnames[len(arguments) : code.co_argcount] if code else ()
    return [*arguments, *([named[name] for name in names if name in named] or named.values())]


def run_collected(namespace: dict[str, Any], trial: Trial) -> None:
    """Run test functions and test classes as pytest and unittest would."""
    for name, test in list(namespace.items()):
        if getattr(test, "__module__", None) != "__main__":
            continue
        if not isinstance(test, type):
            if name.startswith("test") or name.endswith("_test"):
                with trial(None):
                    test()
            continue
        for method in [method for method in dir(test) if method.startswith("test")]:
            with trial(None):
                instance = test(method) if hasattr(test, "assertEqual") else test()
                for step in ("setUpClass", "setUp", "setup_method", method):
                    getattr(instance, step, dict)()


class Bench:
    """Shows the test file a stand-in for the student's module, whose functions can be swapped."""

    def __init__(self, job: Job, watchdog: Watchdog) -> None:
        self.job, self.watchdog = job, watchdog
        self.program = import_program(job, watchdog)
        self.trial = Trial(watchdog)
        self.usual: dict[str, Function] = {n: getattr(self.program, n, int) for n in job["tested"]}
        solution: dict[str, Any] = {"__name__": "solution"}
        exec(job["solution"], solution)
        self.usual.update({name: solution[name] for name in job["swapped"]})
        self.current = self.usual

    def stand_in(self, name: str) -> Function:
        def function(*arguments: Any, **named: Any) -> Any:
            if name in self.job["swapped"]:
                # An extra parameter is charged to the function, so here it is dropped.
                ordered = in_order(getattr(self.program, name, None), arguments, named)
                arguments, named = tuple(ordered[: self.job["swapped"][name]]), {}
            if len(self.trial.calls) < 10:
                self.trial.calls.append(ascii((name, *arguments, *named.values())))
            return self.current[name](*arguments, **named)

        return function

    def module(self) -> ModuleType:
        module = type(sys)(self.program.__name__)
        vars(module).update(vars(self.program))
        vars(module).update({name: self.stand_in(name) for name in self.usual})
        return module

    def run(self, name: str, change: CodeType | None) -> Trial:
        self.current = dict(self.usual)
        if change is not None:
            changed = {"correct": self.usual[name]}
            exec(change, changed)
            self.current[name] = changed[name]
        self.watchdog.begin(SHARE_OF_LIMITS)
        open_streams(self.watchdog)
        sys.modules.update(dict.fromkeys(self.job["module_names"], self.module()))
        self.trial = Trial(self.watchdog)
        namespace = vars(new_module("__main__", self.job["tests_file"]))
        namespace[self.job["step"]] = self.trial
        with self.trial(None):
            exec(self.job["tests"], namespace)
        run_collected(namespace, self.trial)
        return self.trial


def run_tests(job: Job, watchdog: Watchdog) -> None:
    """Record everything about the first trial, and for each later one which asserts passed."""
    bench = Bench(job, watchdog)
    for name in job["imports"]:  # Loading a module is slow, and is not the tests' own time.
        with bench.trial(None):
            __import__(name)
    if "unittest" in sys.modules:
        vars(sys.modules["unittest"])["main"] = lambda *arguments, **named: None
    first = bench.run("", None)
    watchdog.record("asserts", first.outcomes, first.errors[:10])
    for name, change in job["versions"]:
        outcomes = bench.run(name, change).outcomes
        watchdog.record("trial", [(number, passed) for number, passed, _ in outcomes])
