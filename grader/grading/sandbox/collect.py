"""Find the tests of a file that has been run, and run them as pytest or unittest would."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from itertools import product
from types import SimpleNamespace
from typing import Any

from grader.grading.sandbox.observe import describe
from grader.grading.sandbox.pytest_standin import FIXTURES, Mark, Param
from grader.grading.sandbox.watchdog import Watchdog

WHOLE_TEST = -1
MOST_ASSERTS = 500
LONGEST_CALLS = 400
AROUND_A_METHOD = [("setUp", "tearDown"), ("setup_method", "teardown_method"), ("", "doCleanups")]
AROUND_A_FUNCTION = [("setup_function", "teardown_function")]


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
    """Return the parameters that have no value yet. unittest.mock fills in the first of them."""
    patches = [patch for patch in getattr(function, "patchings", []) if not patch.attribute_name]
    filled = sum(patch.new is sys.modules["unittest.mock"].DEFAULT for patch in patches)
    filled += hasattr(function, "__self__")
    while hasattr(function, "patchings") and hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    code = function.__code__
    names = code.co_varnames[filled : code.co_argcount]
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
    """The fixtures of one run of one test. With nowhere `lasting`, each is made afresh."""

    def __init__(
        self, known: dict[str, Any], given: dict[Any, Any], lasting: dict[Any, Any] | None
    ) -> None:
        self.known, self.values, self.open = known, dict(given), list[Iterator[Any]]()
        self.lasting = lasting

    def make(self, name: str, lasts: bool) -> Any:
        function = self.known[name]
        request = SimpleNamespace(param=self.values.get(("param", name)))
        made = function(
            *(request if p == "request" else self.value(p) for p in parameters_of(function))
        )
        if not hasattr(made, "gi_frame") or made.gi_code is not function.__code__:
            return made
        if lasts and self.lasting is not None:
            self.lasting[made] = None  # It would tear itself down if it were let go.
        else:
            self.open.append(made)
        return next(made)

    def value(self, name: str) -> Any:
        if name in self.values:
            return self.values[name]
        if name not in self.known:
            raise LookupError(f"there is no fixture called {name}")
        options = self.known[name].fixture_options
        lasts = options.get("scope", "function") != "function" and "params" not in options
        store = self.lasting if lasts and self.lasting is not None else self.values
        if name not in store:
            store[name] = self.make(name, lasts)
        return store[name]

    def close(self) -> None:
        while self.open:
            next(self.open.pop(), None)


def fixtures_in(*owners: Any) -> dict[str, Any]:
    found = {}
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


def finish(result: Any) -> None:
    """An async test has done nothing yet."""
    if hasattr(result, "cr_frame"):
        __import__("asyncio").run(result)


class Collector:
    def __init__(
        self,
        module: Any,
        trial: Any,
        pytest: bool,
        shared: Sequence[Any] = (),
        lasting: dict[Any, Any] | None = None,
    ) -> None:
        """`trial.test()` encloses each test. The `shared` modules supply more fixtures."""
        self.module, self.trial, self.pytest, self.lasting = module, trial, pytest, lasting
        self.fixtures = FIXTURES | fixtures_in(*shared, module)
        self.with_fixtures: dict[type, bool] = {}

    def fixtures_for(self, owner: Any) -> dict[str, Any]:
        if owner is self.module or not self.with_fixtures.get(type(owner), True):
            return self.fixtures
        own = fixtures_in(owner)
        self.with_fixtures[type(owner)] = bool(own)
        return self.fixtures | own

    def run_test(self, test: Any, owner: Any, around: list[tuple[str, str]]) -> None:
        """Run a test once for each of its parameters, between the set-ups and tear-downs named."""
        marks = marks_of(self.module, owner, test) if self.pytest else []
        expected_to_fail = getattr(test, "__unittest_expecting_failure__", False)
        if expected_to_fail or any(mark.skips for mark in marks):
            return
        known = self.fixtures_for(owner) if self.pytest else {}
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
            given = {key: value for row in chosen for key, value in row.items()}
            fixtures = Fixtures(known, given, self.lasting)
            with self.trial.test():
                for before, _ in around:
                    call_if_there(owner, before, test)
                for name in needed:
                    fixtures.value(name)
                finish(test(**{name: fixtures.value(name) for name in parameters_of(test)}))
            with self.trial.test():
                fixtures.close()
                for _, after in around:
                    call_if_there(owner, after, test)

    def run_named(self, tests: Any, name: str) -> None:
        """Run a method of a class of tests or, with no class, a function."""
        if tests is None:
            self.run_test(getattr(self.module, name), self.module, AROUND_A_FUNCTION)
        else:
            instance = tests(name) if hasattr(tests, "assertEqual") else tests()
            self.run_test(getattr(instance, name), instance, AROUND_A_METHOD)

    def run_class(self, tests: Any) -> None:
        methods = [name for name in dir(tests) if name.startswith("test")]
        if not methods or getattr(tests, "__unittest_skip__", False):
            return
        for name in ("setUpClass", "setup_class"):
            call_if_there(tests, name, tests)
        for method in methods:
            with self.trial.test():
                self.run_named(tests, method)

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
                    self.run_test(test, self.module, AROUND_A_FUNCTION)
