import shutil

import pytest

from support.grade_cases import GRADE_CASES, set_case
from support.helpers import change, check, grade, new, scores
from support.mistakes import edited
from support.output_labs import graded_case
from support.small_labs import CHANGE, SUM


@pytest.mark.parametrize(
    ("name", "theirs", "ours"),
    [
        ("coin", "randint(0, 1)", "choice(['heads', 'tails'])"),
        ("random-range", "randint(1, 9)", "randint(0, 9)"),
    ],
)
def test_another_draw_is_named_and_flagged(name, theirs, ours, tmp_path):
    result = graded_case(name, tmp_path, search=True)
    [found] = result["findings"]
    assert f"you draw {theirs}, where our solution draws {ours}" in found["example"]
    assert "fix" not in found
    assert "other random draws" in result["flags"]


def with_edit(file, *edits):
    return CHANGE | {file: edited(CHANGE[file], *edits)}


@pytest.mark.parametrize(
    ("edit", "code", "line"),
    [
        (('"cents")', '"cents ")'), "trailing-space", 10),
        (('"Paid: "', '"How much? "'), "prompt", 6),
        (('input("Price: ")', "input()"), "prompt", 5),
    ],
)
def test_a_fault_of_layout_is_named_and_keeps_most_of_the_marks(making_change, edit, code, line):
    result = grade(with_edit("change.py", edit), making_change)
    assert [(found["code"], found["line"]) for found in result["findings"]] == [(code, line)]
    assert 40 <= scores(result)["output"] < 50


@pytest.fixture(scope="module")
def numeric(tmp_path_factory):
    folder = tmp_path_factory.mktemp("numeric") / "a"
    new(folder, SUM)
    return folder


@pytest.mark.parametrize(
    ("program", "score"),
    [
        ("n = int(input())\nprint(n, n + 5)\n", 100),
        ("n = int(input())\nprint(n, '', n + 5)\n", 90),
        ("n = int(input())\nprint(n, n + 5, sep='')\n", 0),
        ("for n in range(800):\n    print(n, n + 5)\n", 0),
    ],
)
def test_output_is_credited_by_its_values(numeric, program, score):
    assert grade({"pair.py": program}, numeric)["score"] == score


def test_whitespace_can_be_ignored_as_diff_does(numeric, tmp_path):
    folder = shutil.copytree(numeric, tmp_path / "a")
    change(folder / "assignment.toml", "ignore_whitespace = false", "ignore_whitespace = true")
    result = grade({"pair.py": "n = int(input())\nprint()\nprint(' ', n, n + 5, '\\n')\n"}, folder)
    assert (result["score"], result["findings"]) == (100, [])


def test_all_or_nothing_is_plain_diff(tmp_path):
    folder = set_case("other-words", tmp_path)
    change(folder / "assignment.toml", "all_or_nothing = false", "all_or_nothing = true")
    assert check(GRADE_CASES / "other-words/student", "-a", folder)["score"] == 0
