"""Perform checks, and record what each one does."""

from __future__ import annotations

import builtins
import gc
import io
import os
import sys
from contextlib import suppress
from itertools import product
from types import CodeType, FrameType, TracebackType
from typing import Any

from grader.grading.sandbox.loader import Loader, allow, loader_for
from grader.grading.sandbox.platforms import BINARY
from grader.grading.sandbox.scratch import WorkFolder, scratch_state
from grader.grading.sandbox.tracing import Tracer
from grader.grading.sandbox.values import literal
from grader.grading.sandbox.watchdog import Job, Stack, Watchdog

LONGEST_TEXT = 2000
CARRY_OVER = {"threading", "atexit", "random"}  # What these do lasts from one run to the next.
MOST_PIECES = 1500
STORE_FAST = 125  # Its number in Python 3.11.


def open_streams(watchdog: Watchdog, with_input: bool = False) -> None:
    """Give the student's code new streams and an empty output, even if it closed the last ones."""
    watchdog.flush()
    for number, saved in enumerate(watchdog.streams):
        os.dup2(saved, number)
    os.lseek(0, 0, os.SEEK_SET if with_input else os.SEEK_END)
    watchdog.empty_output()
    # As on Linux and macOS, input() keeps a carriage return. So the grade is the same everywhere.
    stdin = open(0, encoding="utf-8", newline="\n", closefd=False)
    stdout = open(1, "w", encoding="utf-8", errors="surrogateescape", newline="\n", closefd=False)
    vars(sys).update(stdin=stdin, __stdin__=stdin, stdout=stdout, __stdout__=stdout)


def printed(watchdog: Watchdog, most: int) -> str:
    watchdog.flush()
    os.lseek(watchdog.streams[1], 0, os.SEEK_SET)
    return os.read(watchdog.streams[1], most).decode(errors="replace")


def line_of(entry: TracebackType) -> int:
    """Python 3.11 joins a store to the next line's load, and blames the store if that one fails."""
    code = entry.tb_frame.f_code
    if sys.version_info[:2] == (3, 11) and code.co_code[entry.tb_lasti] == STORE_FAST:
        following = entry.tb_lasti + 2
        lines = (line for start, end, line in code.co_lines() if start <= following < end)
        return next(lines, None) or entry.tb_lineno
    return entry.tb_lineno


def frames_of(error: BaseException) -> list[tuple[FrameType, int]]:
    frames, entry = [], error.__traceback__
    while entry is not None:
        frames.append((entry.tb_frame, line_of(entry)))
        entry = entry.tb_next
    return frames


def describe(error: BaseException, watchdog: Watchdog) -> tuple[str, str, Stack]:
    """Return an error as plain values. Running out of memory ends the child."""
    stack = watchdog.own_frames(frames_of(error))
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
            a = 0 if a is None else a
            seed(self, f"{a} {job['other_seed']}" if job["other_seed"] else a, version)

        random.Random.seed = fixed  # type: ignore[method-assign]
        random.seed = lambda *given, **named: fixed(random._inst, *given, **named)
        random.seed()


def wind_down() -> None:
    """Do what Python does at the end of a program: wait for its threads, then run atexit."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    if "atexit" in sys.modules:
        sys.modules["atexit"]._run_exitfuncs()


def flush_files() -> None:
    """Python would do this on its way out, for a file that was never closed."""
    for kept in gc.get_objects():
        if type(kept) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with suppress(ValueError, OSError):
                kept.flush()


def exit_status(error: BaseException) -> int:
    code = error.code if isinstance(error, SystemExit) else 1
    if code is None:
        return 0
    return code % 256 if isinstance(code, int) else 1


def import_program(loader: Loader, watchdog: Watchdog) -> None:
    """Import each file, the program first, with a sample input waiting in case it has no guard."""
    open_streams(watchdog, with_input=True)
    try:
        loader.import_all()
    except BaseException:
        watchdog.quit()
    watchdog.record("imported")


def give_input(watchdog: Watchdog, text: str) -> None:
    """The grader supplies only a child's first input."""
    handle = os.open(".input", os.O_RDWR | os.O_CREAT | BINARY, 0o600)
    os.write(handle, text.encode())
    os.ftruncate(handle, len(text.encode()))
    os.close(watchdog.streams[0])
    watchdog.streams = handle, watchdog.streams[1]


def observe(loader: Loader, steps: CodeType | None, function: str, watchdog: Watchdog) -> bool:
    """Record what one check does. Return whether it ended well."""
    job, kind, value, ended_well, status = watchdog.job, "", "", False, 0
    folder = WorkFolder(watchdog.files) if job["writes"] and steps is None else None
    watchdog.begin(job["share"])
    open_streams(watchdog, with_input=steps is None)
    try:
        if function and not loader.function(function):
            watchdog.record("missing")
        else:
            result = loader.perform(steps, function, job["call_main"])
            ended_well = True
            if steps:
                kind = type(result).__name__
                value = literal(result[: job["longest_string"]] if type(result) is str else result)
    except BaseException as error:
        watchdog.record("raised", *describe(error, watchdog))
        status = exit_status(error)
    if steps is None:
        wind_down()
        watchdog.flush()
    if os.getpid() != watchdog.pid:  # A copy that the student forked shares the output.
        watchdog.quit()
    if folder:
        flush_files()
    watchdog.check_output()
    if steps is None:
        watchdog.record("left", status, folder.written() if folder else [])
    watchdog.record("observed", kind, value, printed(watchdog, job["longest"]))
    return ended_well


def run_checks(job: Job, watchdog: Watchdog) -> None:
    """Each batch gets fresh modules. They share this child only while none leaves a trace."""
    loader = loader_for(job)
    tracer = Tracer(job["traced"]) if "traced" in job else None
    if job.get("trips"):
        allow(job["trips"])
    turns = product(job.get("mutants") or [job["pieces"]], job["batches"])
    for number, (pieces, (given, argv, checks)) in enumerate(turns):
        loader.pieces, loader.argv = pieces, argv
        if number:
            give_input(watchdog, given)
        files = scratch_state()
        if checks[0][0]:
            watchdog.begin(job["share"])
            import_program(loader, watchdog)
        ended_well = [observe(loader, steps, function, watchdog) for steps, function in checks]
        if tracer:
            watchdog.record("traced", "", *tracer.taken())
        in_doubt = not all(ended_well) and not job.get("traceless")
        if in_doubt or CARRY_OVER & sys.modules.keys() or scratch_state() != files:
            watchdog.record("enough")
            return


class Origins:
    """Stands in for standard output and for input()."""

    def __init__(self, job: Job) -> None:
        self.files = job["pieces"]
        self.pieces: list[tuple[str, str, int, str]] = []  # What was done, where, and the text.

    def note(self, kind: str, text: str) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_filename not in self.files:
            frame = frame.f_back
        if len(self.pieces) > MOST_PIECES:
            raise SystemExit
        if frame:
            self.pieces.append((kind, frame.f_code.co_filename, frame.f_lineno, text[:200]))

    def write(self, text: str) -> None:
        self.note("printed", text)

    def flush(self) -> None:
        """Nothing is held back."""

    def input(self, prompt: object = "") -> str:
        self.note("prompt", str(prompt))
        line = sys.stdin.readline()
        if not line:
            raise EOFError
        self.note("read", "")
        return line.removesuffix("\n")


def run_origins(job: Job, watchdog: Watchdog) -> None:
    open_streams(watchdog, with_input=True)
    origins = Origins(job)
    vars(sys)["stdout"], vars(builtins)["input"] = origins, origins.input
    loader = loader_for(job)
    loader.argv = job["argv"]
    try:
        loader.perform(None, call_main=job["call_main"])
    finally:
        watchdog.record("origins", origins.pieces)
