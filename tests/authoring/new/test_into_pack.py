import pytest

from support.helpers import codes, files_in, finding, grade, new, wsgrade
from support.mistakes import edited
from support.report_cases import REPORT_CASES

OWN = files_in(REPORT_CASES / "own-functions/solution")


JOINS_DIAGONALS = """
def on_a_diagonal(rows, word):
    cells = [(r, r - d) for d in range(-9, 10) for r in range(10) if 0 <= r - d < 10]
    cells.sort(key=lambda cell: {} * (cell[0] - cell[1]) * 100 + cell[0])
    at = "".join(rows[r][c] for r, c in cells).find(word)
    return cells[at] if at >= 0 else None
"""


@pytest.fixture(scope="module")
def own_functions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own") / "a"
    new(folder, OWN, "-a", "wordsearch", "--own-functions", "--seed", 7)
    assert wsgrade("verify", "-a", folder, "--rewrite").returncode == 0
    return folder


@pytest.mark.slow
def test_students_may_design_their_own_functions(own_functions):
    files = {name: text.replace("make_rows", "rows_of") for name, text in OWN.items()}
    tests = "from funcs import *\n" + "".join(
        f"assert rows_of('{c}' * 100)[0] == '{c}' * 10\n"
        f"assert matches(['{c}' * 10], '{c}', 0, 0, 0, 1)\n"
        f"assert locate(['Z' * 10] * 10, '{c}') == '{c}: word not found'\n"
        for c in "ABC"
    )
    assert grade(files | {"funcs_tests.py": tests}, own_functions)["score"] == 100
    assert grade(files | {"funcs_tests.py": "assert 1\n"}, own_functions)["score"] == 85


def test_a_lab_may_leave_the_functions_to_students_who_then_need_one(tmp_path):
    new(
        tmp_path / "a",
        {"lab.py": "print(int(input()) * 2)\n", "a.in": "1\n", "b.in": "4\n"},
        "--own-functions",
    )
    assert wsgrade("handout", "-a", tmp_path / "a", "--out", tmp_path / "a.zip").returncode == 0
    result = grade(
        {"lab.py": "print(2 * int(input()))\n", "tests.py": "assert 1\n"}, tmp_path / "a"
    )
    assert (result["score"], result["max_score"], codes(result)) == (85, 100, ["too-few-tests"])


def test_findings_use_the_versions_own_name_for_a_direction(own_functions):
    files = OWN | {"funcs.py": edited(OWN["funcs.py"], (', ("DIAGONAL", 1, 1)', ""))}
    title = finding(grade(files, own_functions), "direction-missed")["title"]
    assert title.startswith("DIAGONAL words are never found")


@pytest.mark.parametrize("order", [1, -1])
def test_a_search_that_joins_the_diagonals_end_to_end_loses_points(order, own_functions):
    found = """    if cell := on_a_diagonal(rows, word):
        return f"{word}: (DIAGONAL) row: {cell[0]} column: {cell[1]}"
    return f"{word}: word not found"
"""
    funcs = edited(OWN["funcs.py"], ('    return f"{word}: word not found"\n', found))
    result = grade(OWN | {"funcs.py": funcs + JOINS_DIAGONALS.format(order)}, own_functions)
    assert result["groups"]["output"]["score"] < 75
