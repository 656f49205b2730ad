import functools
import json
import os
import random
import subprocess
import sys

import pytest

from grader.authoring.folder import load
from grader.authoring.mutants import mutants_of

from support.helpers import ENVIRONMENT, as_process, codes, files_under, grade, new, refusal, write
from support.labs import LABS
from support.library_lab import USAGE, made
from support.mistakes import edited
from support.pytest_labs import CASES, FLOORED, HALVES, HEAD, MIXED

EVERY_MUTANT = """
import contextlib, gc, pathlib, sys, pytest
options = ["-x", "--tb=no", "-p", "no:cacheprovider", "--assert=plain"]
# Load pytest's own plugins once, and not in every fork.
with contextlib.redirect_stdout(open(os.devnull, "w")):
    pytest.main([*options, "--markers"])
gc.freeze()
for folder in sorted(pathlib.Path().iterdir(), key=lambda path: int(path.name)):
    if not os.fork():
        os.chdir(folder)
        sys.stdout = open(os.devnull, "w")
        os._exit(pytest.main(options))
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(
    "name", ["classes", "exceptions", "arguments that change", "other asserts"]
)
def test_full_marks_agree_with_real_pytest_on_mutants(name, tmp_path):
    assignment = load(str(made(tmp_path, LABS[name].files)[0]))
    mutants = random.Random(19).sample(list(mutants_of(assignment)), 8)
    programs = [mutant.program(assignment).main.text for mutant in mutants]
    programs.append(LABS[name].right)
    for number, program in enumerate(programs):
        write(tmp_path / "runs" / str(number), LABS[name].files | {"lab.py": program})
    environment = ENVIRONMENT | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-c", f"import os{EVERY_MUTANT}"]
    statuses = subprocess.check_output(command, cwd=tmp_path / "runs", env=environment).split()
    ours = [grade({"lab.py": program}, assignment)["score"] == 100 for program in programs]
    assert ours == [status == b"0" for status in statuses]
    assert set(ours) == {True, False}


@pytest.mark.slow
def test_a_test_may_start_the_program(tmp_path):
    tests = """\
import subprocess, sys
def test_it():
    assert subprocess.check_output([sys.executable, "lab.py", "4"], text=True) == "8\\n"
"""
    folder, _ = made(tmp_path, {"lab.py": USAGE, "test_lab.py": tests})
    assert [grade({"lab.py": program}, folder)["score"] for program in (USAGE, "print(4)")] == [
        100,
        0,
    ]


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


@pytest.mark.slow(quick=1)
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


@pytest.mark.slow
@pytest.mark.parametrize("name", MORE_CORNERS)
def test_full_marks_agree_with_pytest_on_how_tests_are_laid_out(name, tmp_path):
    assert_agreement({"lab.py": HALVES} | MORE_CORNERS[name], [{"lab.py": FLOORED}], tmp_path)


def test_settings_that_stop_pytest_are_no_fault_of_a_students(tmp_path):
    files = {"lab.py": HALVES, "test_lab.py": HEAD, "pytest.ini": "[pytest]\nminversion = 99\n"}
    said = refusal("new", tmp_path / "a", "--from", write(tmp_path / "source", files))
    assert "pytest cannot start" in said and "minversion" in said


@pytest.mark.slow(quick=1)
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


@pytest.mark.slow
def test_a_line_is_proved_where_each_test_builds_on_the_last(tmp_path):
    counter = "count = 0\ndef tick():\n    global count\n    count += 1\n    return count\n"
    tests = "".join(f"def test_{n}():\n    assert tick() == {n}\n" for n in range(1, 5))
    new(tmp_path / "a", {"lab.py": counter, "test_lab.py": tests})
    assignment = load(str(tmp_path / "a"))
    assert [test.hidden for test in assignment.graded_tests] == [False, False, True, True]
    [found] = grade({"lab.py": edited(counter, ("+= 1", "+= 2"))}, assignment, True)["findings"]
    assert (found["line"], found["sure"]) == (4, True)


@pytest.mark.slow
def test_on_macos_and_windows_too_pytest_decides(tmp_path):
    new(tmp_path / "a", {"lab.py": HALVES, "test_lab.py": MIXED})
    folder = write(tmp_path / "student", {"lab.py": FLOORED})
    done = as_process("check", folder, "-a", tmp_path / "a", "--json", WSGRADE_PORTABLE="1")
    [found] = json.loads(done.stdout)["findings"]
    assert (found["points"], found["line"], found["sure"]) == (50, 5, True)
