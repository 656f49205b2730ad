import pytest

from grader.grading.feedback.nudges import NUDGES

from support.helpers import edited, grade
from support.repairs import TEAMS


@pytest.mark.slow(quick=2)
@pytest.mark.parametrize(
    ("edit", "line", "kind"),
    [
        (("best = team\n", "team = best\n"), 5, "sides"),
        ((", key=lambda team: team[1]", ""), 9, "key"),
        (
            ("score in scores", "i, goals in enumerate(scores)", "score >", "scores[i] >"),
            13,
            "hides",
        ),
        (("    first = pair[0]\n", "", "= first", "= pair[0]"), 19, "lost"),
        (('    if whole == 0:\n        return "no games"\n', ""), 25, None),
    ],
)
def test_the_habits_of_beginners_are_repaired(teams, edit, line, kind):
    program = edited(TEAMS, *zip(edit[::2], edit[1::2]))
    result = grade({"lab.py": program}, teams, search=True)
    first = result["findings"][0]
    assert abs(first["line"] - line) <= 1 and first["sure"]
    assert kind is None or first["nudge"] == NUDGES[kind]
    assert grade(result["repaired"], teams)["score"] == 100


def test_a_loops_variable_that_is_used_after_the_loop_is_named(teams):
    last = """\
def leader(teams):
    most = 0
    for team in teams:
        if team[1] > most:
            most = team[1]
    return team[0]
"""
    [found] = grade({"lab.py": TEAMS + last}, teams, search=True)["findings"]
    assert (found["line"], found["sure"], found["nudge"]) == (33, True, NUDGES["last item"])
