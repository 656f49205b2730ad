"""Bring an assignment's settings into line with its solution, for `new` and `verify --rewrite`."""

from __future__ import annotations

from grader.authoring.mutants import all_exact, judge_bug, make_bugs
from grader.authoring.toml_editing import toml, with_functions, with_keys, with_tables
from grader.model.assignment import Assignment, Bug, Call, Function, Rules
from grader.packs import author_for
from grader.run.runner import Runner
from grader.run.solution import recorded
from grader.score.rules import find_breaches
from grader.source.program import Program, solution_of

MAKES_A_LIST = {"split", "list", "splitlines", "readlines", "sorted"}
VERSION_HEAD = (
    "[version]  # learnt from the solution by `new` and `verify --rewrite`; correct it if need be\n"
)


def prompts_of(solution: Program) -> list[str]:
    return list(dict.fromkeys(filter(str.strip, solution.prompts)))


def rules_kept(rules: Rules, solution: Program) -> Rules:
    """Drop each rule that the solution breaks. A version with lists has none of the string bans."""
    breaches = find_breaches(rules, solution, never_called=False)
    called = {use.name for use in breaches.uses if use.rule == "calls"}
    imported = sorted({use.name for use in breaches.uses if use.rule == "imports"})
    rules = rules._replace(
        banned=[ban for ban in rules.banned if ban not in breaches.rules],
        banned_calls=[name for name in rules.banned_calls if name not in called],
        allowed_imports=[*rules.allowed_imports, *imported],
        main_guard=rules.main_guard and not breaches.guard,
    )
    return (
        rules._replace(banned=[], banned_calls=[])
        if "lists" in breaches.rules or called & MAKES_A_LIST
        else rules
    )


def is_caught(bug: Bug, assignment: Assignment, runner: Runner) -> bool:
    judged = judge_bug(assignment, bug, assignment.function(bug.function).checks, runner)
    return not all_exact(judged) and any(one.seen.returned for one in judged)


def with_bugs(assignment: Assignment, before: Assignment, runner: Runner) -> Assignment:
    """A function with new calls keeps only the bugs that they catch, or else gets mutants."""
    changed = [
        f for f in assignment.functions if f.calls not in [old.calls for old in before.functions]
    ]
    names = {function.name for function in assignment.functions}
    bugs = [
        bug
        for bug in assignment.bugs
        if bug.function in names
        and (bug.function not in {f.name for f in changed} or is_caught(bug, assignment, runner))
    ]
    bare = [function for function in changed if function.name not in {bug.function for bug in bugs}]
    return assignment._replace(bugs=bugs + make_bugs(assignment, bare, runner))


def sharing(functions: list[Function], points: float) -> list[Function]:
    return [function._replace(points=points / len(functions)) for function in functions]


def follow(
    before: Assignment, seed: int, runner: Runner, asserted: list[Function] | None = None
) -> Assignment:
    """With a new solution, `asserted` holds the functions that the instructor's asserts call."""
    solution = solution_of(before)
    assignment = before._replace(output=before.output._replace(prompts=prompts_of(solution)))
    if (
        before.puzzle
    ):  # Otherwise the bans are the instructor's own, and the solution must keep them.
        assignment = assignment._replace(rules=rules_kept(before.rules, solution))
    wanted = {function.name for function in (before.functions if asserted is None else asserted)}
    assignment = author_for(assignment, runner).followed(wanted, seed)
    functions = assignment.functions
    if asserted is not None:
        functions = [
            function for function in functions if function.name in solution.functions
        ] or asserted
    homes = {name: home.name for name, home in solution.homes.items() if home is not solution.main}
    functions = [
        recorded(assignment, f._replace(file=homes.get(f.name, "")), runner) for f in functions
    ]
    files = list(dict.fromkeys([*assignment.files, *(f.file for f in functions if f.file)]))
    assignment = assignment._replace(
        functions=sharing(functions, before.points["functions"]), files=files
    )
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


def updated_settings(text: str, before: Assignment, after: Assignment) -> str:
    """Change only what differs, so that the rest stays as the instructor wrote it."""
    for key in ("program", "files"):
        if getattr(after, key) != getattr(before, key):
            text = with_keys(text, "", **{key: getattr(after, key)})
    for table in ("output", "tests", "rules"):
        old, new = getattr(before, table)._asdict(), getattr(after, table)._asdict()
        if changes := {key: value for key, value in new.items() if value != old[key]}:
            text = with_keys(text, table, **changes)
    if after.version != before.version:
        lines = "".join(f"{key} = {toml(value)}\n" for key, value in after.version.items())
        text = with_tables(text, "version", VERSION_HEAD + lines)
    return with_functions(text, after) if after.functions != before.functions else text
