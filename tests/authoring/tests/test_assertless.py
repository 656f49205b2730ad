import pytest

from support.courses import CASES, FLOORED, HALVES, set_from
from support.helpers import change, files_under, grade, new
from support.mistakes import edited

SPEAKING = [
    "def test_half():\n    if half(1) != 0.5:\n        print('wrong')\n",
    "def test_half():\n    return half(1) == 0.5\n",
    "def test_half():\n    try:\n        assert half(1) == 0.5\n"
    "    except AssertionError:\n        print('no')\n",
    "def expect(a, b):\n    print('ok' if a == b else 'bad')\nexpect(half(1), 0.5)\n",
    "if half(1) == 0.5:\n    print('passed')\n",
]


IDLE = [
    "def test_half():\n    half(1) == 0.5\n",
    "def test_half():\n    assert (half(1) == 0.5, 'half')\n",
    "def test_half():\n    print('to do')\n",
    "def test_half():\n    try:\n        assert half(1) == 0.5\n    except Exception: pass\n",
]


@pytest.mark.slow(quick=1)
@pytest.mark.parametrize("test", SPEAKING + IDLE)
def test_a_test_with_no_assert_is_graded_by_what_it_says_or_else_named(test, tmp_path):
    tests = "from lab import *\ndef test_double():\n    assert double(2) == 4\n" + test
    said = new(tmp_path / "a", {"lab.py": HALVES, "test_lab.py": tests})
    chatty = edited(HALVES, ("    return x / 2", "    print(x)\n    return x / 2"))
    assert grade({"lab.py": chatty}, tmp_path / "a")["score"] == 100
    if test in IDLE:
        assert "cannot fail: test_lab.py::test_half" in said
        assert grade({"lab.py": HALVES.replace("* 2", "* 3")}, tmp_path / "a")["score"] == 0
    else:
        assert grade({"lab.py": FLOORED}, tmp_path / "a")["score"] == 50


@pytest.mark.slow
def test_a_folder_that_lacks_what_its_tests_print_is_graded_by_that_too(tmp_path):
    case = CASES / "grades/tests-that-print"
    folder = set_from(case / "solution", tmp_path)
    change(folder / "assignment.toml", ', says = "SUCCESS: test_double()\\n"', "")
    change(folder / "assignment.toml", "clock = ", "# clock = ")  # That release had neither.
    assert [grade(files_under(case / own), folder)["score"] for own in ("solution", "student")] == [
        100,
        0,
    ]
