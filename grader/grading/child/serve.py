"""The entry point of a child interpreter, which starts in the scratch folder's `work`.

On Linux it is a worker that forks once for each job, which is six times faster than a fresh
interpreter. Elsewhere it does one job. It answers each with an exit status and its protections.
"""

from __future__ import annotations

import marshal
import math  # noqa: F401  Most solutions import it, so load it once here.
import os
import signal
import sys

from grader.grading.child import asserts, jobs, platforms
from grader.grading.child.watchdog import Watchdog

JOBS = {"program": jobs.run_program, "calls": jobs.run_calls, "tests": asserts.run_tests}


def empty_folder(folder: str) -> None:
    """Remove what a run left, whatever permissions it gave it and however deep it went."""
    os.chmod(folder, 0o700)
    while entries := list(os.scandir(folder)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry.path)
                continue
            os.chmod(entry.path, 0o700)
            for inner in os.scandir(entry.path):
                if inner.is_dir(follow_symlinks=False):
                    os.chmod(inner.path, 0o700)
                os.rename(inner.path, os.path.join(folder, os.urandom(8).hex()))
            os.rmdir(entry.path)


def do_job(sandbox: platforms.Sandbox) -> None:
    """Turn this process into the student's, run the job, and end."""
    with open("../job", "rb") as file:
        job = marshal.loads(file.read())
    for name, content in job["files"].items():
        with open(name, "wb") as copy:
            copy.write(content)
    writing = os.O_RDWR | os.O_CREAT | os.O_TRUNC | platforms.BINARY
    os.dup2(os.open("../stdin", os.O_RDONLY | platforms.BINARY), 0)
    os.dup2(os.open("../stdout", writing, 0o600), 1)
    watchdog = Watchdog(job, os.open("../records", writing | os.O_APPEND, 0o600))
    processes = sandbox.process_limit()
    sandbox.confine()
    watchdog.start(processes)
    watchdog.record("started", sandbox.protections)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    try:
        JOBS[job["kind"]](job, watchdog)
    finally:
        watchdog.quit()


def serve() -> None:
    """Fork a child for each line on standard input, and tidy up when the grader goes away."""
    if sys.platform != "linux":
        return
    sandbox, pid = platforms.LinuxSandbox(), 0
    signal.signal(signal.SIGALRM, lambda *_: os.kill(pid, signal.SIGKILL))
    try:
        while seconds := os.read(0, 100):
            pid = os.fork()
            if pid == 0:
                os.setsid()
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                try:
                    do_job(sandbox)
                except BaseException as error:
                    os.write(2, f"{error!r}\n".encode())
                os._exit(1)
            signal.setitimer(signal.ITIMER_REAL, float(seconds))
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            signal.setitimer(signal.ITIMER_REAL, 0)
            platforms.kill_group(pid)
            platforms.kill_descendants()
            empty_folder(".")
            os.write(1, b"%d\n" % status)
    finally:
        scratch = os.path.abspath("..")
        os.chdir("/")
        empty_folder(scratch)
        os.rmdir(scratch)
        os._exit(0)


def main() -> None:
    # From here on the grader's own files, which lie beside the answers, cannot be imported.
    sys.path.pop()
    for name in [name for name in sys.modules if name.partition(".")[0] == "grader"]:
        del sys.modules[name]
    sys.path_importer_cache.clear()
    sys.dont_write_bytecode = True
    if platforms.LINUX:
        serve()
    else:
        do_job(platforms.Sandbox())
