import re

import pytest

from support.helpers import codes, grade, new
from support.mistakes import edited

SHELVES = """\
class Item:
    def __init__(self, title):
        self.title = title

    def lend(self, name):
        return name + " has " + self.title


class Film(Item):
    def label(self):
        return "Film: " + self.title


def stars(k):
    return "*" * k


def main():
    x = input()
    print(stars(len(x)))


if __name__ == "__main__":
    main()
"""


SHELVES_TESTS = """\
from lab import *
assert Item("A").lend("Bo") == "Bo has A"
assert Film("B").label() == "Film: B"
assert stars(2) == "**"
"""


@pytest.fixture(scope="module")
def shelves(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library") / "a"
    new(folder, {"lab.py": SHELVES, "tests.py": SHELVES_TESTS, "a.in": "ab\n", "b.in": "abc\n"})
    return folder


@pytest.mark.parametrize(
    "slip",
    [
        ("def lend", "lend"),
        ("Film(Item)", "Film extends Item"),
        ("input()\n    print", "input()print"),
    ],
)
def test_a_plain_slip_is_mended_and_nothing_else_is_said(slip, shelves):
    result = grade({"lab.py": edited(SHELVES, slip)}, shelves, search=True)
    assert (result["score"], codes(result)) == (95, ["syntax-error"])


@pytest.mark.parametrize(
    "slip", [('"*" * k', '"*"k'), ("Film(Item)", "Film <- Item"), ('name + " has', 'name ? " has')]
)
def test_what_has_no_plain_reading_gets_pythons_message_and_no_other_finding(slip, shelves):
    [found] = grade({"lab.py": edited(SHELVES, slip)}, shelves, search=True)["findings"]
    assert found["code"] == "syntax-error" and slip[1] in found["example"]
    assert re.search(r"(?m)^ *\^\nPython says", found["example"])
