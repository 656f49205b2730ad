"""Run a student's program as `python3` would, or import it and call its functions."""

from __future__ import annotations

import marshal
import os
import sys
from types import ModuleType
from typing import Any

from grader.sandbox.loader import OwnModules, find_function, module_name, new_module
from grader.sandbox.platforms import BINARY
from grader.sandbox.steps import allow
from grader.sandbox.values import literal
from grader.sandbox.watchdog import Job, Stack, Watchdog

LONGEST_TEXT = 2000
LONGEST_STRING = 10_000
SHARE_IN_A_ROW = 0.1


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


def printed(watchdog: Watchdog, most: int = LONGEST_TEXT) -> str:
    watchdog.flush()
    os.lseek(watchdog.streams[1], 0, os.SEEK_SET)
    return os.read(watchdog.streams[1], most).decode(errors="replace")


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


def seed_random(job: Job) -> None:
    """So that a grade is the same each time, even after a bare random.seed()."""
    if job["random"]:
        import random

        seed = random.Random.seed

        def fixed(self: random.Random, a: Any = None, version: int = 2) -> None:
            seed(self, 0 if a is None else a, version)

        random.Random.seed = fixed  # type: ignore[method-assign]
        random.seed = lambda *given: fixed(random._inst, *given)
        random.seed()


def wind_down() -> None:
    """Do what Python does at the end of a program: wait for its threads, then run atexit."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    if "atexit" in sys.modules:
        sys.modules["atexit"]._run_exitfuncs()


def run_program(job: Job, watchdog: Watchdog) -> None:
    open_streams(watchdog, with_input=True)
    OwnModules(job["codes"]).install()
    module = new_module("__main__", job["program"])
    if job.get("trips"):
        allow(job["trips"])
    try:
        exec(job["codes"][job["program"]], vars(module))
        if job["call_main"]:
            module.main()
    except BaseException as error:
        watchdog.record("raised", *describe(error, watchdog), "")
    wind_down()
    watchdog.flush()
    watchdog.check_output()


def run_in_a_row(job: Job, watchdog: Watchdog) -> None:
    """Run the program on many inputs in this one child, stopping at the first trouble."""
    OwnModules(job["codes"]).install()
    watchdog.streams = (
        os.open(".input", os.O_RDWR | os.O_CREAT | BINARY, 0o600),
        watchdog.streams[1],
    )
    for given in job["inputs"]:
        os.ftruncate(watchdog.streams[0], 0)
        os.lseek(watchdog.streams[0], 0, os.SEEK_SET)
        os.write(watchdog.streams[0], given.encode())
        open_streams(watchdog, with_input=True)
        watchdog.begin(SHARE_IN_A_ROW)
        for file in job["codes"]:
            sys.modules.pop(module_name(file), None)
        exec(job["codes"][job["program"]], vars(new_module("__main__", job["program"])))
        if os.getpid() != watchdog.pid or {"threading", "atexit", "random"} & sys.modules.keys():
            return  # What these do carries over from one run to the next.
        watchdog.record("printed", printed(watchdog, job["longest"]))


def import_program(job: Job, watchdog: Watchdog) -> list[ModuleType]:
    """Import each file, the program first, with a sample input waiting in case it has no guard."""
    open_streams(watchdog, with_input=True)
    OwnModules(job["codes"]).install()
    modules = [new_module(module_name(job["program"]), job["program"])]
    try:
        exec(job["codes"][job["program"]], vars(modules[0]))
        modules += [__import__(module_name(file)) for file in list(job["codes"])[1:]]
    except BaseException:
        watchdog.quit()
    watchdog.record("imported")
    return modules


def run_calls(job: Job, watchdog: Watchdog) -> None:
    """Record one outcome for each call, in order. Each has its own copy of its arguments."""
    modules = import_program(job, watchdog)
    imported = [dict(vars(module)) for module in modules]
    for name, arguments in job["calls"]:
        watchdog.begin()
        open_streams(watchdog)
        # A call that changes a global must not spoil the calls after it.
        for module, names in zip(modules, imported):
            vars(module).update(names)
        function = find_function(modules, name)
        if function is None:
            watchdog.record("missing")
            continue
        try:
            value = function(*marshal.loads(arguments))
        except BaseException as error:
            watchdog.record("raised", *describe(error, watchdog), printed(watchdog))
            continue
        watchdog.check_output()
        kind = type(value).__name__
        if type(value) is str:
            value = value[:LONGEST_STRING]
        watchdog.record("returned", kind, literal(value), printed(watchdog))
