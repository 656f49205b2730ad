"""The class as a whole: its scores, its commonest mistakes, and how each check went."""

from __future__ import annotations

from collections import Counter
from statistics import mean, median
from typing import NamedTuple

from grader.course.gradebook import Row
from grader.model.finding import Code
from grader.model.result import Mark, Result, rounded
from grader.text import counted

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


def does(habit: str, students: int) -> str:
    one = students == 1
    return habit.replace("*", "s" if one else "").replace("+", "es" if one else "")


def sentence(habit: str, students: int) -> str:
    return f"{counted(students, 'student')} {does(habit, students)}"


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
        return " | ".join(does(self.habits[key], n) for key in self.keys_of(row) for n in (1, 2))

    def add(self, row: Row, result: Result) -> None:
        self.scores.append(result.total()[0])
        self.counts.update(self.keys_of(row))
        for check in result.checks:
            _, passed, of = self.checks.get((check.group, check.name), Rate(check, 0, 0))
            self.checks[check.group, check.name] = Rate(check, passed + check.passed, of + 1)

    def figures(self) -> dict[str, float]:
        scores = self.scores or [0]
        averages = {"median": rounded(median(scores), 1), "mean": rounded(mean(scores), 1)}
        return averages | {"with full marks": self.scores.count(self.most)}

    def bands(self) -> list[Band]:
        counts = Counter(min(BANDS - 1, int(BANDS * s / (self.most or 1))) for s in self.scores)
        return [Band(f"{rounded(self.most * n / BANDS)}+", counts[n]) for n in range(BANDS)]

    def mistakes(self) -> list[Mistake]:
        common = self.counts.most_common()
        return [Mistake(key, n, sentence(self.habits[key], n)) for key, n in common]

    def rates(self) -> list[Rate]:
        """A check on one student's own helper function says nothing about the class."""
        return [r for r in self.checks.values() if r.of == len(self.scores) and r.check.max_score]
