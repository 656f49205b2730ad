import os
import re
import subprocess
import sys

from grader.authoring.folder import load
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.trials import run_trials
from grader.grading.runner import Runner
from grader.grading.source.program import Program

from support.helpers import grade, write
from support.mistakes import SOLUTIONS, THOROUGH

TESTS = """\
import io, unittest
import pytest
from unittest import mock
from wordsearch import *

@pytest.mark.parametrize("text, back", [("ab", "ba"), ("", ""), pytest.param("x", "y", id="bad")])
def test_rows(text, back):
    assert reverse_string(text) == back

@pytest.mark.parametrize("a", "pq")
@pytest.mark.parametrize(("b",), [("r",), pytest.param("s", marks=pytest.mark.skip)])
def test_product(a, b):
    assert reverse_string(a + b) == b + a

@pytest.fixture(params=["ab", "cde"])
def word(request):
    yield request.param

@pytest.fixture
def twice(word):
    return word * 2

def test_fixtures(twice, word):
    assert reverse_string(twice) == reverse_string(word) * 2

def test_main(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("A" * 100 + "\\nB\\n"))
    main()
    assert capsys.readouterr().out.endswith("B: word not found\\n")

def test_input(monkeypatch, tmp_path):
    monkeypatch.setattr("builtins.input", lambda: "hi")
    (tmp_path / "f").write_text(input())
    assert reverse_string((tmp_path / "f").read_text()) == "ih"

def test_raises():
    with pytest.raises(ZeroDivisionError, match="zero"):
        1 / len(reverse_string(""))

def test_does_not_raise():
    with pytest.raises(ValueError):
        reverse_string("a")

def test_approx():
    assert [len(reverse_string("abc")) / 10] == pytest.approx([0.1 + 0.2])

def test_not_approx():
    assert len(reverse_string("abc")) == pytest.approx(3.1, abs=0.01)

@pytest.mark.skipif(True, reason="later")
def test_skipped():
    assert reverse_string("a") == "b"

def test_skips_itself():
    pytest.skip("later")
    assert reverse_string("a") == "b"

class TestPlain:
    def setup_method(self, method):
        self.text = "cat"

    @pytest.mark.parametrize("index", [0, 1])
    def test_words(self, index):
        assert parse_word(self.text + " cat", index) == "cat"

class Cases(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.text = "dog"

    def test_subtest(self):
        with self.subTest(1):
            self.assertEqual(reverse_string(self.text), "god")

    @unittest.skip("later")
    def test_off(self):
        self.assertEqual(reverse_string("a"), "b")

    @mock.patch("builtins.input", return_value="ox")
    def test_patched(self, patched):
        self.assertEqual(reverse_string(input()), "ox")
"""


FILES = {"wordsearch.py": SOLUTIONS["find"], "wstests.py": TESTS}


def test_we_agree_with_pytest_on_which_pass(tmp_path):
    command = [sys.executable, "-m", "pytest", "-v", "--tb=no", "wstests.py"]
    plain = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}
    printed = subprocess.run(
        command, cwd=write(tmp_path, FILES), env=plain, capture_output=True, text=True
    ).stdout
    theirs = re.findall(r"(?m)^wstests.py::(?:\w+::)?(\w+)\S* (PASSED|FAILED)", printed)

    assignment = load("wordsearch")
    program = Program(assignment, {name: text.encode() for name, text in FILES.items()})
    with Runner() as runner:
        trials = run_trials(
            ProgramRunner(runner, program),
            program.tests,
            [f.name for f in assignment.functions],
            lambda tree: None,
        )
    ours = [
        (
            re.findall(r"def (\w+)", "\n".join(TESTS.split("\n")[: one.statement.line]))[-1],
            "PASSED" if one.passed else "FAILED",
        )
        for one in trials.executed.values()
    ]
    assert len(theirs) == 17
    assert sorted(ours) == sorted(theirs)


def test_parametrized_tests_earn_their_points():
    asserts = re.findall(r"assert (\w+)\((.*)\) == (.*)", THOROUGH)
    rows = ",\n".join(
        f"({name}, ({arguments},), {expected})" for name, arguments, expected in asserts
    )
    tests = (
        'import pytest\nfrom wordsearch import *\nP = "CATSODOGWENEBIRM"\n'
        f'@pytest.mark.parametrize("function,given,expected", [{rows}])\n'
        "def test_all(function, given, expected):\n    assert function(*given) == expected\n"
    )
    assert grade(FILES | {"wstests.py": tests})["groups"]["tests"]["score"] == 15
