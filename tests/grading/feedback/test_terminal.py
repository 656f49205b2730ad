import os
import pty
import re
import subprocess
import zipfile

import pytest

from support.helpers import (
    BARE_PYTHON,
    ENVIRONMENT,
    ROOT,
    WSGRADE,
    files_in,
    submission,
    write,
    wsgrade,
)
from support.report_cases import REPORT_CASES


def on_a_terminal(path, **variables):
    ours, theirs = pty.openpty()
    environment = {k: v for k, v in ENVIRONMENT.items() if k != "NO_COLOR"} | {"TERM": "xterm"}
    subprocess.run([*WSGRADE, "check", path, "--quick"], stdout=theirs, env=environment | variables)
    return os.read(ours, 10_000)


def test_colour_is_for_terminals_only():
    path = ROOT / "examples/nearly_right"
    assert b"\x1b[" in on_a_terminal(path)
    assert b"\x1b" not in on_a_terminal(path, NO_COLOR="1")
    assert "\x1b" not in wsgrade("check", path, "--quick").stdout


def test_the_report_survives_an_old_windows_code_page(tmp_path):
    write(tmp_path, submission(("def main():\n", "def main():\n    print('\\u2603')\n")))
    assert "\\u2603" in wsgrade("check", tmp_path, PYTHONIOENCODING="cp437").stdout


@pytest.mark.slow
def test_check_pyz_counts_checks_and_no_finding_is_a_title_alone(term, tmp_path):
    with zipfile.ZipFile(term / "handout.zip") as archive:
        archive.extractall(tmp_path)
    write(tmp_path, files_in(REPORT_CASES / "bare-titles/student"))
    done = subprocess.run([*BARE_PYTHON, "check.pyz"], cwd=tmp_path, capture_output=True, text=True)
    assert re.match(r"Word search: \d+ of \d+ checks passed\n", done.stdout)
    findings = re.split(r"\n\n(?=\d+\. )", done.stdout)[1:]
    about_code = [text for text in findings if "-tests]" not in text]
    assert len(about_code) >= 6
    assert all("wordsearch.py, " in text and "\n     " in text for text in about_code)
    assert "Lost on" not in done.stdout and "(up to -" in done.stdout


def test_full_shows_a_labelled_diff():
    report = wsgrade("check", "examples/nearly_right", "--full", "--quick").stdout
    assert "--- expected\n   +++ yours" in report
    assert "-VIM: (BACKWARD) row: 1 column: 4\n   +VIM: (BACKWARD) row: 1 column: 5" in report
