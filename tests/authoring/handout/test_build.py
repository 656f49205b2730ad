import json
import shutil
import subprocess
import tomllib
import zipfile

import pytest

from grader.authoring.folder import load

from support.helpers import (
    ROOT,
    check,
    codes,
    files_in,
    grade,
    other_python,
    refusal,
    submission,
    write,
    wsgrade,
)
from support.labs import LABS
from support.library_lab import made


@pytest.fixture
def desk(term, tmp_path):
    return shutil.copytree(term / "handout", tmp_path / "my work")


def on_3_9(folder, command):
    python = f"{other_python('3.9')} -S"
    return subprocess.run(
        command.replace("python3", python), shell=True, cwd=folder, capture_output=True, text=True
    )


@pytest.mark.needs_tools
def test_the_commands_work_as_typed(desk):
    write(desk, submission())
    commands = (desk / "handout.md").read_text().split("## Checking your work")[1].split("```")[1]
    assert commands.count("python3") == 4
    for command in commands.strip().splitlines():
        done = on_3_9(desk, command)
        assert (done.returncode, done.stderr) == (0, "")
    assert "Only the server grades the other" in done.stdout


@pytest.mark.needs_tools
def test_the_untouched_starter_scores_nothing(desk):
    assert json.loads(on_3_9(desk, "python3 check.pyz --json").stdout)["score"] == 0


@pytest.mark.needs_tools
@pytest.mark.parametrize(
    "edits",
    [
        [("puzzle = input()", 'puzzle = input("? ")'), ("at = len(text) - 1 - at", "pass")],
        [("text.find(word, at + 1)", "text.find(word, at)")],
        [("    return backwards", "    return string[::-1]"), ("input().strip()", "input()")],
    ],
)
def test_check_pyz_agrees_with_the_server_on_public_checks(term, desk, edits):
    write(desk, submission(*edits))
    theirs, ours = (
        json.loads(on_3_9(desk, "python3 check.pyz --json").stdout),
        check(desk, "-a", term / "p2"),
    )
    assert sorted(c for c in codes(theirs) if c != "not-run") == sorted(codes(ours)) != []
    assert {f["example"] for f in theirs["findings"] if f["code"] != "not-run"} == {
        f["example"] for f in ours["findings"]
    }
    assert "repaired" not in theirs and not any("fix" in found for found in theirs["findings"])
    public = [c for c in ours["checks"] if not c["hidden"] and not c["name"].startswith("bugs in")]
    ran = [check for check in theirs["checks"] if not check["skipped"]]
    assert ran == [c for c, own in zip(public, theirs["checks"], strict=True) if not own["skipped"]]
    assert (ran != theirs["checks"]) == ("timeout" in codes(ours)) == ("not-run" in codes(theirs))


def test_the_handout_holds_no_secret(term):
    texts = []
    for path in (term / "handout.zip", term / "handout/check.pyz"):
        with zipfile.ZipFile(path) as archive:
            texts += [
                name + archive.read(name).decode(errors="replace") for name in archive.namelist()
            ]
    everything = "\n".join(texts)
    bugs = tomllib.loads((term / "p2/bugs.toml").read_text())["bug"]
    secrets = [
        "86753091",
        *(
            repr(call.args[0])[1:-1]
            for call in load(str(term / "p2")).functions[1].calls
            if call.hidden
        ),
        "correct(",
        *(bug["code"].splitlines()[-1] for bug in bugs if "#" in bug["code"].splitlines()[-1]),
    ]
    secrets += [path.read_text()[:20] for path in (term / "p2/hidden").iterdir()]
    for name in ("wordsearch.py", "wstests.py"):
        secrets += [
            line.strip()
            for line in (ROOT / name).read_text().splitlines()
            if line.startswith("    ") and len(line.strip()) > 35
        ]
    assert len(secrets) > 80
    assert "WAQHGTTWEE" in everything
    assert [secret for secret in secrets if secret in everything] == []


def test_the_handout_states_every_rule_that_is_graded(term):
    text = (term / "handout/handout.md").read_text()
    rules = tomllib.loads((term / "p2/assignment.toml").read_text())["rules"]
    assert all(f"`{name}`" in text for name in rules["banned_calls"] + rules["allowed_imports"])
    assert all(f"No {name}" in text for name in rules["banned"])
    assert "| **Total** | **100** |" in text
    assert "{{" not in text


@pytest.mark.needs_tools
@pytest.mark.parametrize("name", ["wordgrid", "wordframe"])
def test_the_other_assignments_have_handouts(tmp_path, name):
    assert wsgrade("handout", "-a", name, "--out", tmp_path / "h.zip").returncode == 0
    shutil.unpack_archive(tmp_path / "h.zip", tmp_path)
    assert on_3_9(tmp_path, "python3 check.pyz").returncode == 1
    write(tmp_path, files_in(f"assignments/{name}/solution"))
    assert on_3_9(tmp_path, "python3 check.pyz").returncode == 0


def test_only_a_zip_that_is_as_we_made_it_is_replaced(brief, tmp_path):
    command = ["handout", "-a", brief, "--out", tmp_path / "h.zip"]
    assert wsgrade(*command).returncode == wsgrade(*command).returncode == 0
    with zipfile.ZipFile(tmp_path / "h.zip", "a") as archive:
        archive.writestr("syllabus.txt", "mine")
    assert "already there" in refusal(*command)


def handout_files(folder, tmp_path):
    done = wsgrade("handout", "-a", folder, "--out", tmp_path / "handout.zip")
    assert done.returncode == 0, done.stdout
    with zipfile.ZipFile(tmp_path / "handout.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_starter_and_the_handout_tell_all_that_is_graded(tmp_path):
    files = handout_files(made(tmp_path, LABS["doctests"].files)[0], tmp_path)
    for name in ("lab.py", "handout.md"):
        assert b"clamp(x, low=0, high=10)" in files[name]
        assert b"Raise ValueError if the bounds" in files[name]
    assert b">>>" not in files["lab.py"]


def test_a_supplied_module_ships_whole_and_ours_is_the_one_that_runs(tmp_path):
    lab = LABS["a supplied module"]
    folder, _ = made(tmp_path, lab.files, *lab.options)
    assert handout_files(folder, tmp_path)["cards.py"].decode() == lab.files["cards.py"]
    assert grade({"lab.py": lab.right, "cards.py": "raise OSError"}, folder)["score"] == 100


@pytest.mark.slow
def test_students_are_told_what_only_hidden_checks_show(tmp_path):
    solution = """\
import random
def clamp(x, low=0):
    if x is None:
        raise TypeError
    return max(x, low)
def spare():
    return 1
if __name__ == "__main__":
    print("Too low" if int(input()) < 0 else random.randint(1, 1000))
"""
    tests = """\
import pytest
from lab import clamp
def test_a():
    assert clamp(1, 2) == 2
def test_b():
    with pytest.raises(TypeError):
        clamp(None)
"""
    folder, _ = made(
        tmp_path, {"lab.py": solution, "test_lab.py": tests, "a.in": "1\n", "b.in": "-1\n"}
    )
    done = wsgrade("verify", "-a", folder)
    assert done.returncode == 0
    assert "nothing exercises spare" in done.stdout
    assert "no description of clamp" in done.stdout
    handout = handout_files(folder, tmp_path)["handout.md"].decode()
    for words in ("the text `Too low`", "a raised `TypeError`", "the default of `low`", "randint"):
        assert words in handout
