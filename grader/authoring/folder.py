"""Load an assignment from its folder: the settings, the solution, and the .in and .out pairs."""

import re
import shlex
import sys
from collections.abc import Callable, Container, Iterator
from pathlib import Path
from typing import NamedTuple

from grader.authoring.author import kit_root
from grader.authoring.settings import INTEGER, read_bugs, read_settings, read_toml
from grader.authoring.tests.reading import read_suites, with_tests_as_written
from grader.grading.hidden_data import with_hidden_data
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Case
from grader.grading.model.errors import GraderError
from grader.grading.packs import BUILT_IN, CRLF_CASES, pack_for
from grader.grading.score.pack import Pack
from grader.grading.source.archives import Quota, folder_entries, is_clutter
from grader.grading.source.files import Files, read_text
from grader.grading.submission import imported_files
from grader.grading.upgrades import has_old_digest

NUMBERED = re.compile(r"([A-Za-z]+)[_-]?(\d+)(?:\.txt)?")
OUTPUT_NAMES = ("output", "out", "expected")
OURS = "built-in:"
DATA = Quota(files=1000, megabytes=20)
TEMPLATES = Path(__file__).with_name("templates")


def read_code(path: Path) -> str:
    return read_text(path).replace("\r\n", "\n")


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


def files_under(folder: Path) -> Files:
    entries = [entry for entry in folder_entries(folder, DATA) if not entry.name.endswith("/")]
    if DATA.is_outweighed_by(entries):
        raise GraderError(f"{folder} is past the limit of {DATA.megabytes} MB")
    return {entry.name: entry.read() for entry in entries}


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
        others = [beside(self.input, ".args"), beside(self.output, ".status")]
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
        # Only where a run is graded on more than what it prints may silence be right.
        if not (case.expected.strip() or graded.exit_status or graded.files_written):
            raise GraderError(f"{self.output} is empty")
        return case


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


def path_of(name: str) -> Path:
    ours = kit_root() / "assignments" / name.removeprefix(OURS)
    if name in BUILT_IN and Path(name, "assignment.toml").is_file() and not ours.samefile(name):
        raise GraderError(
            f"{name} is both a folder here and a built-in assignment: say -a ./{name} for "
            f"yours, or -a {OURS}{name}"
        )
    return ours if name.removeprefix(OURS) in BUILT_IN else Path(name)


class Folder:
    """Where an assignment's files are. A built-in one also uses the kit's own."""

    def __init__(self, name: str) -> None:
        self.path = path_of(name)
        if self.path.name == "assignment.toml":
            self.path = self.path.parent
        self.settings = self.path / "assignment.toml"
        if not self.settings.is_file():
            ours = ", ".join(BUILT_IN)
            raise GraderError(f"{name} is not a folder with an assignment.toml, nor one of {ours}")
        self.built_in = self.path.resolve() in [kit_root() / "assignments" / n for n in BUILT_IN]
        self.solution = self.path / "solution"
        if self.built_in and not self.solution.is_dir():
            self.solution = kit_root()

    @property
    def seed(self) -> int:
        return int(read_toml(self.settings).get("seed", INTEGER, 0))

    def checks(self) -> dict[str, str]:
        """Return the instructor's tests, with their helpers and pytest's settings."""
        home = self.path / "checks"
        paths = sorted((home / name for name in files_under(home)), key=natural)
        return {path.relative_to(home).as_posix(): read_code(path) for path in paths}

    def pairs(self) -> list[Pair]:
        own = pairs_in(self.path / "public") + pairs_in(self.path / "hidden", hidden=True)
        if not self.built_in:
            return own
        prefix = BUILT_IN[self.path.resolve().name]
        shared = pairs_in(kit_root() / "tests_in")
        return [pair for pair in shared if pair.input.name.startswith(prefix)] + own


def read_solution(folder: Path, names: list[str], given: Container[str] = ()) -> dict[str, str]:
    """Return these files, and any beside them that they import and that are not `given`."""
    texts: dict[str, str] = {}
    waiting = list(names)
    for name in waiting:
        if name not in texts and name not in given:
            texts[name] = read_code(folder / name) if name.endswith(".py") else ""
            imported = sorted(imported_files([texts[name].encode()]))
            waiting += [other for other in imported if (folder / other).is_file()]
    return texts


def load_unchecked(folder: Folder) -> Assignment:
    """Return the assignment without its cases, and with only the names of its tests."""
    assignment, bugs = read_settings(read_toml(folder.settings)), []
    if assignment.tests.bug_points:
        bugs = read_bugs(folder.path / "bugs.toml", assignment.functions)
    given = files_under(folder.path / "given") if assignment.checking.recorded else {}
    modules = read_solution(folder.solution, assignment.code_files, given)
    solution, starter = modules.pop(assignment.program), files_under(folder.path / "starter")
    return assignment._replace(
        solution=solution, modules=modules, bugs=bugs, given=given, starter=starter
    )


def load_settings(folder: Folder) -> Assignment:
    """Return the assignment without its cases."""
    assignment = load_unchecked(folder)
    if not assignment.checking.recorded:
        return assignment
    suites = read_suites(assignment, folder.checks())
    files = {test.file for function in assignment.functions for test in function.tests}
    recorded = assignment.checking.recorded
    same = recorded == suites.digest or has_old_digest(recorded, suites.texts)
    if not same or files - suites.assignment.suites.keys():
        advice = f"run `wsgrade verify --rewrite -a {folder.path}`"
        raise GraderError(f"the tests have changed since they were listed: {advice}")
    assignment = with_tests_as_written(suites.assignment)
    return assignment


def load(name: str, cases: Path | None = None) -> Assignment:
    """Return a built-in assignment or the one in a folder, with other cases if some are given."""
    folder = Folder(name)
    assignment = load_settings(folder)
    pairs = pairs_in(cases, strays=warn) + numbered_pairs(cases) if cases else folder.pairs()
    found = [pair.read(assignment) for pair in pairs]
    if cases:  # `verify` vouches for a folder's own.
        found = list(vetted(found, pack_for(assignment)))
    if not found and (cases or assignment.points["output"]):
        where = cases or folder.path / "public"
        raise GraderError(f"there are no .in and .out pairs for this assignment in {where}")
    assignment = with_hidden_data(assignment._replace(cases=found))
    if assignment.puzzle:
        return assignment
    # A puzzle needs none of these, and loading them would slow each check of one.
    from grader.authoring.handout.starter import starter_files
    from grader.authoring.upgrades import upgraded
    from grader.grading.score.worked_out import with_templates

    inputs = [pair.input for pair in pairs]
    assignment = with_templates(upgraded(assignment, folder.path, inputs, own_cases=not cases))
    if assignment.checking.recorded and not assignment.starter:
        return assignment._replace(starter=starter_files(assignment))
    return assignment
