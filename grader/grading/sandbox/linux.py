"""Confine a child on Linux: Landlock, a filter on calls, dropping root, and leaving no process."""

from __future__ import annotations

import os
import signal
import sys

from grader.grading.sandbox.platforms import SYSTEM_FILES, Sandbox, guard_files, library_folders

# For each processor: its mark in audit.h, the numbers of socket and truncate, and the calls that
# open a file, with the place of their flags.
PROCESSORS = {
    "x86_64": (0xC000003E, 41, 76, {2: 1, 257: 2}),
    "aarch64": (0xC00000B7, 198, 45, {56: 2}),
}
IO_URING_SETUP, OPENAT2, OTHER_ABI = 425, 437, 0x40000000
INTERNET = (2, 10)  # AF_INET and AF_INET6: TCP, Multipath TCP and UDP alike.
LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
NUMBER, PROCESSOR, ARGUMENTS = 0, 4, 16  # Places in the kernel's struct seccomp_data.
ALLOW, REFUSE = (RETURN, 0, 0, 0x7FFF0000), (RETURN, 0, 0, 0x50000 | 13)  # EACCES

# An operation, how many steps to skip if it is true and if it is false, and its operand.
Step = tuple[int, int, int, int]
NOBODY = 65534
SPARE_PROCESSES = 64

# From the Linux headers: prctl.h, capability.h and landlock.h.
SET_PDEATHSIG, SET_KEEPCAPS, SET_CHILD_SUBREAPER, SET_NO_NEW_PRIVS = 1, 8, 36, 38
SET_SECCOMP, SECCOMP_FILTER, CAP_AMBIENT, AMBIENT_RAISE = 22, 2, 47, 2
REFUSES_TRUNCATION = 3  # The version of Landlock that does.
CAPABILITY_VERSION, READ_ANY_FILE = 0x20080522, 1 << 2
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, MAKE_CHAR, MAKE_BLOCK = 1, 2, 4, 8, 1 << 6, 1 << 11


def refuse_if(call: int, argument: int = 0, mask: int = 0, value: int = 0) -> list[Step]:
    """Refuse a call whose argument, under the mask, has this value. With no mask, always."""
    test = [(LOAD, 0, 0, ARGUMENTS + 8 * argument), (AND, 0, 0, mask), (IF_EQUAL, 0, 1, value)]
    return [(LOAD, 0, 0, NUMBER), (IF_EQUAL, 0, 4, call), *test, REFUSE]


def seccomp_filter(guard_truncation: bool) -> bytes:
    """Return the filter, or nothing on a processor whose numbers we do not have."""
    if sys.platform != "linux" or os.uname().machine not in PROCESSORS or sys.maxsize < 2**32:
        return b""
    mark, socket, truncate, opening = PROCESSORS[os.uname().machine]
    steps = [(LOAD, 0, 0, PROCESSOR), (IF_EQUAL, 1, 0, mark), REFUSE]
    steps += [(LOAD, 0, 0, NUMBER), (IF_AT_LEAST, 0, 1, OTHER_ABI), REFUSE]
    steps += refuse_if(IO_URING_SETUP)
    for family in INTERNET:
        steps += refuse_if(socket, 0, 0xFFFFFFFF, family)
    if guard_truncation:
        steps += refuse_if(truncate) + refuse_if(OPENAT2)
        for call, flags in opening.items():  # O_TRUNC empties even a file opened only to be read.
            steps += refuse_if(call, flags, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC)
            steps += refuse_if(call, flags, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC | os.O_ACCMODE)
    return b"".join(
        code.to_bytes(2, sys.byteorder) + bytes([yes, no]) + operand.to_bytes(4, sys.byteorder)
        for code, yes, no, operand in [*steps, ALLOW]
    )


if sys.platform == "linux":
    import ctypes

    def call(name: str, *arguments: int | bytes) -> int:
        """Call a function of the C library."""
        values = [ctypes.c_long(a) if isinstance(a, int) else a for a in arguments]
        return int(getattr(ctypes.pythonapi, name)(*values))

    def packed(*numbers: int, size: int = 8) -> bytes:
        return b"".join(number.to_bytes(size, sys.byteorder) for number in numbers)

    def readable_paths() -> list[str]:
        """Return the standard library and the system's own, but no installed package."""
        paths = [*SYSTEM_FILES, sys.executable, "../stdin"]
        for folder in library_folders():
            paths += [f"{folder}/{name}" for name in os.listdir(folder) if "-packages" not in name]
        for folder in filter(os.path.isdir, ["/lib", "/usr/lib", f"{sys.base_prefix}/lib"]):
            paths += [f"{folder}/{n}" for n in os.listdir(folder) if ".so" in n or "-linux-" in n]
        return paths

    def filter_calls(guard_truncation: bool) -> bool:
        """Filter this process and every child of it. Return whether that could be done."""
        steps = seccomp_filter(guard_truncation)
        address = ctypes.cast(ctypes.c_char_p(steps), ctypes.c_void_p).value or 0
        call("prctl", SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        program = packed(len(steps) // 8, address)
        return bool(steps) and call("prctl", SET_SECCOMP, SECCOMP_FILTER, program) == 0

    def landlock_version() -> int:
        """WSGRADE_LANDLOCK=1 stands for an older kernel, so that its rules can be tested."""
        version = call("syscall", CREATE_RULESET, 0, 0, 1)
        return min(version, int(os.environ.get("WSGRADE_LANDLOCK", version)))

    def is_old_kernel() -> bool:
        return landlock_version() < REFUSES_TRUNCATION

    def landlock_rules(version: int, packages: list[str]) -> int:
        """Return a Landlock ruleset for the current folder, or -1 where there is no Landlock."""
        if version < 1:
            return -1
        files = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(version, 16)) - 1
        # Newer kernels can also refuse TCP, and signals to other processes.
        handled = packed(files, 3 if version >= 4 else 0, 3 if version >= 6 else 0)
        rules = call("syscall", CREATE_RULESET, handled, len(handled), 0)
        allowed = dict.fromkeys(readable_paths(), READ_FILE | EXECUTE)
        allowed |= dict.fromkeys(library_folders(), READ_DIR)
        for path in packages:
            allowed[path] = READ_FILE | (READ_DIR if os.path.isdir(path) else 0)
        allowed[os.devnull] = READ_FILE | WRITE_FILE
        allowed["."] = files & ~(MAKE_CHAR | MAKE_BLOCK)
        for path in filter(os.path.exists, allowed):
            handle = os.open(path, os.O_PATH)
            call("syscall", ADD_RULE, rules, 1, packed(allowed[path]) + packed(handle, size=4), 0)
            os.close(handle)
        return rules

    def set_capabilities(bits: int) -> bool:
        header = packed(CAPABILITY_VERSION, 0, size=4)
        return call("capset", header, packed(bits, bits, bits, 0, 0, 0, size=4)) == 0

    def become_nobody(capabilities: int) -> None:
        call("prctl", SET_KEEPCAPS, 1, 0, 0, 0)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        set_capabilities(capabilities)
        if capabilities:  # A test may start Python again, inside the same Landlock rules.
            call("prctl", CAP_AMBIENT, AMBIENT_RAISE, capabilities.bit_length() - 1, 0, 0)

    def nobody_can_import(capabilities: int, packages: list[str]) -> bool:
        """Find out in a throwaway process, since Python may live where only root can go."""
        scratch, pid = os.path.abspath(".."), os.fork()
        if pid == 0:
            try:
                os.chown(".", NOBODY, NOBODY)
                become_nobody(capabilities)
                for path in [os.__file__, *(p for p in packages if not p.startswith(scratch))]:
                    os.close(os.open(path, os.O_RDONLY))
                os._exit(0)
            finally:
                os._exit(1)
        return os.waitpid(pid, 0)[1] == 0

    class LinuxSandbox(Sandbox):
        """Made once, inside the work folder, by the server that forks each child."""

        def __init__(self, packages: list[str]) -> None:
            import resource  # noqa: F401  Loaded once here, not in every child.

            super().__init__(packages)
            version = landlock_version()
            self.rules = landlock_rules(version, packages)
            if self.rules >= 0:
                self.protections[-1] = "landlock"
            filtered = filter_calls(guard_truncation=version < REFUSES_TRUNCATION)
            if filtered:
                self.protections.append("no network")
            self.needs_guard = self.rules < 0 or (version < REFUSES_TRUNCATION and not filtered)
            # Leave to read any file is safe only where Landlock decides what may be read.
            choices = [0, READ_ANY_FILE] if self.rules >= 0 else [0]
            self.capabilities = None
            if os.getuid() == 0:
                enough = (bits for bits in choices if nobody_can_import(bits, packages))
                self.capabilities = next(enough, None)
                if self.capabilities is None:
                    os.chown(".", 0, 0)
                else:
                    self.protections.append("root dropped")
                    # A full path to the work folder must lead there. The rest stays closed.
                    os.chown("../stdin", NOBODY, NOBODY)
                    os.chmod("../stdin", 0o400)
                    os.chmod("..", 0o711)
            if call("prctl", SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0:
                self.protections.append("no process left behind")

        def process_limit(self) -> int:
            """The limit counts all of a user's threads, so leave room for those already there."""
            with open("/proc/loadavg", "rb") as load:
                tasks = int(load.read().split()[3].split(b"/")[1])
            return tasks + SPARE_PROCESSES if tasks else 0

        def confine(self) -> None:
            if self.capabilities is None:
                set_capabilities(0)
            else:
                become_nobody(self.capabilities)
            call("prctl", SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
            if self.needs_guard:
                guard_files(self.packages)
            if self.rules < 0:
                return
            if call("syscall", RESTRICT_SELF, self.rules, 0) != 0:
                raise OSError("Landlock refused to confine the child")
            os.close(self.rules)  # Whoever holds it could add rules for later children.

    def kill_descendants() -> None:
        """Orphans become this process's children, however they tried to get away."""
        while True:
            try:
                if os.waitpid(-1, os.WNOHANG)[0]:
                    continue
            except ChildProcessError:
                return
            for pid in filter(str.isdigit, os.listdir("/proc")):
                try:
                    with open(f"/proc/{pid}/stat", "rb") as stat:
                        if int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid():
                            os.kill(int(pid), signal.SIGKILL)
                except OSError:
                    continue
