import itertools
import os
import pty
import re
import shutil
import signal
import subprocess
import zipfile
from pathlib import Path
from unittest import mock

import pytest

from grader.authoring.folder import load

from support.helpers import (
    ENVIRONMENT,
    ROOT,
    WSGRADE,
    change,
    files_under,
    grade,
    new,
    refusal,
    write,
    wsgrade,
)
from support.labs import LABS
from support.mistakes import edited

PARCEL = """\
weight = int(input("Weight in kg: "))
count = int(input("Parcels: "))
zone = input("Zone: ")
if weight <= 2:
    price = 4
elif weight < 10:
    price = 7
elif weight <= 30:
    price = 15
else:
    price = 40
if zone == "abroad":
    price += 6
total = price * count
if count >= 12:
    print("Bulk order")
if weight * count > 100:
    print("Needs a pallet")
print("Total:", total)
"""


PARCEL_STYLES = [
    """\
def main():
    w, n, zone = int(input("Weight in kg: ")), int(input("Parcels: ")), input("Zone: ")
    price = next(p for most, p in [(2, 4), (9, 7), (30, 15), (w, 40)] if w <= most)
    print("Bulk order\\n" * (n > 11) + "Needs a pallet\\n" * (w * n >= 101), end="")
    print(f"Total: {n * (price + {'home': 0, 'abroad': 6}[zone])}")
main()
""",
    """\
import bisect
w = int(input("Weight in kg: "))
n = int(input("Parcels: "))
extra = 0 if input("Zone: ") == "home" else 6
if not n < 12:
    print("Bulk order")
if w > 100 / n:
    print("Needs a pallet")
print("Total: %d" % (([4, 7, 15, 40][bisect.bisect([3, 10, 31], w)] + extra) * n))
""",
    """\
w = int(input("Weight in kg: "))
n = int(input("Parcels: "))
zone = input("Zone: ")
total = 0
for _ in range(n):
    total += 4 * (1 <= w <= 2) + 7 * (3 <= w <= 9) + 15 * (10 <= w <= 30) + 40 * (w >= 31)
    total += 6 * zone.startswith("a")
for applies, note in [(n >= 12, "Bulk order"), (sum([w] * n) > 100, "Needs a pallet")]:
    if applies:
        print(note)
print("Total: " + str(total))
""",
]


FIVE = """\
def letter(score):
    for least, grade in [(90, "A"), (80, "B"), (70, "C")]:
        if score >= least:
            return grade
    return "F"

def longest(words):
    best = words[0]
    for word in words:
        if len(word) > len(best):
            best = word
    return best

def top(values, k):
    return sorted(values, reverse=True)[:k]

def common(one, other):
    return list(set(one) & set(other))

def runs(text):
    count = 0
    for i in range(len(text)):
        if i == 0 or text[i] != text[i - 1]:
            count += 1
    return count
"""


FIVE_TESTS = """\
from lab import *
assert letter(95) == "A"
assert letter(42) == "F"
assert longest(["a", "tree", "of"]) == "tree"
assert longest(["winter", "sun"]) == "winter"
assert top([4, 9, 4, 1], 2) == [9, 4]
assert top([3, 8], 1) == [8]
assert sorted(common([5, 1, 2], [2, 7, 1, 1])) == [1, 2]
assert sorted(common([3, 9, 3], [4, 2])) == []
assert runs("aabccc") == 3
assert runs("hello") == 4
"""


FIVE_STYLES = [
    """\
import heapq, itertools
def letter(s): return "FFFFFFFCBAA"[s // 10]
def longest(words): return sorted(words, key=len)[-1]
def top(values, k): return heapq.nlargest(k, values)
def common(a, b): return [x for x in dict.fromkeys(b) if x in a]
def runs(text): return len(list(itertools.groupby(text)))
""",
    """\
def letter(s): return "A" if 90 <= s <= 100 else "B" if s > 79 else "C" if s > 69 else "F"
def longest(words): return max(words, key=len)
def top(values, k): return [values.pop(values.index(max(values))) for _ in range(k)]
def common(a, b): return {x for x in a if x in b}
def runs(text): return sum(a != b for a, b in zip(text, text[1:] + "#"))
""",
    """\
def letter(s): return {10: "A", 9: "A", 8: "B", 7: "C"}.get(s // 10, "F")
def longest(words):
    words.sort(key=len)
    return words.pop()
def top(values, k):
    values.sort()
    return values[::-1][:k]
def common(a, b): return sorted(set(a).intersection(b), reverse=True)
def runs(text): return 1 + runs(text.lstrip(text[0])) if text else 0
""",
]


def strengthen(folder, *options):
    done = wsgrade("strengthen", "-a", folder, *options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def score(program, folder):
    return grade({"lab.py": program}, folder)["score"]


def off_by_ones(program, *texts):
    """Yield the program with each of these comparisons moved by one, each way."""
    for text in texts:
        number = re.search(r"\d+", text)[0]
        yield from (
            edited(program, (text, text.replace(number, str(int(number) + by)))) for by in (-1, 1)
        )


def files_of(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_every_threshold_of_a_program_is_checked(tmp_path):
    cases = {"a.in": "1\n3\nhome\n", "b.in": "20\n2\nabroad\n", "c.in": "5\n1\nhome\n"}
    assert "wsgrade strengthen" in new(tmp_path / "a", {"lab.py": PARCEL} | cases)
    said = strengthen(tmp_path / "a")
    assert "Branches reached: 9 of 12 before, 12 of 12 now" in said
    assignment = load(str(tmp_path / "a"))
    wrong = off_by_ones(PARCEL, "<= 2:", "< 10", "<= 30", ">= 12", "> 100")
    assert [program for program in wrong if score(program, assignment) == 100] == []
    assert [score(program, assignment) for program in PARCEL_STYLES] == [100] * 3
    assert len(assignment.cases) <= 3 + 20


@pytest.fixture(scope="module")
def five(tmp_path_factory):
    weak = tmp_path_factory.mktemp("five") / "weak"
    new(weak, {"lab.py": FIVE, "tests.py": FIVE_TESTS})
    strong = shutil.copytree(weak, weak.with_name("strong"))
    return weak, strong, strengthen(strong)


@pytest.mark.slow
def test_off_by_ones_in_functions_are_caught_and_other_styles_are_not(five):
    weak, strong = (load(str(folder)) for folder in five[:2])
    wrong = [
        *off_by_ones(FIVE, "(90,", "(80,", "(70,"),
        edited(FIVE, ("sorted(values,", "sorted(set(values),")),
    ]
    wrong += [edited(FIVE, ("in words:", "in words[:-1]:")), edited(FIVE, ("i == 0 or ", ""))]
    assert {score(program, weak) for program in wrong} == {100}
    assert [program for program in wrong if score(program, strong) == 100] == []
    assert [score(program, strong) for program in FIVE_STYLES] == [100] * 3
    assert [f.points for f in strong.functions] == [f.points for f in weak.functions]
    assert {test.hidden for test in strong.graded_tests if test.file == "strengthened.py"} == {True}
    assert max(len(function.checks) for function in strong.functions) <= 2 + 20


def test_verify_agrees_and_asks_for_no_more(five):
    assert "wsgrade strengthen -a" in wsgrade("verify", "-a", five[0]).stdout
    done = wsgrade("verify", "-a", five[1])
    assert (done.returncode, "wsgrade strengthen -a" in done.stdout) == (0, False)
    branches, mutants = re.findall(r"(\d+ of \d+) now", five[2])
    assert f"reach {branches} branches of the solution, and catch {mutants}" in done.stdout


def test_a_student_is_not_told_the_input_of_an_added_check(five, tmp_path):
    folder = shutil.copytree(five[0], tmp_path / "a")
    strengthen(folder, "--accept", number_of("text is empty", five[2]))
    program = edited(FIVE, ("    count = 0\n", "    count = 0 * len(text[0])\n"))
    [found] = grade({"lab.py": program}, folder)["findings"]
    assert found["message"] == "runs crashed with IndexError."
    assert found["example"] == found["command"] == ""


SEARCH = """\
def place(x, items):
    assert x != 7
    for i, item in enumerate(items):
        if x <= item:
            return i
    return len(items)
"""


SEARCH_FILES = {
    "lab.py": SEARCH,
    "tests.py": "assert place(4, [1, 3, 9]) == 2\nassert place(12, [2, 8]) == 2\n",
}


@pytest.fixture
def search(tmp_path):
    new(tmp_path / "a", SEARCH_FILES)
    return tmp_path / "a"


def added_calls(folder):
    found = re.findall(r"place(\(.*\)) ==", (folder / "checks/strengthened.py").read_text())
    return [eval(call) for call in found]


@pytest.mark.slow
def test_the_same_seed_gives_the_same_checks_and_a_dry_run_none(search, tmp_path):
    before, twin = files_of(search), shutil.copytree(search, tmp_path / "b")
    assert "Nothing was written" in strengthen(search, "--dry-run")
    assert files_of(search) == before
    strengthen(search, "--seed", 5)
    assert wsgrade("strengthen", "-a", twin, "--seed", 5, PYTHONHASHSEED="9").returncode == 0
    assert files_of(search) == files_of(twin)


def number_of(question, said):
    return re.search(rf"(\d+)\. When {question}:", said)[1]


@pytest.mark.slow
def test_only_the_kinds_that_are_shown_or_accepted_are_added(search):
    change(
        search / "assignment.toml",
        "[functions.place]\n",
        '[functions.place]\nvalid = "len(items) != 1"\n',
    )
    said = strengthen(search)
    for x, items in added_calls(search):
        assert (x > 0, x != 7, len(items) > 1, items == sorted(set(items))) == (True,) * 4
    assert re.search(r"When items is empty: `place\(\d+, \[\]\)` gives `0`. Must students", said)
    strengthen(search, "--accept", number_of("items is empty", said))
    assert [] in [items for _, items in added_calls(search)]
    assert all(len(set(items)) == len(items) != 1 for _, items in added_calls(search))
    assert "items is empty" not in strengthen(search)
    assert wsgrade("handout", "-a", search, "--out", search / "h.zip").returncode == 0
    assert b"must also work when items is empty" in zipfile.ZipFile(search / "h.zip").read(
        "handout.md"
    )
    assert "numbers from 1 to" in refusal("strengthen", "-a", search, "--accept", "99")


@pytest.mark.slow
def test_a_terminal_is_asked_and_the_answers_are_remembered(search):
    ours, theirs = pty.openpty()
    os.write(ours, b"y\nn\n" + b"later\n" * 4)
    command = [*WSGRADE, "strengthen", "-a", search]
    done = subprocess.run(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=ENVIRONMENT, timeout=600
    )
    assert (done.returncode, b"[y/n/later]" in os.read(ours, 4000)) == (0, True)
    assert [row["kind"] for row in load(str(search)).functions[0].accepted] == ["items is empty"]
    assert re.findall(r"(\d)\. When", strengthen(search))[0] == "3"


@pytest.mark.slow
@pytest.mark.parametrize("case", ["ties", "empty", "sorted"])
def test_a_right_program_loses_nothing_unless_the_instructor_says_so(case, tmp_path):
    case = ROOT / f"tests/cases/grades/strengthen-{case}"
    new(tmp_path / "a", files_under(case / "solution"))
    program = (case / "student/lab.py").read_text()
    strengthen(tmp_path / "a")
    assert score(program, tmp_path / "a") == 100
    strengthen(tmp_path / "a", "--accept", "all")
    assert score(program, tmp_path / "a") < 100


@pytest.mark.slow
def test_a_function_that_prints_and_returns(tmp_path):
    files = files_under(ROOT / "tests/cases/grades/strengthen-prints/solution")
    new(tmp_path / "a", files)
    assert "Added 0" not in strengthen(tmp_path / "a")
    assert score(files["lab.py"], tmp_path / "a") == 100


@pytest.mark.slow
def test_an_interruption_changes_nothing(search, request):
    # A shell starts a job in the background with Ctrl-C ignored.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, usual))
    before, replace, calls = files_of(search), os.replace, itertools.count()

    at_first = load(str(search))

    def interrupted(*paths):
        if next(calls) == 1:
            signal.raise_signal(signal.SIGINT)
        replace(*paths)

    twin = shutil.copytree(search, search.with_name("twin"))
    strengthen(twin)
    with mock.patch("os.replace", interrupted):
        assert wsgrade("strengthen", "-a", search).returncode != 0
    kept, *either = (
        {**files, Path("observed.json"): b""}
        for files in (files_of(search), before, files_of(twin))
    )
    assert kept in either
    assert load(str(search)) in (at_first, load(str(twin)))


@pytest.mark.slow
def test_what_an_earlier_release_added_without_asking_is_no_longer_graded(search):
    strengthen(search, "--accept", "all")
    refusing = edited(SEARCH, ("    assert x != 7", "    assert items"))
    assert score(refusing, search) < 100
    settings = re.sub(r"(?s)accepted = \[\n.*?\n\]\n", "", (search / "assignment.toml").read_text())
    write(search, {"assignment.toml": settings})
    change(search / "strengthen.toml", "format = 2", "format = 1")
    assert score(refusing, search) == 100
    assert "strengthened.py" in {test.file for test in load(str(search)).graded_tests}
    assert "When items is empty" in strengthen(search)


@pytest.mark.slow
def test_a_check_that_is_deleted_does_not_come_back(search):
    strengthen(search, "--accept", "1")
    file = search / "checks/strengthened.py"
    tests = file.read_text().split("\n\n\n")
    file.write_text("\n\n\n".join(test for test in tests if "[])" not in test))
    assert wsgrade("verify", "-a", search, "--rewrite").returncode == 0
    strengthen(search, "--seed", 1)
    assert [] not in [items for _, items in added_calls(search)]
    assert "strengthened.py::test_place_1" not in [t.id for t in load(str(search)).graded_tests]


@pytest.mark.slow
def test_a_class_shows_its_own_mistakes_and_what_each_question_would_cost(search, tmp_path):
    odd = edited(SEARCH, ("    return len", "    return 0 if x == 11 else len"))
    refusing = edited(SEARCH, ("    assert x != 7", "    assert items"))
    programs = [odd, SEARCH, refusing, refusing, refusing]
    write(tmp_path / "class", {f"s{n}/lab.py": program for n, program in enumerate(programs)})
    said = strengthen(search, "--class", tmp_path / "class")
    assert re.search(r"items is empty: .* 3 students would lose points", said)
    assert "1 of the 5 who passed every check would now lose points" in said
    assert "1 program with full marks got it wrong" in (search / "strengthen.toml").read_text()
    assert [score(program, search) == 100 for program in (odd, refusing)] == [False, True]


@pytest.mark.slow
def test_annotations_are_enough(tmp_path):
    solution = "def above(xs: list[int], n: int):\n    return [v for v in xs if v > n]\n"
    assert "from the annotations" in new(tmp_path / "a", {"lab.py": solution}, "--seed", 1)
    assignment = load(str(tmp_path / "a"))
    assert {check.hidden for check in assignment.checks} == {True, False}
    assert score("def above(a, b):\n    return list(filter(b.__lt__, a))\n", assignment) == 100
    assert score(solution.replace("v >", "v >="), assignment) < 100


@pytest.mark.slow
def test_nothing_that_depends_on_chance_a_set_or_rounding_is_added(tmp_path):
    solution = """\
import random
def unique(values):
    return list(set(values))
def noisy(n):
    return n if n < 4 else random.random()
def half(n):
    return round(n / 2)
"""
    tests = "assert unique([3, 3]) == [3]\nassert unique([5]) == [5]\n"
    tests += "assert noisy(2) == 2\nassert half(8) == 4\n"
    new(tmp_path / "a", {"lab.py": solution, "tests.py": tests})
    assert "half: 0 new" not in strengthen(tmp_path / "a")
    other = "unique = lambda v: sorted(set(v))[::-1]\nnoisy = lambda n: n if n < 4 else 0\n"
    other += "half = lambda n: (n + 1) // 2\n"
    assert score(other, tmp_path / "a") == 100


@pytest.mark.slow
def test_the_order_of_method_calls_is_varied(tmp_path):
    solution = """\
class Meter:
    def __init__(self):
        self.total = self.trip = 0
    def drive(self, km):
        self.total += km
        self.trip += km
    def reset(self):
        self.trip = 0
"""
    tests = """\
def test_drive():
    meter = Meter()
    meter.drive(5)
    assert (meter.total, meter.trip) == (5, 5)
def test_reset():
    meter = Meter()
    meter.drive(3)
    meter.reset()
    assert meter.trip == 0
"""
    new(tmp_path / "a", {"lab.py": solution, "tests.py": tests})
    wrong = edited(solution, ("self.trip += km", "self.trip = self.total"))
    assert score(wrong, tmp_path / "a") == 100
    strengthen(tmp_path / "a")
    assert score(wrong, tmp_path / "a") < 100


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "exceptions",
        "arguments that change",
        "input and output",
        "doctests",
    ],
)
def test_a_right_program_of_any_kind_keeps_its_marks(name, tmp_path):
    new(tmp_path / "a", LABS[name].files)
    assert "Added 0" not in strengthen(tmp_path / "a")
    assert score(LABS[name].right, tmp_path / "a") == 100


@pytest.mark.slow
def test_an_assignment_of_an_earlier_release_can_be_strengthened(tmp_path):
    folder = shutil.copytree(ROOT / "tests/stored/4b8d58a/change", tmp_path / "a")
    points = load(str(folder)).points
    assert "Added 0" not in strengthen(folder)
    assert load(str(folder)).points == points
    assert wsgrade("verify", "-a", folder).returncode == 0


def test_a_puzzle_is_left_to_its_generator():
    assert "wsgrade generate" in refusal("strengthen")


def test_arguments_are_varied_and_the_files_written_are_recorded(tmp_path):
    solution = "import sys\nprint(int(sys.argv[1]) >= 18, file=open('adult.txt', 'w'))\n"
    new(tmp_path / "a", {"lab.py": solution, "a.args": "40\n", "b.args": "9\n"})
    strengthen(tmp_path / "a")
    assert [score(p, tmp_path / "a") < 100 for p in off_by_ones(solution, ">= 18")] == [True] * 2
    assert score(solution.replace(">= 18", "> 17"), tmp_path / "a") == 100


@pytest.mark.slow
def test_thresholds_far_from_the_examples_and_labels_among_the_items(tmp_path):
    solution = """\
def band(income):
    if income <= 10000:
        return 0
    return 1 if income <= 40000 else 2
def days(month):
    return 28 if month == 2 else 30 if month in (4, 6, 9, 11) else 31
def once(city, trips):
    return [trip[1] for trip in trips].count(city) == 1
"""
    tests = """\
TRIPS = (("Ana", "Rome"), ("Ana", "Oslo"), ("Ben", "Rome"))
assert band(5000) == 0
assert band(20000) == 1
assert days(1) == 31
assert days(2) == 28
assert once("Oslo", TRIPS) == True
assert once("Rome", TRIPS) == False
"""
    new(tmp_path / "a", {"lab.py": solution, "tests.py": tests})
    said = strengthen(tmp_path / "a")
    strengthen(tmp_path / "a", "--accept", number_of("city is not in trips", said))
    wrong = [*off_by_ones(solution, "<= 40000", "11)"), edited(solution, ("== 1\n", "<= 1\n"))]
    assert [program for program in wrong if score(program, tmp_path / "a") == 100] == []
    table = "(0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)[month]"
    right = edited(solution, ("28 if month == 2 else 30 if month in (4, 6, 9, 11) else 31", table))
    assert score(right, tmp_path / "a") == 100


@pytest.mark.slow
def test_dictionaries_are_varied_and_a_tests_tolerance_is_kept(tmp_path):
    solution = "def mean(marks):\n    return sum(marks.values()) / len(marks)\n"
    tests = "assert abs(mean({'a': 1, 'b': 2, 'c': 4}) - 2.33) < 0.01\n"
    tests += "assert abs(mean({'d': 5, 'e': 8, 'f': 9}) - 7.33) < 0.01\n"
    new(tmp_path / "a", {"lab.py": solution, "tests.py": tests})
    rounding = {"lab.py": "def mean(m):\n    return round(sum(m.values()) / len(m), 2)\n"}
    always_three = {"lab.py": "def mean(m):\n    return sum(m.values()) / 3\n"}
    assert grade(always_three, tmp_path / "a")["score"] == 100
    assert wsgrade("strengthen", "-a", tmp_path / "a", "--accept", "all").returncode == 0
    assert grade(rounding, tmp_path / "a")["score"] == 100
    assert grade(always_three, tmp_path / "a")["score"] < 100
