"""The class as a whole: its scores, its commonest mistakes, and how each check went."""

from __future__ import annotations

from collections import Counter
from statistics import mean, median
from typing import NamedTuple

from grader.course.gradebook import Row
from grader.model.finding import Code
from grader.model.result import Mark, Result, rounded

BANDS = 10


class Band(NamedTuple):
    label: str
    students: int


class Mistake(NamedTuple):
    key: str  # Its code, and its form too where that is counted apart.
    students: int
    sentence: str


class Rate(NamedTuple):
    check: Mark
    passed: int
    of: int


def sentence(habit: str, students: int) -> str:
    one = students == 1
    does = habit.replace("*", "s" if one else "").replace("+", "es" if one else "")
    return f"{students} student{'' if one else 's'} {does}"


class Overview:
    def __init__(self, most: float, catalogue: dict[str, Code]) -> None:
        self.most, self.catalogue = most, catalogue
        self.scores: list[float] = []
        self.habits: dict[str, str] = {}
        self.counts: Counter[str] = Counter()
        self.checks: dict[tuple[str, str], Rate] = {}

    def keys_of(self, row: Row) -> list[str]:
        keys = []
        for name, form in row.mistakes:
            code = self.catalogue[name]
            keys.append(f"{name}.{form}" if form in code.habits else name)
            self.habits[keys[-1]] = code.habits.get(form, code.habit)
        return list(dict.fromkeys(keys))

    def words_for(self, row: Row) -> str:
        """Return every way in which the page words this student's mistakes, to be searched."""
        return " | ".join(
            sentence(self.habits[key], n).split(" ", 2)[2]
            for key in self.keys_of(row)
            for n in (1, 2)
        )

    def add(self, row: Row, result: Result) -> None:
        self.scores.append(result.total()[0])
        self.counts.update(self.keys_of(row))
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
            Mistake(key, n, sentence(self.habits[key], n)) for key, n in self.counts.most_common()
        ]

    def rates(self) -> list[Rate]:
        """A check on one student's own helper function says nothing about the class."""
        return [
            rate
            for rate in self.checks.values()
            if rate.of == len(self.scores) and rate.check.max_score
        ]
