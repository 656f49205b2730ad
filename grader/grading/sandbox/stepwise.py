"""Load and run the instructor's files of tests, step by step.

A stepwise copy of a file (see `suite/stepwise.py`) calls the `__tests__` object here. It lets each
step fail by itself, and keeps the values that the asserts compare.
"""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from grader.grading.sandbox.jobs import RunTests
from grader.grading.sandbox.loader import Loader, new_module
from grader.grading.sandbox.values import LONGEST_LITERAL

PRINT = print  # A test may patch the other.


class Suite:
    """A subclass hears how each step goes, by `begin` and `end`."""

    def __init__(self, task: RunTests, loader: Loader) -> None:
        self.task, self.loader, self.skipped = task, loader, task.skipped
        self.files = {os.path.abspath(file): file for file in task.files}
        self.running: list[str] = []  # The test, and the step within it.
        self.values: dict[str, Any] = {}
        self.last_call = self.call_before = ""
        self.asserts_passed = 0
        self.saying = io.StringIO()
        sys.meta_path.insert(2, self)

    def begin(self, name: str) -> None:
        self.running.append(name)
        self.saying = io.StringIO()

    def print(self, *values: Any, **named: Any) -> None:
        """It stands for the tests' own print, and not for the student's."""
        print(*values, **named)
        named["file"] = self.saying
        PRINT(*values, **named)

    def say(self, result: Any) -> Any:
        if result is not None:
            self.saying.write(f"{result!r}\n")
        return result

    @property
    def said(self) -> str:
        return re.sub(r" at 0x\w+", "", self.saying.getvalue())[:LONGEST_LITERAL]

    @property
    def said_otherwise(self) -> bool:
        """Whether a test with no assert has said something else than it does of the solution."""
        return self.task.says.get(self.running[-1], self.said) != self.said

    def end(self, error: BaseException | None) -> None:
        self.running.pop()

    def wants(self, name: str) -> bool:
        return name not in self.skipped

    @contextmanager
    def step(self, name: str, test: str = "") -> Iterator[None]:
        """A step of a `test` stands alone only there, and not when something else calls that."""
        if test and self.running[-1:] != [test]:
            yield
            return
        self.begin(name)
        try:
            yield
        except BaseException as error:
            self.end(error)
        else:
            self.end(None)

    def seen(self, text: str, value: Any) -> Any:
        self.values[text] = value
        return value

    def returned(self, text: str, value: Any) -> Any:
        self.last_call = text
        return self.seen(text, value)

    def __enter__(self) -> None:
        """Each assert stands in `with __tests__:`."""
        self.values, self.call_before = {}, self.last_call

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.asserts_passed += error is None

    def file_of(self, module: object) -> str:
        return self.files.get(os.path.abspath(getattr(module, "__file__", None) or ""), "")

    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec and self.files.get(os.path.abspath(spec.origin or "")) in self.task.stepwise:
            spec.loader = self  # type: ignore[assignment]
            return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave it to Python."""

    def exec_module(self, module: ModuleType) -> None:
        self.loader.loaded.append(module.__name__)
        vars(module)["__tests__"] = self
        exec(self.task.stepwise[self.file_of(module)], vars(module))

    def run_script(self, file: str) -> None:
        sys.path.insert(0, os.path.abspath(os.path.dirname(file)))
        try:
            self.exec_module(new_module("__main__", file))
        finally:
            del sys.path[0]
