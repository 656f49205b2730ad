"""What students download."""

import json
import shutil
import subprocess
import tomllib
import zipfile

import pytest
from helpers import ROOT, check, codes, files_in, other_python, refusal, submission, write, wsgrade

from grader.authoring.folder import load


@pytest.fixture
def desk(term, tmp_path):
    return shutil.copytree(term / "handout", tmp_path / "my work")


def on_3_9(folder, command):
    python = f"{other_python('3.9')} -S"
    return subprocess.run(
        command.replace("python3", python), shell=True, cwd=folder, capture_output=True, text=True
    )


def test_the_commands_work_as_typed(desk):
    write(desk, submission())
    commands = (desk / "handout.md").read_text().split("## Checking your work")[1].split("```")[1]
    assert commands.count("python3") == 4
    for command in commands.strip().splitlines():
        done = on_3_9(desk, command)
        assert (done.returncode, done.stderr) == (0, "")
    assert "Only the server grades the other" in done.stdout


def test_the_untouched_starter_scores_nothing(desk):
    assert json.loads(on_3_9(desk, "python3 check.pyz --json").stdout)["score"] == 0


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
    assert sorted(codes(theirs)) == sorted(codes(ours)) != []
    assert {f["example"] for f in theirs["findings"]} == {f["example"] for f in ours["findings"]}
    assert "repaired" not in theirs and not any("fix" in found for found in theirs["findings"])
    public = [c for c in ours["checks"] if not c["hidden"] and not c["name"].startswith("bugs in")]
    assert theirs["checks"] == public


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
