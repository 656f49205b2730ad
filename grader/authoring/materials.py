"""Sort out what an instructor already has: the solution, its asserts, inputs and a handout."""

import ast
import re
from pathlib import Path
from typing import NamedTuple

from grader.authoring.folder import natural, read_solution
from grader.authoring.settings import FILE
from grader.model.errors import GraderError
from grader.source.archives import Quota, folder_entries
from grader.source.files import read_text
from grader.source.instrument import is_assert
from grader.source.parsing import Source, called_name, own_nodes
from grader.text import listed

QUOTA = Quota(files=5000, megabytes=500)
MARKDOWN = (".md", ".markdown")


class Materials(NamedTuple):
    program: str
    solution: dict[str, str]  # Every file, the program first.
    tests: Source | None
    inputs: dict[str, str]
    hidden: set[str]  # The inputs that were in a folder called hidden.
    handout: Path | None

    def inputs_by_place(self, hidden: set[str]) -> dict[str, dict[str, str]]:
        public = {name: given for name, given in self.inputs.items() if name not in hidden}
        return {"public": public, "hidden": {name: self.inputs[name] for name in sorted(hidden)}}


def source_of(path: Path) -> Source:
    source = Source(path.name, read_text(path).encode())
    if source.error:
        raise GraderError(f"Python cannot read {path}: {source.error}")
    return source


def is_tests(source: Source) -> bool:
    """A solution may have an assert too, but it has working functions and no telling name."""
    if not any(isinstance(node, ast.stmt) and is_assert(node) for node in source.nodes):
        return False
    working = [name for name in source.functions if not name.startswith("test") and name != "main"]
    return not working or bool(re.search(r"(?i)(?<!con)(?<!la)test|assert", source.name))


def only(names: list[str], what: str, folder: Path) -> str:
    if len(names) > 1:
        advice = f"choose one with --{what}"
        raise GraderError(f"{listed(names)} in {folder} could each be the {what}: {advice}")
    return "".join(names)


def named_file(folder: Path, name: Path) -> Path:
    path = folder / name if (folder / name).is_file() else name
    if not path.is_file():
        raise GraderError(f"there is no {name} in {folder}")
    return path


def find_program(sources: list[Source], folder: Path) -> str:
    """It is the file that no other imports or, of several, the one that does something when run."""
    imported = {f"{name}.py" for source in sources for name in source.imports}
    roots = [source for source in sources if source.name not in imported] or sources
    running = [s for s in roots if s.guarded or any(map(called_name, own_nodes(s.tree.body)))]
    name = only([source.name for source in running or roots], "program", folder)
    if not name:
        raise GraderError(f"there is no solution in {folder}: it needs at least one .py file")
    return name


def find_inputs(paths: list[Path], folder: Path) -> tuple[dict[str, str], set[str]]:
    inputs, hidden = {}, set()
    for path in sorted((path for path in paths if path.suffix.lower() == ".in"), key=natural):
        name = f"{path.parent.name}-{path.stem}" if path.stem in inputs else path.stem
        inputs[name] = read_text(path)
        if "hidden" in path.relative_to(folder).parts:
            hidden.add(name)
    return inputs, hidden


def find_handout(paths: list[Path]) -> Path | None:
    """Of several, a README is the least likely, and one called handout the most."""
    stems = {path: path.stem.lower() for path in paths if path.suffix.lower() in MARKDOWN}
    return min(stems, key=lambda p: ("handout" not in stems[p], stems[p] == "readme"), default=None)


def read_materials(folder: Path, program: Path | None, tests: Path | None) -> Materials:
    if not folder.is_dir():
        raise GraderError(f"{folder} is not a folder")
    paths = [folder / entry.name for entry in folder_entries(folder, QUOTA)]
    paths = [path for path in paths if path.is_file()]
    python = [path for path in paths if path.suffix == ".py"]
    program = program and named_file(folder, program)
    homes = [program.parent] if program else [path.parent for path in python]
    home = min(homes, key=lambda path: len(path.parts), default=folder)
    tests = tests and named_file(folder, tests)
    if tests is None:
        found = [p for p in python if p != program and is_tests(Source(p.name, p.read_bytes()))]
        likely = {str(path.relative_to(folder)): path for path in found}
        tests = likely.get(only(list(likely), "tests", folder))
    test_source = source_of(tests) if tests else None
    if program is None:
        code = [source_of(path) for path in python if path.parent == home and path != tests]
        program = home / find_program([source for source in code if not is_tests(source)], folder)
    if not FILE.accepts(program.name):
        raise GraderError(f"rename {program}: a program's name has no spaces, and ends in .py")
    if test_source and test_source.name == program.name:
        raise GraderError(f"move the asserts of {program} to a file of their own")
    needed = [f"{name}.py" for name in sorted(test_source.imports)] if test_source else []
    solution = read_solution(home, [program.name, *(n for n in needed if (home / n).is_file())])
    inputs, hidden = find_inputs(paths, folder)
    return Materials(program.name, solution, test_source, inputs, hidden, find_handout(paths))
