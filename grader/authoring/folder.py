"""Load an assignment from its folder."""

from __future__ import annotations

from pathlib import Path

from grader.authoring.cases import Pair, numbered_pairs, pairs_in, vetted, warn
from grader.authoring.rubric import read_bugs, read_settings
from grader.authoring.settings import INTEGER, read_toml
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.packs import BUILT_IN, pack_for
from grader.packs.author import kit_root
from grader.source.files import read_text
from grader.source.submission import imported_files

OURS = "built-in:"


TEMPLATES = Path(__file__).with_name("templates")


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

    def pairs(self) -> list[Pair]:
        own = pairs_in(self.path / "public") + pairs_in(self.path / "hidden", hidden=True)
        if not self.built_in:
            return own
        prefix = BUILT_IN[self.path.resolve().name]
        shared = pairs_in(kit_root() / "tests_in")
        return [pair for pair in shared if pair.input.name.startswith(prefix)] + own


def read_solution(folder: Path, names: list[str]) -> dict[str, str]:
    """Return these files, and any beside them that they import."""
    texts: dict[str, str] = {}
    waiting = list(names)
    for name in waiting:
        if name not in texts:
            texts[name] = read_text(folder / name).replace("\r\n", "\n")
            imported = sorted(imported_files([texts[name].encode()]))
            waiting += [other for other in imported if (folder / other).is_file()]
    return texts


def load_settings(folder: Folder) -> Assignment:
    """Return the assignment without its cases."""
    assignment, bugs = read_settings(read_toml(folder.settings)), []
    if assignment.tests.bug_points:
        bugs = read_bugs(folder.path / "bugs.toml", assignment.functions)
    modules = read_solution(folder.solution, assignment.code_files)
    return assignment._replace(solution=modules.pop(assignment.program), modules=modules, bugs=bugs)


def load(name: str, cases: Path | None = None) -> Assignment:
    """Return a built-in assignment or the one in a folder, with other cases if some are given."""
    folder = Folder(name)
    assignment = load_settings(folder)
    pairs = pairs_in(cases, strays=warn) + numbered_pairs(cases) if cases else folder.pairs()
    found = [pair.read() for pair in pairs]
    if cases:  # `verify` vouches for a folder's own.
        found = list(vetted(found, pack_for(assignment)))
    if not found and (cases or assignment.points["output"]):
        where = cases or folder.path / "public"
        raise GraderError(f"there are no .in and .out pairs for this assignment in {where}")
    return assignment._replace(cases=found)
