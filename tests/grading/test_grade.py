import pytest

from support.grade_cases import GRADE_CASES, set_case
from support.helpers import check


@pytest.mark.slow(quick=2)
@pytest.mark.parametrize(
    ("case", "scores"),
    [
        ("fixed-lines", [0]),
        ("other-words", [90, 90]),
        ("printed-float", [100]),
        ("windows-case", [100]),
        ("random", [100]),
        ("sleep", [100]),
        ("slower", [100]),
        ("debug-print", [100]),
        ("file-name-case", [95, 95]),
    ],
)
def test_each_case_gives_its_right_score(case, scores, tmp_path):
    folder = set_case(case, tmp_path)
    students = sorted((GRADE_CASES / case).glob("student*"))
    assert [check(student, "-a", folder)["score"] for student in students] == scores
