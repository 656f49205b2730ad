import pytest

from grader.authoring.folder import load

from support.courses import CASES, set_from
from support.helpers import codes, files_under, grade


@pytest.mark.slow
def test_students_tests_are_graded_only_when_asked_for_and_never_for_a_bug(tmp_path):
    case = CASES / "grades/own-tests"
    assert not load(str(set_from(case / "solution", tmp_path / "plain"))).has_tests
    folder = set_from(case / "solution", tmp_path, "--student-tests")
    result = grade(files_under(case / "student"), folder)
    assert result["groups"]["tests"] == {"score": 15, "max_score": 15}
    assert "changed-argument" in codes(result)
