"""The class as a whole: its scores, and what is printed of them."""

import sys
from collections import Counter
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from grader.course.flags import DAYS_UNKNOWN, DRAFT, FAULT, NO_TIME, ODD_STATUS, gravest_first
from grader.course.gradebook import Row
from grader.course.outputs import OWN_FOLDER, Outputs
from grader.course.reteach import Mistakes
from grader.grading.model.assignment import Assignment
from grader.grading.model.result import Mark, Result, rounded
from grader.grading.text import clip, counted

BANDS = 10


class Band(NamedTuple):
    label: str
    students: int


class Rate(NamedTuple):
    check: Mark
    passed: int
    of: int


class Overview:
    def __init__(self, most: float, mistakes: Mistakes) -> None:
        self.most, self.mistakes = most, mistakes
        self.scores: list[float] = []
        self.checks: dict[tuple[str, str], Rate] = {}

    def add(self, result: Result | None) -> None:
        """Call this for each row of the gradebook in turn."""
        self.mistakes.add(result.findings if result else [])
        if result is None:
            return
        self.scores.append(result.total()[0])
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
    for mistake in overview.mistakes.commonest()[:5]:
        print(f"  {overview.mistakes.sentence(mistake)}")
    if looks := Counter(gravest_first(flag for row in rows for flag in row.looks)):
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
    timed = [row for row in rows if row.decided.days_late or row.decided.extension_days]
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
    stale = [name for name in outputs.left_over(outputs.staged) if not name.startswith(OWN_FOLDER)]
    print_list("Kept from an earlier run, and NOT brought up to date:", stale)
    if template:
        print(f"Wrote {template}. Fill it in, or mark on the page, and run this command again.")
    names, folder = [name for name in outputs.staged if "/" not in name], outputs.folder
    print(f"Wrote {', '.join(names)} and reports/ in {folder}. Open {folder / 'index.html'}")


def exit_status(rows: list[Row]) -> int:
    if failed := sum(FAULT in row.flags for row in rows):
        problem = f"{failed} could not be graded, and have no score. Run it again."
        print(f"wsgrade: {problem}", file=sys.stderr)
    return 2 if failed else 0
