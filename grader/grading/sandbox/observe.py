"""Run a case or some calls, and record what each one does."""

from __future__ import annotations

import builtins
import gc
import io
import os
import sys
import warnings
from collections.abc import Sized
from contextlib import suppress
from types import CodeType, FrameType, ModuleType, TracebackType

from grader.grading.sandbox.jobs import FindOrigins, Job, RunCalls, RunProgram
from grader.grading.sandbox.loader import Loader, allow
from grader.grading.sandbox.records import Asked, Called, Imported, Origins, Raised, Ran
from grader.grading.sandbox.repeatable import restart
from grader.grading.sandbox.scratch import WorkFolder
from grader.grading.sandbox.tracing import Tracer
from grader.grading.sandbox.values import literal
from grader.grading.sandbox.watchdog import Watchdog

LONGEST_TEXT = 2000
MOST_PIECES = 1500
MOST_ERRORS = 20_000
MOST_HELD, LONGEST_VALUE = 100, 40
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


def printed(watchdog: Watchdog) -> str:
    watchdog.flush()
    os.lseek(watchdog.streams[1], 0, os.SEEK_SET)
    return os.read(watchdog.streams[1], LONGEST_TEXT).decode(errors="replace")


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


def in_brief(value: object) -> str:
    """Only Python's own values are written out, as to show any other would run student code."""
    text = literal(value) or f"a {type(value).__name__}"
    text = text if len(text) <= LONGEST_VALUE else f"{text[: LONGEST_VALUE - 9]}...{text[-6:]}"
    if type(value) in (str, list, tuple, dict) and isinstance(value, Sized) and len(value) > 2:
        return f"{text} ({len(value)} {'characters' if type(value) is str else 'items'})"
    return text


def held_in(frame: FrameType) -> list[tuple[str, str]]:
    """Return the variables that a frame uses, and their objects' attributes."""
    code, known = frame.f_code, {**frame.f_globals, **frame.f_locals}
    unset = [(name, "") for name in code.co_varnames if name not in frame.f_locals]
    used = (*code.co_varnames, *code.co_freevars, *code.co_cellvars, *code.co_names)
    values = {name: known[name] for name in used if name in known}
    for name, owner in list(values.items()):
        if callable(owner) or isinstance(owner, ModuleType):
            del values[name]
            continue
        with suppress(AttributeError):
            own = object.__getattribute__(owner, "__dict__")
            values |= {f"{name}.{key}": own[key] for key in code.co_names if key in own}
    return [*((name, in_brief(value)) for name, value in values.items()), *unset][:MOST_HELD]


def describe(error: BaseException, watchdog: Watchdog) -> Raised:
    """Return an error as plain values. Running out of memory ends the child."""
    stack = watchdog.own_frames(frames_of(error))
    if isinstance(error, MemoryError):
        watchdog.samples.append(stack)
        watchdog.stop("memory-limit")
    try:
        detail = str.__str__(str(error))[:LONGEST_TEXT].replace(watchdog.folder, "")
    except Exception:
        detail = ""
    own = [frame for frame, _ in frames_of(error) if frame.f_code.co_filename in watchdog.job.files]
    return Raised(type(error).__name__, detail, stack, held_in(own[-1]) if own else [])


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
    watchdog.record(Imported(len(loader.imported)))


def note_prompts(watchdog: Watchdog) -> None:
    asked = iter(range(MOST_PIECES))

    def note(event: str, given: tuple[object, ...]) -> None:
        if event == "builtins.input" and next(asked, None) is not None:
            watchdog.flush()
            prompt = "" if given[0] is None else str(given[0])[:LONGEST_TEXT]
            watchdog.record(Asked(os.fstat(watchdog.streams[1]).st_size, prompt))

    sys.addaudithook(note)


def run_program(task: RunProgram, watchdog: Watchdog) -> None:
    job, raised, status = watchdog.job, Raised(), 0
    folder = WorkFolder(watchdog.files) if job.writes else None
    tracer = None if job.traced is None else Tracer(job.traced)
    allow(task.trips)
    open_streams(watchdog, with_input=True)
    note_prompts(watchdog)
    errors = sys.stderr = open(2, "w", encoding="utf-8", errors="replace", closefd=False)
    said = io.StringIO()
    vars(errors)["write"] = lambda text: said.write(text) if said.tell() < MOST_ERRORS else 0
    warnings.showwarning = lambda *given, **named: None  # One names a path and a line.
    watchdog.begin()
    try:
        Loader(job).run(task.argv, job.call_main)
    except BaseException as error:
        raised, status = describe(error, watchdog), exit_status(error)
        if isinstance(error, SystemExit) and not isinstance(error.code, (int, type(None))):
            said.write(f"{raised.message}\n")
    wind_down()
    watchdog.flush()
    if folder:
        flush_files()
    watchdog.check_output()
    written, has_read = folder.written() if folder else [], True
    with suppress(OSError):
        has_read = os.lseek(watchdog.streams[0], 0, os.SEEK_CUR) > 0
    watchdog.record(Ran(raised, status, written, has_read, said.getvalue(), watchdog.used()))
    if tracer:
        watchdog.record(tracer.taken())


def called(loader: Loader, function: str, code: CodeType, longest: int) -> Called:
    if not loader.function(function):
        return Called(found=False)
    result = loader.call(function, code)
    text = literal(result[:longest] if type(result) is str else result)
    return Called(True, kind=type(result).__name__, literal=text)


def run_calls(task: RunCalls, watchdog: Watchdog) -> None:
    """Each starts with fresh files and fresh modules."""
    job = watchdog.job
    loader, folder = Loader(job), WorkFolder(watchdog.files)
    tracer = None if job.traced is None else Tracer(job.traced)
    for function, code in task.calls:
        folder.restore()
        restart()
        watchdog.begin()
        import_program(loader, watchdog)
        open_streams(watchdog)
        watchdog.begin()
        try:
            record = called(loader, function, code, task.longest_string)
        except BaseException as error:
            record = Called(True, describe(error, watchdog))
        if os.getpid() != watchdog.pid:  # A copy that the student forked shares the output.
            watchdog.quit()
        watchdog.flush()
        watchdog.check_output()
        watchdog.record(record._replace(printed=printed(watchdog), seconds=watchdog.used()))
        if tracer:
            watchdog.record(tracer.taken())


class Console:
    """Stands in for standard output and for input()."""

    def __init__(self, job: Job) -> None:
        self.files = job.pieces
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


def find_origins(task: FindOrigins, watchdog: Watchdog) -> None:
    open_streams(watchdog, with_input=True)
    console = Console(watchdog.job)
    vars(sys)["stdout"], vars(builtins)["input"] = console, console.input
    try:
        Loader(watchdog.job).run(task.argv, watchdog.job.call_main)
    finally:
        watchdog.record(Origins(console.pieces))
