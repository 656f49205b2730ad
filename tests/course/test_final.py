import pytest

from grader.course.final import Decisions, final_grade

from support.helpers import built_in

POLICY = {"percent_per_day": 10, "max_percent": 30}


def final(score, late=False, **decided):
    assignment = built_in("wordsearch").setting(late=POLICY)._replace(manual_points=20)
    return final_grade(assignment, score, Decisions(**decided), late)


@pytest.mark.parametrize(
    ("decided", "points"),
    [
        ({"manual": 15}, 95),
        ({"manual": 15, "adjustment": -2.5}, 92.5),
        ({"manual": 20, "adjustment": 25}, 125),
        ({"manual": 15, "days_late": 0.1}, 83),
        ({"manual": 15, "days_late": 3, "extension_days": 2}, 83),
        ({"manual": 15, "days_late": 9}, 59),
        ({"manual": 0, "adjustment": -90}, 0),
        ({"adjustment": 5, "days_late": 2, "override": 130}, 130),
        ({"manual": 15, "excused": True}, None),
    ],
)
def test_the_grade(decided, points):
    assert final(80, **decided).points == points


def test_the_sum_shows_each_term():
    assert final(80, manual=15, adjustment=-2, days_late=1).sum == (
        "Final grade: 80 from the checks + 15 graded by hand - 2 taken off by staff"
        " - 12 for 1 day late (10% of the total a day, up to 30%) = 81 / 120."
    )


def test_a_grade_that_lacks_a_number_says_which():
    assert final(80, late=True).sum == (
        "Grade so far: 80 / 120. Staff have yet to enter your manual points and days late."
    )


def test_days_that_an_extension_covers_are_no_term_of_the_sum():
    text = final(80, manual=0, days_late=2, extension_days=2).sum
    assert text.endswith("graded by hand = 80 / 120. You had an extension of 2 days.")
