"""Whole classes, on one core and on two."""

from __future__ import annotations

import shutil
import threading
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.timing import ROOT, Command, report, require, time_once


def make_class(folder: Path, size: int) -> Path:
    """A last comment makes each file different, or one stored result would serve many."""
    examples = [ROOT / "examples" / name for name in ("right", "nearly_right", "several_faults")]
    for number in range(size):
        copy = shutil.copytree(examples[number % 3], folder / f"student{number}")
        with (copy / "wordsearch.py").open("a") as program:
            program.write(f"# {number}\n")
    return folder


def megabytes_of(marker: bytes) -> float:
    """Return the memory of the command, its workers and their children, with shared pages once."""
    kilobytes = 0
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if marker in (process / "cmdline").read_bytes():
                kilobytes += int((process / "smaps_rollup").read_text().split("Pss:")[1].split()[0])
        except (OSError, IndexError):  # It ended as we looked.
            continue
    return kilobytes / 1024


def grade(kit: Path, folder: Path, jobs: int, *flags: str) -> tuple[float, float]:
    """Return the seconds that a fresh run takes, and the most memory seen."""
    out = folder.with_name("out")
    peak = 0.0
    done = threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.5):
            peak = max(peak, megabytes_of(bytes(kit.parent)))

    threading.Thread(target=watch).start()
    timing = time_once(
        Command([kit / "wsgrade", "class", folder, "--out", out, "--jobs", str(jobs), *flags])
    )
    done.set()
    require(len(list(out.glob("reports/*"))) == len(list(folder.iterdir())), "all are graded")
    shutil.rmtree(out)
    return timing.seconds, max(peak, timing.megabytes)


def measure(kit: Path, work: Path) -> Iterator[bool]:
    small, large = make_class(work / "small", 300), make_class(work / "large", 3000)
    seconds, _ = grade(kit, small, 2)
    yield report("a class of 300", f"{seconds:.0f} s", "at most 180 s", seconds <= 180)
    quick = median(grade(kit, small, 2, "--quick")[0] for _ in range(3))
    seconds, megabytes = grade(kit, large, 2, "--quick")
    measured = (
        f"{seconds:.0f} s, {seconds / quick:.1f}x the {quick:.0f} s of 300; {megabytes:.0f} MB"
    )
    met = seconds / quick <= 11 and megabytes < 300
    yield report("a class of 3,000, --quick", measured, "within 11x, under 300 MB", met)
