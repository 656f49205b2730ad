"""python3 -m benchmarks.repairs FOLDER [ASSIGNMENT]: how well the faulty line is found.

Each file or folder in FOLDER is one submission. A folder may say where its mistakes are, in
faulty-lines.txt: a line for each mistake, with the numbers of the lines that count as finding it.
"""

from __future__ import annotations

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from grader.authoring.folder import load
from grader.grading.grade import grade
from grader.grading.model.assignment import Assignment
from grader.grading.model.result import Result
from grader.grading.runner import Runner
from grader.grading.submission import read_submission


class Trial(NamedTuple):
    name: str
    seconds: float
    result: Result
    changed: int | None  # How many lines the repair changes, if there is one.
    holds: bool  # Whether the repaired files, graded afresh, pass every run.
    mistakes: list[list[int]]

    def finds(self, mistake: list[int], line: int | None) -> bool:
        return line is not None and any(abs(line - near) <= 1 for near in mistake)

    @property
    def sure_lines(self) -> list[int]:
        return [f.line for f in self.result.findings if f.line and f.nudge and f.sure]

    @property
    def found(self) -> bool:
        first = self.result.findings[: len(self.mistakes)]
        return all(any(self.finds(mistake, f.line) for f in first) for mistake in self.mistakes)


def runs_pass(result: Result) -> bool:
    return all(c.full_marks for c in result.checks if c.group in ("output", "functions"))


def lines_changed(before: str, after: str) -> int:
    steps = SequenceMatcher(None, before.splitlines(), after.splitlines()).get_opcodes()
    return sum(max(b - a, d - c) for tag, a, b, c, d in steps if tag != "equal")


def run(assignment: Assignment, path: Path) -> Trial:
    submission, started = read_submission(path, assignment), time.perf_counter()
    with Runner() as runner:
        result = grade(assignment, submission, runner)
        seconds, changed, holds = time.perf_counter() - started, None, True
        if result.repaired:
            files = submission.files | {
                name: text.encode() for name, text in result.repaired.items()
            }
            holds = runs_pass(
                grade(assignment, submission._replace(files=files), runner, search=False)
            )
            changed = sum(
                lines_changed(submission.files[name].decode(errors="replace"), text)
                for name, text in result.repaired.items()
            )
    labels = path / "faulty-lines.txt"
    lines = labels.read_text().splitlines() if labels.is_file() else []
    return Trial(
        path.name, seconds, result, changed, holds, [[*map(int, t.split())] for t in lines]
    )


def share(count: int, total: int) -> str:
    return f"{count} of {total} ({100 * count / (total or 1):.0f}%)"


def report(wrong: list[Trial]) -> None:
    small = sum(trial.changed is not None and trial.changed <= 3 for trial in wrong)
    print("repaired:", share(sum(trial.changed is not None for trial in wrong), len(wrong)))
    print("repaired in three lines or fewer:", share(small, len(wrong)))
    print("repairs that fail when graded afresh:", sum(not trial.holds for trial in wrong))
    for count in sorted({len(trial.mistakes) for trial in wrong} - {0}):
        own = [trial for trial in wrong if len(trial.mistakes) == count]
        sure = [any(t.finds(m, line) for m in t.mistakes) for t in own for line in t.sure_lines]
        print(
            f"with {count} planted, all found:", share(sum(trial.found for trial in own), len(own))
        )
        print("  sure lines that are wrong:", share(sure.count(False), len(sure)))
        print("  missed:", *(trial.name for trial in own if not trial.found))
    seconds = [trial.seconds for trial in wrong] or [0]
    print(f"seconds, less start-up: median {median(seconds):.2f}, longest {max(seconds):.1f}")


def main() -> None:
    if not 2 <= len(sys.argv) <= 3:
        sys.exit(__doc__)
    assignment = load([*sys.argv, "wordsearch"][2])
    with ProcessPoolExecutor() as pool:
        trials = list(pool.map(partial(run, assignment), sorted(Path(sys.argv[1]).iterdir())))
    report([trial for trial in trials if not runs_pass(trial.result)])


if __name__ == "__main__":
    main()
