"""python3 -m benchmarks.strengthened FILE...: how much `strengthen` adds to three asserts.

Each FILE is JSON, with a `reference` solution, its `asserts`, and `wrong` and `correct` programs.
"""

from __future__ import annotations

import contextlib
import io
import json
import shutil
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import Command, race
from grader import cli
from grader.authoring.folder import load
from grader.grading.grade import grade
from grader.grading.runner import Runner
from grader.grading.submission import Submission

ASSERTS, CLASS = 3, 300


def run(*arguments: object) -> float:
    """Return how long a command took."""
    started = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        if cli.main(list(map(str, arguments))):
            sys.exit(f"benchmark stopped: {arguments} failed")
    return time.perf_counter() - started


def with_full_marks(folder: Path, programs: list[str]) -> list[str]:
    assignment = load(str(folder))
    with Runner() as runner:
        results = [
            grade(assignment, Submission({"lab.py": text.encode()}, {}, {}), runner, search=False)
            for text in programs
        ]
    return [text for text, result in zip(programs, results) if result.full_marks]


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def measure(file: Path, work: Path) -> None:
    data = json.loads(file.read_text())
    asserts = data["asserts"] if isinstance(data["asserts"], list) else data["asserts"].split("\n")
    wrong, right = (
        list(d.values() if isinstance(d, dict) else d) for d in (data["wrong"], data["correct"])
    )
    write(work / "own/lab.py", data["reference"])
    write(work / "own/tests.py", "\n".join(asserts[:ASSERTS]))
    run("new", work / "weak", "--from", work / "own")
    lucky, right = with_full_marks(work / "weak", wrong), with_full_marks(work / "weak", right)
    # The class is filled up with right programs, which are the ones that take time here.
    for number, text in enumerate([*wrong, *right * CLASS][:CLASS]):
        write(work / f"class/student{number}/lab.py", f"{text}\n# {number}\n")
    ways: dict[str, list[object]] = {"no answers": [], "--accept all": ["--accept", "all"]}
    ways["--accept all --class"] = [*ways["--accept all"], "--class", work / "class"]
    for name, options in ways.items():
        folder = shutil.copytree(work / "weak", work / name)
        seconds = run("strengthen", "-a", folder, *options)
        caught = len(lucky) - len(with_full_marks(folder, lucky))
        kept = with_full_marks(folder, right)
        check = [sys.executable, "-m", "grader", "check", str(work / "own/lab.py"), "-a"]
        weak, strong = race(
            {p.name: Command([*check, p]) for p in (work / "weak", folder)}, 11
        ).values()
        figures = [
            f"{caught} of {len(lucky)}",
            f"{len(right) - len(kept)} of {len(right)}",
            f"{seconds:.0f} s",
            f"{strong.seconds / weak.seconds:.2f}x",
        ]
        print(f"| {file.stem}, {name} | {' | '.join(figures)} |")
        for text in (text for text in right if text not in kept):
            print(f"A program that the course has as right loses points:\n{text}", file=sys.stderr)


def main() -> None:
    if not sys.argv[1:]:
        sys.exit(__doc__)
    print("| assignment | wrong, had 100, now lose | right, now lose | time | grading |")
    print("| --- | --- | --- | --- | --- |")
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as work:
            measure(Path(name), Path(work))


if __name__ == "__main__":
    main()
