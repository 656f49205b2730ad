import pytest

from grader.course.tables import read_number


@pytest.mark.parametrize(
    ("text", "number"), [("1,000.00", 1000), ("1.000,50", 1000.5), ("1,000", None)]
)
def test_a_number_may_have_its_thousands_marked(text, number):
    assert read_number(text) == number
