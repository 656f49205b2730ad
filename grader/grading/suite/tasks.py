"""Say what a child is to do with the instructor's tests."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterable

from grader.grading.model.assignment import Assignment
from grader.grading.sandbox.jobs import ProbedTest, RunTests, Seconds, is_check
from grader.grading.source.files import encoded
from grader.grading.source.parsing import libraries_in
from grader.grading.suite.cutting import globals_in, needed
from grader.grading.suite.files import (
    TestFile,
    file_in,
    files_of,
    parameters_of,
    starts_a_runner,
    tests_in,
    whole_of,
)
from grader.grading.suite.stepwise import stepwise

SETTINGS = ["pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"]
NO_SETTINGS = "pytest.ini"


def in_pytests_order(files: Iterable[str]) -> list[str]:
    return sorted(files, key=lambda file: file.split("/"))


def settings_file(assignment: Assignment) -> str:
    texts = {**assignment.given, **encoded(assignment.helpers)}
    found = [name for name in texts if name.rpartition("/")[2] in SETTINGS]
    found = [name for name in found if b"pytest" in texts[name] or "pytest" in name]
    return min(found, key=lambda name: name.count("/"), default="")


def options_for(assignment: Assignment) -> list[str]:
    """Without -c, pytest would look for settings in the folders above."""
    options = ["-c", settings_file(assignment) or NO_SETTINGS]
    made = [file.text for file in files_of(assignment).values() if file.holds_doctests]
    flags = re.findall(r"(?m)^doctest\.(\w+)$", "".join(made))
    if flags:
        options += ["-o", f"doctest_optionflags=ELLIPSIS {' '.join(flags)}"]
    return [*options, "--doctest-modules"] if made else options


def passed_over(file: TestFile, tests: list[str]) -> set[str]:
    """Return the file's other tests, and the steps that would only start its tests again."""
    written = [f"{file.name}::{test}" for test, _ in tests_in(file.tree.body)]
    written += [part for test in file.split(tests) for part in file.parts_of(test)]
    others = {*written, *file.checks} - {*tests, *map(whole_of, tests)}
    return others | {file.steps[step] for step in file.starters}


def limits_for(assignment: Assignment) -> dict[str, Seconds]:
    """What prepares for a file's tests has the time of the slowest of them."""
    limits = {name: assignment.limits.of(name) for name in assignment.limits.checks}
    for file in files_of(assignment).values():
        if own := [seconds for name, seconds in limits.items() if file_in(name) == file.name]:
            most = max(cpu for cpu, _ in own), max(wait for _, wait in own)
            limits |= {name: most for name in file.steps.values() if not is_check(name)}
    return limits


def task_for(assignment: Assignment, ids: Collection[str]) -> RunTests:
    """Return the task that runs these tests step by step. Any that is not written out runs too."""
    files = [files_of(assignment)[name] for name in in_pytests_order(files_of(assignment))]
    tests = {file: [test for test in ids if file_in(test) == file.name] for file in files}
    graded = frozenset(function.name.rpartition(".")[2] for function in assignment.functions)
    paths = [*assignment.code_files, *assignment.modules, *assignment.given, *files_of(assignment)]
    split = [
        (t, file.table_of(file.functions[t])) for file in files for t in file.split(tests[file])
    ]
    return RunTests(
        files=[file.name for file in files],
        collected=[file.name for file in files if set(tests[file]) - file.checks.keys()],
        scripts=[file.name for file in files if set(tests[file]) & file.checks.keys()],
        doctests=[file.name for file in files if file.holds_doctests],
        options=options_for(assignment),
        stepwise={f.name: stepwise(f, tuple(f.split(tests[f])), graded) for f in files},
        skipped=set[str]().union(*(passed_over(file, tests[file]) for file in files)),
        rows={test: parameters_of(table[0]) for test, table in split if table},
        functions={test.id: test.function for test in assignment.graded_tests},
        limits=limits_for(assignment),
        libraries=libraries_in([f.tree for f in files], set(re.findall(r"\w+", " ".join(paths)))),
        says={t.id: t.says for t in assignment.graded_tests if t.says is not None and t.id in ids},
        wildcards=any(re.search(r"\bANY\b|def __eq__", file.text) for file in files),
    )


def in_full(assignment: Assignment, task: RunTests) -> RunTests:
    """Have pytest import every file, and run each script with the steps that start its tests.

    Those might start a test that is left out, so a file that has one is run as it was.
    """
    files, names = files_of(assignment), in_pytests_order({*task.collected, *task.scripts})
    whole = [files[name] for name in names if not assignment.checking.is_partial(name)]
    starting = [file for file in whole if not any(map(starts_a_runner, file.starters))]
    return task._replace(
        collected=names,
        scripts=in_pytests_order({*task.scripts, *(file.name for file in whole if file.is_script)}),
        skipped=task.skipped - {file.steps[step] for file in starting for step in file.starters},
    )


def steps_for(file: TestFile, test: str) -> set[str]:
    """Return the steps that a test needs, with the earlier asserts that use its objects."""
    tests, own = [test], file.checks.get(test)
    for name, step in file.checks.items():
        if not own or step is own:
            break
        if any(is_shared(shared, step, own, file) for shared in globals_in(step) & globals_in(own)):
            tests.append(name)
    return {file.steps[step] for step in needed(file, tests) if step in file.steps}


def is_shared(name: str, earlier: ast.stmt, later: ast.stmt, file: TestFile) -> bool:
    """Return whether a variable holds the same object at both steps, and that object can change."""
    given = [s for s in file.steps if isinstance(s, ast.Assign) and s.lineno < later.lineno]
    given = [step for step in given if name in map(ast.unparse, step.targets)]
    return any(
        s.lineno < earlier.lineno and not isinstance(s.value, ast.Constant) for s in given[-1:]
    )


def alone(assignment: Assignment, task: RunTests, test: str) -> RunTests:
    """Return the task that runs one test with nothing that it does not need."""
    name = file_in(test)
    file, files = files_of(assignment)[name], files_of(assignment).values()
    others = {own.id for own in assignment.graded_tests}
    others |= {*map(whole_of, others), *(own for f in files for own in f.checks)}
    if file.node_of(test):  # Otherwise there is no telling what it needs.
        others |= set(file.steps.values())
    skipped = task.skipped | (others - {test, whole_of(test), *steps_for(file, test)})
    if test in file.checks:
        return task._replace(collected=[], scripts=[name], skipped=skipped)
    return task._replace(collected=[name], scripts=[], skipped=skipped)


def probed_test(file: TestFile, ids: list[str], task: RunTests) -> ProbedTest:
    items = [file.item_of(test) for test in ids if test not in file.checks]
    return ProbedTest(file.name, list(dict.fromkeys(items)), task.skipped)


def files_for(assignment: Assignment) -> dict[str, bytes]:
    files = encoded({**assignment.suites, **assignment.helpers})
    return files if settings_file(assignment) else files | {NO_SETTINGS: b""}
