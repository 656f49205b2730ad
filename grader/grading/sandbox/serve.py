"""The entry point of a child interpreter.

On Linux it is a server that forks once for each job, which is much faster than a fresh
interpreter. Elsewhere it does one job.
"""

from __future__ import annotations

import gc
import os
import pickle
import signal
import site
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from grader.grading.sandbox import (
    asserts,
    explore,
    jobs,
    linux,
    observe,
    platforms,
    probe,
    repeatable,
    startup,
    testing,
)
from grader.grading.sandbox.call_watcher import CallWatcher
from grader.grading.sandbox.loader import load_libraries
from grader.grading.sandbox.plugin import preload
from grader.grading.sandbox.records import Started, Used
from grader.grading.sandbox.repeatable import clock, dice
from grader.grading.sandbox.scratch import empty_folder, place, remove_folder
from grader.grading.sandbox.watchdog import Watchdog

TASKS: dict[type, Callable[[Any, Watchdog], None]] = {
    jobs.RunProgram: observe.run_program,
    jobs.FindOrigins: observe.find_origins,
    jobs.RunCalls: observe.run_calls,
    jobs.RunTests: testing.run_tests,
    jobs.RunAlone: testing.run_alone,
    jobs.RunAsserts: asserts.run_asserts,
    jobs.Explore: explore.explore,
    jobs.Cover: probe.cover,
    jobs.TryRepairs: probe.try_repairs,
    jobs.TryMutants: probe.try_mutants,
}


def read_job() -> jobs.Job:
    with open("../job", "rb") as file:
        job: jobs.Job = pickle.load(file)
    # A program cannot import us, and if it imports json, its copy cannot change our records.
    for name in [name for name in sys.modules if name.partition(".")[0] in ("grader", "json")]:
        del sys.modules[name]
    return job


def settle(job: jobs.Job) -> None:
    clock.files, clock.start, dice.seed = job.pieces, job.date, job.seed
    if job.date is not None or any(b"sleep" in job.files.get(name, b"") for name in job.pieces):
        clock.install()
    if job.dice != jobs.OWN:
        dice.install(job.dice == jobs.SHARED)
    repeatable.restart()


def do_job(sandbox: platforms.Sandbox) -> None:
    """Turn this process into the student's, run the job, and end."""
    job, writing = read_job(), os.O_RDWR | os.O_CREAT | platforms.BINARY
    os.dup2(os.open("../stdin", os.O_RDONLY | platforms.BINARY), 0)
    os.dup2(os.open("../stdout", writing, 0o600), 1)
    watchdog = Watchdog(job, os.open("../records", writing | os.O_APPEND, 0o600))
    processes = sandbox.process_limit()
    watchdog.memory += platforms.memory_held()
    sandbox.confine()
    place(watchdog.files)
    watchdog.start(processes)
    watchdog.record(Started(sandbox.protections))
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    try:
        settle(job)
        watcher = None if job.watch_until is None else CallWatcher(watchdog, job.watch_until)
        TASKS[type(job.task)](job.task, watchdog)
        if watcher:
            watcher.report()
        watchdog.record(Used(clock.was_read, dice.draws))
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

    def serve(packages: list[str]) -> None:
        """Run a child for each line on standard input, and tidy up when the grader goes away."""
        sandbox = linux.LinuxSandbox(packages)
        gc.freeze()  # A child that searched the server's objects for garbage would copy them all.
        try:
            while seconds := os.read(0, 100):
                os.write(1, b"%d\n" % run_child(sandbox, float(seconds)))
        finally:
            scratch = os.path.abspath("..")
            os.chdir("/")
            remove_folder(scratch)
            os._exit(0)


def offer_python() -> None:
    """Let a test start `python3` or `python`, and get this Python with the same packages."""
    real = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    folder = os.path.abspath("../bin")
    if not os.path.isdir(folder):
        os.mkdir(folder)
        with open(f"{folder}/matplotlibrc", "w") as settings:  # Or an SVG file has random ids.
            settings.write("svg.hashsalt: fixed\n")
        for name, module in {"sitecustomize": startup, "wsgrade_repeatable": repeatable}.items():
            with open(f"{folder}/{name}.py", "wb") as copy:  # The original may be in a zip.
                copy.write(vars(module)["__loader__"].get_data(module.__file__))
        if sys.platform == "win32":  # It has no python3, and a link needs special rights.
            with suppress(OSError):
                __import__("shutil").copy(real, f"{folder}/python3.exe")
        else:
            os.symlink(real, f"{folder}/python")
            os.symlink(real, f"{folder}/python3")
    if sys.platform == "win32":
        os.environ["PYTHONHOME"] = sys.base_prefix
    sys.executable = real  # The files of a virtual environment are out of reach.
    path = os.pathsep.join([folder, os.path.dirname(real), os.defpath])
    os.environ.update(PATH=path, PYTHONPATH=folder, PYTHONDONTWRITEBYTECODE="1")


def main() -> None:
    """Its arguments are where the grader is, and the work folder."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is no crash of the student's.
    os.chdir(sys.argv[2])
    os.closerange(3, 1024)
    os.umask(0o022)
    with open("../packages", "rb") as file:
        packages: jobs.Packages = pickle.load(file)
    # From here on the grader's own files, which lie beside the answers, cannot be imported.
    sys.path = ["", *sys.path[:-1]]
    offer_python()
    os.environ[startup.PATHS] = os.pathsep.join(packages.paths)
    os.environ["MPLCONFIGDIR"] = os.path.abspath("../matplotlib")
    os.environ["MATPLOTLIBRC"] = os.path.abspath("../bin")
    if sys.platform == "linux" and platforms.LINUX and linux.is_old_kernel():
        os.environ[startup.OLD_KERNEL] = "1"
    startup.start()
    if packages.pytest:
        preload()
    load_libraries(list(packages.libraries))
    sys.dont_write_bytecode = True  # Only now, or each child might have to compile pytest again.
    sys.path_importer_cache.clear()
    site.setquit()  # Without installed packages Python also lacks exit() and quit().
    readable = [*packages.paths, *map(os.path.abspath, ["../bin", "../matplotlib"])]
    if sys.platform == "linux" and platforms.LINUX:
        serve(readable)
    else:
        do_job(platforms.Sandbox(readable))
