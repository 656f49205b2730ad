"""Sort out what an instructor already has: the solution, its tests, cases, data and a handout."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.authoring.files import DATA, files_under, natural, read_code
from grader.authoring.new.requirements import read_requirements
from grader.authoring.new.solution import find_solution, tested_as
from grader.authoring.new.their_starter import read_starter, supplied_by
from grader.authoring.new.their_tests import (
    asked_for,
    holds_doctests,
    is_helper,
    is_tests,
    is_with_tests,
    name_in_checks,
    runners_in,
    serves,
    source_of,
    usual_visibility,
    with_helpers,
)
from grader.authoring.pairs import Pair
from grader.authoring.settings import FILE
from grader.authoring.tests.reading import FOUND_BY_PYTEST
from grader.grading.model.check import Case
from grader.grading.model.errors import GraderError
from grader.grading.source.archives import Quota, folder_entries
from grader.grading.source.companions import imported_files
from grader.grading.source.files import Files

QUOTA = Quota(files=5000, megabytes=500)
MARKDOWN = (".md", ".markdown")
HANDOUTS = "readme|instructions|assignment|spec|description|lab|hw|homework|project|problem"
HARNESS = ("requirements.txt", "setup.sh", "run_autograder", "setup.py")


class Materials(NamedTuple):
    program: str
    solution: dict[str, str]  # Every file, the program first.
    tests: dict[str, str]  # With their helpers.
    cases: list[Case]  # Without their answers. Those in a folder called hidden are hidden.
    outputs: dict[str, Path]  # The instructor's own .out file for each case that has one.
    given: Files  # The supplied modules, and every other file that a check might open.
    handout: Path | None
    unused: list[str]
    packages: list[str]
    starter: Files
    handed_out: list[str]  # The data that --given names, file by file.
    supplied: list[str]  # All that --given and --starter supply.
    visibility: str
    student_tests: bool = False
    own_functions: bool = False


def named_file(folder: Path, name: Path) -> Path:
    path = folder / name if (folder / name).exists() else name
    if not path.exists():
        raise GraderError(f"there is no {name} in {folder}")
    return path.resolve()


def find_cases(paths: list[Path], folder: Path) -> Iterator[tuple[Case, Path | None]]:
    """Yield each case, and its .out file. That lies beside it, or is the only one of its name."""
    questions: dict[Path, Path] = {}
    for path in sorted(paths, key=lambda p: (natural(p.with_suffix("")), p.suffix.lower())):
        if path.suffix.lower() in (".in", ".args"):
            questions[path.with_suffix("")] = path
    outputs, names = [path for path in paths if path.suffix.lower() == ".out"], set()
    for path in questions.values():
        name = f"{path.parent.name}-{path.stem}" if path.stem in names else path.stem
        names.add(name)
        own = [output for output in outputs if output.stem.lower() == path.stem.lower()]
        beside = [output for output in own if output.parent == path.parent]
        own = beside or [output for output in own if output.with_suffix("") not in questions]
        case = Pair(path, path, "hidden" in path.relative_to(folder).parts).question()
        yield case._replace(name=name), own[0] if len(own) == 1 else None


def find_handout(paths: list[Path], homes: list[Path], program: str) -> Path | None:
    """Any other page may be the staff's notes. One called handout is first, and a README last."""
    own = re.escape(Path(program).stem.lower())
    pages = {path: path.stem.lower() for path in paths if path.suffix.lower() in MARKDOWN}
    likely = [path for path, stem in pages.items() if re.search(r"handout[\W_\d]*$", stem)]
    for path, stem in sorted(pages.items(), key=lambda page: page[1] == "readme"):
        if path.parent in homes and re.fullmatch(rf"(({HANDOUTS}|{own})[\W_\d]*)+", stem):
            likely.append(path)
    return next(iter(likely), None)


def find_data(paths: list[Path], homes: list[Path]) -> Files:
    """A file is named from the solution's folder, and from that of any tests that lie beside it."""
    if sum(path.stat().st_size for path in paths) > DATA.megabytes << 20 or len(paths) > DATA.files:
        largest = max(paths, key=lambda path: path.stat().st_size)
        limit = f"{DATA.files:,} files and {DATA.megabytes} MB"
        raise GraderError(f"the data is past the limit of {limit}. The largest file is {largest}")
    data: Files = {}
    for path in paths:
        inside = [home for home in homes[1:] if path.is_relative_to(home)]
        if path.is_relative_to(homes[0]):
            inside = [*inside[:-1], homes[0]]
        data |= {path.relative_to(home).as_posix(): path.read_bytes() for home in inside}
    return data


class Sorter:
    """Each step takes the files that it knows from those that are left."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.top = folder, folder.resolve()
        paths = [self.top / entry.name for entry in folder_entries(folder, QUOTA)]
        self.left = [path for path in paths if path.is_file()]

    def under(self, place: Path) -> list[Path]:
        """A file that is named may be outside the folder."""
        return [place / name for name in files_under(place)] if place.is_dir() else [place]

    def take(self, paths: Iterable[Path]) -> list[Path]:
        taken = list(paths)
        self.left = [path for path in self.left if path not in taken]
        return taken

    @property
    def python(self) -> list[Path]:
        return [path for path in self.left if path.suffix == ".py"]

    def tests(self, program: Path | None) -> list[Path]:
        stems = {path.stem for path in self.python}
        others = [p for p in self.python if p != program and p.name not in FOUND_BY_PYTEST]
        found = [path for path in others if is_tests(source_of(path), stems)]
        return found + list(filter(holds_doctests, self.left))

    def harness(self) -> list[Path]:
        """What ran the tests on Gradescope. The zip that we make takes its place."""
        runners = [path for path in self.python if runners_in(source_of(path))]
        runners = [path for path in runners if not is_tests(source_of(path), set())]
        return self.take([path for path in self.left if path.name in HARNESS] + runners)

    def given(self, places: Iterable[Path]) -> Files:
        return {
            path.relative_to(place.parent).as_posix(): path.read_bytes()
            for place in places
            for path in self.take(self.under(place))
        }

    def unused(self) -> list[str]:
        return [p.relative_to(self.top).as_posix() for p in self.python if p.name != "__init__.py"]

    def solution(
        self, program: Path | None, tests: list[Path], has_cases: bool
    ) -> tuple[Path, dict[str, str]]:
        """Return its folder and its files, the program first."""
        tested = imported_files(path.read_bytes() for path in tests)
        code = [path for path in self.python if path.name != "conftest.py"]
        code = [path for path in code if not is_tests(source_of(path), set())]
        helpers = [
            path
            for path in code
            if (path.name in tested and is_helper(source_of(path))) or is_with_tests(path, self.top)
        ]
        code = [p for p in code if p not in helpers and p != self.top / "__init__.py"] or code
        texts = [read_code(path) for path in [*tests, *(p for p in self.left if serves(p, tests))]]
        choices = [program, *code] if program else code
        root, paths = find_solution(choices, program, texts, has_cases, self.top)
        # What looked like a helper of the tests is the solution's, if that imports it.
        used = imported_files(path.read_bytes() for path in paths)
        paths += [p for p in helpers if p.name in used and p.parent == root and p not in paths]
        files = {path.relative_to(root).as_posix(): read_code(path) for path in self.take(paths)}
        main = next(iter(files))
        name = tested_as(main, files, list(map(source_of, tests)))
        if not FILE.accepts(name):
            raise GraderError(f"rename {paths[0]}: a program's name has no spaces, and ends in .py")
        return root, {name: files.pop(main), **files}

    def checks(self, tests: list[Path], solution: Iterable[str]) -> dict[str, str]:
        checks: dict[str, str] = {}
        for path in self.take(with_helpers(tests, self.left, set(solution))):
            if path != self.top / "__init__.py":
                checks[name_in_checks(path, self.top, list(checks))] = read_code(path)
        return checks

    def data(self, homes: list[Path]) -> Files:
        """Which of these are data shows only when the checks run."""
        paths = [path for path in self.left if path.suffix not in (".py", ".pyc")]
        return find_data(paths, [*homes, self.top])


def read_materials(
    folder: Path,
    program: Path | None,
    tests: Sequence[Path],
    given: Sequence[Path] = (),
    starter: Path | None = None,
) -> Materials:
    if not folder.is_dir():
        raise GraderError(f"{folder} is not a folder")
    sorter, program = Sorter(folder), program and named_file(folder, program)
    starter = starter and named_file(folder, starter)
    sorter.take(sorter.under(starter) if starter else [])
    visibility = usual_visibility(sorter.python)
    lists = [path for path in sorter.harness() if path.name == "requirements.txt"]
    packages = list(dict.fromkeys(line for path in lists for line in read_requirements(path)))
    places = [named_file(folder, name) for name in given]
    supplied = sorter.given(places)
    chosen = [path for name in tests for path in sorter.under(named_file(folder, name))]
    test_files = sorter.take(path for path in chosen or sorter.tests(program) if path != program)
    found = list(find_cases(sorter.left, sorter.top))
    cases, outputs = [case for case, _ in found], {c.name: path for c, path in found if path}
    home, solution = sorter.solution(program, test_files, bool(cases))
    begun = read_starter(starter, solution) if starter else {}
    supplied |= supplied_by(begun, solution)
    solution = {name: text for name, text in solution.items() if name not in supplied}
    checks = sorter.checks(test_files, [*solution, *supplied])
    solution |= dict.fromkeys(asked_for(checks.values()), "")
    handout = find_handout(sorter.left, [sorter.top, home], next(iter(solution)))
    folders = [home, *(path.parent for path in test_files if path.parent != sorter.top)]
    data = sorter.data(folders) | supplied
    data = {name: own for name, own in data.items() if name not in solution and name not in checks}
    return Materials(
        program=next(iter(solution)),
        solution=solution,
        tests=checks,
        cases=cases,
        outputs=outputs,
        given=data,
        handout=handout,
        unused=sorter.unused(),
        packages=packages,
        starter={name: content for name, content in begun.items() if name not in supplied},
        handed_out=[place.name for place in places if place.is_file() and place.suffix != ".py"],
        supplied=list(supplied),
        visibility=visibility,
    )
