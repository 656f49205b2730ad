"""Read the instructor's tests, from `checks/` and from the solution, into an assignment."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping
from posixpath import basename, split
from typing import NamedTuple

from grader.authoring.descriptions import described
from grader.authoring.tests import extraction
from grader.grading.model.assignment import Assignment, module_name, sharing
from grader.grading.model.check import Test
from grader.grading.source.companions import words_on_import_lines
from grader.grading.source.instrument import is_future
from grader.grading.source.parsing import (
    bound_names,
    called_name,
    is_docstring,
    parameters_in,
    variables_in,
)
from grader.grading.source.program import solution_of
from grader.grading.source.source import Source
from grader.grading.suite.doctests import docstring_of, examples_in
from grader.grading.suite.excerpts import own_steps
from grader.grading.suite.files import (
    DOCTESTS,
    INNER,
    TestFile,
    digest_of_tests,
    files_of,
    whole_of,
)
from grader.grading.suite.tasks import SETTINGS
from grader.grading.text import abridged

FOUND_BY_PYTEST = ("conftest.py", "__init__.py", *SETTINGS)
LONGEST_TITLE = 50
# The submission, and the tests with their data, are all in the folder where tests run.
ON_GRADESCOPE = re.compile(r"/autograder/(submission|source)\b")
HIDDEN = re.compile("hidden|private|secret")


def hidden_files(names: Collection[str], assignment: Assignment) -> set[str]:
    """Return those that their names hide. `test_secret_word.py` may be for `secret_word.py`."""

    def letters(name: str) -> str:
        return re.sub("[_-]", "", name.lower())

    modules = [letters(module_name(basename(file))) for file in assignment.code_files]
    functions = map(letters, solution_of(assignment).homes)
    own = sorted({*modules, *(name for name in functions if not HIDDEN.fullmatch(name))}, key=len)
    words = {}
    for name in names:
        folder, file = split(letters(name))
        for part in filter(HIDDEN.search, reversed(own)):
            file = file.replace(part, "", 1)
        words[name] = set(HIDDEN.findall(f"{folder}/{file}"))
    # A word of the lab's name that every file has sets none of them apart.
    common = set(HIDDEN.findall(" ".join(modules))).intersection(*words.values())
    return {name for name in names if words[name] - common}


class Suites(NamedTuple):
    """The tests as they are written. Only running them shows which become checks."""

    assignment: Assignment  # With its suites and helpers, and with no test left in its solution.
    unreadable: dict[str, str]  # Why, for each file that Python cannot read.
    texts: dict[str, str]

    @property
    def digest(self) -> str:
        return digest_of_tests(self.texts)


def from_solution(assignment: Assignment) -> Iterator[tuple[Source, str, dict[str, str]]]:
    """Yield each file, its text without its tests, and the files of tests that those make."""
    for source in solution_of(assignment).parts:
        module, made, text = module_name(source.name), {}, source.text
        stem = module.replace(".", "_")
        if docstrings := list(extraction.docstrings(source)):
            made[stem + DOCTESTS] = extraction.doctests(docstrings, [module], source)
        if docstrings := list(extraction.inner_docstrings(source.tree.body)):
            made[stem + INNER] = extraction.doctests(docstrings, [module], source)
        if tests := extraction.tests_inside(source):
            made[f"{stem}_asserts.py"] = extraction.asserts_file(source, tests)
            text = extraction.without(source, tests)
        yield source, text, made


def with_doctests(files: dict[str, str], program: str) -> Iterator[tuple[str, str]]:
    """Any file that is neither Python nor settings holds doctests."""
    for name, text in files.items():
        stem, source = re.sub(r"\W", "_", name.rpartition(".")[0]), Source(name, text.encode())
        docstrings, modules = [("session", text)], [program]
        if name.endswith(".py") or basename(name) in SETTINGS:
            yield name, text
            docstrings = list(extraction.docstrings(source))
            modules += [stem] if name == f"{stem}.py" else []
        if docstrings:
            yield stem + DOCTESTS, extraction.doctests(docstrings, modules, source)


def missing_imports(source: Source, homes: Mapping[str, str]) -> list[str]:
    """Tests that import none of the solution are taken to stand beside it."""
    if source.imports & {part for module in homes.values() for part in module.split(".")}:
        return []
    nodes = source.nodes
    bound = {*bound_names(source.tree.body), *parameters_in(nodes), *variables_in(nodes)}
    used = dict.fromkeys(variables_in(nodes, ast.Load))
    return [f"from {homes[name]} import {name}" for name in used if name in homes.keys() - bound]


def importable(source: Source, homes: Mapping[str, str]) -> str:
    """Return the file as it is, unless pytest could not even import it like that."""
    text = re.sub(r"(?m)^(unittest|pytest)\.main\(.*\) *(#.*)?$", "pass", source.text)
    lines, body = text.split("\n"), source.tree.body
    leading = [*filter(is_docstring, body[:1]), *filter(is_future, body)]
    start = max((top.end_lineno or 0 for top in leading), default=0)
    return "\n".join([*lines[:start], *missing_imports(source, homes), *lines[start:]])


def is_helper(name: str, texts: Mapping[str, str]) -> bool:
    if basename(name) in FOUND_BY_PYTEST:
        return True
    others = (texts[other] for other in texts if other != name and not other.endswith(DOCTESTS))
    imported = basename(name).removesuffix(".py") in words_on_import_lines("\n".join(others))
    file = TestFile(name, texts[name])
    return imported and not (file.functions or file.checks)


def read_suites(assignment: Assignment, files: dict[str, str]) -> Suites:
    """`files` are those of `checks/`."""
    texts, solution = dict(with_doctests(files, module_name(assignment.program))), {}
    homes: dict[str, str] = {}
    for source, text, made in from_solution(assignment):
        solution[source.name], texts = text, texts | made
        homes = dict.fromkeys(source.top_names, module_name(source.name)) | homes
    sources = [Source(name, text.encode()) for name, text in texts.items() if name.endswith(".py")]
    unreadable = {source.name: str(source.error) for source in sources if source.error}
    helpers = {n: text for n, text in texts.items() if n not in unreadable and is_helper(n, texts)}
    suites = {s.name: importable(s, homes) for s in sources if s.name not in unreadable | helpers}
    for own in (suites, helpers):
        own |= {name: ON_GRADESCOPE.sub(".", text) for name, text in own.items()}
    program = solution.pop(assignment.program)
    assignment = assignment._replace(solution=program, modules={**assignment.modules, **solution})
    return Suites(assignment._replace(suites=suites, helpers=helpers), unreadable, texts)


def title_of(test: str, file: TestFile) -> str:
    """A part of a test has no name that would mean anything, so it goes by its first call."""
    name, node = test.partition("::")[2].rpartition(".")[2], file.node_of(test)
    if file.holds_doctests and test != whole_of(test):
        return abridged(examples_in(docstring_of(node))[0].source.strip(), LONGEST_TITLE)
    steps = own_steps(file, test)
    if test in file.checks or (file.split([test]) and len(steps) == 1):
        for call in (part for part in ast.walk(steps[0]) if isinstance(part, ast.Call)):
            if not called_name(call).startswith(("assert", "raises", "approx")):
                return abridged(ast.unparse(call), LONGEST_TITLE)
    return re.sub(r"__(\d+)$", r", part \1", name)


def as_written(test: Test, assignment: Assignment) -> Test:
    """A test that is made as its file loads has no text of its own."""
    file = files_of(assignment)[test.file]
    code = "\n".join(map(ast.unparse, own_steps(file, test.id)))
    if file.node_of(test.id) and not file.split([test.id]):
        code = ast.unparse(file.node_of(test.id) or ast.Pass())
    described = docstring_of(file.node_of(test.id)).strip() if test.gradescope else ""
    return test._replace(code=code, title=described.partition("\n")[0] or title_of(test.id, file))


def with_tests_as_written(assignment: Assignment) -> Assignment:
    """Add the text of each test, and what the solution says of its function."""
    solution, checking, functions = solution_of(assignment), assignment.checking, []
    for function in assignment.functions:
        tests = [t for t in function.tests if t.file in assignment.suites]
        tests = [as_written(t, assignment) for t in tests if not checking.leaves_out(t.id)]
        function = function._replace(tests=tests)
        functions.append(function if function.parameters else described(function, solution))
    functions = sharing(functions, assignment.points["functions"])
    return assignment._replace(functions=functions)
