import shutil
import subprocess
import sys

import pytest

from support.helpers import change, new
from support.secrets_kept import (
    DOUBLE,
    from_case,
    handout,
    hidden_in,
    read_by_a_student,
    rewrite,
    text_of,
)


@pytest.mark.parametrize("name", ["shared-setup", "shared-table"])
def test_tests_that_share_their_values_are_shown_together(name, tmp_path):
    lab, said = from_case(name, tmp_path)
    assert hidden_in(lab) == [] and "shown together" in said


def test_a_print_beside_an_assert_goes_nowhere(tmp_path):
    lab, _ = from_case("print-above-assert", tmp_path)
    everything = text_of(handout(lab)[0]) + read_by_a_student(lab, {"m.py": "def dbl(x): return x"})
    assert "12121" in everything
    assert not [word for word in ("31313", "62626", "41414") if word in everything]


@pytest.mark.slow
def test_a_shown_test_that_shares_with_a_hidden_one_stays_on_the_server(tmp_path):
    lab, _ = from_case("shared-setup", tmp_path)
    change(lab / "assignment.toml", 'test_dbl_b"', 'test_dbl_b", hidden = true')
    change(lab / "assignment.toml", 'visibility = "visible"\n\n', 'visibility = "hidden"\n\n')
    files, said = handout(lab)
    assert "Shown, but kept on the server: test_m.py::T.test_dbl_a" in said
    read = read_by_a_student(lab, {"m.py": "def dbl(x): return x"})
    assert "test_dbl_a" in read and "test_dbl_b" not in read
    assert "31313" not in text_of(files) + read
    rewrite(lab)
    assert (lab / "assignment.toml").read_text().count("hidden = true") == 1

    shutil.unpack_archive(lab.with_suffix(".zip"), tmp_path / "desk")
    done = subprocess.run(
        [sys.executable, "check.pyz"], cwd=tmp_path / "desk", capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert "nothing to check" in done.stderr


HELPED = """import sys
from unittest.mock import patch
sys.path.insert(0, "../src")
from m import dbl
def check(given, wanted):
    with patch("builtins.input"):
        assert abs(round(dbl(given), 2) - wanted) < 0.001, f"expected {wanted}"
def test_a():
    check(11, 22)
def test_b():
    check(12, 24)
"""


def test_a_helper_with_no_data_in_it_keeps_no_test_from_being_hidden(tmp_path):
    new(tmp_path / "lab", {"m.py": DOUBLE, "test_m.py": HELPED})
    assert hidden_in(tmp_path / "lab") == ["def test_b():\n    check(12, 24)"]
