"""Start children, hand them jobs, and collect what they printed and recorded."""

from __future__ import annotations

import marshal
import os
import subprocess
import sys
import tempfile

from grader.grading.child import platforms
from grader.grading.errors import GraderError

TYPE_CHECKING = False  # This module loads first, so that the worker starts while the rest loads.
if TYPE_CHECKING:
    from typing import Any

PACKAGE_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
BOOT = "import sys; sys.path.append(sys.argv[1]); import grader.grading.child.serve as s; s.main()"
# Only a child that has disabled its own watchdog lasts this many times its limits.
PATIENCE = 10


class Runner:
    """One scratch folder, used for one submission."""

    def __init__(self) -> None:
        self.scratch = ""
        self.worker: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Runner:
        self.scratch = tempfile.mkdtemp(prefix="wsgrade-")
        os.mkdir(self.path("work"))
        self.write("stdin", b"")
        os.chmod(self.path("stdin"), 0o644)
        if platforms.LINUX:
            self.worker = self.spawn()
        return self

    def __exit__(self, *_: object) -> None:
        if self.worker:
            self.worker.communicate()  # At the end of its input it removes the scratch folder.
        if os.path.exists(self.scratch):
            self.empty(self.scratch)
            os.rmdir(self.scratch)

    def path(self, name: str) -> str:
        return os.path.join(self.scratch, name)

    def write(self, name: str, content: bytes) -> None:
        with open(self.path(name), "wb") as file:
            file.write(content)

    def read(self, name: str, most: int) -> bytes:
        with open(self.path(name), "rb") as file:
            return file.read(most)

    def empty(self, folder: str) -> None:
        from grader.grading.child.serve import empty_folder

        empty_folder(folder)

    def spawn(self) -> subprocess.Popen[bytes]:
        """-S keeps installed packages out of reach, and starts faster."""
        with open(self.path("trouble"), "wb") as trouble:
            return subprocess.Popen(
                [sys.executable, "-S", "-c", BOOT, PACKAGE_ROOT],
                cwd=self.path("work"),
                env=platforms.clean_environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=trouble,
                bufsize=0,
                start_new_session=True,
            )

    def ask_worker(self, seconds: float) -> int | None:
        """Return the child's exit status, or None if the worker itself is gone."""
        assert self.worker and self.worker.stdin and self.worker.stdout
        try:
            self.worker.stdin.write(b"%f\n" % seconds)
            return int(self.worker.stdout.read(100))
        except (BrokenPipeError, ValueError):
            return None

    def run_fresh(self, seconds: float) -> int:
        with self.spawn() as child:
            try:
                child.wait(seconds)
            except subprocess.TimeoutExpired:
                child.kill()
            finally:
                platforms.kill_group(child.pid)
        self.empty(self.path("work"))
        return child.returncode

    def run(self, job: dict[str, Any], stdin: str) -> tuple[int, bytes, list[bytes]]:
        """Return the job's exit status, what it printed, and its records, still unread."""
        self.write("job", marshal.dumps(job))
        self.write("stdin", stdin.encode())
        self.write("stdout", b"")
        self.write("records", b"")
        cpu, wait, _, output_kb = job["limits"]
        seconds = (cpu + wait) * (PATIENCE + job["steps"])
        status = self.ask_worker(seconds) if self.worker else self.run_fresh(seconds)
        if not os.path.exists(self.path("trouble")):
            raise GraderError("the worker that runs student code stopped unexpectedly")
        records = self.read("records", 4 * platforms.MEGABYTE).splitlines()
        if not records and (trouble := self.read("trouble", 10_000).decode(errors="replace")):
            raise GraderError(f"cannot start a child process: {trouble.splitlines()[-1]}")
        printed = self.read("stdout", output_kb * 1024)
        if status is None:  # Where nothing confines signals, a student's program can kill it.
            self.__exit__()
            self.__enter__()
        return -1 if status is None else status, printed, records
