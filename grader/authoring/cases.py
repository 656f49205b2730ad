"""Cases on disk: pairs of .in and .out files."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from grader.model.assignment import Case
from grader.model.errors import GraderError
from grader.score.pack import Pack
from grader.source.archives import is_clutter
from grader.source.files import read_text

NUMBERED = re.compile(r"([A-Za-z]+)[_-]?(\d+)(?:\.txt)?")
OUTPUT_NAMES = ("output", "out", "expected")


class Pair(NamedTuple):
    input: Path
    output: Path
    hidden: bool

    def read(self) -> Case:
        if not self.output.exists():
            raise GraderError(f"{self.input} has no {self.output.name} to go with it")
        expected = read_text(self.output)
        if not expected.strip():
            raise GraderError(f"{self.output} is empty")
        own_name = "" if self.input.suffix.lower() == ".in" else self.input.name
        return Case(self.input.stem, read_text(self.input), expected, self.hidden, own_name)


def warn(problem: str) -> None:
    print(f"wsgrade: warning: {problem}", file=sys.stderr)


def vetted(cases: list[Case], pack: Pack) -> Iterator[Case]:
    """Yield the cases that are for this assignment, warning of any that may wrong a student."""
    for case in cases:
        if other := pack.belongs_to(case.input):
            warn(f"left out {case.name}, which is a {other} case")
            continue
        # An editor may have added it, or a version of the course may want it. We cannot tell.
        if stray := re.search(r"(?m)[ \t]\r?$|(?<=\n)\r?\n\Z", case.expected):
            line = case.expected.count("\n", 0, stray.start()) + 1
            warn(
                f"line {line} of {case.name}.out ends in a space or is a last blank line."
                " As with diff, a submission must print it too."
            )
        yield case


def natural(path: Path) -> list[str]:
    """Sort test2 before test10."""
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", path.name)]


def files_ending(folder: Path, suffix: str) -> list[Path]:
    paths = sorted(folder.glob("*"), key=natural)
    return [path for path in paths if path.suffix.lower() == suffix and not is_clutter(path.name)]


def numbered_pairs(folder: Path) -> list[Pair]:
    """Some courses name their cases NAME0 and output0, with no ending."""
    paths = sorted(folder.glob("*"), key=natural)
    named = [(parts, p) for p in paths if p.is_file() and (parts := NUMBERED.fullmatch(p.name))]
    outputs = {parts[2]: path for parts, path in named if parts[1].lower() in OUTPUT_NAMES}
    inputs = [(parts[2], path) for parts, path in named if parts[1].lower() not in OUTPUT_NAMES]
    return [Pair(path, outputs[number], False) for number, path in inputs if number in outputs]


def refuse(problem: str) -> None:
    raise GraderError(problem)


def pairs_in(
    folder: Path, hidden: bool = False, strays: Callable[[str], None] = refuse
) -> list[Pair]:
    """The answers may lie beside the inputs, or as tests_out does beside tests_in."""
    inputs = files_ending(folder, ".in") or files_ending(folder / "tests_in", ".in")
    outputs = files_ending(folder, ".out")
    if inputs and not outputs and inputs[0].resolve().parent.name == "tests_in":
        outputs = files_ending(inputs[0].resolve().parent.with_name("tests_out"), ".out")
    answers = {path.stem.lower(): path for path in outputs}
    for stem in sorted(answers.keys() - {path.stem.lower() for path in inputs}):
        strays(f"{answers[stem]} has no .in file to go with it")
    return [Pair(p, answers.get(p.stem.lower(), p.with_suffix(".out")), hidden) for p in inputs]
