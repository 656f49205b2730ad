"""python3 -m benchmarks.graded_labs [FILE]: how far the kit's grades are from those deserved.

The file lists labs, each with a solution, inputs, and programs with the grade that each deserves.
"""

from __future__ import annotations

import json
import sys
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

from grader.authoring.folder import load
from grader.authoring.new.adopt import adopt
from grader.authoring.new.materials import read_materials
from grader.grading.grade import grade
from grader.grading.runner import Runner
from grader.grading.source.files import encoded
from grader.grading.submission import Submission
from grader.writing_files import write_all

FAR, IDLE = 30, 20


class Graded(NamedTuple):
    name: str
    kind: str
    deserved: float
    by_diff: float
    by_kit: float


def graded(lab: dict[str, Any], work: Path, runner: Runner) -> Iterator[Graded]:
    inputs = {f"c{number:02}.in": text for number, text in enumerate(lab["inputs"])}
    write_all(work / "source", encoded({"lab.py": lab["solution"], **inputs}))
    with redirect_stdout(None):
        write_all(work / "lab", adopt(read_materials(work / "source", None, []), runner))
    assignment = load(str(work / "lab"))
    for student in lab["students"]:
        submission = Submission({"lab.py": student["source"].encode()}, {}, {})
        result = grade(assignment, submission, runner, search=False)
        by_diff = 100 * sum(mark.passed for mark in result.checks) / len(assignment.cases)
        name = f"{lab['name']}/{student['name']}"
        yield Graded(name, student["kind"], student["grade"], by_diff, result.total()[0])


def row(title: str, every: list[Graded], scores: list[float]) -> str:
    errors = [score - one.deserved for one, score in zip(every, scores)]
    idle = sum(one.kind == "no work" and score > IDLE for one, score in zip(every, scores))
    far, high = sum(abs(error) > FAR for error in errors), sum(error > FAR for error in errors)
    return f"| {title} | {sum(map(abs, errors)) / len(errors):.1f} | {far} | {high} | {idle} |"


def main() -> None:
    file = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("graded-labs.json")
    labs, every = json.loads(file.read_text(encoding="utf-8")), list[Graded]()
    with tempfile.TemporaryDirectory() as work, Runner() as runner:
        for number, lab in enumerate(labs):
            every += graded(lab, Path(work, str(number)), runner)
    for one in every:
        if abs(one.by_kit - one.deserved) > FAR / 2:
            print(f"{one.name} deserves {one.deserved}, and gets {one.by_kit}")
    print(
        f"\n| {len(every)} programs in {len(labs)} labs | mean error | over {FAR} points out",
        end="",
    )
    print(f" | of those, too high | no work, but over {IDLE} |\n| --- | --: | --: | --: | --: |")
    print(row("plain `diff`", every, [one.by_diff for one in every]))
    print(row("the kit", every, [one.by_kit for one in every]))


if __name__ == "__main__":
    main()
