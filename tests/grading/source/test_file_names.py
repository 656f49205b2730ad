import pytest

from grader.grading.source.file_names import says_test

from support.grade_cases import SIGNED_NUMBERS
from support.helpers import grade, new
from support.mean_lab import small_lab


def test_a_helper_with_its_ending_twice_is_found_and_our_folder_is_never_shown(tmp_path):
    files = {"lab.py": "from shapes import area\nprint(area(int(input())))\n"}
    helper = "def area(n):\n    return n * n\n"
    new(tmp_path / "a", files | {"shapes.py": helper} | SIGNED_NUMBERS, "--program", "lab.py")
    assert grade(files | {"shapes-3.py.py": helper}, tmp_path / "a")["score"] == 100
    result = grade(files | {"shapes.py": "size = 1\n"}, tmp_path / "a")
    assert "from 'shapes' (shapes.py)" in result["findings"][0]["example"]


def test_a_program_called_greatest_is_no_file_of_tests(tmp_path):
    assert (
        grade(
            {"greatest-1.py": "print(1)"}, small_lab(tmp_path, "print(1)", "", name="greatest.py")
        )["score"]
        == 100
    )


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("WSTests.py", True),
        ("formula_test.py", True),
        ("contest.py", False),
        ("lab_latest.py", False),
    ],
)
def test_a_name_says_test_unless_that_is_part_of_a_word(name, says):
    assert says_test(name) == says
