"""The entry point of a child interpreter.

On Linux it is a worker that forks once for each job, which is much faster than a fresh
interpreter. Elsewhere it does one job.
"""

from __future__ import annotations

import gc
import marshal
import os
import signal
import sys

from grader.grading.sandbox import asserts, explore, linux, observe, platforms, probe, testing
from grader.grading.sandbox.line_watcher import LineWatcher
from grader.grading.sandbox.scratch import empty_folder, place, remove_folder
from grader.grading.sandbox.watchdog import Watchdog

JOBS = {
    "checks": observe.run_checks,
    "tests": asserts.run_tests,
    "suite": testing.run_suite,
    "discovery": testing.run_discovery,
    "exploration": explore.run_exploration,
    "mutants": explore.run_mutants,
    "origins": observe.run_origins,
    "baseline": probe.run_baseline,
    "candidates": probe.run_candidates,
}


def do_job(sandbox: platforms.Sandbox) -> None:
    """Turn this process into the student's, run the job, and end."""
    with open("../job", "rb") as file:
        job = marshal.loads(file.read())
    writing = os.O_RDWR | os.O_CREAT | platforms.BINARY
    os.dup2(os.open("../stdin", os.O_RDONLY | platforms.BINARY), 0)
    os.dup2(os.open("../stdout", writing, 0o600), 1)
    watchdog = Watchdog(job, os.open("../records", writing | os.O_APPEND, 0o600))
    processes = sandbox.process_limit()
    sandbox.confine()
    place(watchdog.files)
    watchdog.start(processes)
    watchdog.record("started", sandbox.protections)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    try:
        observe.seed_random(job)
        watcher = LineWatcher(watchdog, *job["watched_line"]) if "watched_line" in job else None
        JOBS[job["kind"]](job, watchdog)
        if watcher:
            watcher.report()
    finally:
        watchdog.quit()


if sys.platform == "linux":

    def run_child(sandbox: platforms.Sandbox, seconds: float) -> int:
        """Return the exit status of one child, once nothing that it started is left."""
        pid = os.fork()
        if pid == 0:
            try:
                os.setsid()
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                do_job(sandbox)
            except BaseException as error:
                os.write(2, f"{error!r}\n".encode())
            os._exit(1)
        signal.signal(signal.SIGALRM, lambda *_: os.kill(pid, signal.SIGKILL))
        signal.setitimer(signal.ITIMER_REAL, seconds)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        signal.setitimer(signal.ITIMER_REAL, 0)
        platforms.kill_group(pid)
        linux.kill_descendants()
        empty_folder(".")
        return status

    def serve() -> None:
        """Run a child for each line on standard input, and tidy up when the grader goes away."""
        sandbox = linux.LinuxSandbox()
        gc.freeze()  # A child that searched the worker's objects for garbage would copy them all.
        try:
            while seconds := os.read(0, 100):
                os.write(1, b"%d\n" % run_child(sandbox, float(seconds)))
        finally:
            scratch = os.path.abspath("..")
            os.chdir("/")
            remove_folder(scratch)
            os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is no crash of the student's.
    os.chdir(sys.argv[2])
    os.closerange(3, 1024)
    os.umask(0o022)
    # From here on the grader's own files, which lie beside the answers, cannot be imported.
    sys.path = ["", *sys.path[:-1]]
    # A program that imports json gets a copy of its own, which cannot change our records.
    for name in [name for name in sys.modules if name.partition(".")[0] in ("grader", "json")]:
        del sys.modules[name]
    sys.meta_path[:] = [finder for finder in sys.meta_path if "grader" not in finder.__module__]
    sys.path_importer_cache.clear()
    sys.dont_write_bytecode = True
    if sys.platform == "linux" and platforms.LINUX:
        serve()
    else:
        do_job(platforms.Sandbox())
