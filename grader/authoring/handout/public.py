"""The part of an assignment that students may have. It holds no solution and nothing hidden."""

import ast
import re

from grader.grading.model.assignment import Assignment, Checking, Function
from grader.grading.model.errors import GraderError
from grader.grading.model.result import rounded
from grader.grading.source.parsing import is_docstring, strings_in, walk
from grader.grading.source.program import solution_of
from grader.grading.source.suite import suite_of
from grader.grading.text import counted, listed


def public_function(function: Function) -> Function:
    calls = [call for call in function.calls if not call.hidden]
    tests = [test for test in function.tests if not test.hidden]
    return function._replace(
        calls=calls, tests=tests, inferred=None, points=function.share * (len(calls) + len(tests))
    )


def public_suites(assignment: Assignment) -> tuple[dict[str, str], dict[str, str]]:
    """Return the files of tests and their helpers, cut down to what the shown tests need."""
    suites, kept = {}, {name: set[tuple[int, str]]() for name in assignment.helpers}
    for file in assignment.suites:
        if shown := [test.name for test in assignment.tests_of(file) if not test.hidden]:
            for name, tree in suite_of(assignment, file).written.select(shown, cut=True).items():
                if name == file:
                    suites[file] = ast.unparse(tree)
                else:
                    kept[name] |= {(top.lineno, ast.unparse(top)) for top in tree.body}
    return suites, {name: "\n".join(text for _, text in sorted(own)) for name, own in kept.items()}


def words_of_checks(assignment: Assignment, hidden: bool) -> str:
    cases = [case for case in assignment.cases if case.hidden == hidden]
    texts = [" ".join([*case.argv, case.input, case.expected]) for case in cases]
    texts += [check.steps for check in assignment.checks if check.hidden == hidden]
    return "\n".join(texts)


def public_data(assignment: Assignment, shown_tests: str) -> dict[str, bytes]:
    """Leave out each file that only hidden checks name, and any in a folder called hidden."""
    working = walk((part.tree for part in solution_of(assignment).parts), is_docstring)
    code = strings_in(working)
    code += [
        assignment.given[f"{name}.py"].decode(errors="replace") for name in assignment.given_modules
    ]
    shown = "\n".join([*code, shown_tests, words_of_checks(assignment, False)])
    hidden = "\n".join([*assignment.suites.values(), words_of_checks(assignment, True)])

    def is_public(path: str) -> bool:
        *folders, name = path.split("/")
        named = re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\w-])")
        return bool(named.search(shown)) or not ("hidden" in folders or named.search(hidden))

    return {name: content for name, content in assignment.given.items() if is_public(name)}


def left_to_server(assignment: Assignment, points: float) -> str:
    checks = [check for check in assignment.checks if check.hidden]
    hidden = {
        "hidden case": sum(not check.steps for check in checks),
        "hidden call": sum(bool(check.steps) and not check.test for check in checks),
        "hidden test": sum(bool(check.test) for check in checks),
    }
    rest = [counted(count, name) for name, count in hidden.items() if count]
    if assignment.bugs:
        rest.append("whether your asserts are right and catch our bugs")
    return f"Only the server grades the other {points} points: {listed(rest)}." if rest else ""


def public_part(assignment: Assignment) -> Assignment:
    """Return what check.pyz grades. Each check keeps the points that it has on the server."""
    cases = [case for case in assignment.cases if not case.hidden]
    functions = [public_function(function) for function in assignment.functions]
    bare = [f for f, whole in zip(functions, assignment.functions) if whole.calls and not f.checks]
    if (assignment.cases and not cases) or bare:
        raise GraderError("a handout needs a public case, and a public call for each function")
    share, output = len(cases) / (len(assignment.cases) or 1), assignment.output._asdict()
    scaled = {key: output[key] * share for key in ("answer_points", "exact_points")}
    suites, helpers = public_suites(assignment)
    checking = assignment.checking
    public = assignment._replace(
        cases=cases,
        functions=functions,
        bugs=[],
        solution="",
        modules={},
        suites=suites,
        helpers=helpers,
        given=public_data(assignment, "\n".join([*suites.values(), *helpers.values()])),
        checking=Checking(checking.fresh_calls, definitions_only=checking.definitions_only),
    ).setting(output=scaled | {"inferred": None}, tests={"bug_points": 0})
    points = rounded(assignment.max_score - public.max_score)
    return public._replace(server_only=left_to_server(assignment, points))
