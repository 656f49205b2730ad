"""A filter on system calls, for what Landlock does not cover."""

from __future__ import annotations

import os
import sys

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


def refuse_if(call: int, argument: int = 0, mask: int = 0, value: int = 0) -> list[Step]:
    """Refuse a call whose argument, under the mask, has this value. With no mask, always."""
    test = [(LOAD, 0, 0, ARGUMENTS + 8 * argument), (AND, 0, 0, mask), (IF_EQUAL, 0, 1, value)]
    return [(LOAD, 0, 0, NUMBER), (IF_EQUAL, 0, 4, call), *test, REFUSE]


def program(guard_truncation: bool) -> bytes:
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
