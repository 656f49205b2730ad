"""Start children, hand them jobs, and collect what they printed and recorded.

This module loads first, and loads little, so that the worker starts while the rest does.
"""

from __future__ import annotations

import marshal
import os
import sys
from collections.abc import Callable
from typing import Any

from grader.grading.model.errors import GraderError
from grader.grading.sandbox import platforms
from grader.grading.sandbox.scratch import empty_folder, remove_folder

PACKAGE_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
# The current folder may be the student's, so it leaves the path before anything is imported.
BOOT = """import sys
sys.path = [*sys.path[1:], sys.argv[1]]
from grader.grading.sandbox.serve import main
main()"""
# Only a child that has disabled its own watchdog lasts this many times its limits.
PATIENCE = 10


class Runner:
    """One scratch folder, which is emptied after each child."""

    def __init__(self) -> None:
        self.scratch = ""
        self.worker: platforms.Worker | None = None
        # Work that may be done while the next child runs. Nothing may depend on its being done.
        self.meanwhile: Callable[[], None] | None = None

    def __enter__(self) -> Runner:
        self.scratch = platforms.make_scratch()
        os.mkdir(self.path("work"))
        self.write("trouble", b"")
        self.write("stdin", b"")
        os.chmod(self.path("stdin"), 0o644)
        if platforms.LINUX:
            self.worker = platforms.Worker(self.command(), self.path("trouble"))
        return self

    def __exit__(self, *_: object) -> None:
        if self.worker:
            self.worker.close()
        if os.path.exists(self.scratch):
            remove_folder(self.scratch)

    def path(self, name: str) -> str:
        return os.path.join(self.scratch, name)

    def write(self, name: str, content: bytes) -> None:
        """Write over the old content. Emptying the file first would make ext4 go to the disk."""
        handle = os.open(self.path(name), os.O_WRONLY | os.O_CREAT | platforms.BINARY, 0o600)
        with open(handle, "wb") as file:
            file.write(content)
            file.truncate()

    def read(self, name: str, most: int) -> bytes:
        with open(self.path(name), "rb") as file:
            return file.read(min(most, os.fstat(file.fileno()).st_size))

    def take(self, name: str, most: int) -> bytes:
        """Return the start of a file that the child made, and remove it."""
        if not os.path.exists(self.path(name)):
            return b""
        content = self.read(name, most)
        os.unlink(self.path(name))
        return content

    def command(self) -> list[str]:
        """-S keeps installed packages out of reach, and starts faster."""
        return [sys.executable, "-S", "-c", BOOT, PACKAGE_ROOT, self.path("work")]

    def run(self, job: dict[str, Any], stdin: str) -> tuple[int, bytes, list[bytes]]:
        """Return the job's exit status, what it printed, and its records, still unread."""
        self.write("job", marshal.dumps(job))
        self.write("stdin", stdin.encode())
        cpu, wait, _, output_kb, _ = job["limits"]
        seconds = (cpu + wait) * (PATIENCE + job["steps"])
        meanwhile, self.meanwhile = self.meanwhile, None
        if self.worker:
            status = self.worker.ask(seconds, meanwhile)
        else:
            status = platforms.run_fresh(self.command(), self.path("trouble"), seconds)
            empty_folder(self.path("work"))
        if not os.path.exists(self.path("trouble")):
            raise GraderError("the worker that runs student code stopped unexpectedly")
        records = self.take("records", 4 * job["room"]).splitlines()
        if not records and status in platforms.INTERRUPTED:
            raise GraderError("interrupted")
        if not records and (trouble := self.read("trouble", 10_000).decode(errors="replace")):
            raise GraderError(f"cannot start a child process: {trouble.splitlines()[-1]}")
        printed = self.take("stdout", output_kb * 1024)
        if status is None:  # Where nothing confines signals, a student's program can kill it.
            self.__exit__()
            self.__enter__()
        return -1 if status is None else status, printed, records
