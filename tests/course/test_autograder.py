import json
import os
import random
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import gradescope_utils
import pytest

from grader.authoring.folder import load
from grader.authoring.mutants import mutants_of
from grader.grading.run.packages import DECORATORS, PYTEST, path_of

from support.courses import CASES, HALVES, set_from, unzipped
from support.helpers import (
    LINUX_ONLY,
    ROOT,
    change,
    check,
    files_under,
    grade,
    new,
    other_python,
    submission,
    write,
    wsgrade,
)

pytestmark = LINUX_ONLY


@pytest.fixture(scope="module")
def image(tmp_path_factory, term):
    """The bin folder of a Python 3.10 that has gradescope-utils and nothing else."""
    home = tmp_path_factory.mktemp("image")
    subprocess.run([other_python("3.10"), "-m", "venv", "--without-pip", home], check=True)
    package = Path(gradescope_utils.__file__).parent
    shutil.copytree(package, home / "lib/python3.10/site-packages" / package.name)
    # Each copy of the zip's files then starts without compiling them.
    subprocess.run([home / "bin/python", "-m", "compileall", "-q", term / "gradescope"], check=True)
    return home / "bin"


def autograde(image, source, home, files, launcher="", metadata="{}"):
    shutil.copytree(source, home / "source")
    shutil.copy(source / "run_autograder", home)
    (home / "run_autograder").chmod(0o755)
    (home / "submission").mkdir()
    write(home / "submission", files)
    write(home, {"submission_metadata.json": metadata})
    environment = {"PATH": f"{image}:{os.defpath}"}
    subprocess.run(
        f"ulimit -v 786432; {launcher} ./run_autograder",
        shell=True,
        cwd=home,
        env=environment,
        timeout=300,
    )
    assert os.listdir(home / "results") == ["results.json"]
    return json.loads((home / "results/results.json").read_text())


def test_the_zip_is_as_gradescope_wants_it(term):
    with zipfile.ZipFile(term / "gradescope.zip") as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o111 == 0o111
            assert b"\r" not in archive.read(name)
        assert b"gradescope-utils==0.5.0" in archive.read("setup.sh")


SUBMISSIONS = {
    "right": submission(),
    "wrong": submission(
        ("range(4)", "range(3)"), ("def main():\n", "def main():\n    print('<b>' * 20_000)\n")
    ),
    "looping": submission(("text.find(word, at + 1)", "text.find(word, at)")),
    "growing": submission(("def main():\n", "def main():\n    s = 'x'\n    while s: s *= 1000\n")),
    "empty": {"wordsearch.py": ""},
    "nothing": {},
}


@pytest.mark.needs_tools
@pytest.mark.parametrize("name", SUBMISSIONS)
def test_the_score_is_that_of_wsgrade_check(image, term, tmp_path, name):
    results = autograde(image, term / "gradescope", tmp_path, SUBMISSIONS[name])
    expected = check(tmp_path / "submission", "-a", term / "p2", search=True)
    tests = results["tests"]
    assert results["score"] == expected["score"] == round(sum(test["score"] for test in tests), 2)
    assert round(sum(test["max_score"] for test in tests), 2) == 100
    made = [check for check in expected["checks"] if not check["unchecked"]]
    assert len(tests) == len(made) + (made != expected["checks"])
    for test in tests:
        assert test["score"] == round(test["score"], 2) <= test["max_score"]
        assert (test["status"] == "passed") == (test["score"] == test["max_score"])
        assert (test["output_format"], test["visibility"]) == ("text", "visible")
    assert results["output_format"] == "text"
    assert "The fix" not in json.dumps(results)
    assert all(f"[{finding['code']}]" in results["output"] for finding in expected["findings"])
    assert len(json.dumps(results)) < 60_000


@pytest.mark.needs_tools
@pytest.mark.parametrize(
    ("path", "mode"),
    [
        ("source/assignment.json", "r"),
        ("results/mine.json", "w"),
        ("submission_metadata.json", "r"),
    ],
)
@pytest.mark.parametrize(
    "launcher",
    ["", f"python3 {ROOT}/tests/support/without_landlock.py"],
    ids=["as is", "no landlock"],
)
def test_a_submission_cannot_reach_the_source_or_the_results(
    image, term, tmp_path, path, mode, launcher
):
    reach = ("def main():\n", f"def main():\n    open({str(tmp_path / path)!r}, {mode!r})\n")
    results = autograde(image, term / "gradescope", tmp_path, submission(reach), launcher)
    assert not (launcher and "landlock" in results["extra_data"]["protections"])
    assert "PermissionError" in results["output"]


@pytest.mark.needs_tools
def test_a_fault_of_ours_says_so(image, term, tmp_path):
    source = shutil.copytree(term / "gradescope", tmp_path / "broken")
    (source / "assignment.json").write_text("{")
    assert "our fault" in autograde(image, source, tmp_path / "run", submission())["output"]


@pytest.mark.needs_tools
def test_hidden_checks_can_be_held_back(image, term, tmp_path):
    folder = shutil.copytree(term / "p2", tmp_path / "p2")
    change(folder / "assignment.toml", 'visibility = "visible"', 'visibility = "after_due_date"')
    wsgrade("gradescope", "-a", folder, "--out", tmp_path / "g.zip")
    shutil.unpack_archive(tmp_path / "g.zip", tmp_path / "zip")
    only_hidden = (
        'for i in range(words.count(" ") + 1)',
        'for i in range(words.count(" ") + (" " in words))',
    )
    results = autograde(image, tmp_path / "zip", tmp_path / "run", submission(only_hidden))
    assert results["score"] < 100
    assert all(
        (t["visibility"] == "after_due_date") == ("(hidden)" in t["name"]) for t in results["tests"]
    )
    assert "missing-word" not in results["output"]
    assert str(results["score"]) not in results["output"]
    assert any("missing-word" in test.get("output", "") for test in results["tests"])


@pytest.mark.needs_tools
@pytest.mark.parametrize(
    ("own_due", "score"), [(None, 80), ("2026-12-08T23:59:00.000000-08:00", 90)]
)
def test_lateness_comes_from_the_metadata(image, term, tmp_path, own_due, score):
    source = shutil.copytree(term / "gradescope", tmp_path / "zip")
    change(source / "assignment.json", '"percent_per_day": 0', '"percent_per_day": 10')
    metadata = {
        "created_at": "2026-12-09T09:00:00.365935-08:00",
        "assignment": {"due_date": "2026-12-07T23:59:00.000000-08:00"},
        "users": [{"assignment": {"due_date": own_due}}],
    }
    results = autograde(
        image, source, tmp_path / "run", submission(), metadata=json.dumps(metadata)
    )
    assert results["score"] == round(sum(test["score"] for test in results["tests"]), 2) == score
    assert f"late (10% of the total a day) = {score} / 100" in " ".join(results["output"].split())


CALCULATOR = ROOT / "examples/calculator"


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.needs_tools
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


@pytest.mark.needs_tools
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
