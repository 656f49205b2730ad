import json
import shutil
import zipfile

import pytest

from grader.authoring.folder import load

from support.helpers import ROOT, change, files_under, grade, new, refusal, write, wsgrade, zip_of
from support.pytest_labs import CASES, HALVES
from support.secrets_kept import DOUBLE, HANDOUT_CASES, from_case, handout, text_of


def test_a_shown_test_cannot_print_hidden_data(tmp_path):
    said = new(tmp_path / "a", files_under(CASES / "grades/hidden-data/solution"))
    assert "Data for hidden checks alone: hidden/exam.txt" in said
    result = grade(files_under(CASES / "grades/hidden-data/student"), tmp_path / "a", search=True)
    assert "a b c" in json.dumps(result)
    assert "TOPSECRET" not in json.dumps(result)


def test_nor_can_a_shown_case(tmp_path):
    files = {"lab.py": "print(open(input()).read())\n", "a.in": "a.txt\n", "b.in": "b.txt\n"}
    new(tmp_path / "a", files | {"a.txt": "for all", "b.txt": "TOPSECRET"})
    assert grade(files, tmp_path / "a")["score"] == 100
    spy = "import glob\nfor name in glob.glob('*.txt'):\n    print('got', open(name).read())\n"
    said = json.dumps(grade({"lab.py": spy}, tmp_path / "a", search=True))
    assert "got for all" in said
    assert "TOPSECRET" not in said


SECRETS = """\
import pytest
from lab import double, half
from tables import SHOWN, UNSEEN

def oracle(x):  # 31337
    return x + x + 31337 - 31337

expected = 4
assert double(2) == expected
expected = 62674
assert double(31337) == expected

def test_half():
    assert half(SHOWN) == 1
    assert half(UNSEEN) == oracle(0) + 15668.5

@pytest.mark.parametrize("x", [8, 31337], ids=["eight", "31337"])
def test_half_rows(x):
    assert half(x) * 2 == x
"""


@pytest.mark.slow
def test_what_a_student_keeps_from_a_hidden_test_is_never_shown_or_shipped(tmp_path):
    tables = "SHOWN = 2\nUNSEEN = 31337\n"
    new(tmp_path / "a", {"lab.py": HALVES, "test_lab.py": SECRETS, "tables.py": tables})
    hoarding = "seen = []\ndef double(x):\n    seen.append(x)\n    print(seen)\n"
    hoarding += "    raise type(str(seen), (Exception,), {})(seen)\nhalf = double\n"
    said = json.dumps(grade({"lab.py": hoarding}, tmp_path / "a", search=True))
    assert "[2, 2]" in said
    assert "31337" not in said
    assert wsgrade("handout", "-a", tmp_path / "a", "--out", tmp_path / "h.zip").returncode == 0
    shutil.unpack_archive(tmp_path / "h.zip", tmp_path / "desk")
    shipped = zipfile.ZipFile(tmp_path / "desk/check.pyz").read("assignment.json").decode()
    shipped += (tmp_path / "desk/handout.md").read_text()
    assert "half(SHOWN)" in shipped
    assert not [word for word in ("31337", "62674", "oracle", "UNSEEN") if word in shipped]


def test_backups_notes_and_an_old_autograder_are_left_out_and_named(tmp_path):
    source = shutil.copytree(HANDOUT_CASES / "backups", tmp_path / "source")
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


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_stored_lab_ships_no_stray_file_until_it_is_named(tmp_path):
    lab = shutil.copytree(ROOT / "tests/stored/8c68cdd/backups", tmp_path / "lab")
    files, said = handout(lab)
    assert not [word for word in ("KEYNOTE", "SOLN", "NBSOL", "31313") if word in text_of(files)]
    assert 'handed_out = ["grading_notes.txt"]' in said
    change(lab / "assignment.toml", "format = 1", 'format = 1\nhanded_out = ["grading_notes.txt"]')
    assert handout(lab)[0]["grading_notes.txt"] == b"KEYNOTE"
    change(lab / "assignment.toml", '["grading_notes.txt"]', '["notes.txt"]')
    assert "notes.txt, which is not in given/" in refusal("verify", "-a", lab)


@pytest.mark.slow(quick=1)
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
