import re
import shutil
import subprocess
import zipfile

import pytest

from support.helpers import BARE_PYTHON, files_in, grade_class, write, wsgrade
from support.small_labs import CHANGE


@pytest.mark.slow
def test_every_command_works_and_none_speaks_of_puzzles(making_change, tmp_path):
    said = [
        (making_change / "assignment.toml").read_text(),
        wsgrade("verify", "-a", making_change).stdout,
    ]
    for command in ("handout", "gradescope"):
        done = wsgrade(command, "-a", making_change, "--out", tmp_path / f"{command}.zip")
        assert done.returncode == 0, done.stdout
    shutil.unpack_archive(tmp_path / "handout.zip", tmp_path / "desk")
    said += [path.read_text() for path in (tmp_path / "desk").iterdir() if path.suffix != ".pyz"]
    assert not any(
        "wordsearch" in name for name in zipfile.ZipFile(tmp_path / "desk/check.pyz").namelist()
    )
    write(tmp_path / "desk", files_in("examples/change/student"))
    report = subprocess.run(
        [*BARE_PYTHON, "check.pyz"], cwd=tmp_path / "desk", capture_output=True, text=True
    ).stdout
    assert (
        "coins.py, somewhere in count_coins" in report
    )  # It has no solution to try other inputs on.
    assert ">=" not in report
    rows = grade_class(
        write(tmp_path / "class/ana", CHANGE).parent, tmp_path / "out", "-a", making_change
    )
    assert (rows[0]["score"], rows[0]["max_score"]) == ("100", "100")
    said += [report, (tmp_path / "out/index.html").read_text()]
    assert not re.search("(?i)puzzle|word ?search", "\n".join(said))


def test_the_command_tells_its_version_and_each_help_ends_with_an_example():
    assert wsgrade("--version", process=True).stdout.startswith("wsgrade 0.")
    assert wsgrade("new", "--help", process=True).stdout.endswith(
        "wsgrade new lab3 --from my-lab3\n"
    )
