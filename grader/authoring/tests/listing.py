"""List the tests that are written in a file, and those that nothing would run."""

import ast
from collections import Counter
from collections.abc import Container, Iterator

from grader.grading.source.instrument import is_assert
from grader.grading.source.parsing import name_of
from grader.grading.suite.cutting import is_called_for_itself, mentions
from grader.grading.suite.files import TestFile, asserts, functions_that, is_test_function

MOST_PARTS = 500


def stands_alone(step: ast.AST) -> bool:
    """Return whether this is an assert that keeps nothing for the next, in a name or in `self`."""
    for node in ast.walk(step):
        if isinstance(getattr(node, "ctx", None), ast.Store):
            return False
        own = isinstance(node, ast.Attribute) and name_of(node.value) == "self"
        if own and not name_of(node).startswith("assert"):
            return False
    return isinstance(step, ast.stmt) and is_assert(step)


def is_inherited(owner: ast.ClassDef, classes: list[ast.ClassDef]) -> bool:
    """Among classes that inherit, one test may take the place of another with its name."""
    extended = any(owner.name in map(name_of, other.bases) for other in classes)
    return extended or any(name_of(base) != "TestCase" for base in owner.bases)


def can_be_split(file: TestFile, test: str) -> bool:
    """Each row of a table is a check, and so is each line of a test that only lists asserts."""
    function, parts = file.functions[test], file.parts_of(test).values()
    classes = [top for top in file.tree.body if isinstance(top, ast.ClassDef)]
    owners = [owner for owner in classes if function in owner.body]
    if not 1 < len(parts) <= MOST_PARTS or any(is_inherited(owner, classes) for owner in owners):
        return False
    if file.table_of(function):
        return True
    beside = [*file.tree.body, *(member for owner in owners for member in owner.body)]
    has_set_up = function.decorator_list or any(map(is_called_for_itself, beside))
    has_fixtures = any(parameter.arg != "self" for parameter in function.args.args)
    return not has_set_up and not has_fixtures and all(map(stands_alone, parts))


def written_tests(file: TestFile) -> Iterator[str]:
    yield from file.checks
    for test in file.functions:
        yield from file.parts_of(test) if can_be_split(file, test) else [test]


def shadowed(body: list[ast.stmt], owner: str = "") -> Iterator[str]:
    """Python never runs a test whose name is used again."""
    tests = [top for top in body if is_test_function(top) or isinstance(top, ast.ClassDef)]
    counts = Counter(getattr(test, "name", "") for test in tests)
    yield from (owner + n for n in counts if counts[n] > 1 and n.lower().startswith("test"))
    for test in tests:
        if isinstance(test, ast.ClassDef):
            yield from shadowed(test.body, f"{owner}{test.name}.")


def notes_on(file: TestFile, ran: Container[object]) -> Iterator[str]:
    for name in shadowed(file.tree.body):
        yield f"{name} is there twice, and Python runs only the last"
    failing = functions_that(asserts, [file.tree]) | file.printing_functions
    used = set[str]().union(*map(mentions, file.tree.body))
    for top in file.tree.body:
        if isinstance(top, ast.FunctionDef) and top.name in failing - used:
            found = is_called_for_itself(top) or is_test_function(top) or top in ran
            if not (found or top.args.args or top.decorator_list):
                yield f"nothing calls {top.name}, so it is not graded: call it, or rename it"
    idle = (test for test, function in file.functions.items() if function not in ran)
    for owner in dict.fromkeys(test.partition("::")[2].partition(".")[0] for test in idle):
        yield f"no test runner would run what is in {owner}"
