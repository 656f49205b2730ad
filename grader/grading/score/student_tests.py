"""The `tests` group: are there enough asserts, are they right, and do they catch our bugs?"""

import ast
from typing import NamedTuple

from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Ending
from grader.grading.model.result import Mark
from grader.grading.model.verdict import Judgement
from grader.grading.run.records import read_literal
from grader.grading.run.trials import Executed, Key, Trials
from grader.grading.score.pack import Pack
from grader.grading.source.parsing import called_name, constants_in, names_in, own_nodes
from grader.grading.source.program import Program

NO_FUNCTION = "your own functions"


class TestsVerdict(NamedTuple):
    counts: dict[str, int]  # The asserts that count, for each function that needs them.
    caught: list[bool]  # For each seeded bug.
    wrong_lines: list[int]  # Asserts that fail on a correct function.
    broken_lines: list[tuple[int, str]]  # Those that fail without reaching a function, and how.
    failed_lines: list[int]  # Every assert that did not pass.
    stops: list[Ending]
    ran: bool


def returns_a_value(function: ast.FunctionDef) -> bool:
    values = [node.value for node in own_nodes(function.body) if isinstance(node, ast.Return)]
    return any(value and constants_in([value]) != [None] for value in values)


def input_readers(program: Program) -> set[str]:
    """Return the functions that read input, themselves or through another. No assert can."""
    uses = {
        name: {called_name(node) or getattr(node, "attr", "") for node in ast.walk(function)}
        for name, function in program.functions.items()
    }
    readers = {"input", "stdin", "main"}
    while more := {name for name in uses if uses[name] & readers} - readers:
        readers |= more
    return readers


def functions_to_test(assignment: Assignment, program: Program) -> list[str]:
    required = [function.name for function in assignment.asserted]
    # A helper beside a missing function is probably that function, misnamed and already charged.
    if any(name not in program.routines for name in required):
        return required
    helpers = [name for name, function in program.functions.items() if returns_a_value(function)]
    helpers = [name for name in helpers if all(name != f.name for f in assignment.functions)]
    readers = input_readers(program) if set(helpers) - set(required) else set()
    return list(dict.fromkeys(required + [name for name in helpers if name not in readers]))[:40]


def count_check(function: str) -> str:
    return f"asserts for {function}"


def bug_check(function: str) -> str:
    return f"bugs in {function}"


def assert_checks(assignment: Assignment, counts: dict[str, int], caught: list[bool]) -> list[Mark]:
    rubric, checks = assignment.tests, []
    needed = rubric.asserts_per_function
    counts = counts or {NO_FUNCTION: 0}
    for name, count in counts.items():
        points = rubric.count_points / len(counts)
        score, detail = points * min(1, count / needed), f"{count} of {needed} asserts"
        enough = count >= needed
        checks.append(Mark(count_check(name), "tests", enough, False, score, points, detail))
    for name in dict.fromkeys(bug.function for bug in assignment.bugs):
        own = [hit for bug, hit in zip(assignment.bugs, caught) if bug.function == name]
        each, detail = rubric.bug_points / len(caught), f"{sum(own)} of {len(own)} caught"
        score, points = each * sum(own), each * len(own)
        checks.append(Mark(bug_check(name), "tests", all(own), False, score, points, detail))
    return [check for check in checks if check.max_score]


def no_test_checks(assignment: Assignment) -> list[Mark]:
    counts = {function.name: 0 for function in assignment.asserted}
    checks = assert_checks(assignment, counts, [False] * len(assignment.bugs))
    return [check._replace(detail="", unchecked=True) for check in checks]


def reword_asserts(pack: Pack, judgement: Judgement, tree: ast.Module) -> None:
    """Where a function's wording has been charged for, put the handout's into its asserts."""
    misworded = {one.check.function for one in judgement.calls if one.verdict.flaws}
    if not misworded:
        return
    others = {function.name for function in pack.assignment.functions} - misworded
    for statement in ast.walk(tree):
        if not isinstance(statement, ast.stmt) or hasattr(statement, "body"):
            continue
        parts = list(ast.walk(statement))
        if names_in(parts) & misworded or others.isdisjoint(names_in(parts)):
            for part in parts:
                if isinstance(part, ast.Constant) and isinstance(part.value, str):
                    part.value = pack.reworded(part.value)


def is_fair(executed: Executed, pack: Pack) -> bool:
    """Return whether an assert that fails on the solution expects some other right answer."""
    _, arguments = read_literal(executed.calls[0][1] if executed.calls else "")
    strings = executed.statement.strings
    return isinstance(arguments, tuple) and pack.assert_is_fair(arguments, strings)


def count_asserts(trials: Trials, name: str, swapped: bool, pack: Pack) -> int:
    """An assert on the student's own function counts even if it fails: it may have found a bug."""
    different = set()
    for key in trials.sensitive.get(name, ()):
        executed = trials.executed[key]
        about_it = executed.is_about(name)
        if executed.passed or (about_it and (not swapped or is_fair(executed, pack))):
            different.add((executed.statement.text, executed.calls))
    return len(different)


def wrong_lines(trials: Trials, swapped: set[str], pack: Pack) -> list[int]:
    file = pack.assignment.tests.file
    stalled = {frame.line for stop in trials.stops for frame in stop.frames if frame.file == file}
    wrong = {
        executed.statement.line
        for executed in trials.executed.values()
        if not executed.passed
        and executed.calls
        and any(map(executed.is_about, swapped))
        and not any(map(executed.is_about, trials.sensitive.keys() - swapped))
        and not is_fair(executed, pack)
    }
    return sorted(wrong - stalled)


def judge_tests(pack: Pack, trials: Trials, tested: list[str]) -> TestsVerdict:
    assignment = pack.assignment
    swapped = {function.name for function in assignment.asserted if assignment.solution}
    right: set[Key] = {key for key, executed in trials.executed.items() if executed.passed}
    return TestsVerdict(
        {name: count_asserts(trials, name, name in swapped, pack) for name in tested},
        [bool(keys & right) for keys in trials.catches] or [False] * len(assignment.bugs),
        wrong_lines(trials, swapped, pack),
        sorted(trials.errors),
        sorted({one.statement.line for one in trials.executed.values() if not one.passed}),
        trials.stops,
        ran=bool(trials.executed or not trials.stops),
    )
