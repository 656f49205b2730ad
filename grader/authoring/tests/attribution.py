"""Decide what each test is about, which gives it its points, and whether it is hidden."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from grader.authoring.descriptions import described
from grader.authoring.tests.reading import Suites
from grader.authoring.tests.recording import Recorder, Recording, blank_recording, runs_for
from grader.grading.inputs.topics import MADE_BY_US
from grader.grading.model.assignment import Assignment, Function
from grader.grading.model.check import Test
from grader.grading.run.traces import Trace
from grader.grading.runner import Runner
from grader.grading.source.parsing import bound_names, name_of, parsed
from grader.grading.source.program import Program, solution_of
from grader.grading.source.selection import IMPORTS, marked_name, mentions
from grader.grading.source.suite import WHOLE_FILE, suite_of, with_earlier

PROGRAM = "the program"  # The subject of a test that names nothing in the solution.


def defined_in(solution: Program) -> list[str]:
    """Return all that a test might name, in the order in which the solution has it."""
    names: list[str] = []
    for part in solution.parts:
        for top in (top for top in part.tree.body if not isinstance(top, IMPORTS)):
            if isinstance(
                top,
                (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign),
            ):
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
        if isinstance(node, ast.ImportFrom) and node.module in modules:
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.Attribute) and name_of(node.value) in modules:
            names.add(node.attr)
    return names | {n.id for n in nodes if "*" in names and isinstance(n, ast.Name)} - own


def words_of(name: str) -> str:
    return "_" + "_".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)).lower() + "_"


def is_loose(test: Test) -> bool:
    """Return whether it stands outside any function."""
    return any(map(marked_name, parsed(test.code, test.file).body))


def subject_of(test: Test, called: Sequence[str], uses: Counter[str]) -> str:
    """A test is about what its name says or else, of all that it calls, what fewest tests call."""
    owner, _, title = test.name.rpartition(".")
    fewest = min(uses[name] for name in called)

    def likelihood(name: str) -> tuple[int, ...]:
        own = words_of(name.rpartition(".")[2])
        in_title, in_owner = (len(own) if own in words_of(text) else 0 for text in (title, owner))
        acts, place = not name.endswith(".__init__"), called.index(name)
        if is_loose(test):  # What came earlier only prepared for it.
            return acts, place
        return in_title, acts, "__" not in name, in_owner, uses[name] == fewest, place

    return max(called, key=likelihood)


def subjects(
    assignment: Assignment, found: Recording, needed: Mapping[str, list[str]]
) -> Iterator[str]:
    """`needed` holds, for each file, what it takes from the solution."""
    uses = Counter(name for trace in found.traces.values() for name in trace.called)
    last = PROGRAM
    for test in found.tests:
        named = map(name_of, ast.walk(parsed(test.code, test.file)))
        called = found.traces.get(test.id, Trace()).called
        called = called or [name for name in named if name in needed[test.file]]
        if not called and not is_loose(test):  # Its set-up may name something.
            tree = suite_of(assignment, test.file).select([test.name], cut=True)[test.file]
            called = [name for name in needed[test.file] if name in mentions(tree)]
            last = PROGRAM
        if called:
            last = subject_of(test, called, uses)
        yield last


def choose_hidden(tests: list[Test], about: list[str], assignment: Assignment) -> set[str]:
    """Hide every second test of each subject, unless the instructor has said which to hide."""
    hidden = {test.id for test in tests if test.hidden or test.after == WHOLE_FILE}
    if any(test.hidden for test in tests):
        return hidden
    # Classes that inherit a test share its text, so it cannot be hidden for only one of them.
    shared = {
        t.name.rpartition(".")[2] for t in tests if t.name not in suite_of(assignment, t.file).tests
    }
    counts, totals = Counter[str](), Counter(about)
    for test, subject in zip(tests, about):
        # Where each goes on from the last, hiding one hides all that follow it.
        later = 2 * counts[subject] >= totals[subject] if test.after else counts[subject] % 2
        if later and test.name.rpartition(".")[2] not in shared:
            hidden.add(test.id)
        elif not counts[subject] and test.after not in ("", WHOLE_FILE):
            order = [other.name for other in tests if other.file == test.file]
            hidden -= {f"{test.file}::{name}" for name in with_earlier(test, order)}
        counts[subject] += 1
    return hidden


def with_hidden(
    assignment: Assignment, suites: Suites, tests: list[Test], about: list[str], runner: Runner
) -> list[Test]:
    """A test that was listed before stays as it was, unless it now needs one that is hidden."""
    earlier = {test.id: test.hidden for function in assignment.functions for test in function.tests}
    hidden = choose_hidden(tests, about, assignment)
    tests = [t._replace(hidden=t.hidden or earlier.get(t.id, t.id in hidden)) for t in tests]
    needing: set[str] = set()
    for file in dict.fromkeys(test.file for test in tests):
        recorder = Recorder(runs_for(assignment, runner), suites, file, blank_recording())
        needing |= recorder.needing_hidden([test for test in tests if test.file == file])
    return [test._replace(hidden=test.hidden or test.id in needing) for test in tests]


def needed_names(
    assignment: Assignment, found: Recording, defined: list[str]
) -> dict[str, list[str]]:
    solution, needed = solution_of(assignment), {}
    for file in dict.fromkeys(test.file for test in found.tests):
        trees = suite_of(assignment, file).written.select(
            [t.name for t in found.tests if t.file == file], cut=True
        )
        imported = set[str]().union(*(imported_by(tree, solution) for tree in trees.values()))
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
    assignment: Assignment, suites: Suites, found: Recording, runner: Runner
) -> list[Function]:
    """Return all that the tests call or name, each with the tests that are about it."""
    solution, earlier = solution_of(assignment), {f.name: f for f in assignment.functions}
    defined = defined_in(solution)
    if suites.assignment.checking.recorded:  # One of ours whose row is gone was meant to go.
        ours = {test.id for function in earlier.values() for test in function.tests}
        found.tests[:] = [
            test for test in found.tests if test.file != MADE_BY_US or test.id in ours
        ]
    needed = needed_names(assignment, found, defined)
    # A test keeps the subject that the settings give it.
    listed = {test.id: f.name for f in earlier.values() if f.name in defined for test in f.tests}
    about = [
        listed.get(t.id, own) for t, own in zip(found.tests, subjects(assignment, found, needed))
    ]
    tests = with_hidden(assignment, suites, found.tests, about, runner)
    wanted = {*about, *(name for own in needed.values() for name in own)}
    wanted |= {name for trace in found.traces.values() for name in trace.called}
    wanted |= {name.partition(".")[0] for name in wanted} | {
        f.name for f in earlier.values() if f.calls
    }
    functions = []
    for name in dict.fromkeys(name for name in [*defined, *earlier, PROGRAM] if name in wanted):
        own = [test for test, subject in zip(tests, about) if subject == name]
        asserts = bool(own) and can_be_asserted(name, found, solution)
        function = earlier.get(name, Function(name, [], "", [], 0, asserts=asserts))._replace(
            tests=own
        )
        functions.append(
            function if function.calls and not function.signature else described(function, solution)
        )
    return functions
