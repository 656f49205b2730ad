"""Find the solution among an instructor's Python files: its folder, its program and its modules."""

import ast
import re
import sys
from pathlib import Path

from grader.authoring.files import read_code
from grader.grading.model.errors import GraderError
from grader.grading.source.parsing import called_name, name_of, own_nodes
from grader.grading.source.source import Source
from grader.grading.text import listed


def words_imported(texts: list[str]) -> set[str]:
    """Return each part of the name of each module. The text is searched: it may not compile."""
    lines = re.findall(r"(?m)^\W*(?:from +([\w.]+)|import +([^#\n]*))", "\n".join(texts))
    return set(re.findall(r"\w+", " ".join(map(" ".join, lines))))


def root_of(path: Path, top: Path, tests: list[str]) -> Path:
    """Return the folder from which students' paths start. A package, or a src, stays in them."""
    folder, imported = path.parent, words_imported(tests)
    while folder != top and folder.is_relative_to(top):
        is_src = folder.name == "src" and re.search(r"\bsrc\b", " ".join(tests))
        if not (is_src or folder.name in imported or (folder / "__init__.py").exists()):
            break
        folder = folder.parent
    return folder


def with_imported(names: list[str], sources: dict[str, Source]) -> list[str]:
    """Add the modules that these import. A folder's modules all go together."""
    for name in names:
        imported = words_imported([sources[name].text]) | set(name.split("/")[:-1])
        tops = {other: other.partition("/")[0].removesuffix(".py") for other in sources}
        names += [other for other in sources if tops[other] in imported and other not in names]
    return names


def find_program(sources: list[Source], tested: set[str], has_cases: bool, folder: Path) -> str:
    """It is the file that no other imports or, of several, the one that is run or tested."""
    modules = [source for source in sources if Path(source.name).stem != "__init__"] or sources
    imported = words_imported([source.text for source in modules])
    roots = [source for source in modules if Path(source.name).stem not in imported] or modules
    running = [s.name for s in roots if s.guarded or any(map(called_name, own_nodes(s.tree.body)))]
    under_test = [source.name for source in roots if is_tested(source.name, tested)]
    names = (running if has_cases else under_test[:1]) or running or [s.name for s in roots]
    if names[1:]:
        raise GraderError(
            f"{listed(names)} in {folder} could each be the program: choose one with --program"
        )
    if not names:
        raise GraderError(f"there is no solution in {folder}: it needs at least one .py file")
    return names[0]


def is_tested(name: str, tested: set[str]) -> bool:
    return not tested.isdisjoint(name.removesuffix(".py").split("/"))


def tested_as(program: str, solution: dict[str, str], tests: list[Source]) -> str:
    """A solution.py may stand for a file of another name: the one that the tests import."""
    imported = {module for source in tests for module in source.imports}
    if any(is_tested(name, imported) for name in solution):
        return program
    defined, taken = Source("", solution[program].encode()).top_names, set()
    for node in (node for source in tests for node in source.nodes):
        if isinstance(node, ast.ImportFrom) and {*defined, "*"} & {a.name for a in node.names}:
            taken.add(node.module or "")
        elif isinstance(node, ast.Attribute) and node.attr in defined:
            taken.add(name_of(node.value))
    taken &= imported - sys.stdlib_module_names
    return f"{taken.pop()}.py" if len(taken) == 1 else program


def find_solution(
    code: list[Path], program: Path | None, tests: list[str], has_cases: bool, top: Path
) -> tuple[Path, list[Path]]:
    """Return its folder and its files, the program first. `tests` has their settings too."""
    tested = words_imported(tests) | set(re.findall(r"(\w+)\.py\b", " ".join(tests)))

    def likelihood(path: Path) -> tuple[bool, bool, int]:
        name = path.relative_to(root_of(path, top, tests)).as_posix()
        in_place = "solution" in str(path.relative_to(top)).lower()
        return is_tested(name, tested) and not has_cases, in_place, -len(path.parts)

    root = root_of(program or max(code, key=likelihood, default=top / "none"), top, tests)
    below = {path.relative_to(root).as_posix(): path for path in code if path.is_relative_to(root)}
    sources = {name: Source(name, read_code(path).encode()) for name, path in below.items()}
    own = [sources[name] for name, path in below.items() if root_of(path, top, tests) == root]
    if program:
        main = program.relative_to(root).as_posix()
    else:
        main = find_program(own, tested, has_cases, top)
    others = [s.name for s in own if is_tested(s.name, words_imported(tests)) and s.name != main]
    return root, [below[name] for name in with_imported([main, *others], sources)]
