import pytest

from support.helpers import files_in, grade
from support.mean_lab import MEAN
from support.report_cases import COINS


def test_a_file_that_was_left_out_is_one_finding(making_change):
    files = files_in("examples/change/solution")
    del files["coins.py"]
    [found] = grade(files, making_change, search=True)["findings"]
    assert (found["code"], found["file"], found["points"]) == ("missing-file", "coins.py", 85)


def test_a_file_with_a_required_name_is_never_taken_for_another(coins_lab):
    result = grade({"coins.py": COINS["coins.py"]}, coins_lab, search=True)
    [found] = result["findings"]
    assert (result["score"], found["title"]) == (50, "change.py was not found")


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        ("coins.pdf", b"%PDF-1.7", "a PDF"),
        ("coins.py", b"%PDF-1.7", "a PDF"),
        ("my coins.ipynb", b'{"cells": []}', "a notebook"),
        ("coins.py - Shortcut.lnk", b"L\0\0\0\x01\x14\x02", "a shortcut"),
    ],
)
def test_what_stands_in_for_any_file_is_named_first(name, content, what, coins_lab):
    first = grade({"change.py": COINS["change.py"], name: content}, coins_lab)["findings"][0]
    assert first["title"] == "coins.py cannot be graded"
    assert f"{name} is {what}" in first["advice"]


def test_a_helper_that_is_too_large_is_said_to_be(mean):
    files = {"lab.py": "from parts import *\n", "parts.py": MEAN + "#" * 216_000}
    files["lab.py"] += "LIMIT = 1\n"
    result = grade(files, mean._replace(files=["parts.py"]))
    assert "parts.py is past the limit of 200 KB" in result["findings"][0]["message"]
