"""`new`, `verify` and the settings."""

import re
import shutil
import tomllib

import pytest
from helpers import (
    ROOT,
    change,
    check,
    codes,
    refusal,
    submission,
    write,
    wsgrade,
)
from mistakes import edited

from grader.authoring.folder import load
from grader.authoring.handout.starter import starter_files
from grader.authoring.writing import updated_bugs


@pytest.fixture
def folder(term, tmp_path):
    return shutil.copytree(term / "p2", tmp_path / "p2")


def hidden(path):
    return {file.name: file.read_bytes() for file in (path / "hidden").iterdir()}


@pytest.mark.parametrize("name", ["wordsearch", "wordgrid", "wordframe"])
def test_new_assignments_verify(tmp_path, name):
    assert wsgrade("new", tmp_path / "a", "-a", name).returncode == 0
    done = wsgrade("gradescope", "-a", tmp_path / "a", "--out", tmp_path / "a.zip")
    for function in load(str(tmp_path / "a")).functions:
        assert 2 * sum(call.hidden for call in function.calls) >= len(function.calls)
    assert done.returncode == 0, done.stdout + (tmp_path / "a/assignment.toml").read_text()
    assert not set(hidden(tmp_path / "a").values()) & set(
        hidden(ROOT / "assignments" / name).values()
    )


def test_the_recorded_seed_makes_the_same_cases_again(term, tmp_path):
    assert "\nseed = 86753091 " in (term / "p2/assignment.toml").read_text()
    wsgrade("generate", "--out", tmp_path / "hidden", "--seed", 86753091, process=True)
    assert hidden(tmp_path) == hidden(term / "p2")


def test_new_never_overwrites(tmp_path):
    write(tmp_path, {"handout.md": "mine"})
    assert "never overwrites" in refusal("new", tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("handout.md", "mine")
    ]


def test_the_starter_scores_nothing(tmp_path):
    result = check(write(tmp_path, starter_files(load("wordsearch"))))
    assert (result["score"], codes(result)) == (0, ["no-output"])


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("answer_points", "anwser_points", "output.anwser_points"),
        ("exact_points = 10", "exact_points = -1", "output.exact_points"),
        ("exact_points = 10", "exact_points = true", "output.exact_points"),
        ("cpu_seconds = 0.25", "cpu_seconds = nan", "limits.cpu_seconds"),
        ('"tuples"', '"sets"', "rules.banned"),
        ('visibility = "visible"', 'visibility = "later"', "gradescope.visibility"),
        ('args = ["ALONE", 0]', 'args = ["ALONE"]', "functions.parse_word.calls[4].args"),
        ('program = "wordsearch.py"', 'program = "../x.py"', "program"),
        ("format = 1", "format = 2", "format"),
        ("format = 1", "", "format is missing"),
        ("[limits]", "[limit]", "limit is not a setting"),
        ("[limits]", "[limits", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_named(folder, old, new, named):
    change(folder / "assignment.toml", old, new)
    assert named in refusal("check", "wordsearch.py", "-a", folder)


def test_points_and_bans_can_be_changed(folder, tmp_path):
    change(folder / "assignment.toml", "answer_points = 40", "answer_points = 15")
    change(folder / "assignment.toml", ', "slices"]', "]")
    work = write(tmp_path / "work", submission(("    return backwards", "    return string[::-1]")))
    result = check(work, "-a", folder)
    assert (result["score"], result["max_score"]) == (75, 75)


def test_all_or_nothing_is_plain_diff(folder, tmp_path):
    change(folder / "assignment.toml", "all_or_nothing = false", "all_or_nothing = true")
    result = check(write(tmp_path / "work", submission(("range(4)", "range(3)"))), "-a", folder)
    cases = [c for c in result["checks"] if c["group"] == "output"]
    assert {(c["passed"], c["score"]) for c in cases} <= {(True, 3.125), (False, 0)}
    assert not all(c["passed"] for c in cases)


def failed_verify(folder):
    done = wsgrade("verify", "-a", folder)
    assert done.returncode == 1
    return done.stdout


def test_verify_notices_a_wrong_answer_file_and_rewrite_mends_it(folder, tmp_path):
    change(folder / "hidden/01-mixed.out", "not found", "missing")
    assert "01-mixed" in failed_verify(folder)
    for command in ("handout", "gradescope"):
        assert wsgrade(command, "-a", folder, "--out", tmp_path / "out.zip").returncode == 1
        assert not (tmp_path / "out.zip").exists()
    assert wsgrade("verify", "-a", folder, "--rewrite").returncode == 0


def test_verify_notices_a_word_with_two_positions(folder):
    write(folder, {"hidden/twice.in": "CAT" + "X" * 94 + "CAT\nCAT\n"})
    assert "CAT has 2 positions in twice" in wsgrade("verify", "-a", folder, "--rewrite").stdout


def test_verify_notices_a_bug_that_no_case_catches(folder):
    bug = "def reverse_string(s):\n    return '' if s == 'QQ' else correct(s)"
    with (folder / "bugs.toml").open("a") as bugs:
        bugs.write(f"[[bug]]\nfunction = 'reverse_string'\nhint = 'two Qs'\ncode = '''\n{bug}'''\n")
    change(folder / "solution/wstests.py", '("A") == "A"', '("QQ") == "QQ"')
    assert "(reverse_string: two Qs) passes every case" in failed_verify(folder)


@pytest.mark.parametrize(
    ("bug", "why"),
    [
        ("class reverse_string: pass", "must define reverse_string"),
        ("if correct:\n    def reverse_string(s): return s", "must define reverse_string"),
        ('"""\ndef reverse_string(s): return s\n"""', "must define reverse_string"),
        ("def reverse_string(s) return s", "does not compile"),
    ],
)
def test_a_bug_must_be_a_plain_definition_of_its_function(folder, bug, why):
    with (folder / "bugs.toml").open("a") as bugs:
        bugs.write(f"[[bug]]\nfunction = 'reverse_string'\nhint = 'odd'\ncode = '''\n{bug}\n'''\n")
    assert why in refusal("verify", "-a", folder)


def test_another_solution_needs_no_tests_written_for_it(folder):
    write(folder / "solution", {"wordsearch.py": submission(solution="walk")["wordsearch.py"]})
    assert wsgrade("verify", "-a", folder).returncode == 0


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (
            lambda f: change(f / "assignment.toml", 'puzzle = "wordsearch"', 'puzzle = "wordgrid"'),
            'set puzzle = "wordsearch"',
        ),
        (
            lambda f: change(f / "assignment.toml", "first = 0", "first = 1"),
            "[version] does not describe",
        ),
        (lambda f: shutil.rmtree(f / "hidden"), "there is no"),
        (lambda f: write(f, {"hidden/more/a.in": "ABCD\nAB\n"}), "a.in is in a subfolder"),
    ],
)
def test_verify_says_ok_only_of_what_it_could_check(brief, tmp_path, damage, named):
    folder = shutil.copytree(brief, tmp_path / "a")
    damage(folder)
    assert named in failed_verify(folder)


def test_a_bug_that_does_not_compile_is_named(folder):
    change(folder / "bugs.toml", "correct(words, 0, *rest)", "correct(words, 0, *rest")
    assert "(parse_word: a word other than the first) does not compile" in refusal(
        "verify", "-a", folder
    )


def test_a_copy_keeps_the_hidden_checks_that_were_written_by_hand(folder, tmp_path):
    write(
        folder,
        {
            "hidden/mine.in": "ABCD\nAB\n",
            "hidden/mine.out": "AB\nCD\n\nAB: (FORWARD) row: 0 column: 0\n",
        },
    )
    change(folder / "assignment.toml", 'returns = "ELZZUP"', 'returns = "ELZZUP", hidden = true')
    change(folder / "assignment.toml", '"PUZZLE"', '"MINE"')
    change(folder / "assignment.toml", '"ELZZUP"', '"ENIM"')
    wsgrade("new", tmp_path / "next", "-a", folder)
    assert set(hidden(tmp_path / "next").items()) & set(hidden(folder).items()) == {
        (name, (folder / "hidden" / name).read_bytes()) for name in ("mine.in", "mine.out")
    }
    assert '"ENIM", hidden = true' in (tmp_path / "next/assignment.toml").read_text()


COMMENTED = """\
# Ana's lab: don't share
format = 1
title = "Lab"  # the gradebook's column
program = "lab.py"

[output]
answer_points = 5
exact_points = 0
prompts = [  # what's asked
    "Old: ",  # the student's only prompt ]
]

[functions]
points = 10

# Week 3's function
[functions.double]  # "twice"
parameters = ["n"]
calls = [
    # it's shown
    { args = [2], returns = 4 },  # Ana's example
    { args = [5], returns = 10, hidden = true }  # Ben's
]

[functions.half]
parameters = ["n"]
[[functions.half.calls]]  # one table's worth
args = [8]
returns = 4
# That's all
"""
CHANGED = "def double(n):\n    return 3 * n\ndef half(n):\n    return n // 4\nprint(input('N: '))\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_rewrite_keeps_every_comment_in_its_place(tmp_path, newline):
    files = {"solution/lab.py": CHANGED, "public/a.in": "1\n", "hidden/.keep": ""}
    write(tmp_path, files | {"assignment.toml": COMMENTED.replace("\n", newline)})
    assert wsgrade("verify", "-a", tmp_path, "--rewrite").returncode == 0
    expected = edited(
        COMMENTED,
        ('"Old: "', '"N: "'),
        ("returns = 4 }", "returns = 6 }"),
        ("10, hidden = true }", "15, hidden = true }"),
        ("returns = 4\n", "returns = 2\n"),
    )
    written = (tmp_path / "assignment.toml").read_bytes().decode()
    assert re.sub('clock = ".*\n', "", written) == expected.replace("\n", newline)


def test_rewrite_adds_to_a_table_that_is_written_on_one_line(tmp_path):
    settings = 'format = 1\ntitle = "L"\nprogram = "lab.py"\n'
    settings += "output = { answer_points = 5, exact_points = 0 }\n"
    files = {"solution/lab.py": CHANGED, "public/a.in": "1\n", "hidden/.keep": ""}
    write(tmp_path, files | {"assignment.toml": settings})
    assert wsgrade("verify", "-a", tmp_path, "--rewrite").returncode == 0
    assert load(str(tmp_path)).output[:2] == (5, 0)
    assert load(str(tmp_path)).output.prompts == ["N: "]


def test_rewrite_keeps_the_bugs_that_stay_as_they_were_typed():
    old = (
        (ROOT / "assignments/wordsearch/bugs.toml")
        .read_text()
        .replace("[[bug]]", "[[bug]]  # Al's")
    )
    gone, *kept = load("wordsearch").bugs
    bugs = [*kept, gone._replace(code="def parse_word(): return '''a'''\n")]
    new = updated_bugs(bugs, old)
    assert [tuple(bug.values()) for bug in tomllib.loads(new)["bug"]] == bugs
    assert new.count("# Al's") == old.count("# Al's")
    assert old[old.index("[[bug]]", old.index(gone.hint)) :] in new
