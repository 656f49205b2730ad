import re
import shutil

import pytest

from support.grade_cases import DICE, GRADE_CASES, SIGNED_NUMBERS, TODAY, set_case
from support.helpers import check, files_under, grade, new, write, wsgrade


def as_an_earlier_release(folder, answers, has_clock=False):
    """It recorded the answers of the day, or those of its own stand-ins."""
    (folder / "observed.json").unlink()
    if not has_clock:
        settings = re.sub("(?m)^clock = .*\n", "", (folder / "assignment.toml").read_text())
        write(folder, {"assignment.toml": settings})
    for path in folder.glob("*/*.out"):
        path.write_text(answers)


@pytest.mark.slow(quick=1)
@pytest.mark.parametrize("program", [TODAY, DICE])
@pytest.mark.parametrize("has_clock", [False, True])
def test_stored_answers_of_chance_or_the_clock_are_recorded_again(program, has_clock, tmp_path):
    new(folder := tmp_path / "a", {"lab.py": program} | SIGNED_NUMBERS)
    as_an_earlier_release(folder, "13 2026\n", has_clock)
    before = files_under(folder)
    assert grade({"lab.py": program}, folder)["score"] == 100
    assert files_under(folder) == before
    assert wsgrade("verify", "-a", folder, "--rewrite").returncode == 0
    assert "clock = " in (folder / "assignment.toml").read_text()
    assert grade({"lab.py": program}, folder)["score"] == 100


def test_a_stored_case_from_windows_is_recorded_again(tmp_path):
    folder = set_case("windows-case", tmp_path)
    as_an_earlier_release(folder, "You lose.\n")
    for path in folder.glob("*/*.in"):
        shutil.copy(GRADE_CASES / "windows-case/solution" / path.name, path)
    assert check(GRADE_CASES / "windows-case/student", "-a", folder)["score"] == 100
