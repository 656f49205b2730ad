"""A course is taken as it is: its weights, packages, folders and starter."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
from helpers import (
    LINUX_ONLY,
    ROOT,
    as_process,
    change,
    check,
    codes,
    files_under,
    grade,
    new,
    other_python,
    refusal,
    write,
    wsgrade,
)
from mistakes import edited

from grader.authoring.folder import load
from grader.authoring.mutants import mutants_of
from grader.grading.run.packages import DECORATORS, PYTEST, path_of

CASES = ROOT / "tests/cases"
CALCULATOR = ROOT / "examples/calculator"
HALVES = "def double(x):\n    return x * 2\n\ndef half(x):\n    return x / 2\n"
FLOORED = HALVES.replace("x / 2", "x // 2")
ASSERTS = "from lab import *\nassert double(2) == 4\nassert double(3) == 6\nassert half(1) == 0.5\n"


def set_from(folder, tmp_path, *options):
    new(tmp_path / "a", files_under(folder), *options)
    assert wsgrade("verify", "-a", tmp_path / "a").returncode == 0
    return tmp_path / "a"


def unzipped(command, assignment):
    out = assignment.with_name(f"{command}.zip")
    assert wsgrade(command, "-a", assignment, "--out", out).returncode == 0
    shutil.unpack_archive(out, out.with_suffix(""))
    return out.with_suffix("")


@pytest.mark.parametrize(
    ("case", "most", "earned"),
    [
        ("weights", 100, [10]),
        ("weight0", 1, [1]),
        ("partial", 5, [3]),
        ("alias", 1, [0]),
        ("generated", 3, [2]),
        ("submitted-files", 5, []),
        ("abs-path", 3, []),
        ("subprocess", 2, [0, 2]),
        ("hide-errors", 2, [1]),
        ("visible", 5, [1]),
        ("vis-forms", 2, [1]),
    ],
)
def test_a_gradescope_suite_keeps_its_scores(case, most, earned, tmp_path):
    case = CASES / "gradescope-utils" / case
    assignment = load(str(set_from(case / "solution", tmp_path)))
    results = [grade(files_under(folder), assignment) for folder in sorted(case.glob("student*"))]
    assert (assignment.max_score, [result["score"] for result in results]) == (most, earned)
    if "vis" in case.name or case.name == "generated":
        assert not any(test.hidden for test in assignment.graded_tests)
    if case.name == "hide-errors":
        assert "no details" in results[0]["findings"][0]["message"]
        assert "12345" not in json.dumps(results)


@pytest.fixture(scope="module")
def calculator(tmp_path_factory):
    return set_from(CALCULATOR / "course", tmp_path_factory.mktemp("rpn"), "--starter", "starter")


REAL_RUNNER = """
import unittest
from gradescope_utils.autograder_utils import files, json_test_runner
files.check_submitted_files.__defaults__ = (".",)
json_test_runner.JSONTestRunner().run(unittest.defaultTestLoader.discover("."))
"""


def test_mutants_score_as_they_do_under_the_real_runner(calculator, tmp_path):
    assignment, totals = load(str(calculator)), set()
    shutil.copytree(CALCULATOR / "course/tests", tmp_path / "tests")
    for mutant in random.Random(1).sample([m for m in mutants_of(assignment) if m.function], 15):
        files = mutant.program(assignment).files
        command = [sys.executable, "-B", "-c", REAL_RUNNER]
        said = subprocess.run(command, cwd=write(tmp_path, files), capture_output=True).stdout
        theirs = json.loads(said)
        ours = grade(files, assignment.setting(mending={"enabled": False}))
        assert ours["score"] == theirs["score"], mutant.shown
        totals.add(theirs["score"])
    assert len(totals) > 3


@pytest.fixture(scope="module")
def installers(tmp_path_factory):
    """Stand-ins that install nothing. Python 3.13 stands for 3.14, and finds our own packages."""
    home = tmp_path_factory.mktemp("installers")
    write(home, {"packages/pip/__main__.py": "", "apt-get": "#!/bin/sh\n"})
    for path in map(Path, filter(None, map(path_of, [*PYTEST, DECORATORS]))):
        (shutil.copytree if path.is_dir() else shutil.copy)(path, home / "packages" / path.name)
    own = f"python3.{sys.version_info.minor}"
    for name, real in {"python3.14": other_python("3.13"), own: sys.executable}.items():
        known = f'for lib in "$4"/lib/*/site-packages; do echo {home}/packages > $lib/own.pth; done'
        write(home, {name: f'#!/bin/sh\n{real} "$@" --without-pip && {known}\n'})
    for path in home.iterdir():
        path.chmod(0o755)
    return home


def built(assignment, installers):
    """Return Gradescope's folder, and what setup.sh did there."""
    home = assignment.with_name("autograder")
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(unzipped("gradescope", assignment), home / "source")
    for name in ("setup.sh", "run_autograder"):
        script = (home / "source" / name).read_text()
        (home / "source" / name).write_text(script.replace("/opt/wsgrade", f"{home}/venv"))
    return home, set_up(home, installers)


def set_up(home, installers):
    command, path = ["bash", home / "source/setup.sh"], f"{installers}:/usr/bin:/bin"
    return subprocess.run(command, env={"PATH": path}, capture_output=True, text=True)


def autograded(home, files):
    write(home / "submission", files)
    subprocess.run(["bash", "source/run_autograder"], cwd=home, env={"PATH": "/usr/bin:/bin"})
    return json.loads((home / "results/results.json").read_text())


@LINUX_ONLY
def test_gradescope_shows_a_weighted_suite_as_its_decorators_say(calculator, installers):
    home, setup = built(calculator, installers)
    assert (setup.returncode, "Python 3.13" in setup.stdout) == (0, True)
    results = autograded(home, files_under(CALCULATOR / "student"))
    tests = {test["name"]: test for test in results["tests"]}
    assert results["score"] == sum(test["score"] for test in tests.values()) == 7
    assert (tests["Split 1 2 +"]["number"], tests["Split 1 2 +"]["tags"]) == ("1.1", ["parsing"])
    assert tests["Evaluate 8 2 / 3 *"]["visibility"] == "after_due_date"
    assert tests["Quit"]["status"] == "passed"
    assert tests["test_negative"]["output"].strip() == "Think about negative numbers."
    assert results["leaderboard"] == [{"name": "speed", "value": 42, "order": "desc"}]
    assert "8 2 /" not in results["output"] and "-9" not in json.dumps(results)


@LINUX_ONLY
def test_setup_keeps_a_python_on_which_the_solution_passes_or_fails(installers, tmp_path):
    case = CASES / "gradescope-utils/python-version/solution"
    tests = "import sys\nfrom lab import *\nassert double(1) == 2 * (sys.version_info[1] == {})\n"
    own = {"test_own.py": tests.format(sys.version_info.minor)}
    new(
        tmp_path / "a",
        (files_under(case) if sys.version_info < (3, 12) else {"lab.py": HALVES}) | own,
    )
    home, setup = built(tmp_path / "a", installers)
    assert setup.returncode == 0
    assert autograded(home, load(str(tmp_path / "a")).solution_files)["score"] == 100
    change(home / "source/assignment.json", '"solution": "def', '"solution": "crash\\ndef')
    setup = set_up(home, installers)
    assert (setup.returncode, "line 1:  crash" in setup.stdout) == (1, True)
    assert "does not get full marks on: python3.14" in setup.stderr


def test_a_function_or_a_test_may_have_points_of_its_own(tmp_path):
    new(tmp_path / "a", {"lab.py": HALVES, "test_lab.py": ASSERTS})
    settings = tmp_path / "a/assignment.toml"
    change(settings, "[functions.half]\n", "[functions.half]\npoints = 10\n")
    change(settings, '::assert 1" }', '::assert 1", points = 60 }')
    assert wsgrade("verify", "-a", tmp_path / "a", "--rewrite").returncode == 0
    assert "90 points" in wsgrade("new", tmp_path / "b", "-a", tmp_path / "a").stdout
    result = grade({"lab.py": FLOORED}, tmp_path / "b")
    assert (result["score"], [c["max_score"] for c in result["checks"]]) == (90, [60, 30, 10])
    change(settings, "points = 60", "points = 95")
    assert "none are left for double" in refusal("verify", "-a", tmp_path / "a")


@pytest.mark.parametrize(
    ("case", "earned"),
    [
        ("grades/starter-helper", [100]),
        ("grades/helper-folder", [100]),
        ("grades/own-data", [100]),
        ("grades/tests-that-print", [0]),
        ("courses/game", [33.33]),
        ("courses/hof", []),
        ("courses/shop", [12.5]),
        ("courses/bikes", [75, 95]),
    ],
)
def test_a_lab_goes_from_new_to_a_finished_starter_with_no_editing(case, earned, tmp_path):
    folder = set_from(CASES / case / "solution", tmp_path)
    students = sorted((CASES / case).glob("student*"))
    assert [check(path, "-a", folder)["score"] for path in students] == earned
    assignment, desk = load(str(folder)), unzipped("handout", folder)
    assert check(desk, "-a", folder)["score"] == 0
    write(desk, assignment.solution_files)
    assert subprocess.run([sys.executable, "check.pyz"], cwd=desk).returncode == 0
    for path in students[:1]:
        program = next(path.rglob(Path(assignment.program).name))
        assert check(program, "-a", folder)["score"] == earned[0]
    if assignment.packages:
        assert 'pip install "pandas>=2.0" matplotlib' in (desk / "handout.md").read_text()
        assert "pandas==" in (unzipped("gradescope", folder) / "setup.sh").read_text()
        [found] = check(students[1], "-a", folder)["findings"]
        assert found["title"] == "src/trips.py imports scipy, which is not available here"


def test_a_package_is_there_for_a_program_that_a_test_starts_and_the_kit_is_not(tmp_path):
    program = "import yaml\nprint(yaml.safe_load(input())['a'])\n"
    tests = (
        "import subprocess\ndef test_it():\n"
        "    assert subprocess.check_output('echo a: 1 | python lab.py', shell=True) == b'1\\n'\n"
    )
    files = {"lab.py": program, "test_lab.py": tests, "a.in": "a: 2\n"}
    new(
        tmp_path / "a",
        files | {"requirements.txt": "\ufeffPyYAML >= 5  # ours\r\nwordsearch-kit\r\n"},
    )
    assert grade(files, tmp_path / "a")["score"] == 100
    for module in ("grader", "tqdm"):
        result = grade({"lab.py": f"import {module}\nprint({module})\n"}, tmp_path / "a")
        assert f"imports {module}, which is not available" in result["findings"][0]["title"]


def test_a_made_starter_has_the_constants_and_none_of_the_work(tmp_path):
    solution = "import math\nRATE = 2\nsizes = [1]\nn = int(input())\nanswer = n * RATE\n"
    solution += "def f(x):\n    return x + sizes[0]\nprint(answer)\n"
    new(tmp_path / "a", {"lab.py": solution, "a.in": "1\n"})
    starter = load(str(tmp_path / "a")).starter["lab.py"].decode()
    assert "import math\n\n\nRATE = 2\nsizes = [1]\n" in starter
    assert "answer" not in starter and "int(input" not in starter
    other = set_from(CASES / "grades/starter-constant/solution", tmp_path / "other")
    assert b'VALUES = {"a": 1, "b": 3, "c": 3}' in load(str(other)).starter["lab.py"]


def test_the_instructors_starter_ships_unchanged_and_earns_nothing(tmp_path):
    starter = b"# mine\r\ndef double(x):\r\n    return x * 2\r\ndef half(x):\r\n    return x\r\n"
    tests = ASSERTS + "assert half(0) == 0\n"
    new(
        tmp_path / "a",
        {"lab.py": HALVES, "t_test.py": tests, "begin.py": starter},
        "--starter",
        "begin.py",
    )
    assert (unzipped("handout", tmp_path / "a") / "lab.py").read_bytes() == starter
    assert {f.name: f.points for f in load(str(tmp_path / "a")).functions} == {
        "double": 0,
        "half": 100,
    }
    assert grade({"lab.py": starter + b"print()\n"}, tmp_path / "a")["score"] == 0
    assert grade({"lab.py": FLOORED}, tmp_path / "a")["score"] == 50


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"requirements.txt": "no-such-thing\n"}, "names no-such-thing, which is not installed"),
        ({"requirements.txt": "pyyaml<1\n"}, "asks for pyyaml<1"),
        ({"requirements.txt": "pyyaml\n./vendor\n"}, "./vendor is not a package"),
        ({"start/other.py": ""}, "has no lab.py"),
        ({"start/lab.py": "def area(r): pass\n"}, "it has none of double and half"),
        ({"start/lab.py": "def half(x, y): pass\n"}, "the starter does not match"),
        ({"start/lab.py": HALVES}, "the starter has all"),
    ],
)
def test_what_cannot_be_set_gets_one_line_and_leaves_no_folder(files, said, tmp_path):
    source = write(tmp_path / "source", {"lab.py": HALVES, "test_lab.py": ASSERTS} | files)
    options = [] if "requirements.txt" in files else ["--starter", "start"]
    assert said in refusal("new", tmp_path / "a", "--from", source, *options)
    assert not (tmp_path / "a").exists()


def test_nor_does_ctrl_c_leave_one(tmp_path):
    source = write(tmp_path / "source", {"lab.py": HALVES, "test_lab.py": ASSERTS})
    with mock.patch("grader.authoring.new.command.report_holes", side_effect=KeyboardInterrupt):
        assert "interrupted" in refusal("new", tmp_path / "a", "--from", source)
    assert not (tmp_path / "a").exists()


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


def test_students_tests_are_graded_only_when_asked_for_and_never_for_a_bug(tmp_path):
    case = CASES / "grades/own-tests"
    assert not load(str(set_from(case / "solution", tmp_path / "plain"))).has_tests
    folder = set_from(case / "solution", tmp_path, "--student-tests")
    result = grade(files_under(case / "student"), folder)
    assert result["groups"]["tests"] == {"score": 15, "max_score": 15}
    assert "changed-argument" in codes(result)


def test_a_leftover_file_of_the_students_is_not_taken_for_one_that_was_written(tmp_path):
    program = "def save():\n    with open('log.txt', 'a') as f:\n        f.write('x')\n"
    tests = "from lab import save\nsave()\nassert open('log.txt').read() == 'x'\n"
    new(tmp_path / "a", {"lab.py": program, "test_lab.py": tests})
    assert grade({"lab.py": program, "log.txt": "xxx"}, tmp_path / "a")["score"] == 100
    idle = "def save():\n    return len('log.txt')\n"
    assert grade({"lab.py": idle, "log.txt": "x"}, tmp_path / "a")["score"] == 0


@LINUX_ONLY
@pytest.mark.parametrize("version", ["1", "2"])
def test_own_files_can_be_renamed_and_truncated_on_an_older_kernel(version, tmp_path):
    program = (
        "import os, pathlib\nos.makedirs('a/b')\nopen('a/b/f', 'w').write(input())\n"
        "os.rename('a/b', 'b')\npathlib.Path('b/f').replace('g')\nos.truncate('g', 2)\n"
        "print(open('g').read(), os.listdir('a'), os.listdir('b'))\n"
    )
    new(tmp_path / "a", {"lab.py": program, "a.in": "hello\n"})
    done = as_process(
        "check", tmp_path / "a/solution", "-a", tmp_path / "a", WSGRADE_LANDLOCK=version
    )
    assert done.returncode == 0, done.stdout


def test_a_folder_that_lacks_what_its_tests_print_is_graded_by_that_too(tmp_path):
    case = CASES / "grades/tests-that-print"
    folder = set_from(case / "solution", tmp_path)
    change(folder / "assignment.toml", ', says = "SUCCESS: test_double()\\n"', "")
    change(folder / "assignment.toml", "clock = ", "# clock = ")  # That release had neither.
    assert [grade(files_under(case / own), folder)["score"] for own in ("solution", "student")] == [
        100,
        0,
    ]
