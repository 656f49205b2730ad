"""Decide what each test is about, which gives it its points."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from grader.authoring.descriptions import described
from grader.authoring.tests.hiding import hiding
from grader.authoring.tests.recording import Recording
from grader.grading.model.assignment import PROGRAM, Assignment, Function
from grader.grading.model.check import Test
from grader.grading.runner import Runner
from grader.grading.sandbox.records import Traced
from grader.grading.source.parsing import bound_names, name_of
from grader.grading.source.program import Program, solution_of, supplied_names
from grader.grading.source.source import Source
from grader.grading.suite.cutting import cut, mentions
from grader.grading.suite.cutting import needed as needed_by
from grader.grading.suite.files import DEFINITIONS, IMPORTS, files_of


def defined_in(solution: Program) -> list[str]:
    """Return all that a test might name, in the order in which the solution has it."""
    names: list[str] = []
    for part in solution.parts:
        for top in (top for top in part.tree.body if not isinstance(top, IMPORTS)):
            if isinstance(top, (*DEFINITIONS, ast.Assign, ast.AnnAssign)):
                names += bound_names([top])
            names += [name for name, node in part.methods if node in getattr(top, "body", [])]
    return list(dict.fromkeys(names))


def imported_by(tree: ast.Module, solution: Program) -> set[str]:
    """Return the names that a file of tests takes from the solution."""
    nodes, names = list(ast.walk(tree)), set[str]()
    modules = set(solution.modules)
    modules |= {n.asname or "" for n in nodes if isinstance(n, ast.alias) and n.name in modules}
    own = set(bound_names([top for top in tree.body if not isinstance(top, IMPORTS)]))
    own |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] in modules:
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.Attribute) and name_of(node.value) in modules:
            names.add(node.attr)
        elif isinstance(node, ast.Constant) and str(node.value).partition(".")[0] in modules:
            names.update(str(node.value).split(".")[1:])  # As in patch("lab.roll").
    return names | {n.id for n in nodes if "*" in names and isinstance(n, ast.Name)} - own


def words_of(name: str) -> str:
    return "_" + "_".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)).lower() + "_"


def function_of(test: Test, called: Sequence[str], uses: Counter[str], is_loose: bool) -> str:
    """A test is about what its name says or else, of all that it calls, what fewest tests call."""
    owner, _, title = test.id.partition("::")[2].rpartition(".")
    fewest = min(uses[name] for name in called)

    def likelihood(name: str) -> tuple[int, ...]:
        own = words_of(name.rpartition(".")[2])
        in_title, in_owner = (len(own) if own in words_of(text) else 0 for text in (title, owner))
        acts, place = not name.endswith(".__init__"), called.index(name)
        if is_loose:  # What came earlier only prepared for it.
            return acts, "__" not in name, place
        return in_title, acts, "__" not in name, in_owner, uses[name] == fewest, place

    return max(called, key=likelihood)


def functions_of(
    assignment: Assignment, found: Recording, needed: Mapping[str, list[str]]
) -> Iterator[str]:
    """`needed` holds, for each file, what it takes from the solution."""
    uses = Counter(name for trace in found.traces.values() for name in trace.called)
    last, supplied = PROGRAM, supplied_names(assignment)
    for test in found.tests:
        file = files_of(assignment)[test.file]
        named = map(name_of, Source(test.file, test.code.encode()).nodes)
        called = found.traces.get(test.id, Traced()).called
        called = [name for name in called if name not in supplied] or called
        called = called or [name for name in named if name in needed[test.file]]
        if not called and test.id not in file.checks:  # Its set-up may name something.
            words = set[str]().union(*map(mentions, needed_by(file, [test.id])))
            called = [name for name in needed[test.file] if name in words]
            last = PROGRAM
        if called:
            last = function_of(test, called, uses, test.id in file.checks)
        yield last


def needed_names(
    assignment: Assignment, found: Recording, defined: list[str]
) -> dict[str, list[str]]:
    solution = solution_of(assignment)
    files = files_of(assignment)
    needed = {}
    for file in dict.fromkeys(test.file for test in found.tests):
        trees = [cut(files[file], [test.id for test in found.tests if test.file == file])]
        trees += [files[name].tree for name in assignment.helpers if name in files]
        imported = set[str]().union(*(imported_by(tree, solution) for tree in trees))
        needed[file] = [name for name in defined if name in imported]
    return needed


def can_be_asserted(name: str, found: Recording, solution: Program) -> bool:
    """Students are asked for tests of what gives a plain value, or changes an object."""
    node = solution.routines.get(name)
    if "." in name:
        return bool(node and not node.decorator_list and not node.name.startswith("__"))
    examples = (example for trace in found.traces.values() for example in trace.examples)
    return any(own == name and result not in ("", "None") for own, _, result, _ in examples)


def tested_functions(
    assignment: Assignment, found: Recording, rows: Mapping[str, Test], runner: Runner
) -> list[Function]:
    """Return all that the tests call or name, each with the tests that are about it.

    `rows` has what the settings say of each test that was listed before.
    """
    solution, earlier = solution_of(assignment), {f.name: f for f in assignment.functions}
    defined = defined_in(solution)
    needed = needed_names(assignment, found, defined)
    # A test keeps the function that the settings give it.
    listed = {test: row.function for test, row in rows.items() if row.function in defined}
    likeliest = functions_of(assignment, found, needed)
    about = [listed.get(test.id, own) for test, own in zip(found.tests, likeliest)]
    points = {test: row.points for test, row in rows.items()}
    found.tests[:] = [test._replace(points=points.get(test.id)) for test in found.tests]
    wanted = {*about, *(name for own in needed.values() for name in own)}
    # A function that the solution hands back may call a helper, which no test names.
    words = set(re.findall(r"\w+", " ".join(assignment.test_code)))
    called = (name for trace in found.traces.values() for name in trace.called)
    wanted |= {name for name in called if "." in name or name in words}
    wanted |= {name.partition(".")[0] for name in wanted}
    wanted |= {function.name for function in earlier.values() if function.calls}
    functions, supplied = [], supplied_names(assignment)
    wanted -= supplied - set(about)
    for name in dict.fromkeys(name for name in [*defined, *earlier, PROGRAM] if name in wanted):
        own = [test for test, own_name in zip(found.tests, about) if own_name == name]
        asserts = bool(own) and can_be_asserted(name, found, solution)
        function = earlier.get(name, Function(name, [], "", [], 0, asserts=asserts))
        function = function._replace(tests=own)
        if name in supplied and name not in earlier:
            function = function._replace(asserts=False, own_points=0 if function.sharers else None)
        if function.signature or not function.calls:
            function = described(function, solution)
        functions.append(function)
    hidden = {test: row.hidden for test, row in rows.items()}
    return hiding(assignment._replace(functions=functions), hidden, found, runner).functions
