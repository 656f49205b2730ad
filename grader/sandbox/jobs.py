"""Run a student's program as `python3` would, or import it and call its functions."""

from __future__ import annotations

import builtins
import os
import site
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

    from grader.sandbox.watchdog import Job, Stack, Watchdog

LONGEST_TEXT = 2000
MOST_ITEMS = 200


def open_streams(watchdog: Watchdog, with_input: bool = False) -> None:
    """Give the student's code new streams and an empty output, even if it closed the last ones."""
    watchdog.flush()
    for number, saved in enumerate(watchdog.streams):
        os.dup2(saved, number)
    os.lseek(0, 0, os.SEEK_SET if with_input else os.SEEK_END)
    os.lseek(1, 0, os.SEEK_SET)
    if os.fstat(1).st_size:
        os.ftruncate(1, 0)
    # As on Linux and macOS, input() keeps a carriage return. So the grade is the same everywhere.
    stdin = open(0, encoding="utf-8", newline="\n", closefd=False)
    stdout = open(1, "w", encoding="utf-8", errors="surrogateescape", newline="\n", closefd=False)
    vars(sys).update(stdin=stdin, __stdin__=stdin, stdout=stdout, __stdout__=stdout)


def printed(watchdog: Watchdog) -> str:
    watchdog.flush()
    os.lseek(watchdog.streams[1], 0, os.SEEK_SET)
    return os.read(watchdog.streams[1], LONGEST_TEXT).decode(errors="replace")


def new_module(name: str, file: str) -> ModuleType:
    module = sys.modules[name] = type(sys)(name)
    vars(module).update(__file__=file, __builtins__=builtins)
    sys.argv = [file]
    site.setquit()  # Without installed packages Python also lacks exit() and quit().
    return module


def describe(error: BaseException, watchdog: Watchdog) -> tuple[str, str, Stack]:
    """Return an error as plain values. Running out of memory ends the child."""
    frames, entry = [], error.__traceback__
    while entry is not None:
        frames.append((entry.tb_frame, entry.tb_lineno))
        entry = entry.tb_next
    stack = watchdog.own_frames(frames)
    if isinstance(error, MemoryError):
        watchdog.samples.append(stack)
        watchdog.stop("memory-limit")
    try:
        detail = str.__str__(str(error))[:LONGEST_TEXT]
    except Exception:
        detail = ""
    return type(error).__name__, detail, stack


def run_program(job: Job, watchdog: Watchdog) -> None:
    open_streams(watchdog, with_input=True)
    module = new_module("__main__", job["program"])
    try:
        exec(job["code"], vars(module))
        if job["call_main"]:
            module.main()
    except BaseException as error:
        watchdog.record("raised", *describe(error, watchdog), "")
    watchdog.flush()
    watchdog.check_output()


def import_program(job: Job, watchdog: Watchdog) -> ModuleType:
    """Import the program with a sample input waiting, in case it has no main guard."""
    open_streams(watchdog, with_input=True)
    module = new_module(job["program"].removesuffix(".py"), job["program"])
    try:
        exec(job["code"], vars(module))
    except BaseException:
        watchdog.quit()
    watchdog.record("imported")
    return module


def is_plain(value: Any, depth: int = 0) -> bool:
    """Return whether a value is small, and made only of Python's own types."""
    if type(value) in (list, tuple, dict):
        items = [*value, *(value.values() if type(value) is dict else [])]
        small = depth < 3 and len(items) <= MOST_ITEMS
        return small and all(is_plain(item, depth + 1) for item in items)
    if type(value) in (int, float):
        return bool(abs(value) < 1e100)
    return value is None or type(value) is bool or (type(value) is str and len(value) < 10**5)


def run_calls(job: Job, watchdog: Watchdog) -> None:
    """Record one outcome for each call, in order."""
    namespace = vars(import_program(job, watchdog))
    imported = dict(namespace)
    for name, arguments in job["calls"]:
        watchdog.begin()
        open_streams(watchdog)
        # A call that changes a global must not spoil the calls after it.
        namespace.update(imported)
        if not callable(namespace.get(name)):
            watchdog.record("missing")
            continue
        try:
            value = namespace[name](*arguments)
        except BaseException as error:
            watchdog.record("raised", *describe(error, watchdog), printed(watchdog))
            continue
        watchdog.check_output()
        kind = type(value).__name__
        value = value[: LONGEST_TEXT * 5] if type(value) is str else value
        plain = is_plain(value) and len(ascii(value)) < LONGEST_TEXT * 10
        watchdog.record("returned", kind, plain, value if plain else None, printed(watchdog))
