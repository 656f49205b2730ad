"""As much of pytest as a first course uses. The real one is not there when code is graded."""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Number
from types import ModuleType, SimpleNamespace
from typing import Any

UNSET = object()


class Skipped(BaseException):
    """Ends a test without failing it."""


class Mark:
    def __init__(self, name: str, *arguments: Any, **named: Any) -> None:
        self.name, self.arguments, self.named = name, arguments, named

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if len(arguments) == 1 and not named and callable(arguments[0]):
            arguments[0].pytestmark = [*vars(arguments[0]).get("pytestmark", []), self]
            return arguments[0]
        return Mark(self.name, *arguments, **named)

    @property
    def skips(self) -> bool:
        """A test that is expected to fail is not run: it says nothing of a right function."""
        conditional = self.name in ("skipif", "xfail") and all(self.arguments[:1])
        return self.name == "skip" or conditional


class Marks:
    def __getattr__(self, name: str) -> Mark:
        return Mark(name)


class Param:
    def __init__(self, *values: Any, marks: Any = (), id: str = "") -> None:
        self.values, self.marks = values, marks if isinstance(marks, (list, tuple)) else [marks]


class Raises:
    def __init__(self, expected: Any, match: str = "") -> None:
        self.expected, self.pattern = expected, match

    def __enter__(self) -> Raises:
        return self

    def __exit__(self, kind: Any, error: BaseException | None, trace: object) -> bool:
        if not isinstance(error, self.expected):
            assert error is not None
            return False
        self.type, self.value, self.typename = kind, error, kind.__name__
        return self.match(self.pattern or "")

    def match(self, pattern: str) -> bool:
        assert re.search(pattern, str(self.value)), self.value
        return True


def raises(expected: Any, *call: Any, **named: Any) -> Raises:
    if not call:
        return Raises(expected, **named)
    with Raises(expected) as caught:
        call[0](*call[1:], **named)
    return caught


class Approx:
    def __init__(self, expected: Any, rel: float | None = None, abs: float | None = None) -> None:
        self.expected, self.rel, self.abs = expected, rel, abs

    def __eq__(self, actual: Any) -> bool:
        expected = self.expected
        if isinstance(expected, dict):
            if not isinstance(actual, dict) or actual.keys() != expected.keys():
                return False
            return all(actual[key] == Approx(expected[key], self.rel, self.abs) for key in expected)
        if isinstance(expected, (list, tuple)):
            if not isinstance(actual, (list, tuple)):
                return False
            return list(actual) == [Approx(item, self.rel, self.abs) for item in expected]
        if not (isinstance(expected, Number) and isinstance(actual, Number)):
            return bool(actual == expected)
        return self.is_near(actual, expected)

    def is_near(self, actual: Any, expected: Any) -> bool:
        if actual == expected or abs(expected) == float("inf"):
            return bool(actual == expected)
        relative = self.rel if self.rel is not None else 1e-6 if self.abs is None else 0
        absolute = 1e-12 if self.abs is None else self.abs
        return bool(abs(actual - expected) <= max(relative * float(abs(expected)), absolute))


def fixture(function: Any = None, **options: Any) -> Any:
    if function is None:
        return lambda function: fixture(function, **options)
    function.fixture_options = options
    return function


def skip(reason: str = "", **options: Any) -> None:
    raise Skipped(reason)


def fail(reason: str = "", **options: Any) -> None:
    raise AssertionError(reason)


class MonkeyPatch:
    def __init__(self) -> None:
        self.undoing: list[Callable[[], object]] = []

    def setattr(self, target: Any, name: Any, value: Any = UNSET, raising: bool = True) -> None:
        if value is UNSET:
            (module, *path, last), value = target.split("."), name
            target, name = __import__(module), last
            for part in path:
                target = getattr(target, part)
        old = getattr(target, name) if raising else getattr(target, name, None)
        self.undoing.append(lambda: setattr(target, name, old))
        setattr(target, name, value)

    def setitem(self, mapping: Any, key: Any, value: Any) -> None:
        old = mapping.get(key, UNSET)
        self.undoing.append(
            lambda: mapping.pop(key) if old is UNSET else mapping.update({key: old})
        )
        mapping[key] = value

    def setenv(self, name: str, value: str) -> None:
        self.setitem(os.environ, name, value)

    def chdir(self, path: Any) -> None:
        old = os.getcwd()
        self.undoing.append(lambda: os.chdir(old))
        os.chdir(path)

    def undo(self) -> None:
        while self.undoing:
            self.undoing.pop()()


class Captured(tuple[str, str]):
    out = property(lambda self: self[0])
    err = property(lambda self: self[1])


@fixture
def monkeypatch() -> Any:
    patch = MonkeyPatch()
    yield patch
    patch.undo()


@fixture
def capsys(monkeypatch: MonkeyPatch) -> Any:
    streams = io.StringIO(), io.StringIO()
    monkeypatch.setattr(sys, "stdout", streams[0])
    monkeypatch.setattr(sys, "stderr", streams[1])

    def readouterr() -> Captured:
        captured = Captured(stream.getvalue() for stream in streams)
        for stream in streams:
            stream.seek(0)
            stream.truncate()
        return captured

    return SimpleNamespace(readouterr=readouterr)


@fixture
def tmp_path() -> Any:
    import pathlib
    import tempfile

    with tempfile.TemporaryDirectory(dir=".") as folder:
        yield pathlib.Path(folder).resolve()


@fixture
def tmpdir(tmp_path: Any) -> Any:
    """The older name, for a path with older names for its methods."""
    path = type(tmp_path)
    older = {"join": path.joinpath, "read": path.read_text, "write": path.write_text}
    return type("Path", (path,), older | {"strpath": property(str)})(tmp_path)


@contextmanager
def warns(expected: Any = Warning, match: str = "") -> Iterator[Any]:
    import warnings

    with warnings.catch_warnings(record=True) as given:
        warnings.simplefilter("always")
        yield given
    own = [str(one.message) for one in given if issubclass(one.category, expected)]
    assert any(re.search(match, text) for text in own), "there was no such warning"


FIXTURES = {own.__name__: own for own in (monkeypatch, capsys, tmp_path, tmpdir)} | {
    "capfd": capsys
}


def install() -> None:
    module = sys.modules["pytest"] = ModuleType("pytest")
    vars(module).update(mark=Marks(), param=Param, raises=raises, approx=Approx, fixture=fixture)
    vars(module).update(skip=skip, xfail=skip, fail=fail, main=lambda *given, **named: 0)
    vars(module).update(MonkeyPatch=MonkeyPatch, CaptureFixture=list, warns=warns)
    vars(module).update(importorskip=__import__)
