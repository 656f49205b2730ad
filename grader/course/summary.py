"""What `wsgrade class` prints when it is done."""

from __future__ import annotations

import sys
from collections import Counter
from pathlib import Path

from grader.course.gradebook import DAYS_UNKNOWN, FAULT, Row
from grader.course.outputs import Outputs
from grader.course.overview import Overview
from grader.model.assignment import Assignment
from grader.text import clip, counted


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
    if looks := Counter(flag for row in rows for flag in row.flags):
        print("Needs a look:", ", ".join(f"{flag} ({count})" for flag, count in looks.items()))
    for row in present:
        if row.status != "graded":
            print(f"{clip(row.handin.student)}: {clip(row.status, 300)}")


def print_lateness(rows: list[Row], assignment: Assignment) -> None:
    unknown = [row.handin for row in rows if DAYS_UNKNOWN in row.flags]
    print_list(
        "Late by an unknown number of days, so nothing is deducted. Give days_late with --adjust:",
        [f"{handin.name} ({handin.id}) {handin.lateness}".strip() for handin in unknown],
    )
    policy = assignment.late
    if policy.percent_per_day and not policy.due and any(row.handin.submitted for row in rows):
        print("The download has times but no due date. Set due under [late] to find who was late.")


def print_files(outputs: Outputs, aside: list[Path], template: Path | None) -> None:
    for path in aside:
        print(f"Your changed copy is kept as {path}. To make a change last, use an --adjust file.")
    stale = [name for name in outputs.left_over(outputs.staged) if name != "changes.txt"]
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
