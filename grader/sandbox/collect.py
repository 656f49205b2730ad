"""Find the tests of a file that has been run, and run them as pytest or unittest would."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from types import SimpleNamespace
from typing import Any

from grader.sandbox.observe import describe
from grader.sandbox.pytest_standin import FIXTURES, Mark, Param
from grader.sandbox.watchdog import Watchdog

WHOLE_TEST = -1
MOST_ASSERTS = 500
LONGEST_CALLS = 400


class Trial:
    """One run of the test file. It is the context manager that keeps a failure to its statement."""

    def __init__(self, watchdog: Watchdog) -> None:
        self.watchdog = watchdog
        self.open_steps: list[int | None] = []
        self.calls: list[tuple[str, str]] = []
        # The assert's number, whether it passed, and the calls made since the assert before.
        self.outcomes: list[tuple[int, bool, list[tuple[str, str]]]] = []
        self.errors: list[tuple[int, str]] = []  # The line, and the type of its error.

    def note_call(self, name: str, arguments: tuple[Any, ...]) -> None:
        room = LONGEST_CALLS - sum(len(called) + len(given) for called, given in self.calls)
        if room > 0 and len(self.calls) < 10:
            self.calls.append((name, ascii(arguments)[:room]))

    def __call__(self, number: int | None) -> Trial:
        self.open_steps.append(number)
        return self

    def test(self) -> Trial:
        """Enclose a whole test, which is as far as skipping it reaches."""
        return self(WHOLE_TEST)

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: Any) -> bool:
        number = self.open_steps.pop()
        if type(error).__name__ in ("Skipped", "SkipTest"):
            return number == WHOLE_TEST or WHOLE_TEST not in self.open_steps
        if number == WHOLE_TEST:
            return True
        if isinstance(error, MemoryError):
            describe(error, self.watchdog)
        tested = number is not None and (self.calls or isinstance(error, AssertionError))
        if number is not None:
            if len(self.outcomes) < MOST_ASSERTS:
                self.outcomes.append((number, error is None, self.calls))
            self.calls = []
        if error is not None and not isinstance(error, SystemExit) and not tested:
            self.errors.append((trace.tb_lineno, type(error).__name__))
        return True


def parameters_of(function: Any) -> list[str]:
    """Return the parameters that have no value yet. unittest.mock fills in those of a wrapper."""
    code = function.__code__
    names = code.co_varnames[hasattr(function, "__self__") : code.co_argcount]
    return list(names[: len(names) - len(function.__defaults__ or ())])


def marks_of(*owners: Any) -> list[Mark]:
    found = [getattr(owner, "pytestmark", []) for owner in owners]
    return [mark for marks in found for mark in (marks if isinstance(marks, list) else [marks])]


def rows_of(argnames: Any, argvalues: Any, *rest: Any, **named: Any) -> Iterator[dict[str, Any]]:
    """Yield the arguments of each test that a parametrize mark asks for."""
    names = argnames.replace(",", " ").split() if isinstance(argnames, str) else argnames
    for row in argvalues:
        if not isinstance(row, Param):
            row = Param(row) if len(names) == 1 and isinstance(argnames, str) else Param(*row)
        if not any(mark.skips for mark in row.marks):
            yield dict(zip(names, row.values))


def call_if_there(owner: Any, name: str, *optional: Any) -> None:
    if function := getattr(owner, name, None):
        function(*optional[: len(parameters_of(function))])


class Fixtures:
    """The fixtures of one run of one test. Each is made afresh, whatever its scope."""

    def __init__(self, known: dict[str, Any], given: dict[Any, Any]) -> None:
        self.known, self.values, self.open = known, dict(given), list[Iterator[Any]]()

    def value(self, name: str) -> Any:
        if name not in self.values:
            function = self.known[name]
            request = SimpleNamespace(param=self.values.get(("param", name)))
            made = function(
                *(request if p == "request" else self.value(p) for p in parameters_of(function))
            )
            if hasattr(made, "gi_frame"):
                self.open.append(made)
                made = next(made)
            self.values[name] = made
        return self.values[name]

    def close(self) -> None:
        while self.open:
            next(self.open.pop(), None)


def fixtures_in(*owners: Any) -> dict[str, Any]:
    found = dict(FIXTURES)
    for owner in owners:
        for name in dir(owner):
            value: Any = getattr(owner, name, None)
            if hasattr(value, "fixture_options"):
                found[value.fixture_options.get("name", name)] = value
    return found


def needed_by(names: list[str], known: dict[str, Any]) -> list[str]:
    needed = [*(name for name, f in known.items() if f.fixture_options.get("autouse")), *names]
    for name in needed:
        if name in known:
            needed += [other for other in parameters_of(known[name]) if other not in needed]
    return [name for name in dict.fromkeys(needed) if name in known]


class Collector:
    def __init__(self, module: Any, trial: Trial, pytest: bool) -> None:
        self.module, self.trial, self.pytest = module, trial, pytest

    def run_test(self, test: Any, owner: Any, around: list[tuple[str, str]]) -> None:
        """Run a test once for each of its parameters, between the set-ups and tear-downs named."""
        marks = marks_of(self.module, owner, test) if self.pytest else []
        expected_to_fail = getattr(test, "__unittest_expecting_failure__", False)
        if expected_to_fail or any(mark.skips for mark in marks):
            return
        known = fixtures_in(self.module, owner) if self.pytest else {}
        asked = [name for mark in marks if mark.name == "usefixtures" for name in mark.arguments]
        needed = needed_by([*asked, *parameters_of(test)], known)
        choices: list[list[dict[Any, Any]]] = [
            list(rows_of(*mark.arguments, **mark.named))
            for mark in marks
            if mark.name == "parametrize"
        ]
        for name in needed:
            params = known[name].fixture_options.get("params", [None])
            choices.append([{("param", name): param} for param in params])
        for chosen in product(*choices):
            fixtures = Fixtures(known, {key: value for row in chosen for key, value in row.items()})
            with self.trial.test():
                for before, _ in around:
                    call_if_there(owner, before, test)
                for name in needed:
                    fixtures.value(name)
                test(*map(fixtures.value, parameters_of(test)))
            with self.trial.test():
                fixtures.close()
                for _, after in around:
                    call_if_there(owner, after, test)

    def run_class(self, tests: Any) -> None:
        methods = [name for name in dir(tests) if name.startswith("test")]
        if not methods or getattr(tests, "__unittest_skip__", False):
            return
        for name in ("setUpClass", "setup_class"):
            call_if_there(tests, name, tests)
        around = [("setUp", "tearDown"), ("setup_method", "teardown_method"), ("", "doCleanups")]
        for method in methods:
            with self.trial.test():
                instance = tests(method) if hasattr(tests, "assertEqual") else tests()
                self.run_test(getattr(instance, method), instance, around)

    def run_all(self) -> None:
        for name in ("setUpModule", "setup_module"):
            with self.trial.test():
                call_if_there(self.module, name, self.module)
        for name, test in list(vars(self.module).items()):
            if getattr(test, "__module__", None) != "__main__" or hasattr(test, "fixture_options"):
                continue
            with self.trial.test():
                if isinstance(test, type):
                    self.run_class(test)
                elif name.startswith("test") or name.endswith("_test"):
                    self.run_test(test, self.module, [("setup_function", "teardown_function")])
