"""Start children, hand them jobs, and collect what they printed and recorded."""

from __future__ import annotations

import copyreg
import marshal
import os
import pickle
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from types import CodeType

from grader.grading.model.errors import GraderError
from grader.grading.sandbox import platforms
from grader.grading.sandbox.jobs import OWN_SECONDS, Job, Packages
from grader.grading.sandbox.scratch import empty_folder, remove_folder

PACKAGE_ROOT = str(Path(__file__).absolute().parents[2])
# The current folder may be the student's, so it leaves the path before anything is imported.
BOOT = """import sys
sys.path = [*sys.path[1:], sys.argv[1]]
from grader.grading.sandbox.serve import main
main()"""
# Only a child that has disabled its own watchdog lasts this many times its limits.
PATIENCE = 10
GRACE = 60  # Seconds past the deadline, for what has begun by then.
LEAST_ROOM, LEAST_FILES = 16 * platforms.MEGABYTE, 500

copyreg.pickle(CodeType, lambda code: (marshal.loads, (marshal.dumps(code),)))


class Worker:
    """Runs children that may import some packages, in a scratch folder that is emptied for each."""

    def __init__(self, packages: Packages) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="wsgrade-")).absolute()
        self.work, self.trouble = self.scratch / "work", self.scratch / "trouble"
        self.work.mkdir()
        self.write("packages", pickle.dumps(packages))
        self.write("trouble", b"")
        self.write("stdin", b"")
        (self.scratch / "stdin").chmod(0o644)
        # -S keeps installed packages out of reach.
        self.command = [sys.executable, "-S", "-c", BOOT, PACKAGE_ROOT, str(self.work)]
        self.server = None
        if platforms.LINUX:
            self.server = platforms.ForkServer(self.command, str(self.trouble))

    def close(self) -> None:
        if self.server:
            self.server.close()
        if self.scratch.exists():
            remove_folder(str(self.scratch))

    def write(self, name: str, content: bytes) -> None:
        """Write over the old content. Emptying the file first would make ext4 go to the disk."""
        handle = os.open(self.scratch / name, os.O_WRONLY | os.O_CREAT | platforms.BINARY, 0o600)
        with open(handle, "wb") as file:
            file.write(content)
            file.truncate()

    def take(self, name: str, most: int) -> bytes:
        """Return the start of a file that the child made, and remove it."""
        path = self.scratch / name
        if not path.exists():
            return b""
        with path.open("rb") as file:
            content = file.read(min(most, path.stat().st_size))
        path.unlink()
        return content

    def require_room(self, job: Job) -> None:
        """A child that cannot write would seem to have printed nothing, or to have crashed."""
        needed = LEAST_ROOM + sum(map(len, [*job.files.values(), *job.given.values()]))
        full = shutil.disk_usage(self.scratch).free < needed
        if sys.platform != "win32" and (disk := os.statvfs(self.scratch)).f_files:
            full |= disk.f_favail < LEAST_FILES + len(job.given)
        if full:
            raise GraderError(f"{self.scratch.parent} is nearly full: free some, or set TMPDIR")

    def run(self, job: Job, stdin: str, deadline: float) -> tuple[int | None, bytes, list[bytes]]:
        self.require_room(job)
        self.write("job", pickle.dumps(job))
        self.write("stdin", stdin.encode())
        seconds = (job.cpu_seconds + job.wait_seconds) * (PATIENCE + job.steps) + OWN_SECONDS
        seconds = min(seconds, max(0, deadline - time.monotonic()) + GRACE)
        if self.server:
            status = self.server.ask(seconds)
        else:
            status = platforms.run_fresh(self.command, str(self.trouble), seconds)
            empty_folder(str(self.work))
        if not self.trouble.exists():
            raise GraderError("the worker that runs student code stopped unexpectedly")
        self.require_room(job)
        records = self.take("records", 4 * job.room).splitlines()
        if not records and status in platforms.INTERRUPTED:
            raise GraderError("interrupted")
        if not records and (trouble := self.trouble.read_text(errors="replace")):
            raise GraderError(f"cannot start a child process: {trouble.splitlines()[-1]}")
        return status, self.take("stdout", job.output_kb * 1024), records


class Runner:
    """Runs all student code. Use it in a `with` statement."""

    def __init__(self) -> None:
        self.workers: dict[Packages, Worker] = {}
        self.deadline = inf  # On the monotonic clock. No check starts after it.

    def __enter__(self) -> Runner:
        self.worker(Packages())  # It loads while the assignment does.
        return self

    def __exit__(self, *_: object) -> None:
        while self.workers:
            self.workers.popitem()[1].close()

    def worker(self, packages: Packages) -> Worker:
        if packages not in self.workers:
            self.workers[packages] = Worker(packages)
        return self.workers[packages]

    def run(self, job: Job, stdin: str, packages: Packages) -> tuple[int, bytes, list[bytes]]:
        """Return the job's exit status, what it printed, and its records, still unread.

        A child that is killed from outside, as when memory is short, gets a second try.
        """
        for _ in range(2):
            status, printed, records = self.worker(packages).run(job, stdin, self.deadline)
            if status is None:  # Where nothing confines signals, a student's program can kill it.
                self.workers.pop(packages).close()
            if status not in (None, platforms.KILLED) or time.monotonic() > self.deadline:
                break
        return -1 if status is None else status, printed, records

    @contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        self.deadline = time.monotonic() + seconds
        try:
            yield
        finally:
            self.deadline = inf
