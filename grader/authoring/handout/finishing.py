"""Finish the starter as a right student would, with the bodies of the solution's functions."""

import ast

from grader.grading.model.assignment import Assignment
from grader.grading.source.files import Files
from grader.grading.source.instrument import is_future
from grader.grading.source.parsing import bound_names, names_in
from grader.grading.source.program import solution_of
from grader.grading.source.source import Source
from grader.grading.suite.files import DEFINITIONS, FUNCTIONS, IMPORTS


def parameters(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.arg]:
    return [node for node in ast.walk(function.args) if isinstance(node, ast.arg)]


def filled(ours: ast.stmt, begun: list[ast.stmt]) -> ast.stmt:
    """Give a function of the solution's the parameters that the starter has for it."""
    name = getattr(ours, "name", "")
    same = [top for top in begun if type(top) is type(ours) and getattr(top, "name", None) == name]
    if isinstance(ours, ast.ClassDef) and same:
        ours.body = [filled(member, getattr(same[0], "body", [])) for member in ours.body]
    elif isinstance(ours, FUNCTIONS) and len(same) == 1 and isinstance(same[0], FUNCTIONS):
        for parameter, own in zip(parameters(same[0]), parameters(ours)):
            parameter.arg = own.arg
        ours.args.args = same[0].args.args
    return ours


def finished_file(
    solution: Source, begun: list[ast.stmt], needed: set[str], graded: set[str]
) -> list[ast.stmt]:
    """A student writes what the handout asks for and what that needs, and nothing else."""
    body = ast.parse(solution.text).body
    assignments = [top for top in begun if isinstance(top, ast.Assign)]
    constants = {name: top for top in assignments for name in bound_names([top])}
    steps = list(filter(is_future, body))
    for top in begun:
        only_in_starter = solution.top_names.isdisjoint(bound_names([top]))
        if only_in_starter and isinstance(top, (*IMPORTS, *DEFINITIONS)):
            steps.append(top)
    for top in body:
        name = next(bound_names([top]), "")
        if isinstance(top, ast.Assign) and name.isupper() and name not in graded:
            steps.append(constants.pop(name, top))
        elif not isinstance(top, DEFINITIONS) or name in {*needed, *bound_names(begun)}:
            steps.append(filled(top, begun))
    return steps


def finished(assignment: Assignment, starter: Files) -> Files:
    parts, files = solution_of(assignment).parts, assignment.solution_files
    needed = {function.name for function in assignment.functions}
    graded = {function.name for function in assignment.functions if function.checks}
    for part in parts:
        needed |= names_in(part.nodes) | {n.name for n in part.nodes if isinstance(n, ast.alias)}
    for part in (part for part in parts if part.name in starter):
        begun = Source(part.name, starter[part.name]).tree.body
        body = finished_file(part, begun, needed, graded)
        files[part.name] = ast.unparse(ast.Module(body, [])).encode()
    return files
