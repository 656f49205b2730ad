"""The part of an assignment that students may have. It holds no solution and nothing hidden."""

from grader.grading.model.assignment import Assignment, Checking, Function
from grader.grading.model.errors import GraderError
from grader.grading.model.result import rounded
from grader.grading.run.packages import libraries_of
from grader.grading.source.program import sets_a_seed
from grader.grading.suite.cutting import shown_part
from grader.grading.text import counted, listed


def public_function(function: Function) -> Function:
    calls = [call for call in function.calls if not call.hidden]
    tests = [t._replace(points=function.worth(t)) for t in function.tests if not t.hidden]
    points = sum(function.worth(check) for check in function.checks if not check.hidden)
    return function._replace(calls=calls, tests=tests, points=points)


def left_to_server(assignment: Assignment, points: float) -> str:
    hidden = {
        "hidden case": sum(case.hidden for case in assignment.cases),
        "hidden call": sum(call.hidden for call in assignment.graded_calls),
        "hidden test": sum(test.hidden for test in assignment.graded_tests),
    }
    rest = [counted(count, name) for name, count in hidden.items() if count]
    if assignment.bugs:
        rest.append("whether your asserts are right and catch our bugs")
    return f"Only the server grades the other {points} points: {listed(rest)}." if rest else ""


def shown_checks(assignment: Assignment) -> Assignment:
    """Return the assignment without its hidden checks, and with its tests cut down to the rest."""
    return shown_part(assignment)._replace(
        cases=[case for case in assignment.cases if not case.hidden],
        functions=[public_function(function) for function in assignment.functions],
        checking=Checking(definitions_only=assignment.checking.definitions_only),
    )


def public_part(assignment: Assignment) -> Assignment:
    """Return what check.pyz grades. Each check keeps the points that it has on the server."""
    public = shown_checks(assignment)
    pairs = zip(public.functions, assignment.functions)
    bare = [own for own, whole in pairs if whole.calls and not own.checks]
    if (assignment.cases and not public.cases) or bare:
        raise GraderError("a handout needs a public case, and a public call for each function")
    share, output = len(public.cases) / (len(assignment.cases) or 1), assignment.output._asdict()
    scaled = {key: output[key] * share for key in ("answer_points", "exact_points")}
    public = public._replace(
        bugs=[],
        solution="",
        modules={},
        given=assignment.data(hidden=False),
        hidden_data=[],
        own_seed=sets_a_seed(assignment),
        libraries=libraries_of(assignment),
    )
    names = {*(case.name for case in public.cases), *(test.id for test in public.graded_tests)}
    limits = {name: own for name, own in assignment.limits.checks.items() if name in names}
    public = public.setting(output=scaled, tests={"bug_points": 0}, limits={"checks": limits})
    points = rounded(assignment.max_score - public.max_score)
    return public._replace(server_only=left_to_server(assignment, points))
