from support.drafts import graded_draft, in_check_pyz
from support.helpers import codes


def test_check_pyz_names_the_students_own_failing_assert():
    [found] = graded_draft("own-assert-fails", in_check_pyz())["findings"]
    assert (found["code"], found["file"], found["line"]) == ("wrong-test", "wstests.py", 7)


def test_a_wrong_assert_carries_the_points_that_it_loses():
    result = graded_draft("own-assert-fails")
    assert codes(result) == ["wrong-test", "weak-tests"] and result["findings"][0]["points"] > 0
