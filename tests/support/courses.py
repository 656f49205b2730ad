"""Set a course's whole folder, and unpack its zips."""

import shutil

from support.helpers import ROOT, files_under, new, wsgrade

CASES = ROOT / "tests/cases"


HALVES = "def double(x):\n    return x * 2\n\ndef half(x):\n    return x / 2\n"


FLOORED = HALVES.replace("x / 2", "x // 2")


ASSERTS = "from lab import *\nassert double(2) == 4\nassert double(3) == 6\nassert half(1) == 0.5\n"


def set_from(folder, tmp_path, *options):
    new(tmp_path / "a", files_under(folder), *options)
    assert wsgrade("verify", "-a", tmp_path / "a").returncode == 0
    return tmp_path / "a"


def unzipped(command, assignment):
    out = assignment.with_name(f"{command}.zip")
    assert wsgrade(command, "-a", assignment, "--out", out).returncode == 0
    shutil.unpack_archive(out, out.with_suffix(""))
    return out.with_suffix("")
