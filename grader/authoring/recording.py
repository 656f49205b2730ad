"""Bring an assignment's settings into line with its solution, for `new` and `verify --rewrite`."""

from __future__ import annotations

from grader.authoring.mutants import all_exact, judge_bug, make_bugs
from grader.model.assignment import Assignment, Bug, Call, Function
from grader.packs import author_for
from grader.run.runner import Runner
from grader.run.solution import recorded
from grader.source.program import solution_of


def with_prompts(assignment: Assignment) -> Assignment:
    prompts = filter(str.strip, solution_of(assignment).prompts)
    return assignment.setting(output={"prompts": list(dict.fromkeys(prompts))})


def is_caught(bug: Bug, assignment: Assignment, runner: Runner) -> bool:
    judged = judge_bug(assignment, bug, assignment.function(bug.function).checks, runner)
    return not all_exact(judged) and any(one.seen.returned for one in judged)


def with_bugs(assignment: Assignment, before: Assignment, runner: Runner) -> Assignment:
    """A function with new calls keeps only the bugs that they catch, or else gets mutants."""
    old_calls = [function.calls for function in before.functions]
    changed = {f.name: f.calls not in old_calls for f in assignment.functions}
    bugs = [bug for bug in assignment.bugs if bug.function in changed]
    bugs = [bug for bug in bugs if not changed[bug.function] or is_caught(bug, assignment, runner)]
    covered = {bug.function for bug in bugs}
    bare = [f for f in assignment.functions if changed[f.name] and f.name not in covered]
    return assignment._replace(bugs=bugs + make_bugs(assignment, bare, runner))


def sharing(functions: list[Function], points: float) -> list[Function]:
    return [function._replace(points=points / len(functions)) for function in functions]


def follow(
    before: Assignment, seed: int, runner: Runner, asserted: list[Function] | None = None
) -> Assignment:
    """With a new solution, `asserted` holds the functions that the instructor's asserts call."""
    solution = solution_of(before)
    wanted = {function.name for function in (before.functions if asserted is None else asserted)}
    assignment = author_for(with_prompts(before), runner).followed(wanted, seed)
    functions = assignment.functions
    if asserted is not None:
        functions = [f for f in functions if f.name in solution.functions] or asserted
    homes = {name: home.name for name, home in solution.homes.items() if home is not solution.main}
    functions = [function._replace(file=homes.get(function.name, "")) for function in functions]
    functions = [recorded(assignment, function, runner) for function in functions]
    files = list(dict.fromkeys([*assignment.files, *(f.file for f in functions if f.file)]))
    functions = sharing(functions, before.points["functions"])
    assignment = assignment._replace(functions=functions, files=files)
    return with_bugs(assignment, before, runner) if before.tests.bug_points else assignment


def with_fresh_calls(
    assignment: Assignment, seed: int, kept: dict[str, list[Call]], runner: Runner
) -> Assignment:
    """Where the pack can make new hidden calls, they replace the old, but for those in `kept`."""
    author, functions = author_for(assignment, runner), []
    for function in assignment.functions:
        if fresh := author.fresh_calls(function, seed):
            public = [call for call in function.calls if not call.hidden]
            own = [call for call in kept.get(function.name, []) if call not in fresh]
            function = function._replace(calls=[*public, *own, *fresh])
        functions.append(function)
    return assignment._replace(functions=functions)
