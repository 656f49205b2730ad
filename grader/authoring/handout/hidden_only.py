"""What only hidden checks show. The handout says it, so that nobody has to guess."""

import ast
from collections.abc import Iterator

from grader.authoring.handout.markdown import span
from grader.authoring.handout.starter import literal
from grader.grading.model.assignment import Assignment, Function
from grader.grading.source.parsing import called_name, name_of, parameters_in, strings_in
from grader.grading.source.program import Program, solution_of
from grader.grading.source.source import Source
from grader.grading.suite.cutting import shown_part

SHORTEST_LINE = 4
SAYING = ("print", "write", "exit")


def fixed_texts(solution: Program) -> Iterator[str]:
    """Yield each piece of fixed text that the solution prints, writes, returns or raises."""
    for node in (node for part in solution.parts for node in part.nodes):
        if isinstance(node, (ast.Return, ast.Raise)) or called_name(node) in SAYING:
            lines = "\n".join(strings_in(ast.walk(node))).split("\n")
            yield from (line for line in lines if len(line.strip()) >= SHORTEST_LINE)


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
    in_order = parameters_in(node.args.posonlyargs + node.args.args)
    in_order = [name for name in in_order if name not in ("self", "cls")]
    optional = set(in_order[len(in_order) - len(node.args.defaults) :])
    optional |= {p.arg for p, value in zip(node.args.kwonlyargs, node.args.kw_defaults) if value}
    for call in Source("steps", steps.encode()).nodes if optional else ():
        own = called_name(call) == function.name.removesuffix(".__init__").rpartition(".")[2]
        if own and isinstance(call, ast.Call) and not is_spread(call):
            used |= optional - {*in_order[: len(call.args)], *(k.arg for k in call.keywords)}
    return used


def words_with_files(assignment: Assignment, hidden: bool) -> str:
    """Return the text of those checks, and of the files that they expect to be written."""
    cases = [case for case in assignment.cases if case.hidden == hidden]
    texts = [" ".join([*case.argv, case.input, case.expected, case.errors]) for case in cases]
    texts += [data.decode(errors="replace") for case in cases for data in case.written.values()]
    return "\n".join(texts + [check.code for check in assignment.checks if check.hidden == hidden])


def only_hidden(assignment: Assignment, handout: str) -> Iterator[str]:
    solution, suites = solution_of(assignment), shown_part(assignment).suites
    shown_calls = [call.code for call in assignment.graded_calls if not call.hidden]
    shown_steps = "\n".join([*suites.values(), *shown_calls])
    hidden_steps = "\n".join(check.code for check in assignment.checks if check.hidden)
    told = [handout, shown_steps, *assignment.output.prompts]
    told += [function.about for function in assignment.functions]
    shown = "\n".join([*told, words_with_files(assignment, hidden=False)])
    graded = words_with_files(assignment, hidden=True)
    for text in dict.fromkeys(fixed_texts(solution)):
        if text.strip() in graded and text not in shown:
            yield f"the text {span(text if text == text.strip() else literal(text))}"
    for error in dict.fromkeys(raised(solution)):
        if error and error in hidden_steps and error not in shown:
            yield f"a raised `{error}`"
    for function in assignment.functions:
        hidden = defaults_used(function, solution, hidden_steps)
        for name in sorted(hidden - defaults_used(function, solution, shown_steps)):
            yield f"the default of `{name}` in `{function.name}`"
