import json
import subprocess
import sys

from grader.authoring.folder import load

from support.drafts import in_its_own_lab
from support.helpers import codes, files_in, grade, write
from support.library_lab import DOUBLE, RIGHT, made
from support.mistakes import edited
from support.report_cases import report_on


def test_a_report_shows_nothing_of_a_hidden_test(library):
    assignment = load(str(library))
    hidden = [test.id for test in assignment.graded_tests if test.hidden]
    assert "test_library.py::Edges.test_lend_leaves_other_items_alone" in hidden
    printing = edited(
        RIGHT, ("self.borrower = None\n\n    def lend", "self.borrower = title\n\n    def lend")
    )
    said = json.dumps(grade({"library.py": printing}, assignment, search=True))
    assert "Emma" in said
    assert "Ulysses" not in said


def test_a_finding_shows_the_tests_own_lines_and_its_line_is_proved(library):
    [found] = grade(files_in("examples/library/student"), library, search=True)["findings"]
    assert (found["line"], found["sure"]) == (14, True)
    assert found["example"].split("\n") == [
        "book = Item('Emma')",
        "book.lend('Ana')",
        "with assertRaises(OnLoan):",
        "    book.lend('Ben')",
        "after book.lend('Ana'), book.lend('Ben') should raise OnLoan, and returned None",
    ]


def test_a_plain_call_comes_with_a_command_that_shows_the_failure(tmp_path):
    folder, _ = made(tmp_path, {"lab.py": DOUBLE, "tests.py": "assert double(3) == 6\n"})
    files = {"lab.py": edited(DOUBLE, ("2 * n", "n * n"))}
    [found] = grade(files, folder)["findings"]
    command = found["command"].replace("python3", sys.executable, 1)
    assert subprocess.check_output(command, shell=True, cwd=write(tmp_path, files)) == b"9\n"


def test_objects_that_share_a_list_lose_points(tmp_path):
    solution = """\
class Bag:
    def __init__(self):
        self.items = []
    def add(self, x):
        self.items.append(x)
"""
    tests = "from lab import Bag\n" + "".join(
        f"def test_{n}():\n    bag = Bag()\n    bag.add({n})\n    assert bag.items == [{n}]\n"
        for n in range(3)
    )
    sharing = solution.replace("    def __init__(self):\n        self.items", "    items")
    result = grade(
        {"lab.py": sharing}, made(tmp_path, {"lab.py": solution, "test_lab.py": tests})[0]
    )
    assert (result["score"], codes(result)) == (33.33, ["shared-state"])


def test_a_name_that_a_test_patches_is_named(tmp_path):
    [found] = in_its_own_lab("patched-import", tmp_path)["findings"]
    assert "does not have the name date" in found["message"]


def test_one_assert_is_not_said_to_follow_another(tmp_path):
    [found] = report_on("independent-asserts", tmp_path)["findings"]
    assert found["example"] == "lab.sign(-2) returns 0, and should return -1"


def test_a_hidden_input_is_not_guessed_at(tmp_path):
    assert "goes wrong on" not in str(report_on("repeated-character", tmp_path))
