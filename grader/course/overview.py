"""The class as a whole: its scores, its commonest mistakes, and how each check went."""

from __future__ import annotations

from collections import Counter
from statistics import mean, median
from typing import NamedTuple

from grader.course.gradebook import Row
from grader.grading.result import Check, Result, rounded

BANDS = 10
# Each finishes "41 students ..." and "1 student ...". A * is the verb's s.
MISTAKES = {
    "missing-file": "did not hand in a required file",
    "syntax-error": "handed in a file that Python cannot read",
    "missing-function": "lack* a required function",
    "wrong-signature": "give* a function the wrong parameters",
    "no-main-guard": "leave* out the main guard",
    "banned-construct": "use* something that is banned",
    "crash": "hit* an error while running",
    "timeout": "run* out of time",
    "memory-limit": "run* out of memory",
    "output-limit": "print* without end",
    "extra-input": "call* input() too often",
    "no-output": "print* nothing",
    "no-strip": "forget* to strip the input",
    "prompt": "get* the prompt wrong",
    "extra-output": "print* extra lines",
    "trailing-space": "end* a line with a space",
    "blank-line": "add* or drop* a blank line",
    "wording": "word* a line differently",
    "wrong-grid": "print* the grid wrongly",
    "wrong-order": "print* lines out of order",
    "prints-not-returns": "print* a result instead of returning it",
    "wrong-type": "return* the wrong type",
    "fixed-size": "assume* one size of puzzle",
    "wraps-edge": "match+ across a row's end",
    "row-column-swapped": "swap* row and column",
    "off-by-one": "report* a position that is off by one",
    "end-not-start": "report* a word's end for its start",
    "mirrored-index": "report* an index into the reversed string",
    "direction-swapped": "confuse* two directions",
    "direction-missed": "never find* one direction",
    "diagonal": "accept* a diagonal",
    "missing-word": "leave* a word out",
    "too-few-tests": "write* too few tests",
    "wrong-test": "write* a test that is itself wrong",
    "weak-tests": "write* tests that let bugs through",
    "wrong-answer": "give* some other wrong answer",
}


class Band(NamedTuple):
    label: str
    students: int


class Mistake(NamedTuple):
    code: str
    students: int
    sentence: str


class Rate(NamedTuple):
    check: Check
    passed: int
    of: int


def sentence(code: str, students: int) -> str:
    one = students == 1
    does = MISTAKES[code].replace("*", "s" * one).replace("+", "es" * one)
    return f"{students} student{'' if one else 's'} {does}"


class Overview:
    def __init__(self, most: float) -> None:
        self.most = most
        self.scores: list[float] = []
        self.codes: Counter[str] = Counter()
        self.checks: dict[tuple[str, str], Rate] = {}

    def add(self, row: Row, result: Result) -> None:
        self.scores.append(result.total()[0])
        self.codes.update(row.codes)
        for check in result.checks:
            rate = self.checks.get((check.group, check.name), Rate(check, 0, 0))
            self.checks[check.group, check.name] = Rate(
                check, rate.passed + check.passed, rate.of + 1
            )

    def figures(self) -> dict[str, float]:
        scores = self.scores or [0]
        full = self.scores.count(self.most)
        return {
            "median": rounded(median(scores), 1),
            "mean": rounded(mean(scores), 1),
            "with full marks": full,
        }

    def bands(self) -> list[Band]:
        counts = Counter(
            min(BANDS - 1, int(BANDS * score / (self.most or 1))) for score in self.scores
        )
        return [
            Band(f"{rounded(self.most * band / BANDS)}+", counts[band]) for band in range(BANDS)
        ]

    def mistakes(self) -> list[Mistake]:
        return [
            Mistake(code, count, sentence(code, count)) for code, count in self.codes.most_common()
        ]

    def rates(self) -> list[Rate]:
        """A check on one student's own helper function says nothing about the class."""
        return [rate for rate in self.checks.values() if rate.of == len(self.scores)]
