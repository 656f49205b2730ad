"""The `tests` group: are there enough asserts, are they right, and do they catch our bugs?"""

from __future__ import annotations

import ast

from grader.grading.assignment import Assignment, Bug
from grader.grading.result import Check
from grader.grading.runs import Runs
from grader.grading.source import Source, called_name, is_constant, own_nodes
from grader.grading.trials import Executed, Key, Trials, run_trials
from grader.hints.errors import explain_ending
from grader.hints.finding import Finding
from grader.packs.wordsearch.answers import match_of, read_any_answer
from grader.packs.wordsearch.grid import STRAIGHT
from grader.packs.wordsearch.puzzles import read_square
from grader.text import counted, listed

MOST_HINTS = 3


def returns_a_value(function: ast.FunctionDef) -> bool:
    return any(
        isinstance(node, ast.Return) and not (is_constant(node.value) and is_none(node.value))
        for node in own_nodes(function.body)
    )


def is_none(node: ast.expr | None) -> bool:
    return getattr(node, "value", None) is None


def input_readers(program: Source) -> set[str]:
    """Return the functions that read input, themselves or through another. No assert can."""
    uses = {
        name: {called_name(node) or getattr(node, "attr", "") for node in ast.walk(function)}
        for name, function in program.functions.items()
    }
    readers = {"input", "stdin", "main"}
    while more := {name for name in uses if uses[name] & readers} - readers:
        readers |= more
    return readers


def functions_to_test(assignment: Assignment, program: Source) -> list[str]:
    required = [function.name for function in assignment.functions]
    # A helper beside a missing function is probably that function, misnamed and already charged.
    if any(name not in program.functions for name in required):
        return required
    helpers = [name for name, function in program.functions.items() if returns_a_value(function)]
    readers = input_readers(program) if set(helpers) - set(required) else set()
    return list(dict.fromkeys(required + [name for name in helpers if name not in readers]))[:40]


def expects_another_position(executed: Executed) -> bool:
    """Return whether the assert expects a true position, though not the one our solution gives."""
    puzzles = [p for text in executed.calls.split("'")[3:4] for p in read_square(text)]
    answers = filter(None, map(read_any_answer, executed.statement.strings))
    return any(
        answer.direction in STRAIGHT
        and len(puzzle.grid.matches(answer.word, STRAIGHT)) > 1
        and match_of(answer, puzzle.grid)
        for answer in answers
        for puzzle in puzzles
    )


def is_about(executed: Executed, name: str) -> bool:
    return name in executed.statement.names or f"('{name}'," in executed.calls


def counted_asserts(trials: Trials, name: str, swapped: bool) -> set[Key]:
    """An assert on the student's own function counts even if it fails: it may have found a bug."""
    return {
        key
        for key in trials.sensitive.get(name, ())
        for executed in [trials.executed[key]]
        if executed.passed
        or (is_about(executed, name) and (not swapped or expects_another_position(executed)))
    }


def assert_checks(
    assignment: Assignment, counts: dict[str, int], caught: list[bool]
) -> list[Check]:
    rubric, checks = assignment.tests, []
    needed = rubric.asserts_per_function
    for name, count in counts.items() if rubric.count_points else ():
        points = rubric.count_points / len(counts)
        score, detail = points * min(1, count / needed), f"{count} of {needed} asserts"
        checks.append(
            Check(f"asserts for {name}", "tests", count >= needed, False, score, points, detail)
        )
    for name in dict.fromkeys(bug.function for bug in assignment.bugs) if rubric.bug_points else ():
        own = [hit for bug, hit in zip(assignment.bugs, caught) if bug.function == name]
        each, detail = rubric.bug_points / len(caught), f"{sum(own)} of {len(own)} caught"
        score, points = each * sum(own), each * len(own)
        checks.append(Check(f"bugs in {name}", "tests", all(own), False, score, points, detail))
    return checks


def no_test_checks(assignment: Assignment) -> list[Check]:
    counts = {function.name: 0 for function in assignment.functions}
    return assert_checks(assignment, counts, [False] * len(assignment.bugs))


def broken_lines(trials: Trials) -> list[int]:
    """Return the lines that failed without ever reaching a function under test."""
    never_called = [
        executed.statement.line
        for executed in trials.executed.values()
        if not (executed.passed or executed.calls)
        and executed.statement.names & trials.sensitive.keys()
    ]
    return sorted(trials.errors + never_called)


def too_few(counts: dict[str, int], needed: int, tests: Source, errors: list[int]) -> list[Finding]:
    short = [f"{name} has {count}" for name, count in counts.items() if count < needed]
    advice = "An assert counts if it runs, checks what the function returns, and is not a copy."
    if errors:
        advice = "This line fails before it tests anything. Check your import, and the spelling."
    title = f"Each function needs {counted(needed, 'assert')}: {listed(short or [''])}"
    line = errors[0] if errors else None
    return [Finding("too-few-tests", title, advice, file=tests.name, line=line)] * bool(short)


def wrong_tests(trials: Trials, swapped: list[str], tests: Source) -> list[Finding]:
    stalled = {
        frame.line for stop in trials.stops for frame in stop.frames if frame.file == tests.name
    }
    lines = sorted(
        {
            executed.statement.line
            for executed in trials.executed.values()
            if not executed.passed
            and executed.calls
            and any(is_about(executed, name) for name in swapped)
            and not any(is_about(executed, name) for name in trials.sensitive.keys() - swapped)
            and not expects_another_position(executed)
        }
        - stalled
    )
    if not lines:
        return []
    title = "An assert is itself wrong: it fails on a correct function"
    title += f" (lines {listed(lines[:12])})" if lines[1:] else ""
    advice = "Work out the expected value by hand, from the handout, not from what your code gives."
    return [Finding("wrong-test", title, advice, file=tests.name, line=lines[0])]


def weak_tests(missed: list[Bug], tests: Source) -> list[Finding]:
    hints: dict[str, list[str]] = {}
    for bug in missed:
        hints.setdefault(bug.function, []).append(bug.hint)
    advice = " ".join(
        f"For {name} you never check {'; '.join(list(dict.fromkeys(tips))[:MOST_HINTS])}."
        for name, tips in hints.items()
    )
    title = f"Your tests let {counted(len(missed), 'bug')} of ours through"
    return [Finding("weak-tests", title, advice, file=tests.name)] * bool(missed)


def grade_tests(
    runs: Runs, tests: Source, module_names: set[str], reworded: bool
) -> tuple[list[Check], list[Finding]]:
    assignment = runs.assignment
    tested = functions_to_test(assignment, runs.program)
    trials = run_trials(runs, tests, tested, module_names, reworded)
    swapped = [function.name for function in assignment.functions if assignment.solution]
    counting = {name: counted_asserts(trials, name, name in swapped) for name in tested}
    counts = {
        name: len(
            {(trials.executed[key].statement.text, trials.executed[key].calls) for key in keys}
        )
        for name, keys in counting.items()
    }
    right = {key for key, executed in trials.executed.items() if executed.passed}
    caught = [bool(keys & right) for keys in trials.catches] or [False] * len(assignment.bugs)

    findings = [explain_ending(stop, tests.name) for stop in trials.stops]
    if trials.executed or not trials.stops:
        needed = assignment.tests.asserts_per_function
        findings += wrong_tests(trials, swapped, tests)
        findings += too_few(counts, needed, tests, broken_lines(trials)) * bool(
            assignment.tests.count_points
        )
        # A function with no asserts at all has been reported already.
        missed = [b for b, hit in zip(assignment.bugs, caught) if not hit and counts[b.function]]
        findings += weak_tests(missed, tests) * bool(assignment.tests.bug_points)
    return assert_checks(assignment, counts, caught), findings
