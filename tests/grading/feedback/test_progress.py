import re

import pytest

from support.drafts import FEEDBACK_CASES, graded_draft, in_its_own_lab
from support.helpers import ROOT, codes, files_under, grade, wsgrade
from support.report_cases import report_on


def test_an_unwritten_function_is_one_finding_at_its_own_cost():
    result = graded_draft("unwritten-function")
    costs = {f["function"]: f["points"] for f in result["findings"] if f["code"] == "not-written"}
    assert costs == pytest.approx(
        {"reverse_string": 6.25, "transpose_string": 6.25, "find_word": 56.25}, abs=0.02
    )
    assert codes(result)[3:] == ["too-few-tests", "weak-tests"]
    report = wsgrade("check", FEEDBACK_CASES / "unwritten-function/student").stdout
    assert re.search(r"parse_word +works\n +find_word +not written yet\n", report)
    assert report.index("Next: write reverse_string") < report.index("1. ")


@pytest.mark.slow(quick=1)
@pytest.mark.parametrize("options", [[], ["--student-tests"]])
def test_a_missing_function_is_one_finding(options, tmp_path):
    found = codes(in_its_own_lab("missing-function", tmp_path, *options))
    assert [code for code in found if code != "too-few-tests"] == ["missing-function"]


@pytest.mark.slow
def test_a_function_that_an_edit_to_another_cures_is_not_called_wrong(tmp_path):
    library = ROOT / "examples/library"
    assert wsgrade("new", tmp_path / "a", "--from", library / "solution").returncode == 0
    files = files_under(library / "student")
    progress = grade(files, tmp_path / "a", search=True)["progress"]
    assert progress["Item.lend"] == "wrong"
    assert progress["on_shelf"] == "fails through another function"
    assert grade(files, tmp_path / "a", search=False)["progress"]["on_shelf"] == "wrong"


def test_each_missing_method_is_named_and_a_right_one_is_not_wrong(tmp_path):
    states = report_on("two-missing-methods", tmp_path)["progress"]
    assert list(states.values()) == ["not written yet"] * 2 + ["fails through another function"]


def test_a_function_that_breaks_a_ban_is_not_said_to_work(tmp_path):
    result = report_on("percent", tmp_path)
    assert result["progress"]["find_word"] == "passes, but has a finding"
