"""Find which data files the checks use, by watching them run on the solution."""

import re
from collections.abc import Collection
from posixpath import basename

from grader.grading.assess.checks import judge
from grader.grading.assess.traces import traces_of
from grader.grading.model.assignment import Assignment
from grader.grading.packs import pack_for
from grader.grading.run.solution import solution_runner
from grader.grading.runner import Runner
from grader.grading.source.companions import OF_CASES
from grader.grading.source.parsing import is_docstring, strings_in, walk
from grader.grading.source.program import solution_of
from grader.grading.source.source import Source


def modules_of(assignment: Assignment) -> set[str]:
    """Python is among the given files only if the instructor has named it."""
    return {name for name in assignment.given if name.endswith(".py")}


def with_files(assignment: Assignment, names: Collection[str]) -> Assignment:
    kept = modules_of(assignment).union(names)
    given = {name: content for name, content in assignment.given.items() if name in kept}
    return assignment._replace(given=given)


def failed_with(names: Collection[str], assignment: Assignment, runner: Runner) -> set[str]:
    """Return the checks that the solution fails if it has only these data files."""
    runs = solution_runner(with_files(assignment, names), runner)
    judgement = judge(pack_for(assignment), runs, assignment.checks)
    return {one.check.name for one in judgement.outcomes if not one.passed}


def files_used(assignment: Assignment, runner: Runner) -> set[str]:
    """A check may also need a file that Python never opens, as when it asks for the file's size."""
    data = assignment.given.keys() - modules_of(assignment)
    if not data:
        return set()
    traces = traces_of(solution_runner(assignment, runner), assignment.checks, only_branches=True)
    opened = data.intersection(name for trace in traces for name in trace.opened)
    if opened == data or not (failed := failed_with(opened, assignment, runner)):
        return opened
    failed_anyway = failed_with(data, assignment, runner)
    if failed <= failed_anyway:
        return opened
    for name in sorted(data - opened):
        if failed_with(data - {name}, assignment, runner) <= failed_anyway:
            data.remove(name)
    return data


def named_by_solution(assignment: Assignment) -> set[str]:
    """The path may be in pieces, as in `os.path.join("data", "words.txt")`."""
    supplied = [Source("", code.encode()) for code in assignment.given_code]
    trees = (source.tree for source in solution_of(assignment).parts + supplied)
    strings = strings_in(walk(trees, is_docstring))
    pieces = {piece for text in strings for piece in re.split(r"[/\\]", text)}
    dotted = (name for name in assignment.given if "." in basename(name))  # Not any word at all.
    return {name for name in dotted if pieces.issuperset(name.split("/"))}


def of_hidden_cases(assignment: Assignment) -> set[str]:
    """A shown test may go through every .in file that it finds."""
    own = {case.name + end for case in assignment.cases if case.hidden for end in OF_CASES}
    return {name for name in assignment.given if basename(name) in own}
