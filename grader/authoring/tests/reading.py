"""Read the instructor's tests, from `checks/` and from the solution, into an assignment."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple
from zlib import crc32

from grader.authoring.descriptions import described
from grader.authoring.expansion import Context, expanded
from grader.authoring.tests import extraction
from grader.grading.model.assignment import Assignment, sharing
from grader.grading.model.check import Test
from grader.grading.model.errors import GraderError
from grader.grading.source.parsing import Source, called_name
from grader.grading.source.program import solution_of
from grader.grading.source.selection import is_plain_assignment, marked_name, tests_in
from grader.grading.text import abridged

SHARED = "conftest.py"
LONGEST_LABEL = 50
HIDDEN = re.compile("(?i)hidden|private|secret")


class Suites(NamedTuple):
    """The tests as they are written. Only running them shows which become checks."""

    assignment: Assignment  # With its suites and helpers, and with no test left in its solution.
    tests: dict[str, Test]  # By id.
    notes: list[str]
    unreadable: dict[str, str]  # Why, for each file that Python cannot read.
    digest: str


def label_of(name: str, test: ast.stmt) -> str:
    """A part of a test has no name that would mean anything, so it goes by its first call."""
    if marked_name(test) or re.search(r"__\d+$", name):
        steps = [step for step in getattr(test, "body", []) if not is_plain_assignment(step)]
        calls = [n for step in steps[-1:] for n in ast.walk(step) if isinstance(n, ast.Call)]
        for call in calls if not getattr(test, "decorator_list", []) else ():
            if called_name(call) in ("shown", "error") and call.args:
                return abridged(str(getattr(call.args[0], "value", name)), LONGEST_LABEL)
            if not called_name(call).startswith(("assert", "raises", "approx", "agrees")):
                return abridged(ast.unparse(call), LONGEST_LABEL)
    return re.sub(r"__(\d+)$", r", part \1", name.rpartition(".")[2])


def from_solution(assignment: Assignment) -> Iterator[tuple[Source, str, dict[str, str]]]:
    """Yield each file, its text without its tests, and the files of tests that those make."""
    for source in solution_of(assignment).parts:
        module, made, text = source.name.removesuffix(".py"), {}, source.text
        if ">>>" in text and (examples := list(extraction.docstrings(source))):
            made[f"{module}_doctests.py"] = doctests(examples, module, text)
        if "assert" in text and (tests := extraction.tests_inside(source)):
            made[f"{module}_asserts.py"] = extraction.asserts_file(source, tests)
            text = extraction.without(source, tests)
        yield source, text, made


def doctests(examples: list[tuple[str, str]], module: str, settings: str) -> str:
    try:
        return extraction.doctest_file(examples, module, settings)
    except ValueError as error:
        raise GraderError(f"a doctest of {module}.py cannot be read: {error}") from None


def with_doctests(files: dict[str, str], module: str) -> Iterator[tuple[str, str]]:
    """Any file that is not Python holds doctests."""
    for name, text in files.items():
        stem, examples = re.sub(r"\W", "_", name.rpartition(".")[0]), [("session", text)]
        if name.endswith(".py"):
            yield name, text
            examples = (
                list(extraction.docstrings(Source(name, text.encode()))) if ">>>" in text else []
            )
        if examples:
            yield f"{stem}_doctests.py", doctests(examples, module, text)


def read_suites(assignment: Assignment, files: dict[str, str]) -> Suites:
    """`files` are those of `checks/`."""
    texts, solution = dict(with_doctests(files, assignment.program.removesuffix(".py"))), {}
    homes: dict[str, str] = {}
    for source, text, made in from_solution(assignment):
        solution[source.name], texts = text, texts | made
        homes = dict.fromkeys(source.top_names, source.name.removesuffix(".py")) | homes
    digest = f"{crc32(repr(sorted(texts.items())).encode()):08x}"
    sources = {name: Source(name, text.encode()) for name, text in texts.items()}
    unreadable = {name: str(source.error) for name, source in sources.items() if source.error}
    shared = [n for n in texts if n == SHARED or any(is_imported(n, t) for t in texts.values())]
    helpers = {name: texts[name] for name in shared if name not in unreadable}
    context = Context(homes, [Source(name, text.encode()).tree for name, text in helpers.items()])
    suites, tests, notes = {}, {}, []
    for file in (name for name in texts if name not in (*unreadable, SHARED)):
        tree, hidden, said = expanded(sources[file].tree, texts[file], context)
        written = dict(tests_in(tree))
        if written or file not in helpers:
            suites[file] = ast.unparse(ast.fix_missing_locations(tree)) + "\n"
        notes += [f"{file}: {note}" for note in said]
        for name, node in written.items():
            unseen = bool(HIDDEN.search(file)) or re.sub(r"__\d+$", "", name) in hidden
            test = Test(file, name, unseen, code=ast.unparse(node), label=label_of(name, node))
            tests[test.id] = test
    program = solution.pop(assignment.program)
    assignment = assignment._replace(solution=program, modules=solution)
    assignment = assignment._replace(suites=suites, helpers=helpers)
    return Suites(assignment, tests, notes, unreadable, digest)


def is_imported(file: str, text: str) -> bool:
    return bool(re.search(rf"(?m)^\s*(from|import) (\w+, *)*{re.escape(file[:-3])}\b", text))


def as_written(test: Test, suites: Suites) -> Test:
    """A test that is inherited, or made as its file loads, has no text of its own."""
    unwritten = test._replace(code="pass", label=test.name)
    written = suites.tests.get(test.id, unwritten)
    return test._replace(code=written.code, label=written.label)


def with_tests_as_written(suites: Suites) -> Assignment:
    """Add the text of each test, and what the solution says of its subject."""
    assignment, functions = suites.assignment, []
    solution, checking = solution_of(assignment), assignment.checking
    for function in assignment.functions:
        tests = [as_written(t, suites) for t in function.tests if not checking.leaves_out(t.id)]
        function = function._replace(tests=tests)
        functions.append(function if function.parameters else described(function, solution))
    functions = sharing(functions, assignment.points["functions"])
    return assignment._replace(functions=functions)
