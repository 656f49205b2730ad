"""Windows Python, under Wine."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from support.helpers import (
    ROOT,
    check,
    grade_class,
    read_csv,
    submission,
    unavailable,
    write,
    wsgrade,
)

HOME = ROOT / ".pythons/windows"


LABS = {
    "library": ["solution"],
    "change": ["solution"],
    "rainfall": ["solution"],
    "calculator": ["course", "--starter", "starter"],
}


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    """Return a function that runs Windows Python, with today's kit installed or with nothing."""
    if not (shutil.which("wine") and (HOME / "ready").exists()):
        unavailable("Windows Python")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--upgrade", ROOT]
    subprocess.run([*install, "--target", HOME / "Lib/site-packages"], check=True)
    prefix = tmp_path_factory.mktemp("wine")
    environment = {"PATH": os.environ["PATH"], "WINEPREFIX": str(prefix), "WINEDEBUG": "-all"}
    environment |= {"HOME": str(prefix), "LANG": "C.UTF-8", "WSGRADE_DEBUG": "1"}

    def run(*arguments, cwd, program=HOME / "python.exe"):
        command = ["wine", program, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=cwd, env=environment, input="", capture_output=True, text=True, timeout=600
        )
        assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
        return done.stdout

    # Or each call would wait for the server that it started, which holds its pipes.
    quiet = {"env": environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["wineserver", "--persistent"], **quiet)
    subprocess.run(["wine", "wineboot"], **quiet)
    yield run
    subprocess.run(["wineserver", "--kill"], **quiet)


def marks(result):
    return [(mark["name"], mark["score"]) for mark in result["checks"]]


def assert_check_pyz_agrees(windows, desk):
    command = ["-S", "check.pyz", "--json"]
    here = subprocess.run([sys.executable, *command], cwd=desk, capture_output=True, text=True)
    theirs, ours = json.loads(windows(*command, cwd=desk)), json.loads(here.stdout)
    assert marks(theirs) == marks(ours)
    assert [f["code"] for f in theirs["findings"]] == [f["code"] for f in ours["findings"]]
    return theirs["score"] == theirs["max_score"]


@pytest.mark.needs_tools
def test_check_pyz_for_a_puzzle(windows, term, tmp_path):
    desk = shutil.copytree(term / "handout", tmp_path / "my work")
    assert assert_check_pyz_agrees(windows, write(desk, submission()))
    wrong = submission(("at = len(text) - 1 - at", "pass"))
    assert not assert_check_pyz_agrees(windows, write(desk, wrong))
    endless = submission(("text.find(word, at + 1)", "text.find(word, at)"))
    assert not assert_check_pyz_agrees(windows, write(desk, endless))


@pytest.mark.needs_tools
@pytest.mark.parametrize("name", LABS)
def test_check_pyz_for_a_lab(name, windows, tmp_path):
    example = shutil.copytree(ROOT / "examples" / name, tmp_path / name)
    assert wsgrade("new", "twin", "--from", *LABS[name], cwd=example).returncode == 0
    assert wsgrade("handout", "-a", "twin", "--out", "h.zip", cwd=example).returncode == 0
    shutil.unpack_archive(example / "h.zip", desk := tmp_path / "desk")
    shutil.copytree(example / "student", desk, dirs_exist_ok=True)
    assert not assert_check_pyz_agrees(windows, desk)
    shutil.copytree(example / "twin/solution", desk, dirs_exist_ok=True)
    assert assert_check_pyz_agrees(windows, desk)


@pytest.mark.needs_tools
def test_a_lab_that_is_set_on_windows_is_graded_there_as_on_linux(windows, tmp_path):
    example = shutil.copytree(ROOT / "examples/rainfall", tmp_path / "rainfall")
    windows("-m", "grader", "new", "lab", "--from", "solution", cwd=example)
    assert wsgrade("new", "twin", "--from", "solution", cwd=example).returncode == 0
    said = windows(
        "-m", "grader", "check", "student", "-a", "lab", "--json", "--quick", cwd=example
    )
    assert marks(json.loads(said)) == marks(check(example / "student", "-a", example / "twin"))


@pytest.mark.needs_tools
def test_a_test_may_start_python3_and_an_endless_one_costs_only_itself(windows, tmp_path):
    source = shutil.copytree(
        ROOT / "tests/cases/running/starts-python3/solution", tmp_path / "source"
    )
    program = (
        "def size(n):\n    return abs(n)\nif __name__ == '__main__':\n    print(int(input()) * 2)\n"
    )
    tests = (
        "from lab import size\ndef test_c():\n    assert size(-2) == 2\n    assert size(3) == 3\n"
    )
    write(source, {"lab.py": program, "test_size.py": tests})
    assert wsgrade("new", tmp_path / "lab", "--from", source).returncode == 0
    write(
        tmp_path / "work",
        {"lab.py": program.replace("return abs(n)", "while n < 0: pass\n    return n")},
    )
    said = windows("-m", "grader", "check", "work", "-a", "lab", "--json", "--quick", cwd=tmp_path)
    assert json.loads(said)["score"] == 75


@pytest.mark.needs_tools
def test_a_class(windows, brief, tmp_path):
    shutil.copytree(brief, tmp_path / "lab")
    write(tmp_path / "class/ana", submission())
    write(tmp_path / "class/ben", submission(("at = len(text) - 1 - at", "pass")))
    windows("-m", "grader", "class", "class", "-a", "lab", "--out", "out", "--quick", cwd=tmp_path)
    ours = grade_class(tmp_path / "class", tmp_path / "ours", "-a", brief)
    assert read_csv(tmp_path / "out/grades.csv") == ours


@pytest.mark.needs_tools
def test_the_handouts_command_works_in_command_prompt(windows, tmp_path):
    files = {
        "lab.py": "import sys\nprint(sys.argv[1:])\n",
        "a.args": "'two words' '$5 & up' 'a\"b'",
    }
    write(tmp_path / "source", files)
    assert wsgrade("new", "lab", "--from", "source", cwd=tmp_path).returncode == 0
    assert wsgrade("handout", "-a", "lab", "--out", "h.zip", cwd=tmp_path).returncode == 0
    shutil.unpack_archive(tmp_path / "h.zip", desk := tmp_path / "desk")
    command = (desk / "handout.md").read_text().split("in Command Prompt, `py ")[1].split("`")[0]
    python = f"Z:{HOME}/python.exe".replace("/", "\\")
    write(desk, files | {"run.bat": f"@{python} {command}\r\n"})
    assert windows("/c", "run.bat", cwd=desk, program="cmd") == (desk / "a.out").read_text()
