"""Students get only what a shown check uses. cases/handout/ has labs that once leaked."""

import io
import json
import random
import shutil
import subprocess
import sys
import zipfile

import pytest
from helpers import ROOT, change, grade, new, refusal, write, wsgrade, zip_of

from grader.authoring.folder import load
from grader.course.autograder import results
from grader.grading.feedback.terminal import as_text, report_lines
from grader.grading.model.result import from_dict
from grader.grading.saving import from_json

CASES = ROOT / "tests/cases/handout"
DOUBLE = 'def dbl(x):\n    """Twice x."""\n    return 2 * x\n'


def unpacked(content):
    """Return every name and byte of a zip, and of the zips in it, but for the kit's own code."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = [n for n in archive.namelist() if not n.startswith(("grader/", "packages/"))]
        files = {name: archive.read(name) for name in names}
    for name, inner in list(files.items()):
        if zipfile.is_zipfile(io.BytesIO(inner)):
            del files[name]
            files |= {f"{name}/{own}": data for own, data in unpacked(inner).items()}
    return files


def handout(lab):
    """Return the files that students get, and what the command said."""
    done = wsgrade("handout", "-a", lab, "--out", lab.with_suffix(".zip"))
    assert done.returncode == 0, done.stdout + done.stderr
    return unpacked(lab.with_suffix(".zip").read_bytes()), done.stdout


def text_of(files):
    """check.pyz keeps data as base64, which is read back here."""
    given = from_json(files["check.pyz/assignment.json"].decode()).given
    return repr([*files.items(), *given.items()])


def read_by_a_student(lab, files):
    """Return the report, and what Gradescope shows of results.json."""
    assignment = load(str(lab))
    result = from_dict(grade(files, assignment, search=True)).for_students(assignment.detail)
    data = results(result, assignment.visibility, 0)
    data["tests"] = [test for test in data["tests"] if test["visibility"] == "visible"]
    return json.dumps(data) + as_text(report_lines(result, sys.maxsize, checks=True))


def from_case(name, tmp_path):
    done = wsgrade("new", tmp_path / "lab", "--from", CASES / name)
    assert done.returncode == 0, done.stderr
    return tmp_path / "lab", done.stdout


def hidden_in(lab):
    return [test.code for test in load(str(lab)).graded_tests if test.hidden]


def rewrite(lab):
    done = wsgrade("verify", "-a", lab, "--rewrite")
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def test_backups_notes_and_an_old_autograder_are_left_out_and_named(tmp_path):
    source = shutil.copytree(CASES / "backups", tmp_path / "source")
    write(source, {"old.zip": zip_of({"t.py": "31313"}), "answers.md": "KEYNOTE"})
    said = new(tmp_path / "lab", {p.name: p.read_bytes() for p in source.iterdir()})
    strays = "answers.md, grading_notes.txt, m.py~, old.zip, solution.ipynb and test_hidden.py.bak"
    assert strays in said and "--given" in said
    files, _ = handout(tmp_path / "lab")
    assert {name.partition("/")[0] for name in files} == {
        *("check.pyz", "m.py", "handout.md", "handout.html")
    }
    assert not [word for word in ("KEYNOTE", "SOLN", "NBSOL", "31313") if word in text_of(files)]


def test_data_that_only_a_hidden_test_opens_is_hidden_however_its_name_is_made(tmp_path):
    lab, _ = from_case("built-name", tmp_path)
    (lab / "handout.md").write_text("[A sample](hidden_b.txt)")
    files, said = handout(lab)
    assert "a.txt" in files and "3131" not in text_of(files)
    assert "only hidden checks open: hidden_b.expected and hidden_b.txt" in said


READING = "import sys\nprint(len(open(sys.argv[1]).read()))\n"
STARTING = """import subprocess
def run(name):
    return subprocess.run(["python3", "lab.py", name], capture_output=True, text=True).stdout
def test_a():
    assert int(run("a.txt")) == 2
def test_b():
    assert int(run("b.txt")) == 3
"""
SIZES = "import os, sys\nprint(os.path.getsize(sys.argv[1]))\n"


@pytest.mark.parametrize(
    "files",
    [
        {"lab.py": READING, "test_lab.py": STARTING},
        {"lab.py": SIZES, "1.args": "a.txt", "2.args": "b.txt"},
    ],
    ids=["in a process that a test starts", "without being opened"],
)
def test_data_is_seen_to_be_used(files, tmp_path):
    new(tmp_path / "lab", files | {"a.txt": "aa", "b.txt": "bbb", "c.txt": "cccc"})
    assignment = load(str(tmp_path / "lab"))
    assert (list(assignment.given), assignment.hidden_data) == (["a.txt", "b.txt"], ["b.txt"])


def test_putting_the_folder_back_after_a_test_is_no_use_of_a_file(tmp_path):
    tests = "open('log.txt', 'w').close()\nassert dbl(2) == 4\n"
    new(tmp_path / "lab", {"m.py": DOUBLE, "test_a.py": tests, "test_b.py": tests, "key.txt": "k"})
    assert load(str(tmp_path / "lab")).given == {}


def test_a_file_ships_if_the_solution_or_the_instructor_names_it(tmp_path):
    files = {"m.py": DOUBLE + 'def more():\n    return open("words.txt")\n', "words.txt": "w"}
    files |= {"tests.py": "assert dbl(2) == 4\n", "handout.md": "[Read](notes.pdf)"}
    files |= {"notes.pdf": "n", "extra.csv": "e", "stray.csv": "s"}
    new(tmp_path / "lab", files, "--given", "extra.csv")
    shipped, _ = handout(tmp_path / "lab")
    assert {"words.txt", "notes.pdf", "extra.csv"} <= shipped.keys()
    assert "stray.csv" not in shipped


def test_a_stored_lab_ships_no_stray_file_until_it_is_named(tmp_path):
    lab = shutil.copytree(ROOT / "tests/stored/8c68cdd/backups", tmp_path / "lab")
    files, said = handout(lab)
    assert not [word for word in ("KEYNOTE", "SOLN", "NBSOL", "31313") if word in text_of(files)]
    assert 'handed_out = ["grading_notes.txt"]' in said
    change(lab / "assignment.toml", "format = 1", 'format = 1\nhanded_out = ["grading_notes.txt"]')
    assert handout(lab)[0]["grading_notes.txt"] == b"KEYNOTE"
    change(lab / "assignment.toml", '["grading_notes.txt"]', '["notes.txt"]')
    assert "notes.txt, which is not in given/" in refusal("verify", "-a", lab)


@pytest.mark.parametrize("name", ["shared-setup", "shared-table"])
def test_tests_that_share_their_values_are_shown_together(name, tmp_path):
    lab, said = from_case(name, tmp_path)
    assert hidden_in(lab) == [] and "shown together" in said


def test_a_print_beside_an_assert_goes_nowhere(tmp_path):
    lab, _ = from_case("print-above-assert", tmp_path)
    everything = text_of(handout(lab)[0]) + read_by_a_student(lab, {"m.py": "def dbl(x): return x"})
    assert "12121" in everything
    assert not [word for word in ("31313", "62626", "41414") if word in everything]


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


def test_the_runners_visibility_is_the_default_even_for_a_later_test(tmp_path):
    lab, _ = from_case("runner-visibility", tmp_path)
    with (lab / "checks/tests/test_lab.py").open("a") as file:
        file.write("    @weight(1)\n    def test_more(self):\n        assert double(50) == 100\n")
    rewrite(lab)
    marks = [(t.hidden, t.gradescope["visibility"]) for t in load(str(lab)).graded_tests]
    assert sorted(marks) == [(False, "visible"), *[(True, "after_published")] * 3]
    assert "4321" not in text_of(handout(lab)[0])


@pytest.mark.parametrize(
    ("program", "names", "hidden"),
    [
        ("secret_word", ["test_secret_word"], []),
        ("secret_word", ["test_secret"], []),
        (
            "secret_word",
            ["test_secret_word", "test_secret_word_hidden"],
            ["test_secret_word_hidden"],
        ),
        ("hidden_word", ["test_hidden_word", "test_hidden"], ["test_hidden"]),
    ],
)
def test_a_word_of_the_labs_own_name_hides_no_file(program, names, hidden, tmp_path):
    tests = {f"{name}.py": f"assert dbl({n}) == {2 * n}\n" for n, name in enumerate(names, 5)}
    new(tmp_path / "lab", {f"{program}.py": DOUBLE} | tests)
    graded = load(str(tmp_path / "lab")).graded_tests
    assert [test.file.removesuffix(".py") for test in graded if test.hidden] == hidden


FIRST, SECOND = "    assert cube(2) == 8\n", "    assert cube(17) == 4913\n"
THIRD = "    assert cube(3) == 27\n"


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (THIRD + FIRST + SECOND, ["cube(3)", "cube(2)"]),
        (SECOND + FIRST, ["cube(2)"]),
        (SECOND, []),
        (THIRD + FIRST + SECOND.replace("4913", "17**3"), ["cube(2)"]),
        (FIRST + "def test_big():\n" + SECOND, ["test_cube"]),
        ("    n = 0\n" + FIRST + SECOND, []),
    ],
    ids=["inserted", "swapped", "deleted", "edited too", "moved", "no longer a list"],
)
def test_a_hidden_mark_follows_its_assert(body, shown, tmp_path):
    lab, _ = from_case("inserted-assert", tmp_path)
    change(lab / "checks/test_lab.py", FIRST + SECOND, body)
    assert "Make the two zips again" in rewrite(lab)
    tests = load(str(lab)).graded_tests
    assert "cube(17)" not in "".join(test.code for test in tests if not test.hidden)
    assert {test.title for test in tests if not test.hidden} <= set(shown)
    assert ("cube(2)" in shown) <= any(t.title == "cube(2)" and not t.hidden for t in tests)
    assert "Make the two zips again" not in rewrite(lab)


def test_a_hidden_test_that_failed_for_a_while_comes_back_hidden(tmp_path):
    tests = "def test_a():\n    assert dbl(2) == 4\ndef test_b():\n    assert dbl(17) == 34\n"
    new(tmp_path / "lab", {"m.py": DOUBLE, "test_m.py": tests})
    file = tmp_path / "lab/checks/test_m.py"
    file.write_text("def test_b():\n    assert dbl(17) == 35\n")
    rewrite(tmp_path / "lab")
    change(file, "35", "34")
    rewrite(tmp_path / "lab")
    assert hidden_in(tmp_path / "lab") == ["def test_b():\n    assert dbl(17) == 34"]


def test_an_edit_to_a_stored_lab_shows_nothing_that_was_hidden(tmp_path):
    lab = shutil.copytree(ROOT / "tests/stored/8c68cdd/inserted-assert", tmp_path / "lab")
    change(lab / "checks/test_lab.py", FIRST, THIRD + FIRST)
    assert "a hidden test may have become them" in rewrite(lab)
    assert "assert cube(17) == 4913" in hidden_in(lab)


# Each way to write tests takes rows of a name, an input and its answer. It gives its files, and
# for each row a pattern that finds the ids of the tests which use it.


def table_of(rows):
    return repr([(given, answer) for _, given, answer in rows])


def set_up(rows, file):
    text = "import unittest\nclass T(unittest.TestCase):\n    def setUp(self):\n"
    text += "".join(f"        self.{name} = ({given}, {answer})\n" for name, given, answer in rows)
    for name, _, _ in rows:
        text += f"    def test_{name}(self):\n"
        text += f"        self.assertEqual(dbl(self.{name}[0]), self.{name}[1])\n"
    return {file: text}, [f"test_{name}" for name, _, _ in rows]


def by_key(rows, parameter, look_up):
    return "".join(
        f"def test_{name}({parameter}):\n    x, y = {look_up}[{name!r}]\n    assert dbl(x) == y\n"
        for name, _, _ in rows
    ), {name: (given, answer) for name, given, answer in rows}


def fixture(rows, file):
    text, table = by_key(rows, "known", "known")
    conftest = f"import pytest\n@pytest.fixture\ndef known():\n    return {table}\n"
    return {file: text, "conftest.py": conftest}, [f"test_{name}" for name, _, _ in rows]


def helper_module(rows, file):
    text, table = by_key(rows, "", "answers()")
    helper = f"def answers():\n    {str(table)!r}\n    return {table}\n"
    files = {file: "from util import answers\n" + text, "util.py": helper}
    return files, [f"test_{name}" for name, _, _ in rows]


def checking_helper(rows, file):
    _, table = by_key(rows, "", "")
    helper = (
        f"from m import dbl\ndef check(key):\n    x, y = {table}[key]\n    assert dbl(x) == y\n"
    )
    text = "".join(f"def test_{name}():\n    check({name!r})\n" for name, _, _ in rows)
    files = {file: "from common import check\n" + text, "common.py": helper}
    return files, [f"test_{name}" for name, _, _ in rows]


def parametrized(rows, file):
    text = f"import pytest\nROWS = {table_of(rows)}\n@pytest.mark.parametrize('x, y', ROWS)\n"
    text += f"def test_rows(x, y):\n    {table_of(rows)!r}\n    assert dbl(x) == y\n"
    return {file: text}, [f"test_rows__{n}" for n in range(1, len(rows) + 1)]


def table_used_twice(rows, file):
    files, users = parametrized(rows, file)
    files[file] += "def test_all():\n    for x, y in ROWS:\n        assert dbl(x) == y\n"
    return files, [(user, "test_all") for user in users]


def constants(rows, file):
    text = "".join(f"{name} = {given}\n{name}_2 = {answer}\n" for name, given, answer in rows)
    text += "def test_list():\n" + "".join(f"    assert dbl({n}) == {n}_2\n" for n, _, _ in rows)
    return {file: text}, [f"test_list__{n}" for n in range(1, len(rows) + 1)]


def script(rows, file):
    text = "import logging\ndone = []\n"
    for place, (_, given, answer) in enumerate(rows):
        remark = [
            f"print('dbl({given}) should be {answer}', dbl({given}))\n",
            f"logging.info('{given}')\n",
            f"print('{answer}', len(done))\n",
        ][given % 3]
        check = f"assert dbl({given}) == {answer} + len(done), 'not {answer}'\n"
        text += remark + check if place % 2 else check + remark
    return {file: text}, [f"assert {n}" for n in range(1, len(rows) + 1)]


def data_files(rows, file):
    files = {f"data/{name}.txt": f"{given} {answer}" for name, given, answer in rows}
    files[file] = "".join(
        f"def test_{name}():\n    x, y = open('data/' + '{name}' + '.txt').read().split()\n"
        "    assert dbl(int(x)) == int(y)\n"
        for name, _, _ in rows
    )
    return files, [f"test_{name}" for name, _, _ in rows]


WAYS = [set_up, fixture, helper_module, parametrized, table_used_twice, constants, script]
WAYS += [data_files, checking_helper]
STRAYS = ["m.py~", "m.py.bak", "solution.ipynb", "notes.txt", "KEY.md", "data/old.txt", "m_old.py"]
WRONG = "seen = []\ndef dbl(x):\n    seen.append(x)\n    print(seen)\n    return seen\n"


@pytest.mark.parametrize("seed", range(len(WAYS)))
def test_no_hidden_value_and_no_stray_file_reaches_a_student(seed, tmp_path):
    chance, lab = random.Random(seed), tmp_path / "lab"
    numbers = iter(chance.sample(range(10**8, 4 * 10**8), 100))
    strays = {name: f"# {next(numbers)}" for name in chance.sample(STRAYS, 4)}
    files, users = {"m.py": DOUBLE, **strays}, {}
    files["autograder.zip"] = zip_of({"m.py": strays[min(strays)]})
    for way in [WAYS[seed], *chance.sample([w for w in WAYS if w is not WAYS[seed]], 2)]:
        rows = [(name, (given := next(numbers)), 2 * given) for name in "abcde"]
        file = f"test_{way.__name__}.py"
        own, patterns = way(rows, file)
        files |= own | {file: "from m import dbl\n" + own[file]}
        for (_, *values), ends in zip(rows, patterns):
            users |= dict.fromkeys(map(str, values), (file, ends))
    new(lab, files)

    for chooser in ("the kit", "the instructor"):
        tests = load(str(lab)).graded_tests
        if chooser == "the instructor":
            for test in chance.sample([test for test in tests if not test.hidden], 2):
                change(lab / "assignment.toml", f'"{test.id}"', f'"{test.id}", hidden = true')
            tests = load(str(lab)).graded_tests
        secrets = [text[2:] for text in strays.values()]
        for value, (file, ends) in users.items():
            own = [test for test in tests if test.file == file and test.id.endswith(ends)]
            assert own
            secrets += [value] * any(test.marked_hidden for test in own)
        everything = text_of(handout(lab)[0]) + read_by_a_student(lab, {"m.py": WRONG})
        assert [secret for secret in secrets if secret in everything] == [], chooser
        if chooser == "the kit":
            assert not any(test.withheld for test in tests)
            assert any(value in everything for value in users)
    assert len(secrets) > len(strays)
