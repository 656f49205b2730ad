import shutil

import pytest

from grader.authoring.folder import load

from support.helpers import ROOT, change, new
from support.secrets_kept import DOUBLE, from_case, handout, hidden_in, rewrite, text_of


@pytest.mark.slow
def test_the_runners_visibility_is_the_default_even_for_a_later_test(tmp_path):
    lab, _ = from_case("runner-visibility", tmp_path)
    with (lab / "checks/tests/test_lab.py").open("a") as file:
        file.write("    @weight(1)\n    def test_more(self):\n        assert double(50) == 100\n")
    rewrite(lab)
    marks = [(t.hidden, t.gradescope["visibility"]) for t in load(str(lab)).graded_tests]
    assert sorted(marks) == [(False, "visible"), *[(True, "after_published")] * 3]
    assert "4321" not in text_of(handout(lab)[0])


FIRST, SECOND = "    assert cube(2) == 8\n", "    assert cube(17) == 4913\n"


THIRD = "    assert cube(3) == 27\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (THIRD + FIRST + SECOND, ["cube(3)", "cube(2)"]),
        (SECOND + FIRST, ["cube(2)"]),
        (SECOND, []),
        (THIRD + FIRST + SECOND.replace("4913", "17**3"), ["cube(2)"]),
        (FIRST + "def test_big():\n" + SECOND, ["test_cube"]),
        ("    n = 0\n" + FIRST + SECOND, []),
    ],
    ids=["inserted", "swapped", "deleted", "edited too", "moved", "no longer a list"],
)
def test_a_hidden_mark_follows_its_assert(body, shown, tmp_path):
    lab, _ = from_case("inserted-assert", tmp_path)
    change(lab / "checks/test_lab.py", FIRST + SECOND, body)
    assert "Make the two zips again" in rewrite(lab)
    tests = load(str(lab)).graded_tests
    assert "cube(17)" not in "".join(test.code for test in tests if not test.hidden)
    assert {test.title for test in tests if not test.hidden} <= set(shown)
    assert ("cube(2)" in shown) <= any(t.title == "cube(2)" and not t.hidden for t in tests)
    assert "Make the two zips again" not in rewrite(lab)


@pytest.mark.slow
def test_a_hidden_test_that_failed_for_a_while_comes_back_hidden(tmp_path):
    tests = "def test_a():\n    assert dbl(2) == 4\ndef test_b():\n    assert dbl(17) == 34\n"
    new(tmp_path / "lab", {"m.py": DOUBLE, "test_m.py": tests})
    file = tmp_path / "lab/checks/test_m.py"
    file.write_text("def test_b():\n    assert dbl(17) == 35\n")
    rewrite(tmp_path / "lab")
    change(file, "35", "34")
    rewrite(tmp_path / "lab")
    assert hidden_in(tmp_path / "lab") == ["def test_b():\n    assert dbl(17) == 34"]


def test_an_edit_to_a_stored_lab_shows_nothing_that_was_hidden(tmp_path):
    lab = shutil.copytree(ROOT / "tests/stored/8c68cdd/inserted-assert", tmp_path / "lab")
    change(lab / "checks/test_lab.py", FIRST, THIRD + FIRST)
    assert "a hidden test may have become them" in rewrite(lab)
    assert "assert cube(17) == 4913" in hidden_in(lab)
