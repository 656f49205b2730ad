"""Find the cases in a folder, and read each from its files."""

import re
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from grader.authoring.files import files_under, natural, read_code, warn
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Case
from grader.grading.model.errors import GraderError
from grader.grading.packs import CRLF_CASES
from grader.grading.score.pack import Pack
from grader.grading.source.archives import is_clutter
from grader.grading.source.files import read_text

NUMBERED = re.compile(r"([A-Za-z]+)[_-]?(\d+)(?:\.txt)?")
OUTPUT_NAMES = ("output", "out", "expected")


def arguments_in(path: Path) -> list[str]:
    lines = read_text(path).strip().splitlines()
    try:
        if lines[1:]:
            raise ValueError("it has more than one line")
        return shlex.split("".join(lines))
    except ValueError as error:
        raise GraderError(f"{path} must be one line of arguments: {error}") from None


def status_in(path: Path) -> int:
    text = read_text(path).strip()
    if not (text.isdecimal() and int(text) < 256):
        raise GraderError(f"{path} must hold an exit status, from 0 to 255")
    return int(text)


def beside(path: Path, suffix: str) -> Path | None:
    """Return the file of the same case that has this ending, in small letters or capitals."""
    paths = (path.with_suffix(suffix), path.with_suffix(suffix.upper()))
    return next(filter(Path.exists, paths), None)


class Pair(NamedTuple):
    input: Path  # Its .in file or, if it has only arguments, its .args file.
    output: Path
    hidden: bool

    @property
    def paths(self) -> list[Path]:
        """Every file of the case."""
        others = [
            beside(self.input, ".args"),
            *(beside(self.output, end) for end in (".status", ".err")),
        ]
        written = sorted(self.output.with_suffix(".files").rglob("*"))
        return [self.input, self.output, *filter(None, others), *filter(Path.is_file, written)]

    def question(self, puzzle: str = "") -> Case:
        """Return the case without its answer, and as if it had not been saved on Windows."""
        ending, arguments = self.input.suffix.lower(), beside(self.input, ".args")
        case = Case(self.input.stem, "", "", self.hidden, has_input=ending != ".args")
        if case.has_input:
            own_name = "" if ending == ".in" else self.input.name
            read = read_text if puzzle and re.fullmatch(CRLF_CASES, case.name) else read_code
            case = case._replace(input=read(self.input), file=own_name)
        return case._replace(argv=arguments_in(arguments)) if arguments else case

    def read(self, assignment: Assignment) -> Case:
        graded = assignment.output
        if not self.output.exists():
            raise GraderError(f"{self.input} has no {self.output.name} to go with it")
        case = self.question(assignment.puzzle)._replace(expected=read_code(self.output))
        if graded.files_written and (written := beside(self.output, ".files")):
            case = case._replace(written=files_under(written))
        if graded.exit_status and (status := beside(self.output, ".status")):
            case = case._replace(status=status_in(status))
        if errors := beside(self.output, ".err"):
            case = case._replace(errors=read_code(errors))
        # Only where a run is graded on more than what it prints may silence be right.
        if not (case.expected.strip() or case.errors or graded.exit_status or graded.files_written):
            raise GraderError(f"{self.output} is empty")
        return case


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


def questions_in(folder: Path) -> list[Path]:
    inputs = files_ending(folder, ".in")
    stems = {path.stem.lower() for path in inputs}
    others = [path for path in files_ending(folder, ".args") if path.stem.lower() not in stems]
    return sorted(inputs + others, key=natural)


def pairs_in(
    folder: Path, hidden: bool = False, strays: Callable[[str], None] = refuse
) -> list[Pair]:
    """The answers may lie beside the inputs, or as tests_out does beside tests_in."""
    inputs = questions_in(folder) or questions_in(folder / "tests_in")
    outputs = files_ending(folder, ".out")
    if inputs and not outputs and inputs[0].resolve().parent.name == "tests_in":
        outputs = files_ending(inputs[0].resolve().parent.with_name("tests_out"), ".out")
    answers = {path.stem.lower(): path for path in outputs}
    for stem in sorted(answers.keys() - {path.stem.lower() for path in inputs}):
        strays(f"{answers[stem]} has no .in file to go with it")
    return [Pair(p, answers.get(p.stem.lower(), p.with_suffix(".out")), hidden) for p in inputs]
