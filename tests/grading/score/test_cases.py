"""Credit, from outputs that are written out here. Nothing is run."""

import pytest

from grader.grading.model.assignment import Output
from grader.grading.model.check import Case, Observation
from grader.grading.score.cases import judge_answers
from grader.grading.score.outputs import with_answers
from grader.grading.source.program import Program

from support.helpers import built_in

SOLUTION = 'n = int(input())\nprint("For", n)\nprint("Square:", n * n)\nprint("Cube:", n**3)\n'
RIGHT = "For {n}\nSquare: {square}\nCube: {cube}\n"


def output(form, n):
    return form.format(n=n, square=n * n, cube=n**3, wrong=n * n + 1)


def credits(form):
    """The program's literals are the words of `form`."""
    cases = [Case(str(n), f"{n}\n", output(RIGHT, n), False) for n in (3, 5, 12)]
    lab = built_in("wordsearch")._replace(puzzle="", program="lab.py", functions=[])
    lab = with_answers(lab._replace(solution=SOLUTION, cases=cases, output=Output(80, 20)))
    program = Program(lab, {"lab.py": f"print(f{form!r})".encode()})
    ran = [(case, Observation(output(form, int(case.name)))) for case in lab.cases]
    return {verdict.credit for verdict in judge_answers(ran, program)}


@pytest.mark.parametrize(
    ("form", "credit"),
    [
        (RIGHT, 1),
        ("Squared it is {square}\nCubed it is {cube}\n", 1),
        ("Cube: {cube}\nSquare: {square}\n", 1),
        ("debugging {wrong}\n" + RIGHT, 1),
        ("For {n}\nSquare: {square}.0\nCube: {cube}\n", 1),
        ("For {n}\nSquare: {wrong}\nCube: {cube}\n", 0.5),
        ("For {n}\nSquare: {square}\n", 0.5),
        ("For {n}\nSquare: -{square}\nCube: {cube}\n", 0.5),
        ("For {n}\nSquare: {cube}\nCube: {square}\n", 0),
        ("For {n}\nSquare:\nCube:\n", 0),
    ],
)
def test_a_case_earns_its_share_of_right_answers(form, credit):
    assert credits(form) == {credit}
