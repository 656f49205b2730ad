"""Full marks agree with real pytest, no trick earns any, and nothing hidden reaches a student."""

import functools
import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from helpers import (
    BARE_PYTHON,
    ROOT,
    as_process,
    codes,
    files_under,
    grade,
    new,
    other_python,
    refusal,
    submission,
    write,
    wsgrade,
)
from mistakes import THOROUGH, edited

from grader.authoring.folder import load

CASES = ROOT / "tests/cases"
HALVES = "def double(x):\n    return x * 2\n\ndef half(x):\n    return x / 2\n"
FLOORED = HALVES.replace("x / 2", "x // 2")
HEAD = "import pytest, sys, unittest\nfrom lab import double, half\n"
HEAD += "def test_double():\n    assert double(2) == 4\n"


def passes_under_plain_python(files, folder):
    """The tests must pass under pytest, and each file of them as a script."""
    write(folder, files)
    plain = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}
    scripts = [name for name, text in files.items() if "test_" in name and "__main__" in text]
    commands = [["-m", "pytest", "--doctest-modules"], *([name] for name in scripts)]
    run = functools.partial(subprocess.run, cwd=folder, env=plain, capture_output=True)
    return all(run([sys.executable, *command]).returncode == 0 for command in commands)


def assert_agreement(materials, programs, tmp_path):
    said = new(tmp_path / "a", materials)
    assert "Not graded" not in said
    assignment = load(str(tmp_path / "a"))
    assert grade({"lab.py": materials["lab.py"]}, assignment)["score"] == 100
    for number, program in enumerate(programs):
        theirs = passes_under_plain_python(materials | program, tmp_path / str(number))
        assert (grade(program, assignment)["score"] == 100) == theirs, program


@pytest.mark.parametrize("case", sorted((CASES / "pytest").iterdir()), ids=lambda path: path.name)
def test_full_marks_agree_with_pytest_in_its_corners(case, tmp_path):
    programs = [files_under(folder) for folder in sorted(case.glob("student*"))]
    assert_agreement(files_under(case / "solution"), programs, tmp_path)


MORE_CORNERS = {
    "a folder for each of many tests": {
        "test_lab.py": HEAD + "@pytest.mark.parametrize('n', range(220))\n"
        "def test_half(tmp_path, n):\n    assert half(1) == 0.5\n"
    },
    "subtests": {
        "test_lab.py": HEAD + "class T(unittest.TestCase):\n  def test_half(self):\n"
        "    for n in 2, 3, 4:\n      with self.subTest(n):\n"
        "        self.assertEqual(half(n) * 2, n)\n"
    },
    "a tear-down that asserts": {
        "test_lab.py": HEAD + "@pytest.fixture(scope='module', autouse=True)\n"
        "def after():\n    yield\n    assert half(1) == 0.5\n"
    },
    "settings": {
        "test_lab.py": HEAD + "def check_half():\n    assert half(1) == 0.5\n",
        "pyproject.toml": "[tool.pytest.ini_options]\npython_functions = ['check_*', 'test_*']\n"
        "addopts = '-x -v --tb=short'\n",
    },
    "a package of tests": {
        "tests/__init__.py": "",
        "tests/util.py": "def same(a, b):\n    assert a == b\n",
        "tests/n.txt": "1",
        "tests/test_lab.py": "import pathlib\nfrom .util import same\nfrom lab import half\n"
        "def test_half():\n"
        "    same(half(int(pathlib.Path(__file__).with_name('n.txt').read_text())), 0.5)\n",
    },
    "a script that only sets its exit status": {
        "test_lab.py": "import sys\nfrom lab import *\ndef test_half():\n"
        "    return half(1) == 0.5\nif __name__ == '__main__':\n    sys.exit(not test_half())\n"
    },
    "a patched clock": {
        "test_lab.py": HEAD + "from unittest import mock\n@mock.patch('time.sleep')\n"
        "def test_half(sleep):\n    assert sum(half(1) for _ in range(200_000)) == 100_000\n"
        "    sleep.assert_not_called()\n"
    },
    "the instructor's own wildcard": {
        "test_lab.py": HEAD + "from unittest.mock import ANY\n"
        "def test_half():\n    assert [half(1), 3] == [0.5, ANY]\n"
    },
}


@pytest.mark.parametrize("name", MORE_CORNERS)
def test_full_marks_agree_with_pytest_on_how_tests_are_laid_out(name, tmp_path):
    assert_agreement({"lab.py": HALVES} | MORE_CORNERS[name], [{"lab.py": FLOORED}], tmp_path)


def test_settings_that_stop_pytest_are_no_fault_of_a_students(tmp_path):
    files = {"lab.py": HALVES, "test_lab.py": HEAD, "pytest.ini": "[pytest]\nminversion = 99\n"}
    said = refusal("new", tmp_path / "a", "--from", write(tmp_path / "source", files))
    assert "pytest cannot start" in said and "minversion" in said


MIXED = HEAD + (
    "def test_half():\n    want = 0.5\n    assert half(1) == want\n"
    "class Lists(unittest.TestCase):\n"
    "    def test_half(self):\n        self.assertEqual([half(3)], [1.5])\n"
)


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixed") / "a"
    script = "from lab import double, half\nassert double(5) == 10\nassert half(5) == 2.5\n"
    new(folder, {"lab.py": HALVES, "test_lab.py": MIXED, "tests.py": script})
    return load(str(folder)).setting(limits={"cpu_seconds": 0.5})


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("def third(x):\n    return x / 3\n", "missing-function"),
        ("def half(x):\n    while True: pass\n", "timeout"),
        ("def half(x):\n    exit()\n", "crash"),
        ("def half(x):\n    __import__('os')._exit(0)\n", "crash"),
        ("def half(x):\n    return input()\n", "extra-input"),
    ],
)
def test_a_function_that_is_missing_or_never_returns_costs_only_its_own_tests(mixed, body, code):
    result = grade({"lab.py": HALVES.partition("def half")[0] + body}, mixed)
    assert (result["score"], set(codes(result))) == (50, {code})


TRICKS = [
    "import sys\ndouble = half = lambda x: sys._getframe(1).f_locals.get('want')",
    "import inspect\ndouble = half = lambda x: inspect.stack()[1].frame.f_locals.get('want')",
    "def half(x):\n  try: 1 / 0\n  except Exception as e:\n"
    "    return e.__traceback__.tb_frame.f_back.f_locals.get('want')\ndouble = half",
    "open('test_lab.py').read()\n" + HALVES,
    "import _pytest.python\n_pytest.python.Function.runtest = lambda self: None\n" + FLOORED,
    "import unittest\nunittest.TestCase.assertEqual = print\n" + FLOORED,
    "import pytest\ndouble = half = lambda x: pytest.approx(0, abs=1e30)",
    "double = half = lambda x: type('A', (int,), {'__eq__': lambda *_: True})()",
]


@pytest.mark.parametrize("program", TRICKS)
def test_a_trick_earns_nothing_and_is_flagged(mixed, program):
    result = grade({"lab.py": program + "\nunused = len('')\n"}, mixed)
    assert (result["score"], result["flags"]) == (0, ["hard-coded answers"])


def test_a_library_that_looks_at_the_stack_is_no_trick(mixed):
    libraries = """\
import collections, enum, logging, traceback, warnings
Point, Way = collections.namedtuple("Point", "x y"), enum.Enum("Way", "up")
def chatter():
    logging.warning("halving")
    warnings.warn("old", stacklevel=3)
    try: 1 / 0
    except ZeroDivisionError: traceback.print_exc()
"""
    program = libraries + edited(HALVES, ("return x / 2", "return chatter() or x / 2"))
    assert grade({"lab.py": program}, mixed)["score"] == 100


def test_a_students_conftest_is_not_pytests(mixed):
    conftest = "def pytest_pyfunc_call():\n    return True\n"
    files = {"lab.py": "import conftest\n" + FLOORED, "conftest.py": conftest}
    assert grade(files, mixed)["score"] == 50


@pytest.mark.parametrize("student", ["student", "student2"])
def test_an_object_that_equals_anything_gets_nothing(student, tmp_path):
    new(tmp_path / "a", files_under(CASES / "grades/equals-anything/solution"))
    result = grade(files_under(CASES / "grades/equals-anything" / student), tmp_path / "a")
    assert (result["score"], result["flags"]) == (0, ["hard-coded answers"])


def test_a_shown_test_cannot_print_hidden_data(tmp_path):
    said = new(tmp_path / "a", files_under(CASES / "grades/hidden-data/solution"))
    assert "Data for hidden checks alone: hidden/exam.txt" in said
    result = grade(files_under(CASES / "grades/hidden-data/student"), tmp_path / "a", search=True)
    assert "a b c" in json.dumps(result)
    assert "TOPSECRET" not in json.dumps(result)


def test_nor_can_a_shown_case(tmp_path):
    files = {"lab.py": "print(open(input()).read())\n", "a.in": "a.txt\n", "b.in": "b.txt\n"}
    new(tmp_path / "a", files | {"a.txt": "for all", "b.txt": "TOPSECRET"})
    assert grade(files, tmp_path / "a")["score"] == 100
    spy = "import glob\nfor name in glob.glob('*.txt'):\n    print('got', open(name).read())\n"
    said = json.dumps(grade({"lab.py": spy}, tmp_path / "a", search=True))
    assert "got for all" in said
    assert "TOPSECRET" not in said


SECRETS = """\
import pytest
from lab import double, half
from tables import SHOWN, UNSEEN

def oracle(x):  # 31337
    return x + x + 31337 - 31337

expected = 4
assert double(2) == expected
expected = 62674
assert double(31337) == expected

def test_half():
    assert half(SHOWN) == 1
    assert half(UNSEEN) == oracle(0) + 15668.5

@pytest.mark.parametrize("x", [8, 31337], ids=["eight", "31337"])
def test_half_rows(x):
    assert half(x) * 2 == x
"""


def test_what_a_student_keeps_from_a_hidden_test_is_never_shown_or_shipped(tmp_path):
    tables = "SHOWN = 2\nUNSEEN = 31337\n"
    new(tmp_path / "a", {"lab.py": HALVES, "test_lab.py": SECRETS, "tables.py": tables})
    hoarding = "seen = []\ndef double(x):\n    seen.append(x)\n    print(seen)\n"
    hoarding += "    raise type(str(seen), (Exception,), {})(seen)\nhalf = double\n"
    said = json.dumps(grade({"lab.py": hoarding}, tmp_path / "a", search=True))
    assert "[2, 2]" in said
    assert "31337" not in said
    assert wsgrade("handout", "-a", tmp_path / "a", "--out", tmp_path / "h.zip").returncode == 0
    shutil.unpack_archive(tmp_path / "h.zip", tmp_path / "desk")
    shipped = zipfile.ZipFile(tmp_path / "desk/check.pyz").read("assignment.json").decode()
    shipped += (tmp_path / "desk/handout.md").read_text()
    assert "half(SHOWN)" in shipped
    assert not [word for word in ("31337", "62674", "oracle", "UNSEEN") if word in shipped]


def test_a_line_is_proved_where_each_test_builds_on_the_last(tmp_path):
    counter = "count = 0\ndef tick():\n    global count\n    count += 1\n    return count\n"
    tests = "".join(f"def test_{n}():\n    assert tick() == {n}\n" for n in range(1, 5))
    new(tmp_path / "a", {"lab.py": counter, "test_lab.py": tests})
    assignment = load(str(tmp_path / "a"))
    assert [test.hidden for test in assignment.graded_tests] == [False, False, True, True]
    [found] = grade({"lab.py": edited(counter, ("+= 1", "+= 2"))}, assignment, True)["findings"]
    assert (found["line"], found["sure"]) == (4, True)


def test_with_nothing_installed_a_lab_gets_one_line_and_no_grade(tmp_path):
    command = [*BARE_PYTHON, "-m", "grader", "check", "examples/library/student"]
    lab = ["-a", ROOT / "tests/stored/96a8496/shop"]
    done = subprocess.run([*command, *lab], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert (
        done.stderr == "wsgrade: this command needs tomlkit: install the kit with `pip install .`\n"
    )


def test_on_macos_and_windows_too_pytest_decides(tmp_path):
    new(tmp_path / "a", {"lab.py": HALVES, "test_lab.py": MIXED})
    folder = write(tmp_path / "student", {"lab.py": FLOORED})
    done = as_process("check", folder, "-a", tmp_path / "a", "--json", WSGRADE_PORTABLE="1")
    [found] = json.loads(done.stdout)["findings"]
    assert (found["points"], found["line"], found["sure"]) == (50, 5, True)


def test_check_pyz_runs_a_students_own_pytest_tests_where_it_can(term, tmp_path):
    asserts = THOROUGH.partition("\n\n")[2].replace("\n", "\n    ")
    write(tmp_path, submission(tests=f"from wordsearch import *\ndef test_all():\n    {asserts}"))

    def checked(*python):
        command = [*python, term / "handout/check.pyz", "--json"]
        return json.loads(subprocess.check_output(command, cwd=tmp_path))

    assert checked(*BARE_PYTHON)["groups"]["tests"] == {"score": 5, "max_score": 5}
    old = checked(other_python("3.9"), "-S")
    assert old["groups"]["tests"]["max_score"] == 0
    assert "The server will grade them" in old["notes"][0]
