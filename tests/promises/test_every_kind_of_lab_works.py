"""`new --from` on each kind of lab that a first course has, from the solution to a grade."""

import functools
import json
import shutil
import subprocess
import zipfile

import pytest

from grader.authoring.folder import load

from support.helpers import BARE_PYTHON, grade, new, other_python, write, wsgrade
from support.labs import LABS
from support.mistakes import edited


@pytest.fixture(scope="session")
def set_lab(tmp_path_factory):
    @functools.cache
    def make(name):
        folder = tmp_path_factory.mktemp("lab") / "a"
        new(folder, LABS[name].files, *LABS[name].options)
        return folder

    return make


def text_of(finding):
    return " ".join(str(finding[key]) for key in ("message", "example"))


@pytest.mark.slow(quick=2)
@pytest.mark.parametrize("name", LABS)
def test_a_right_program_in_another_style_gets_full_marks(set_lab, name):
    result = grade({"lab.py": LABS[name].right}, set_lab(name))
    assert (result["score"], result["findings"]) == (100, [])


@pytest.mark.slow(quick=3)
@pytest.mark.parametrize("name", LABS)
def test_a_wrong_program_loses_points_and_is_told_why(set_lab, name):
    assignment = load(str(set_lab(name)))
    for edit, code, words in LABS[name].wrong:
        result = grade({"lab.py": edited(LABS[name].files["lab.py"], edit)}, assignment)
        first = result["findings"][0]
        assert result["score"] < 100
        assert (first["code"], words in text_of(first)) == (code, True), text_of(first)


@pytest.mark.needs_tools
@pytest.mark.parametrize("name", LABS)
def test_the_handout_works_with_no_install_and_holds_nothing_hidden(set_lab, name, tmp_path):
    done = wsgrade("handout", "-a", set_lab(name), "--out", tmp_path / "h.zip")
    assert done.returncode == 0, done.stdout
    desk = tmp_path / "desk"
    shutil.unpack_archive(tmp_path / "h.zip", desk)
    texts = [path.read_bytes() for path in desk.rglob("*") if path.is_file()]
    texts.append(zipfile.ZipFile(desk / "check.pyz").read("assignment.json"))
    assert not [text for text in texts if b"31337" in text or b"unseen" in text]
    assert subprocess.run([other_python("3.9"), "-c", "import lab"], cwd=desk).returncode == 0
    write(desk, {"lab.py": LABS[name].right})
    needed = "3.11" if load(str(set_lab(name))).suites else "3.9"
    assert f"It needs Python {needed} or newer" in (desk / "handout.md").read_text()
    python = BARE_PYTHON if needed == "3.11" else [other_python("3.9")]
    done = subprocess.run([*python, "check.pyz", "--json"], cwd=desk, capture_output=True)
    assert (done.returncode, json.loads(done.stdout)["findings"]) == (0, []), done.stderr
