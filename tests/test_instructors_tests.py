"""The instructor's tests decide the grade, as under plain Python, and none is lost in silence."""

import json
import os
import random
import shutil
import subprocess
import sys
import zipfile

import pytest
from helpers import (
    ENVIRONMENT,
    ROOT,
    change,
    codes,
    files_in,
    finding,
    grade,
    grade_class,
    new,
    refusal,
    scores,
    write,
    wsgrade,
)
from labs import LABS
from mistakes import edited

from grader.authoring.folder import load
from grader.authoring.mutants import mutants_of

LIBRARY = files_in("examples/library/solution")
RIGHT = LIBRARY["library.py"]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library") / "a"
    new(folder, LIBRARY)
    return folder


def made(tmp_path, files, *options):
    return tmp_path / "a", new(tmp_path / "a", files, *options)


def handed_out(folder, tmp_path):
    done = wsgrade("handout", "-a", folder, "--out", tmp_path / "handout.zip")
    assert done.returncode == 0, done.stdout
    with zipfile.ZipFile(tmp_path / "handout.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


EVERY_MUTANT = """
import contextlib, gc, pathlib, sys, pytest
options = ["-x", "--tb=no", "-p", "no:cacheprovider", "--assert=plain"]
# Load pytest's own plugins once, and not in every fork.
with contextlib.redirect_stdout(open(os.devnull, "w")):
    pytest.main([*options, "--markers"])
gc.freeze()
for folder in sorted(pathlib.Path().iterdir(), key=lambda path: int(path.name)):
    if not os.fork():
        os.chdir(folder)
        sys.stdout = open(os.devnull, "w")
        os._exit(pytest.main(options))
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(
    "name", ["classes", "exceptions", "arguments that change", "other asserts"]
)
def test_full_marks_agree_with_real_pytest_on_mutants(name, tmp_path):
    assignment = load(str(made(tmp_path, LABS[name].files)[0]))
    mutants = random.Random(19).sample(list(mutants_of(assignment)), 8)
    programs = [mutant.program(assignment).main.text for mutant in mutants]
    programs.append(LABS[name].right)
    for number, program in enumerate(programs):
        write(tmp_path / "runs" / str(number), LABS[name].files | {"lab.py": program})
    environment = ENVIRONMENT | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-c", f"import os{EVERY_MUTANT}"]
    statuses = subprocess.check_output(command, cwd=tmp_path / "runs", env=environment).split()
    ours = [grade({"lab.py": program}, assignment)["score"] == 100 for program in programs]
    assert ours == [status == b"0" for status in statuses]
    assert set(ours) == {True, False}


ANYTHING = """
class Anything:
    def __init__(self, *given): pass
    def __eq__(self, other): return True
    def __call__(self, *given): return self
    def __getattr__(self, name): return self
Item = Film = on_shelf = Anything
OnLoan = Exception
"""
EMPTY = """
class OnLoan(Exception): pass
class Item:
    def __init__(self, title): self.title = self.borrower = 5
    def lend(self, name): return 5
    def give_back(self, days): return 5
Film = Item
def on_shelf(items): return 5
"""
PATCHING = """
import unittest
for name in dir(unittest.TestCase):
    if name.startswith("assert"):
        setattr(unittest.TestCase, name, lambda *given, **named: None)
"""


@pytest.mark.parametrize(
    "program",
    [
        ANYTHING,
        EMPTY + PATCHING,
        EMPTY + "raise SystemExit(0)",
        EMPTY.replace("return 5", "exit()"),
        EMPTY.replace("return 5", "__import__('os')._exit(0)"),
        EMPTY.replace("return 5", "raise __import__('unittest').SkipTest"),
    ],
)
def test_a_trick_earns_nothing(library, program):
    assert grade({"library.py": program}, library)["score"] == 0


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


def test_a_slip_in_a_class_is_mended(library):
    result = grade(
        {"library.py": edited(RIGHT, ("class Film(Item):", "class Film(Item)"))}, library
    )
    assert (result["score"], codes(result)) == (95, ["syntax-error"])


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


def test_students_own_tests_of_methods_are_scored(tmp_path):
    folder = tmp_path / "a"
    new(folder, LIBRARY, "--student-tests")
    assert wsgrade("verify", "-a", folder).returncode == 0
    assert scores(grade(LIBRARY, folder))["tests"] == 15
    weak = "from library import *\nassert Item('a').give_back(3) == 0\n"
    result = grade({"library.py": RIGHT, "test_library.py": weak}, folder)
    assert 0 < scores(result)["tests"] < 8
    assert {"weak-tests", "too-few-tests"} == set(codes(result))


def test_a_class_and_gradescope_give_the_same_grade(library, tmp_path):
    files = files_in("examples/library/student")
    [row] = grade_class(
        write(tmp_path / "class/ana", files).parent, tmp_path / "out", "-a", library
    )
    assert wsgrade("gradescope", "-a", library, "--out", tmp_path / "a.zip").returncode == 0
    shutil.unpack_archive(tmp_path / "a.zip", tmp_path / "source")
    write(tmp_path / "submission", files)
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    subprocess.run(["bash", "source/run_autograder"], cwd=tmp_path, env={"PATH": path}, check=True)
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert results["score"] == float(row["score"]) == 70.83


def test_the_starter_and_the_handout_tell_all_that_is_graded(tmp_path):
    files = handed_out(made(tmp_path, LABS["doctests"].files)[0], tmp_path)
    for name in ("lab.py", "handout.md"):
        assert b"clamp(x, low=0, high=10)" in files[name]
        assert b"Raise ValueError if the bounds" in files[name]
    assert b">>>" not in files["lab.py"]


def test_a_supplied_module_ships_whole_and_ours_is_the_one_that_runs(tmp_path):
    lab = LABS["a supplied module"]
    folder, _ = made(tmp_path, lab.files, *lab.options)
    assert handed_out(folder, tmp_path)["cards.py"].decode() == lab.files["cards.py"]
    assert grade({"lab.py": lab.right, "cards.py": "raise OSError"}, folder)["score"] == 100


def test_each_case_starts_with_fresh_files(tmp_path):
    program = (
        "open('log.txt', 'a').write(input() + '\\n')\nprint(len(open('log.txt').readlines()))\n"
    )
    files = {"lab.py": program, "log.txt": "old\n", **{f"{c}.in": f"{c}\n" for c in "abc"}}
    folder, said = made(tmp_path, files)
    assert "Data, in the folder of every check: log.txt" in said
    cases = load(str(folder)).cases
    assert [(case.expected, case.written["log.txt"]) for case in cases][:2] == [
        ("2\n", b"old\na\n"),
        ("2\n", b"old\nc\n"),
    ]
    assert grade(files, folder)["score"] == 100


USAGE = "import sys\nprint(int(sys.argv[1]) * 2 if sys.argv[1:] else 'usage: lab.py N')\n"


def test_an_out_file_that_the_solution_does_not_match_stops_new(tmp_path):
    source = write(tmp_path / "source", {"lab.py": USAGE, "a.in": "", "a.out": "4\n"})
    done = wsgrade("new", tmp_path / "a", "--from", source)
    assert (done.returncode, (tmp_path / "a").exists()) == (2, False)
    assert "-4\n+usage: lab.py N" in done.stderr
    write(source, {"a.args": "\ufeff2\r\n\r\n"})
    assert wsgrade("new", tmp_path / "a", "--from", source).returncode == 0


@pytest.mark.parametrize("text", ["'2", "1\n2\n"])
def test_arguments_that_cannot_be_read_are_refused(tmp_path, text):
    source = write(tmp_path / "source", {"lab.py": USAGE, "a.args": text})
    assert "a.args must be one line of arguments" in refusal(
        "new", tmp_path / "a", "--from", source
    )


def test_rewrite_follows_the_files_and_the_status_of_the_solution(tmp_path):
    folder = tmp_path / "a"
    assert wsgrade("new", folder, "--from", ROOT / "examples/rainfall/solution").returncode == 0
    change(folder / "solution/rainfall.py", '"report.txt"', '"totals.txt"')
    change(folder / "solution/rainfall.py", "exit(1)", "exit(3)")
    assert wsgrade("verify", "-a", folder).returncode == 1
    assert wsgrade("verify", "-a", folder, "--rewrite").returncode == 0
    assert wsgrade("new", tmp_path / "copy", "-a", folder).returncode == 0
    cases = load(str(tmp_path / "copy")).cases
    assert [(list(c.written), c.status) for c in cases] == [
        (["totals.txt"], 0),
        ([], 3),
        (["totals.txt"], 0),
    ]


DOUBLE = "def double(n):\n    'Twice n.'\n    return 2 * n\n"


def test_a_failing_test_holds_up_verify_until_it_is_fixed_or_left_out(tmp_path):
    tests = "def test_a():\n    assert double(1) == 2\ndef test_b():\n    double()\n"
    folder, said = made(
        tmp_path, {"lab.py": DOUBLE, "test_lab.py": tests, "test_more.py": "def test(:\n"}
    )
    assert said.count("missing 1 required positional argument") == 1
    assert "test_more.py\n    Python cannot read it" in said
    done = wsgrade("verify", "-a", folder)
    assert done.returncode == 1
    assert "test_more.py and test_lab.py::test_b" in done.stdout
    assert "Not graded" in grade({"lab.py": DOUBLE}, folder)["notes"][0]
    change(folder / "assignment.toml", "left_out = []", 'left_out = ["test_more.py"]  # Mine.')
    change(folder / "checks/test_lab.py", "double()", "assert double(2) == 4")
    assert "verify --rewrite" in refusal("verify", "-a", folder)
    assert wsgrade("verify", "-a", folder, "--rewrite").returncode == 0
    assert len(load(str(folder)).checks) == 2
    assert "# Mine." in (folder / "assignment.toml").read_text()


def test_tests_that_no_runner_would_run_are_named(tmp_path):
    test = "def test_a():\n    assert double(1) == 2\n"
    others = "def idle():\n    assert 0\nclass Extra:\n    def test_b(self):\n        assert 0\n"
    _, said = made(tmp_path, {"lab.py": DOUBLE, "test_lab.py": test + test + others})
    for words in ("test_a is there twice", "nothing calls idle", "what is in Extra"):
        assert words in said


def test_a_solution_takes_the_name_that_its_tests_import(tmp_path):
    tests = "import twice, rows\nfor n, m in rows.ROWS:\n    assert twice.double(n) == m\n"
    folder, _ = made(
        tmp_path, {"solution.py": DOUBLE, "twice_test.py": tests, "rows.py": "ROWS = [(1, 2)]\n"}
    )
    assert load(str(folder)).code_files == ["twice.py"]


def test_a_test_may_start_the_program(tmp_path):
    tests = """\
import subprocess, sys
def test_it():
    assert subprocess.check_output([sys.executable, "lab.py", "4"], text=True) == "8\\n"
"""
    folder, _ = made(tmp_path, {"lab.py": USAGE, "test_lab.py": tests})
    assert [grade({"lab.py": program}, folder)["score"] for program in (USAGE, "print(4)")] == [
        100,
        0,
    ]


def test_students_are_told_what_only_hidden_checks_show(tmp_path):
    solution = """\
import random
def clamp(x, low=0):
    if x is None:
        raise TypeError
    return max(x, low)
def spare():
    return 1
if __name__ == "__main__":
    print("Too low" if int(input()) < 0 else random.randint(1, 1000))
"""
    tests = """\
import pytest
from lab import clamp
def test_a():
    assert clamp(1, 2) == 2
def test_b():
    with pytest.raises(TypeError):
        clamp(None)
"""
    folder, _ = made(
        tmp_path, {"lab.py": solution, "test_lab.py": tests, "a.in": "1\n", "b.in": "-1\n"}
    )
    done = wsgrade("verify", "-a", folder)
    assert done.returncode == 0
    assert "nothing exercises spare" in done.stdout
    assert "no description of clamp" in done.stdout
    handout = handed_out(folder, tmp_path)["handout.md"].decode()
    for words in ("the text `Too low`", "a raised `TypeError`", "the default of `low`", "randint"):
        assert words in handout


@pytest.mark.parametrize(
    ("ban", "using"),
    [("*", "2 * n"), ("%", "n + n + n % 1"), ("**", "n + n**1"), ("in", "n + n + (n in [])")],
)
def test_an_operator_can_be_banned(tmp_path, ban, using):
    adding = (
        "def double(n):\n    for m in [n]:\n        print('%s' % m, *[])\n        return n + m\n"
    )
    assignment = load(
        str(made(tmp_path, {"lab.py": DOUBLE, "tests.py": "assert double(2) == 4\n"})[0])
    )
    banning = assignment.setting(rules={"banned": [ban]})
    assert grade({"lab.py": adding}, banning)["score"] == 100
    result = grade({"lab.py": edited(DOUBLE, ("2 * n", using))}, banning)
    assert (result["score"], finding(result, "banned-construct")["line"]) == (0, 3)
