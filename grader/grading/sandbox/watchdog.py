"""Report what happens in a child, and stop it when it passes a limit.

Only time spent computing or waiting counts. Time spent queueing for a busy processor does not.
"""

from __future__ import annotations

import _thread
import os
import signal
import sys
from json import JSONEncoder
from time import process_time, sleep  # By name, since a test may patch the module.
from types import FrameType
from typing import NamedTuple, NoReturn

from grader.grading.sandbox import platforms
from grader.grading.sandbox.jobs import OWN_SECONDS, Job, RunProgram, Seconds
from grader.grading.sandbox.records import Interrupted, NearLimit, Stack, Stopped
from grader.grading.sandbox.repeatable import clock
from grader.grading.sandbox.scratch import MOST_FILES, scratch_size

TICK = 0.02
FLOOD = 32 * platforms.MEGABYTE
NEAR = 0.5  # Of the time limit.
MOST_FRAMES = 10
MOST_SAMPLES = 15

as_json = JSONEncoder(default=bytes.hex).encode


class TimeUp(BaseException):
    """Ends a test that has used up its time."""


class Watchdog:
    def __init__(self, job: Job, records: int) -> None:
        self.job, self.records = job, records
        self.cpu, self.wait = job.cpu_seconds, job.wait_seconds
        self.memory, self.output = job.memory_mb * platforms.MEGABYTE, job.output_kb * 1024
        # What a function prints on the way is seldom looked at, so only a flood is stopped.
        is_case = isinstance(job.task, RunProgram)
        self.printable = self.output if is_case else max(self.output, FLOOD)
        self.files = job.given | job.files | job.given  # Ours are placed first.
        self.own_bytes = sum(map(len, self.files.values()))
        self.most_files = MOST_FILES + len(self.files) + sum(n.count("/") for n in self.files)
        self.pid, self.student = os.getpid(), _thread.get_ident()
        self.streams = os.dup(0), os.dup(1)
        self.exit, self.folder = os._exit, os.getcwd() + os.sep
        self.resumes = False  # Whether a time-out ends only what is running, and not the child.
        self.begin()

    def start(self, processes: int) -> None:
        _thread.stack_size(512 * 1024)
        _thread.start_new_thread(self.watch, ())
        _thread.stack_size(0)
        if hasattr(signal, "SIGXFSZ"):
            # Python would turn this into an error, which a bare `except:` would swallow.
            signal.signal(signal.SIGXFSZ, lambda *_: self.stop("output-limit"))
        signal.signal(signal.SIGTERM, self.time_up)
        # The records share the limit on a file's size, and need more room than a small one gives.
        file_size = max(self.printable + 1, self.own_bytes, self.job.room)
        total = (self.cpu + 1) * self.job.steps + OWN_SECONDS
        platforms.limit_resources(total, self.memory, file_size, processes)

    def begin(self, limits: Seconds | None = None) -> None:
        """Start the clocks again, for one run or one call."""
        self.began, self.waited, self.slept = process_time(), 0.0, clock.slept
        self.limits = limits or (self.cpu, self.wait)
        self.near = False
        self.interrupted: Stopped | None = None
        self.samples: list[Stack] = []
        platforms.kill_after(*self.limits, self.records)

    def used(self) -> Seconds:
        """Return the seconds since `begin`. A sleep that was skipped would have been a wait."""
        return process_time() - self.began, self.waited + clock.slept - self.slept

    def rest(self) -> None:
        """Until the next `begin`, the time is ours."""
        self.begin((OWN_SECONDS, OWN_SECONDS))

    def record(self, record: NamedTuple) -> None:
        if os.getpid() == self.pid:  # A copy that the student forked has no say.
            os.write(self.records, as_json([type(record).__name__, record]).encode() + b"\n")

    def own_frames(self, frames: list[tuple[FrameType, int]]) -> Stack:
        """Return the student's frames among these, which come outermost first."""
        files = self.job.files
        own = [(f.f_code.co_filename, line or 0, f.f_code.co_name) for f, line in frames]
        own = [frame for frame in own if frame[0] in files]
        del own[MOST_FRAMES // 2 : -MOST_FRAMES // 2]
        return own

    def sample(self) -> None:
        frames: list[tuple[FrameType, int]] = []
        frame = sys._current_frames().get(self.student)
        while frame is not None and len(frames) < 2000:
            frames.append((frame, frame.f_lineno))
            frame = frame.f_back
        self.samples = [*self.samples[-MOST_SAMPLES:], self.own_frames(frames[::-1])]

    def check_output(self) -> None:
        try:
            count, size = scratch_size(self.most_files)
        except OSError:  # The student's code is removing files as we look.
            count = size = 0
        printed = os.fstat(self.streams[1]).st_size
        if printed > self.printable or size - self.own_bytes > self.output:
            self.stop("output-limit")
        if count > self.most_files:
            self.stop("output-limit", "files")

    def watch(self) -> None:
        try:
            while True:
                before = process_time()
                sleep(TICK)
                now = process_time()
                self.waited += max(0.0, TICK - (now - before))
                self.sample()
                self.check_output()
                if platforms.peak_memory() > self.memory:
                    self.stop("memory-limit")
                used = (now - self.began) / self.limits[0]
                if used > NEAR and not self.near:
                    self.near = True
                    self.record(NearLimit(used))
                if used > 1 or self.waited > self.limits[1]:
                    self.time_out("" if used > 1 else "waiting")
        except MemoryError:
            self.stop("memory-limit")

    def time_out(self, detail: str) -> None:
        """If the code catches TimeUp and carries on, it gets its limits once more and no longer."""
        stop = self.interrupted or Stopped("timeout", detail, self.samples)
        if self.interrupted or not self.resumes:
            self.samples = stop.samples
            self.stop("timeout", stop.detail)
        self.record(Interrupted(stop))
        self.begin()
        self.interrupted = stop
        platforms.interrupt(self.student)

    def time_up(self, *_: object) -> None:
        if self.interrupted:
            raise TimeUp

    def stop(self, limit: str, detail: str = "") -> NoReturn:
        try:
            if limit == "output-limit":
                self.sample()
            self.record(Stopped(limit, detail, self.samples))
        finally:
            self.quit()

    def empty_output(self) -> None:
        os.lseek(self.streams[1], 0, os.SEEK_SET)
        if os.fstat(self.streams[1]).st_size:
            os.ftruncate(self.streams[1], 0)

    def flush(self) -> None:
        """Write out what was printed, unless the student closed the stream."""
        for stream in (sys.stdout, sys.__stdout__):
            try:
                stream.flush()  # type: ignore[union-attr]
            except Exception:
                continue

    def quit(self) -> NoReturn:
        self.flush()
        self.exit(0)
