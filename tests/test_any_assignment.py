"""`new --from`: an assignment that is no word search, made from a solution."""

import json
import re
import shutil
import subprocess
import zipfile

import pytest
from helpers import (
    BARE_PYTHON,
    ROOT,
    change,
    codes,
    files_in,
    files_under,
    finding,
    grade,
    grade_class,
    new,
    refusal,
    scores,
    write,
    wsgrade,
)
from hypothesis import given
from hypothesis import strategies as st
from mistakes import edited

from grader.authoring.folder import load
from grader.grading.score.lines import align

CHANGE = files_in("examples/change/solution")


@pytest.fixture(scope="module")
def making_change(tmp_path_factory):
    folder = tmp_path_factory.mktemp("change") / "change"
    new(folder, files_under(ROOT / "examples/change/solution"), "--student-tests")
    return folder


def with_edit(file, *edits):
    return CHANGE | {file: edited(CHANGE[file], *edits)}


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


@pytest.mark.parametrize(
    ("edit", "code", "line"),
    [
        (('"cents")', '"cents ")'), "trailing-space", 10),
        (('"Paid: "', '"How much? "'), "prompt", 6),
        (('input("Price: ")', "input()"), "prompt", 5),
    ],
)
def test_a_fault_of_layout_is_named_and_keeps_most_of_the_marks(making_change, edit, code, line):
    result = grade(with_edit("change.py", edit), making_change)
    assert [(found["code"], found["line"]) for found in result["findings"]] == [(code, line)]
    assert 40 <= scores(result)["output"] < 50


def test_a_file_that_was_left_out_is_one_finding(making_change):
    files = files_in("examples/change/solution")
    del files["coins.py"]
    [found] = grade(files, making_change, search=True)["findings"]
    assert (found["code"], found["file"], found["points"]) == ("missing-file", "coins.py", 85)


def test_weak_tests_let_mutants_through(making_change):
    weak = "from coins import *\n" + "".join(
        f"assert count_coins({n}) == {{'pennies': {n}}}\nassert to_cents('{n}') == {n}00\n"
        for n in (2, 3, 4)
    )
    result = grade(CHANGE | {"tests.py": weak}, making_change)
    assert codes(result) == ["weak-tests"]
    assert 5 <= scores(result)["tests"] < 15


SUM = {"pair.py": "n = int(input())\nprint(n, n + 5)\n", "a.in": "3\n", "b.in": "4\n"}


@pytest.fixture(scope="module")
def numeric(tmp_path_factory):
    folder = tmp_path_factory.mktemp("numeric") / "a"
    new(folder, SUM)
    return folder


@pytest.mark.parametrize(
    ("program", "score"),
    [
        ("n = int(input())\nprint(n, n + 5)\n", 100),
        ("n = int(input())\nprint(n, '', n + 5)\n", 90),
        ("n = int(input())\nprint(n, n + 5, sep='')\n", 0),
        ("for n in range(800):\n    print(n, n + 5)\n", 0),
    ],
)
def test_output_is_credited_by_its_values(numeric, program, score):
    assert grade({"pair.py": program}, numeric)["score"] == score


def test_whitespace_can_be_ignored_as_diff_does(numeric, tmp_path):
    folder = shutil.copytree(numeric, tmp_path / "a")
    change(folder / "assignment.toml", "ignore_whitespace = false", "ignore_whitespace = true")
    result = grade({"pair.py": "n = int(input())\nprint()\nprint(' ', n, n + 5, '\\n')\n"}, folder)
    assert (result["score"], result["findings"]) == (100, [])


@given(st.lists(st.integers(0, 3), max_size=9), st.lists(st.integers(0, 3), max_size=9))
def test_the_alignment_is_a_longest_one(expected, actual):
    table = [[0] * (len(actual) + 1) for _ in range(len(expected) + 1)]
    for i, want in enumerate(expected):
        for j, got in enumerate(actual):
            table[i + 1][j + 1] = (
                table[i][j] + 1 if want == got else max(table[i][j + 1], table[i + 1][j])
            )
    pairs = align(expected, actual)
    assert len(pairs) == table[-1][-1]
    assert all(expected[i] == actual[j] for i, j in pairs)
    assert all(a[0] < b[0] and a[1] < b[1] for a, b in zip(pairs, pairs[1:]))


LAB = """\
def ends(items):
    return (items[0], items[-1]) if items else None


def mean(numbers, scale=1):
    return scale * sum(numbers) / len(numbers)


def drain(stack):
    return {"top": stack.pop()}


def count_down(n):
    return [] if n == 0 else [n] + count_down(n - 1)


def is_even(n):
    return n % 2 == 0
"""
ASSERTS = """\
import math, unittest
STACK = [1, 2, 3]
assert ends([1, 2, 3]) == (1, 2 + 1)
assert ends([]) is None
assert abs(mean([1, 2, 2]) - 1.667) < 0.001
assert math.isclose(mean([1, 2], scale=2), 3.0)
assert drain(STACK) == {"top": 3}
got = drain(STACK)
assert {"top": 2} == got
for n in (2, 4):
    assert is_even(n)
assert not is_even(3)
assert len(count_down(4)) == 4
assert count_down(1) == [2]
assert ends(range(2)) == (0, 1)
class Cases(unittest.TestCase):
    def test_more(self):
        self.assertEqual(count_down(2), [2, 1])
        self.assertAlmostEqual(mean([0.1, 0.2]), 0.15)
        with self.assertRaises(IndexError):
            drain([])
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab") / "a"
    said = new(folder, {"lab.py": LAB, "checks.py": ASSERTS})
    change(folder / "assignment.toml", "left_out = []", 'left_out = ["checks.py::assert 10"]')
    return folder, said


@pytest.mark.parametrize(
    ("edit", "right"),
    [
        (("len(numbers)", "len(numbers) + 1e-12"), True),
        (("len(numbers)", "len(numbers) + 0.01"), False),
        (("(items[0], items[-1])", "[items[0], items[-1]]"), False),
        (("n % 2 == 0", "1 - n % 2"), True),
    ],
)
def test_values_are_compared_as_the_asserts_would(lab, edit, right):
    result = grade({"anything.py": edited(LAB, edit)}, lab[0])
    assert (result["score"] == 100, result["groups"]["functions"]["max_score"]) == (right, 100)


def test_such_values_survive_the_trip_to_check_pyz(lab, tmp_path):
    assert wsgrade("handout", "-a", lab[0], "--out", tmp_path / "h.zip").returncode == 0
    shutil.unpack_archive(tmp_path / "h.zip", tmp_path)
    write(tmp_path, {"lab.py": LAB})
    done = subprocess.run([*BARE_PYTHON, "check.pyz", "--json"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, json.loads(done.stdout)["findings"]) == (0, [])


@pytest.mark.parametrize(
    ("ban", "statement"),
    [
        ("while", "while False: pass"),
        ("for", "for _ in '': pass"),
        ("recursion", "n < 0 and is_even(-n)"),
        ("comprehensions", "sum(c for c in '')"),
        ("dictionaries", "dict()"),
        ("global", "global total"),
        ("break", "while True: break"),
    ],
)
def test_nothing_is_banned_until_the_instructor_says_so(lab, ban, statement):
    assignment = load(str(lab[0]))
    files = {"lab.py": edited(LAB, ("    return n % 2", f"    {statement}\n    return n % 2"))}
    assert grade(files, assignment)["findings"] == []
    result = grade(files, assignment._replace(rules=assignment.rules._replace(banned=[ban])))
    assert 18 in finding(result, "banned-construct")["lines"]
    assert result["score"] < 100


def test_a_function_can_be_required_to_recurse(lab, tmp_path):
    folder = shutil.copytree(lab[0], tmp_path / "a")
    change(folder / "assignment.toml", "# required = { factorial", "required = { count_down")
    looping = ("[] if n == 0 else [n] + count_down(n - 1)", "list(range(n, 0, -1))")
    assert grade({"lab.py": LAB}, folder)["score"] == 100
    result = grade({"lab.py": edited(LAB, looping)}, folder)
    assert (result["score"], codes(result)) == (80, ["missing-construct"])


def test_verify_notes_a_hole_in_the_instructors_asserts(tmp_path):
    new(
        tmp_path / "a",
        {
            "age.py": "def adult(age):\n    return age >= 18\n",
            "t.py": "assert adult(30) == True\nassert adult(3) == False\n",
        },
    )
    assert "age.py, line 2:  return age > 18" in wsgrade("verify", "-a", tmp_path / "a").stdout


def test_when_the_program_is_not_obvious_it_must_be_named(tmp_path):
    source = write(tmp_path / "source", SUM | {"other.py": "print(1)\n"})
    assert "--program" in refusal("new", tmp_path / "a", "--from", source)
    assert wsgrade("new", tmp_path / "a", "--from", source, "--program", "pair.py").returncode == 0


def test_each_assert_becomes_a_check_and_one_that_fails_is_named(lab):
    folder, said = lab
    checks = {function.name: len(function.checks) for function in load(str(folder)).functions}
    assert checks == {"ends": 3, "mean": 3, "drain": 3, "count_down": 2, "is_even": 2}
    assert "checks.py::assert 10\n    count_down(1) returns [1], and should return [2]" in said
    assert "12 tests found: 13 checks made, 1 failing." in said
