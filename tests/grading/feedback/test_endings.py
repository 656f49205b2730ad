from support.helpers import grade
from support.mean_lab import MEAN
from support.mistakes import edited
from support.report_cases import report_on


def test_a_crash_shows_the_values_on_its_line_and_no_advice(tmp_path):
    mean, spread = report_on("hides-a-builtin", tmp_path)["findings"]
    assert mean["example"].endswith("where sum is 0 and marks is [2, 4]")
    assert "max has no value yet" in spread["example"]
    assert mean["advice"] == spread["advice"] == ""


def test_a_crash_is_shown_as_well_as_its_cause(mean):
    [found] = grade({"lab.py": edited(MEAN, ("len(xs)", "0"))}, mean, search=True)["findings"]
    assert found["line"] == 2
    assert "the crash itself comes on line 3" in found["example"]


def test_an_unset_variable_is_named_on_its_own_line_however_long_the_function_has_run(mean):
    program = "def mean(xs):\n    for n in range(50):\n        rest = 0\n    total = 0\n"
    program += "    count += 1\n"
    [found] = grade({"lab.py": program}, mean)["findings"]
    assert (found["code"], found["line"]) == ("crash", 5)
