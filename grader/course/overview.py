"""The class as a whole: its scores and commonest mistakes, and what is printed of them."""

import sys
from collections import Counter
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from grader.course.gradebook import DAYS_UNKNOWN, DRAFT, FAULT, NO_TIME, ODD_STATUS, Row
from grader.course.outputs import Outputs
from grader.grading.model.assignment import Assignment
from grader.grading.model.finding import Code
from grader.grading.model.result import Mark, Result, rounded
from grader.grading.text import clip, counted

BANDS = 10


class Band(NamedTuple):
    label: str
    students: int


class Mistake(NamedTuple):
    key: str  # Its code, and its form too where that is counted as well.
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
        keys: list[str] = []
        for name, form in row.mistakes:
            code = self.catalogue[name]
            own = {name: code.habit}
            if form in code.habits:
                own[f"{name}.{form}"] = code.habits[form]
            keys += own
            self.habits |= own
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


def print_list(heading: str, items: list[str]) -> None:
    if items:
        print(heading, *(f"  {clip(item, 300)}" for item in items), sep="\n")


def print_class(rows: list[Row], overview: Overview, site: str, kept: int) -> None:
    source = f" from a {site} download" if site else ""
    reused = f" ({kept} kept from an earlier run)" if kept else ""
    present, figures = [row for row in rows if not row.handin.absent], overview.figures()
    print(f"Graded {counted(len(present), 'student')}{source}{reused}.")
    print(f"Median {figures['median']}, mean {figures['mean']}, of {overview.most}.")
    for mistake in overview.mistakes()[:5]:
        print(f"  {mistake.sentence}")
    if looks := Counter(flag for row in rows for flag in row.looks):
        print("Needs a look:", ", ".join(f"{flag} ({count})" for flag, count in looks.items()))
    for row in present:
        if row.status != "graded":
            print(f"{clip(row.handin.name)}: {clip(row.status, 300)}")


def print_lateness(rows: list[Row], assignment: Assignment) -> None:
    unknown = [row.handin for row in rows if DAYS_UNKNOWN in row.flags]
    print_list(
        "Late by an unknown number of days, so nothing is deducted. Give days_late with --adjust:",
        [f"{handin.name} ({handin.id}) {handin.lateness}".strip() for handin in unknown],
    )
    doubted = [row.handin for row in rows if {NO_TIME, DRAFT, ODD_STATUS} & set(row.looks)]
    print_list(
        "Graded as handed in on time, but check what the course site says:",
        [f"{h.name} ({h.id}): {h.lateness or ', '.join(h.doubts)}" for h in doubted],
    )
    policy = assignment.late
    timed = [row for row in rows if row.adjustment.days_late or row.adjustment.extension_days]
    if timed and not policy.percent_per_day:
        print(
            f"Warning: late days or an extension are given for {counted(len(timed), 'student')}, "
            "but change no grade. Set percent_per_day under [late] in assignment.toml."
        )
    if policy.percent_per_day and not policy.due and any(row.handin.submitted for row in rows):
        print("The download has times but no due date. Set due under [late] to find who was late.")


def print_files(outputs: Outputs, aside: list[Path], template: Path | None) -> None:
    for path in aside:
        print(f"Your changed copy is kept as {path}. To make a change last, use an --adjust file.")
    stale = outputs.left_over(outputs.staged)
    print_list("Kept from an earlier run, and NOT brought up to date:", stale)
    if template:
        print(f"Wrote {template}. Fill it in, and run this command again. We never change it.")
    names, folder = [name for name in outputs.staged if "/" not in name], outputs.folder
    print(f"Wrote {', '.join(names)} and reports/ in {folder}. Open {folder / 'index.html'}")


def exit_status(rows: list[Row]) -> int:
    if failed := sum(FAULT in row.flags for row in rows):
        problem = f"{failed} could not be graded, and have no score. Run it again."
        print(f"wsgrade: {problem}", file=sys.stderr)
    return 2 if failed else 0
