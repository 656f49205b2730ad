"""Everything that differs between Linux, macOS and Windows."""

from __future__ import annotations

import os
import signal
import sys
import time

# WSGRADE_PORTABLE=1 makes Linux use only what macOS has, so that path can be tested anywhere.
LINUX = sys.platform == "linux" and os.environ.get("WSGRADE_PORTABLE") != "1"
BINARY = getattr(os, "O_BINARY", 0)
MEGABYTE = 1 << 20
DEVICES = (os.devnull, "/dev/stdin", "\\\\.\\nul")
# All that a child may read of the system, besides Python and its packages.
SYSTEM_FILES = ["/bin", "/usr/bin", "/lib64", "/usr/lib64", "/etc/ld.so.cache", "/dev/urandom"]
SYSTEM_FILES += ["/usr/share/zoneinfo", f"{sys.base_prefix}/share/zoneinfo", "/etc/localtime"]
SYSTEM_FILES += ["/usr/share/fonts", "/System/Library/Fonts", "/Library/Fonts", "C:/Windows/Fonts"]
SYSTEM_FILES += ["/etc/mime.types", "/etc/apache2/mime.types", "/etc/httpd/conf/mime.types"]
PROTECTIONS = ["separate process", "time limit", "memory limit", "output limit", "file guard"]
PROTECTIONS += ["landlock", "no network", "root dropped", "no process left behind"]
KILLED, OUT_OF_QUOTA = -9, 1816  # Exit statuses. The second is from a Windows job object.


def clean_environment() -> dict[str, str]:
    """Return the whole environment of a child: nothing private, and the same on every run."""
    needed = ["SYSTEMROOT", "LD_LIBRARY_PATH", "WSGRADE_PORTABLE", "WSGRADE_LANDLOCK"]
    return {name: os.environ[name] for name in needed if name in os.environ} | {
        "PATH": os.defpath,
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "TZ": "UTC0",
        "MPLBACKEND": "Agg",  # matplotlib then opens no window.
        "SOURCE_DATE_EPOCH": "0",  # Or it would write today's date into a picture.
        "OMP_NUM_THREADS": "1",  # Or NumPy would start a thread for each core.
        "MALLOC_ARENA_MAX": "1",  # Or the watchdog's thread would take 64 MB of the memory limit.
    }


# On Windows, Ctrl-C reaches every child that is not in a group of its own.
NEW_PROCESS_GROUP = 0x200
INTERRUPTED = (-signal.SIGINT, 0xC000013A)  # How such a child ends, there and elsewhere.


def run_fresh(command: list[str], errors: str, seconds: float) -> int:
    """Run one child in an interpreter of its own, and return its exit status."""
    from subprocess import DEVNULL, Popen
    from threading import Timer

    with open(errors, "wb") as stderr:
        child = Popen(
            command,
            env=clean_environment(),
            stdin=DEVNULL,
            stdout=DEVNULL,
            stderr=stderr,
            start_new_session=True,
            creationflags=NEW_PROCESS_GROUP if sys.platform == "win32" else 0,
        )
    # Given a time-out, wait() would poll ever more slowly, and lose as long as the child takes.
    deadline, timer = time.monotonic() + seconds, Timer(seconds, child.kill)
    try:
        timer.start()
        status = child.wait()
        return status if time.monotonic() < deadline else KILLED
    finally:
        timer.cancel()
        child.kill()
        child.wait()
        kill_group(child.pid)


class ForkServer:
    """On Linux, the interpreter that forks each child. It ends when its input is closed."""

    def __init__(self, command: list[str], errors: str) -> None:
        self.pid = self.requests = self.replies = -1
        if sys.platform == "linux":
            (stdin, self.requests), (self.replies, stdout) = os.pipe(), os.pipe()
            streams = [
                (os.POSIX_SPAWN_DUP2, stdin, 0),
                (os.POSIX_SPAWN_DUP2, stdout, 1),
                (os.POSIX_SPAWN_OPEN, 2, errors, os.O_WRONLY, 0),
            ]
            self.pid = os.posix_spawn(
                command[0], command, clean_environment(), file_actions=streams, setpgroup=0
            )
            os.close(stdin)
            os.close(stdout)

    def ask(self, seconds: float) -> int | None:
        """Have it run one child. Return the exit status, or None if the worker itself is gone."""
        try:
            os.write(self.requests, b"%f\n" % seconds)
        except BrokenPipeError:
            return None
        try:
            return int(os.read(self.replies, 100))
        except ValueError:
            return None

    def close(self) -> None:
        os.close(self.requests)
        os.waitpid(self.pid, 0)
        os.close(self.replies)


def kill_group(pid: int) -> None:
    """Kill whatever a finished child left running. On Windows its job object does this."""
    if sys.platform != "win32":
        try:
            os.killpg(pid, signal.SIGKILL)
        except (ProcessLookupError, PermissionError):
            return


def kill_after(cpu_seconds: float, wait_seconds: float, records: int) -> None:
    """Have this process ended even inside one long step, which would block the watchdog."""
    if sys.platform == "win32":
        import faulthandler

        # Windows has no timer for processor time, so allow plenty of time on the clock.
        faulthandler.dump_traceback_later(2 * (cpu_seconds + wait_seconds), file=records, exit=True)
    else:
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds + 0.5)


def interrupt(thread: int) -> None:
    """Have the main thread handle SIGTERM. Where it is sent to that thread, it also ends a wait."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGTERM)
    else:
        signal.pthread_kill(thread, signal.SIGTERM)


def killed_for_time(status: int, records: list[bytes]) -> bool:
    """Return whether a child was ended by one of our timers."""
    if sys.platform == "win32":
        return status in (KILLED, OUT_OF_QUOTA) or any(r.startswith(b"Timeout (") for r in records)
    return status == KILLED or -status in (signal.SIGPROF, signal.SIGXCPU)


def peak_memory() -> int:
    """Return the bytes used, on the one platform that does not enforce a memory limit."""
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return 0


def memory_held() -> int:
    """Return what this process has before any student code runs. Packages can take much."""
    if sys.platform == "linux":
        with open("/proc/self/statm", "rb") as sizes:
            return int(sizes.read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    if sys.platform == "win32":
        import ctypes

        # PROCESS_MEMORY_COUNTERS. Its last two are what is committed.
        counters, process = (ctypes.c_size_t * 10)(), ctypes.c_void_p(-1)
        ctypes.windll.psapi.GetProcessMemoryInfo(process, counters, ctypes.sizeof(counters))
        return int(counters[8])
    return peak_memory()


def enable_colour() -> bool:
    """Return whether the terminal understands colour codes, asking Windows to if need be."""
    if sys.platform == "win32":
        import ctypes

        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        console = ctypes.c_void_p(kernel.GetStdHandle(-11))
        return bool(
            kernel.GetConsoleMode(console, ctypes.byref(mode))
            and kernel.SetConsoleMode(console, mode.value | 4)
        )
    return os.environ.get("TERM") != "dumb"


def limit_resources(cpu_seconds: float, memory: int, file_size: int, processes: int) -> None:
    """Set limits that this process cannot raise again. No number of processes means no limit."""
    if sys.platform == "win32":
        import ctypes

        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION: processor time, memory, and kill on close.
        wide = ctypes.sizeof(ctypes.c_void_p) == 8
        info = (ctypes.c_uint64 * (18 if wide else 14))()
        info[0], info[2], info[14 if wide else 12] = int(cpu_seconds * 1e7), 0x2102, memory
        kernel = ctypes.windll.kernel32
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        kernel.SetInformationJobObject(job, 9, info, ctypes.sizeof(info))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))
    else:
        import resource

        limits = {
            resource.RLIMIT_CPU: int(cpu_seconds) + 1,
            resource.RLIMIT_FSIZE: file_size,
            resource.RLIMIT_CORE: 0,
        }
        if sys.platform != "darwin":
            limits[resource.RLIMIT_AS] = memory
        if processes:
            limits[resource.RLIMIT_NPROC] = processes
        for kind, wanted in limits.items():
            hard = resource.getrlimit(kind)[1]
            value = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(kind, (value, value))


def library_folders() -> list[str]:
    """Return where the standard library is."""
    return [os.path.realpath(path) for path in sys.path if path and os.path.isdir(path)]


def guard_files(packages: list[str]) -> None:
    """Refuse Python's own file calls outside the work folder. This stops mistakes, not attacks."""
    work = os.path.realpath(".") + os.sep
    readable = (work, *(folder + os.sep for folder in library_folders()))
    known = tuple(os.path.realpath(path) + os.sep for path in [*packages, *SYSTEM_FILES])
    changes = {"os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.truncate", "os.chmod"}
    changes |= {"os.link", "os.symlink"}

    def check(event: str, arguments: tuple[object, ...]) -> None:
        if event not in changes and event not in ("open", "os.listdir", "os.scandir"):
            return
        flags = arguments[2] if event == "open" and isinstance(arguments[2], int) else 0
        writing = event in changes or flags & (os.O_WRONLY | os.O_RDWR | os.O_TRUNC)
        for path in arguments[: 1 if event == "open" else 2]:
            if isinstance(path, (str, bytes, os.PathLike)) and path not in DEVICES:
                real = os.path.realpath(os.fsdecode(path)) + os.sep
                if real.startswith(known) and not writing:
                    continue
                if not real.startswith(work if writing else readable) or "-packages" in real:
                    raise PermissionError(13, "Permission denied", path)

    sys.addaudithook(check)


class Sandbox:
    """What every platform can do to confine a child."""

    def __init__(self, packages: list[str]) -> None:
        """`packages` are the paths of those that it may import."""
        self.packages = packages
        self.protections = PROTECTIONS[: PROTECTIONS.index("landlock")]

    def process_limit(self) -> int:
        return 0

    def confine(self) -> None:
        guard_files(self.packages)
