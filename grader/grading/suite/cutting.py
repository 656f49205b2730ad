"""Find what some tests need of their file, and cut the rest out so that students may have it."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from posixpath import basename, dirname

from grader.grading.model.assignment import Assignment
from grader.grading.source.instrument import is_future
from grader.grading.source.parsing import (
    blocks_in,
    bound_names,
    name_of,
    parameters_in,
    read_in,
    strings_in,
    variables_in,
)
from grader.grading.suite.files import (
    DEFINITIONS,
    FUNCTIONS,
    IMPORTS,
    TestFile,
    file_in,
    files_of,
    is_test_class,
    parameters_of,
)

PLACEHOLDERS = {"exit": "if False: exit()", "print": "if False: print(hidden)"}
HOOKS = re.compile(r"(?i)(async)?(set_?up|tear_?down)|pytest_|pytestmark|runtest|maxdiff|__")


def own_parts(node: ast.stmt) -> list[ast.AST]:
    """The members of a class of tests are kept or cut one by one."""
    if isinstance(node, ast.ClassDef) and is_test_class(node):
        return [*node.bases, *node.keywords, *node.decorator_list]
    return [node]


@lru_cache(maxsize=4096)
def mentions(node: ast.stmt) -> frozenset[str]:
    """A parameter or a string may name a fixture."""
    nodes = [inner for part in own_parts(node) for inner in ast.walk(part)]
    return frozenset([*map(name_of, nodes), *parameters_in(nodes), *strings_in(nodes)])


@lru_cache(maxsize=4096)
def globals_in(node: ast.stmt) -> frozenset[str]:
    """Return the variables of the file that a statement reads."""
    names = {name for part in own_parts(node) for name in read_in(part)}
    nodes = list(ast.walk(node)) if isinstance(node, FUNCTIONS) else []
    shared = {name for inner in nodes if isinstance(inner, ast.Global) for name in inner.names}
    return frozenset(names - {*variables_in(nodes), *parameters_in(nodes)} | shared)


@lru_cache(maxsize=4096)
def is_called_for_itself(node: ast.stmt) -> bool:
    """Return whether a test runner looks for this, though no test names it."""
    marks = getattr(node, "decorator_list", [])
    options = {keyword.arg for mark in marks for keyword in getattr(mark, "keywords", [])}
    return any(map(HOOKS.match, bound_names([node]))) or bool(options & {"autouse", "name"})


def is_plain_assignment(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and all(isinstance(t, ast.Name) for t in node.targets)


def is_definition(node: ast.stmt) -> bool:
    return isinstance(node, (*DEFINITIONS, *IMPORTS)) or is_called_for_itself(node)


def matters(step: ast.stmt, live: set[str], variables: set[str]) -> bool:
    """Return whether a step may make or change anything that later ones use."""
    touched = mentions(step) & variables
    if live.intersection(bound_names([step])) or not touched:
        return True
    calls = any(isinstance(node, ast.Call) for node in ast.walk(step))
    return bool(touched & live) and (calls or not is_plain_assignment(step))


def set_up(
    file: TestFile, kept: set[ast.stmt], wanted: set[str], reached: bool
) -> Iterator[ast.stmt]:
    """Yield the steps that prepare for what is kept, going backwards through the script.

    Those after the last assert that is kept are of use only if they have been `reached`.
    """
    steps = [s for s in file.steps if not is_definition(s) and s not in file.starters]
    variables = set(
        bound_names([s for s in file.steps if not isinstance(s, (*FUNCTIONS, *IMPORTS))])
    )
    # A function may be called at any time, so what it reads is needed throughout.
    lasting = wanted.union(*(globals_in(node) for node in kept if node not in steps))
    live, checks = set(lasting), set(file.checks.values())
    for step in reversed(steps):
        if step in kept or (reached and step not in checks and matters(step, live, variables)):
            overwritten = set(bound_names([step])) if is_plain_assignment(step) else set()
            live, reached = (live - overwritten) | globals_in(step) | lasting, True
            yield step


def needed(file: TestFile, tests: Iterable[str], wanted: Collection[str] = ()) -> set[ast.stmt]:
    """Return these tests, the definitions that are `wanted`, and all that they depend on."""
    tests, written = list(tests), set(file.functions.values())
    kept = set(filter(None, map(file.node_of, tests)))
    named = {word for test in tests for word in test.partition("::")[2].split(".")[:-1]}
    has_functions = bool(wanted) or not file.checks.keys() >= set(tests)
    while True:
        used = named.union(wanted, ["*"], *map(mentions, kept))
        members = [
            m for c in kept if isinstance(c, ast.ClassDef) and is_test_class(c) for m in c.body
        ]
        more = set(set_up(file, kept, set(wanted), has_functions))
        for node in [*filter(is_definition, file.steps), *members]:
            is_used = used.intersection(bound_names([node])) or is_called_for_itself(node)
            if is_used and node not in written and node not in file.starters:
                more.add(node)
        if more <= kept:
            return kept
        kept |= more


def placeholder(statement: ast.stmt, name: str = "") -> ast.stmt:
    """It is a check of the same kind, so that those after it keep their numbers."""
    text = PLACEHOLDERS.get(name.partition("::")[2].partition(" ")[0], "assert ...")
    return ast.copy_location(ast.parse(text).body[0], statement)


def blank_parts(file: TestFile, test: str, kept: Collection[str]) -> None:
    function = file.functions[test]
    others = [part for name, part in file.parts_of(test).items() if name not in kept]
    if table := file.table_of(function):
        mark, rows = table
        width = len(parameters_of(mark))
        one_name = width == 1 and isinstance(mark.args[0], ast.Constant)
        blank = ast.parse("..." if one_name else f"({'..., ' * width})", mode="eval").body
        mark.args[1] = ast.List([blank if row in others else row for row in rows], ast.Load())
        mark.keywords = [keyword for keyword in mark.keywords if keyword.arg != "ids"]
    else:
        function.body = [placeholder(s) if s in others else s for s in function.body]


def pruned(body: list[ast.stmt], file: TestFile, kept: set[ast.stmt]) -> list[ast.stmt]:
    """What is no step holds steps, as a main guard does, or is a call to main."""
    left = []
    for node in body:
        if node in file.checks.values() and node not in kept:
            left.append(placeholder(node, file.steps[node]))
        elif isinstance(node, ast.ClassDef) and is_test_class(node) and node in kept:
            node.body = pruned([m for m in node.body if m in kept], file, kept)
            left.append(node)
        elif node in kept or is_future(node):
            left.append(node)
        elif node not in file.steps and not isinstance(getattr(node, "value", 0), ast.Constant):
            for block in list(blocks_in(node))[:1]:
                block[:] = pruned(block, file, kept)
            left.append(node)
    return left or [ast.Pass()]


def cut(file: TestFile, tests: Collection[str], wanted: Collection[str] = ()) -> ast.Module:
    """Return the file with only these tests, and only what they or the `wanted` names need."""
    file = file.copy()
    for test in file.split(tests):
        blank_parts(file, test, tests)
    return ast.Module(pruned(file.tree.body, file, needed(file, tests, wanted)), [])


def is_for(helper: str, suites: Iterable[str], used: set[str]) -> bool:
    """pytest finds some files by their place. Any other is of use only if it is imported."""
    module = basename(helper).removesuffix(".py")
    if module in ("conftest", "__init__"):
        return any(f"/{suite}".startswith(f"/{dirname(helper)}") for suite in suites)
    return module in used


def filled_classes(file: TestFile, tests: list[str], assignment: Assignment) -> set[str]:
    """Return the classes to which a loop adds tests. It stays only if all of those are wanted."""
    made = [t.id for t in assignment.graded_tests if t.file == file.name and not file.node_of(t.id)]
    return {re.split(r"::|\.", t)[-2] for t in made} if set(made) <= set(tests) else set()


def with_only(assignment: Assignment, ids: Collection[str]) -> Assignment:
    """Return the assignment with its files of tests cut down to what these tests need."""
    files = files_of(assignment)
    suites = {
        name: [t for t in ids if file_in(t) == name] for name in dict.fromkeys(map(file_in, ids))
    }
    texts = {
        name: ast.unparse(cut(files[name], own, filled_classes(files[name], own, assignment)))
        for name, own in suites.items()
    }
    used: set[str] = set()
    while more := set(re.findall(r"\w+", " ".join(texts.values()))) - used:
        used |= more
        for name in (name for name in files if is_for(name, suites, used)):
            texts[name] = ast.unparse(cut(files[name], suites.get(name, []), used))
    settings = {name: text for name, text in assignment.helpers.items() if name not in files}
    return assignment._replace(
        suites={name: texts[name] for name in suites},
        helpers={name: text for name, text in texts.items() if name not in suites} | settings,
    )


def shown_part(assignment: Assignment) -> Assignment:
    return with_only(assignment, [test.id for test in assignment.graded_tests if not test.hidden])
