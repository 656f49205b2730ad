import re

import pytest

from grader.authoring.settings import read_settings
from grader.authoring.tables import read_toml
from grader.grading.model.errors import GraderError

from support.helpers import ROOT, change, check, refusal, submission, write
from support.mistakes import edited


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("answer_points", "anwser_points", "output.anwser_points"),
        ("exact_points = 10", "exact_points = -1", "output.exact_points"),
        ("exact_points = 10", "exact_points = true", "output.exact_points"),
        ("cpu_seconds = 0.25", "cpu_seconds = nan", "limits.cpu_seconds"),
        ('"tuples"', '"sets"', "rules.banned"),
        ('visibility = "visible"', 'visibility = "later"', "gradescope.visibility"),
        ('args = ["ALONE", 0]', 'args = ["ALONE"]', "functions.parse_word.calls[4].args"),
        ('program = "wordsearch.py"', 'program = "../x.py"', "program"),
        ("format = 1", "format = 2", "format"),
        ("format = 1", "", "format is missing"),
        ("[limits]", "[limit]", "limit is not a setting"),
        ("[limits]", "[limits", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, old, new, named):
    text = (ROOT / "assignments/wordsearch/assignment.toml").read_text()
    write(tmp_path, {"assignment.toml": edited(text, (old, new))})
    with pytest.raises(GraderError, match=re.escape(named)):
        read_settings(read_toml(tmp_path / "assignment.toml"))


def test_a_command_refuses_a_bad_setting_in_one_line(project2):
    change(project2 / "assignment.toml", "answer_points", "anwser_points")
    assert "output.anwser_points" in refusal("check", "wordsearch.py", "-a", project2)


def test_points_and_bans_can_be_changed(project2, tmp_path):
    change(project2 / "assignment.toml", "answer_points = 40", "answer_points = 15")
    change(project2 / "assignment.toml", ', "slices"]', "]")
    work = write(tmp_path / "work", submission(("    return backwards", "    return string[::-1]")))
    result = check(work, "-a", project2)
    assert (result["score"], result["max_score"]) == (75, 75)


def test_all_or_nothing_is_plain_diff(project2, tmp_path):
    change(project2 / "assignment.toml", "all_or_nothing = false", "all_or_nothing = true")
    result = check(write(tmp_path / "work", submission(("range(4)", "range(3)"))), "-a", project2)
    cases = [c for c in result["checks"] if c["group"] == "output"]
    assert {(c["passed"], c["score"]) for c in cases} <= {(True, 3.125), (False, 0)}
    assert not all(c["passed"] for c in cases)
