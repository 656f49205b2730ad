"""What may be unfair about a sound assignment. Students should be told all that is graded."""

import ast
from collections.abc import Iterator
from textwrap import wrap

from grader.authoring.handout.outlines import is_abstract
from grader.authoring.summary import some
from grader.authoring.tests.attribution import PROGRAM
from grader.grading.hidden_data import words_of_checks
from grader.grading.model.assignment import Assignment, Function
from grader.grading.packs import pack_for
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.solution import solution_runner
from grader.grading.runner import Runner
from grader.grading.score.compare import judge
from grader.grading.score.traces import traces_of
from grader.grading.source.parsing import Source, called_name, name_of, strings_in
from grader.grading.source.program import Program, solution_of, supplied_names
from grader.grading.suite.cutting import shown_part
from grader.grading.text import clip, counted, listed

SHORTEST_LINE = 4
OTHER_SEEDS = (1, 2, 3)
CHOICES = """\
A program that uses `random` in another right way loses those points. You can:
- keep them: the handout names the calls to make, and you should say in what order;
- make the draws in a module that you supply, with `new --given`; or
- test only what holds for any draw, such as `1 <= roll() <= 6`."""


def unexercised(assignment: Assignment, runner: Runner) -> list[str]:
    runs = solution_runner(assignment, runner)
    solution = runs.program
    if any(
        "subprocess" in text for text in [*assignment.suites.values(), *assignment.helpers.values()]
    ):
        return []  # We cannot follow a test into another process.
    reached = {name for trace in traces_of(runs, assignment.checks) for name in trace.entered}
    reached |= supplied_names(assignment)
    return [
        n for n, node in solution.routines.items() if n not in reached and not is_abstract(node)
    ]


def seed_dependent(assignment: Assignment, runner: Runner) -> list[str]:
    """Return the checks that the solution itself fails when the dice fall otherwise."""
    solution, failed = solution_of(assignment), dict[str, None]()
    for seed in OTHER_SEEDS if solution.may_use_chance else ():
        runs = ProgramRunner(runner, solution)
        runs.other_seed = seed
        judged = judge(pack_for(assignment), runs, assignment.checks).judged
        failed |= {one.check.name: None for one in judged if not one.verdict.same}
    return list(failed)


def random_calls(solution: Program) -> list[str]:
    import random

    calls = (call for part in solution.parts for call in part.calls)
    own = (
        call for call in calls if ast.unparse(call.func).removeprefix("random.") in random.__all__
    )
    return list(dict.fromkeys(f"random.{called_name(call)}" for call in own))


def fixed_texts(solution: Program) -> Iterator[str]:
    """Yield each piece of fixed text that the solution prints, writes, returns or raises."""
    for node in (node for part in solution.parts for node in part.nodes):
        if isinstance(node, (ast.Return, ast.Raise)) or called_name(node) in (
            "print",
            "write",
            "exit",
        ):
            lines = (
                line.strip() for text in strings_in(ast.walk(node)) for line in text.split("\n")
            )
            yield from (line for line in lines if len(line) >= SHORTEST_LINE)


def raised(solution: Program) -> Iterator[str]:
    for node in (node for part in solution.parts for node in part.nodes):
        if isinstance(node, ast.Raise) and node.exc:
            yield called_name(node.exc) or name_of(node.exc)


def is_spread(call: ast.Call) -> bool:
    starred = any(isinstance(argument, ast.Starred) for argument in call.args)
    return starred or any(keyword.arg is None for keyword in call.keywords)


def defaults_used(function: Function, solution: Program, steps: str) -> set[str]:
    """Return the parameters that some call in these steps leaves to their defaults."""
    node, used = solution.routines.get(function.name), set[str]()
    if node is None:
        return used
    in_order = [
        p.arg for p in node.args.posonlyargs + node.args.args if p.arg not in ("self", "cls")
    ]
    optional = set(in_order[len(in_order) - len(node.args.defaults) :])
    optional |= {p.arg for p, value in zip(node.args.kwonlyargs, node.args.kw_defaults) if value}
    for call in Source("steps", steps.encode()).nodes if optional else ():
        own = called_name(call) == function.name.removesuffix(".__init__").rpartition(".")[2]
        if own and isinstance(call, ast.Call) and not is_spread(call):
            used |= optional - {*in_order[: len(call.args)], *(k.arg for k in call.keywords)}
    return used


def only_hidden(assignment: Assignment, handout: str) -> Iterator[str]:
    solution, suites = solution_of(assignment), shown_part(assignment).suites
    shown_calls = [call.code for call in assignment.graded_calls if not call.hidden]
    shown_steps = "\n".join([*suites.values(), *shown_calls])
    hidden_steps = "\n".join(check.code for check in assignment.checks if check.hidden)
    files = [
        (case.hidden, data.decode(errors="replace"))
        for case in assignment.cases
        for data in case.written.values()
    ]
    told = [handout, shown_steps, words_of_checks(assignment, False), *assignment.output.prompts]
    told += [function.about for function in assignment.functions]
    shown = "\n".join(told + [text for hidden, text in files if not hidden])
    graded = "\n".join(
        [words_of_checks(assignment, True), *(text for hidden, text in files if hidden)]
    )
    for text in dict.fromkeys(fixed_texts(solution)):
        if text in graded and text not in shown:
            yield f'the text "{clip(text)}"'
    for error in dict.fromkeys(raised(solution)):
        if error and error in hidden_steps and error not in shown:
            yield f"that {error} is raised"
    for function in assignment.functions:
        hidden = defaults_used(function, solution, hidden_steps)
        for name in sorted(hidden - defaults_used(function, solution, shown_steps)):
            yield f"the default of `{name}` in {function.name}"


def undescribed(assignment: Assignment, handout: str) -> list[str]:
    """A special method needs no words of its own, nor does one that the handout speaks of."""
    names = [f.name for f in assignment.functions if f.checks and not f.about and f.name != PROGRAM]
    bare = {name: name.rpartition(".")[2] for name in names}
    return [name for name in names if not bare[name].startswith("__") and bare[name] not in handout]


def cautions(assignment: Assignment, handout: str, runner: Runner) -> Iterator[str]:
    if names := unexercised(assignment, runner):
        yield f"nothing exercises {listed(names)}: students need not write it, and it earns nothing"
    if names := undescribed(assignment, handout):
        yield f"students get no description of {some(names)}: add a docstring, or an `about`"
    if facts := list(only_hidden(assignment, handout)):
        advice = "say so in the handout, or show one of those checks"
        yield "\n".join(
            [
                f"only hidden checks show the following, so {advice}:",
                *(f"- {fact}" for fact in facts),
            ]
        )
    answers = {repr((case.expected, case.written, case.status)) for case in assignment.cases}
    if len(answers) == 1 and assignment.cases[1:]:
        yield "every case has the same answer, so a program that only prints it passes them all"
    if names := seed_dependent(assignment, runner):
        depend = f"the seed of `random` decides {counted(len(names), 'check')}: {some(names)}."
        yield "\n".join([*wrap(depend, 90), CHOICES])
