"""A lab with 200 tests, graded by the kit and run by pytest."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Command, environment, race, report, require

CLASSES, TESTS_EACH = 10, 20
COUNTER = """
class Counter{k}:
    def __init__(self):
        self.seen = []

    def add(self, number):
        if number < 0:
            raise ValueError("negative")
        self.seen.append(number * {k})
        return sum(self.seen)
"""
HEAD = """
class Test{k}(unittest.TestCase):
    def setUp(self):
        self.counter = Counter{k}()
"""
ADDING = """
    def test_add_{n}(self):
        self.counter.add({n})
        self.assertEqual(self.counter.add(1), {total})
        self.assertEqual(self.counter.seen, {seen})
"""
REFUSING = """
    def test_refuse_{n}(self):
        with self.assertRaises(ValueError):
            self.counter.add(-{n})
"""


def write_lab(folder: Path) -> None:
    solution, tests = "", "import unittest\nfrom lab import *\n"
    for k in range(1, CLASSES + 1):
        solution, tests = solution + COUNTER.format(k=k), tests + HEAD.format(k=k)
        for n in range(1, TESTS_EACH + 1):
            test = ADDING if n % 4 else REFUSING
            tests += test.format(n=n, total=n * k + k, seen=[n * k, k])
    folder.mkdir()
    (folder / "lab.py").write_text(solution)
    (folder / "test_lab.py").write_text(tests)


def measure(kit: Path, work: Path) -> Iterator[bool]:
    folder, assignment = work / "long", work / "long-lab"
    write_lab(folder)
    new: list[str | Path] = [kit / "wsgrade", "new", assignment, "--from", folder]
    subprocess.run(new, check=True, stdout=subprocess.DEVNULL)
    commands = {
        "kit": Command([kit / "wsgrade", "check", "lab.py", "-a", assignment, "--json"], folder),
        "pytest": Command([environment("pytest") / "pytest", "--quiet"], folder),
    }
    ours, theirs = race(commands, 11).values()
    result, count = json.loads(ours.printed), CLASSES * TESTS_EACH
    require((result["score"], len(result["checks"])) == (100, count), "the kit passes each test")
    require(f"{count} passed" in theirs.printed, "pytest passes each test")
    ratio = ours.seconds / theirs.seconds
    measured = f"{ours.seconds * 1000:.0f} ms, {ratio:.2f}x pytest ({theirs.seconds * 1000:.0f} ms)"
    yield report(f"a lab with {count} tests", measured, "at most 1.5x", ratio <= 1.5)
