import os
import shutil
import subprocess
import sys

import pytest

from grader.authoring.folder import load

from support.helpers import (
    ENVIRONMENT,
    ROOT,
    WSGRADE,
    files_under,
    new,
    refusal,
    submission,
    write,
    wsgrade,
)

LAB = {
    "lab.py": "def sign(n):\n    return -1 if n < 0 else 1\n",
    "tests.py": "assert sign(5) == 1\n",
}


# Runs a command, and dies without a word at the nth change of a file's name.
KILLED = """import itertools, os, sys
from grader.cli import main
count = itertools.count(1)
def die(event, given):
    if event == "os.rename" and {where!r} in str(given[1]) and next(count) == {nth}:
        os._exit(9)
sys.addaudithook(die)
main(sys.argv[1:])
"""


def killed(nth, where, *arguments):
    command = [sys.executable, "-c", KILLED.format(nth=nth, where=str(where)), *map(str, arguments)]
    assert subprocess.run(command, env=ENVIRONMENT, capture_output=True).returncode == 9


def test_a_full_disk_gives_no_grade_and_none_is_kept(brief, tmp_path, monkeypatch):
    write(tmp_path / "class/ana", submission())
    arguments = ["class", tmp_path / "class", "-a", brief, "--out", tmp_path / "out", "--quick"]
    usage = shutil.disk_usage(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr("shutil.disk_usage", lambda path: usage._replace(free=4096))
        assert "nearly full" in refusal("check", tmp_path / "class/ana", "-a", brief)
        patch.setattr("grader.authoring.verify.require_sound", lambda *given: None)
        assert wsgrade(*arguments).returncode == 2
    assert not list(tmp_path.glob("out/.wsgrade/results/*"))
    assert wsgrade(*arguments).returncode == 0


def test_new_keeps_its_folder_when_nobody_reads_what_it_prints(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [*WSGRADE, "new", tmp_path / "a", "--from", write(tmp_path / "source", LAB)]
    subprocess.run(command, stdout=writing, env=ENVIRONMENT | {"PYTHONUNBUFFERED": "1"}, cwd=ROOT)
    os.close(writing)
    assert load(str(tmp_path / "a")).checks


def test_a_killed_new_leaves_no_half_of_a_folder(tmp_path):
    arguments = ["new", tmp_path / "a", "--from", write(tmp_path / "source", LAB)]
    killed(3, tmp_path, *arguments)
    assert not (tmp_path / "a").exists()
    assert wsgrade(*arguments).returncode == 0


@pytest.mark.slow
def test_a_killed_strengthen_is_finished_by_the_next_command(tmp_path):
    new(tmp_path / "a", LAB)
    twin = shutil.copytree(tmp_path / "a", tmp_path / "twin")
    assert wsgrade("strengthen", "-a", twin, "--accept", "all").returncode == 0
    killed(3, tmp_path / "a", "strengthen", "-a", tmp_path / "a", "--accept", "all")
    assert load(str(tmp_path / "a")) == load(str(twin))
    assert files_under(tmp_path / "a/checks") == files_under(twin / "checks")
