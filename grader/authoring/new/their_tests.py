"""Tell which of an instructor's files are tests, and which only help them."""

import ast
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from grader.authoring.files import read_code
from grader.authoring.settings import VISIBILITY
from grader.authoring.tests.reading import FOUND_BY_PYTEST
from grader.grading.model.errors import GraderError
from grader.grading.run.records import read_literal
from grader.grading.source.companions import words_on_import_lines
from grader.grading.source.file_names import says_test
from grader.grading.source.instrument import is_assert
from grader.grading.source.parsing import CONTAINERS, called_name, name_of, own_nodes, strings_in
from grader.grading.source.source import Source
from grader.grading.suite.files import is_test_class, tests_in

PYTESTS_NAME = re.compile(r"(?i)tests?([_-].*)?|.*[_-]tests?")


def source_of(path: Path) -> Source:
    return Source(path.name, read_code(path).encode())


def has_telling_name(name: str) -> bool:
    return says_test(name) or "assert" in name.lower()


def is_tests(source: Source, others: set[str]) -> bool:
    """A solution may have an assert too, but it has working functions and no telling name."""
    stem = source.name.removesuffix(".py")
    if source.error:
        looks_like_tests = re.search(r"(?m)^(assert|def test)", source.text)
        return bool(looks_like_tests or PYTESTS_NAME.fullmatch(stem))
    if not source.tree.body:
        return bool(PYTESTS_NAME.fullmatch(stem))
    imports_code = bool(source.imports & others - {stem})
    has_tests = any(tests_in(source.tree.body)) or (imports_code and has_telling_name(stem))
    if not (has_tests or any(isinstance(n, ast.stmt) and is_assert(n) for n in source.nodes)):
        return False
    working = [name for name in source.functions if not re.match(r"(?i)_*test|main$", name)]
    working += [name for name, node in source.classes.items() if not is_test_class(node)]
    if has_telling_name(stem) or not (working or "input" in map(called_name, source.calls)):
        return True
    return imports_code and any(tests_in(source.tree.body))


def holds_doctests(path: Path) -> bool:
    named = path.suffix.lower() in (".txt", ".rst", ".doctest")
    return named and bool(re.search(rb"(?m)^ *>>> \w+[ (.]", path.read_bytes()))


def serves(path: Path, tests: list[Path]) -> bool:
    """Return whether pytest would read a file for these tests, because of its name and place."""
    if path.name not in FOUND_BY_PYTEST or not any(t.is_relative_to(path.parent) for t in tests):
        return False
    return path.suffix == ".py" or "pytest" in path.name or b"pytest" in path.read_bytes()


def with_helpers(tests: list[Path], others: list[Path], taken: set[str]) -> list[Path]:
    """Add what pytest reads, and the modules that the tests import but for those `taken`."""
    found = tests + [path for path in others if serves(path, tests)]
    for path in found:
        wanted = {f"{word}.py" for word in words_on_import_lines(read_code(path))} - taken
        found += [other for other in others if other.name in wanted and other not in found]
    return found


def name_in_checks(path: Path, folder: Path, names: Sequence[str]) -> str:
    """pytest cannot import two files of one name, unless they are in packages."""
    name = path.relative_to(folder) if path.is_relative_to(folder) else Path(path.name)
    clash = path.name not in FOUND_BY_PYTEST and path.name in [Path(other).name for other in names]
    if clash and not path.with_name("__init__.py").exists():
        name = name.with_name(f"{path.parent.name}_{path.name}")
    return name.as_posix()


def only_serves_tests(function: ast.FunctionDef) -> bool:
    """Return whether a function gives a table that is written out, or asserts and gives nothing."""
    nodes = list(own_nodes(function.body))
    results = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    if not results:
        return any(isinstance(node, ast.stmt) and is_assert(node) for node in nodes)
    tables = [result.value if isinstance(result, ast.Subscript) else result for result in results]
    return all(
        read_literal(ast.unparse(table))[0] and isinstance(table, CONTAINERS) for table in tables
    )


def is_helper(source: Source) -> bool:
    """A module that the tests import is theirs, unless it looks like work for students."""
    named = has_telling_name(source.name) or re.search("(?i)helper|fixture|fake|mock", source.name)
    only_data = not source.classes and all(map(only_serves_tests, source.functions.values()))
    return bool(named or only_data or source.imports & {"unittest", "pytest"})


def is_with_tests(path: Path, top: Path) -> bool:
    """Return whether a file lies in a folder that is there for the tests."""
    folders = [folder for folder in path.parents if PYTESTS_NAME.fullmatch(folder.name)]
    return any(folder.is_relative_to(top) and folder != top for folder in folders)


def runners_in(source: Source) -> list[ast.Call]:
    return [call for call in source.calls if called_name(call) == "JSONTestRunner"]


def usual_visibility(paths: Iterable[Path]) -> str:
    """Return what JSONTestRunner is given for the tests that have no visibility of their own."""
    for path in paths:
        source = Source(path.name, path.read_bytes())
        assignments = (node for node in source.nodes if isinstance(node, ast.Assign))
        values = {name_of(node.targets[0]): node.value for node in assignments}
        for call in runners_in(source):
            named = [keyword.value for keyword in call.keywords if keyword.arg == "visibility"]
            for given in named or call.args[5:6]:
                value = getattr(values.get(name_of(given) or "?", given), "value", ...)
                if value is not None and not VISIBILITY.accepts(value):
                    advice = 'write it out, as in visibility="after_published"'
                    raise GraderError(f"{path} gives JSONTestRunner no plain visibility: {advice}")
                if value not in (None, "visible"):
                    return str(value)
    return "visible"


def asked_for(tests: Iterable[str]) -> list[str]:
    """Return the files other than code that a test requires students to hand in."""
    calls = (call for text in tests for call in Source("", text.encode()).calls)
    lists = (call for call in calls if called_name(call) == "check_submitted_files")
    return [
        name
        for call in lists
        for name in strings_in(ast.walk(call.args[0] if call.args else call))
        if not name.endswith(".py")
    ]
