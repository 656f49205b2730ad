import re
import textwrap

import pytest

from support.helpers import check, codes, finding, grade, new, scores, submission, write, wsgrade
from support.library_lab import LIBRARY, RIGHT
from support.mistakes import THOROUGH


@pytest.mark.slow
def test_students_own_tests_of_methods_are_scored(tmp_path):
    folder = tmp_path / "a"
    new(folder, LIBRARY, "--student-tests")
    assert wsgrade("verify", "-a", folder).returncode == 0
    assert scores(grade(LIBRARY, folder))["tests"] == 15
    weak = "from library import *\nassert Item('a').give_back(3) == 0\n"
    result = grade({"library.py": RIGHT, "test_library.py": weak}, folder)
    assert 0 < scores(result)["tests"] < 8
    assert {"weak-tests", "too-few-tests"} == set(codes(result))


ASSERTS = THOROUGH.partition("\n\n")[2]


INDENTED = textwrap.indent(ASSERTS, "    ")


STAR = "from wordsearch import *\n"


AS_METHODS = re.sub(r"assert (.*) == (.*)", r"self.assertEqual(\1, \2)", INDENTED)


STYLES = {
    "guard": f"{STAR}if __name__ == '__main__':\n{INDENTED}",
    "main": f"{STAR}def main():\n{INDENTED}\nif __name__ == '__main__':\n    main()\n",
    "pytest": f"import pytest\n{STAR}def test_all():\n{INDENTED}",
    "module": "import wordsearch as ws\n" + ASSERTS.replace("assert ", "assert ws."),
    "names": "from wordsearch import parse_word, find_word, gone,"
    " reverse_string, transpose_string\n" + ASSERTS,
    "unittest": f"import unittest\n"
    f"{STAR}class All(unittest.TestCase):\n"
    f"  def test_all(self):\n"
    f"{AS_METHODS}"
    "\nunittest.main()\n",
    "helper": f"{STAR}def same(a, b):\n    assert a == b\n"
    + re.sub(r"assert (.*) == (.*)", r"same(\1, \2)", ASSERTS),
    "variables": STAR
    + re.sub(r"assert (.*) == (.*)", r"got = \1\nassert got == \2, 'oops'", ASSERTS),
    "keywords": THOROUGH.replace("reverse_string(", "reverse_string(string="),
    "after a failure": STAR + "assert 1 == 2\n1 / 0\ninput()\nexit()\n" + ASSERTS,
}


def with_tests(tests, *edits):
    return grade(submission(*edits, tests=tests))


@pytest.mark.slow(quick=3)
@pytest.mark.parametrize("style", STYLES)
def test_every_style_earns_full_marks(style):
    result = with_tests(STYLES[style])
    assert (result["score"], result["findings"]) == (100, [])


@pytest.mark.parametrize(
    "line",
    [
        "assert True",
        "assert reverse_string('{n}') == reverse_string('{n}')",
        "assert reverse_string('a{n}') or True",
        "reverse_string('a{n}'); assert {n} == {n}",
        "def never{n}(): assert reverse_string('a{n}') == '{n}a'",
    ],
)
def test_asserts_that_check_nothing_earn_nothing(line):
    result = with_tests(STAR + "\n".join(line.format(n=n) for n in range(20)))
    assert (scores(result)["tests"], codes(result)) == (0, ["too-few-tests"])


def test_a_copied_assert_counts_once():
    result = with_tests(STAR + "assert reverse_string('ab') == 'ba'\n" * 3)
    assert "reverse_string has 1" in finding(result, "too-few-tests")["message"]


def test_a_wrong_assert_is_named_and_catches_nothing():
    result = with_tests(THOROUGH.replace("row: 2 column: 2", "row: 0 column: 2"))
    assert codes(result) == ["wrong-test", "weak-tests"]
    assert finding(result, "wrong-test")["line"] == 16
    assert "an UP word" in finding(result, "weak-tests")["message"]
    assert scores(result)["tests"] == 14.44


def test_an_assert_on_another_true_position_is_not_wrong():
    extra = 'assert find_word("ABBA", "AB") == "AB: (DOWN) row: 0 column: 0"\n'
    assert with_tests(THOROUGH + extra)["findings"] == []


def test_tests_keep_their_marks_when_the_program_is_wrong():
    result = with_tests(THOROUGH, ("    return backwards", "    return string"))
    assert scores(result)["tests"] == 15


HELPER = ("def main():", "def double(text):\n    return text + text\n\ndef main():")


ON_HELPER = "".join(f"assert double('{c}') == '{c}{c}'\n" for c in "abc")


def test_a_students_own_helper_needs_tests_too():
    result = with_tests(THOROUGH, HELPER)
    assert "double has 0" in finding(result, "too-few-tests")["message"]
    assert with_tests(THOROUGH + ON_HELPER, HELPER)["score"] == 100


@pytest.mark.slow(quick=1)
@pytest.mark.parametrize("before", ["while True:\n    pass\n", ON_HELPER])
def test_a_loop_in_the_tests_hides_no_other_assert(before):
    looping = (
        "def main():",
        "def double(text):\n    while True:\n        text = text\n\ndef main():",
    )
    result = with_tests(STAR + before + ASSERTS, looping)
    assert (scores(result)["tests"], codes(result)) == (15, ["timeout"])


def test_nothing_from_the_runs_that_hold_the_solution_is_shown(tmp_path):
    spy = (
        "SECRET = 'SEC' + 'RET!'\n"
        "print(SECRET)\n"
        "raise ValueError(SECRET)\n"
        "assert reverse_string('a') == SECRET, SECRET\n"
    )
    write(tmp_path, submission(tests=STAR + spy))
    assert "SECRET!" not in wsgrade("check", tmp_path, "--json").stdout
    assert "wrong-test" in codes(check(tmp_path))


@pytest.mark.parametrize(("tests", "code"), [(None, "missing-file"), ("assert (", "syntax-error")])
def test_without_usable_tests_the_rest_is_still_graded(tests, code):
    files = {name: text for name, text in submission(tests=tests).items() if text}
    result = grade(files)
    assert (result["score"], codes(result)[0]) == (85, code)


def test_an_assert_that_cannot_reach_its_function_is_not_called_wrong():
    [found] = with_tests("import wordsearch\n" + ASSERTS)["findings"]
    assert (found["code"], found["line"]) == ("too-few-tests", 4)
    assert "stops with NameError before it tests anything" in found["message"]


def test_every_bug_that_got_through_is_counted():
    result = with_tests(STAR + "assert reverse_string('ab') == 'ba'\n")
    assert "let 16 bugs" in finding(result, "weak-tests")["message"]


def test_only_result_lines_are_reworded():
    tests = THOROUGH + 'assert parse_word("CPE 101 Lab 2", 2) == "Lab"\n'
    result = with_tests(tests.replace("column", "colum"), (" column: ", " colum: "))
    assert codes(result) == ["wording"]
