import shutil

import pytest

from grader.authoring.folder import load
from grader.authoring.handout.starter import starter_files

from support.helpers import change, check, codes, submission, write, wsgrade


def test_the_starter_scores_nothing(tmp_path):
    result = check(write(tmp_path, starter_files(load("wordsearch"))))
    assert (result["score"], codes(result)) == (0, ["no-output"])


def failed_verify(folder):
    done = wsgrade("verify", "-a", folder)
    assert done.returncode == 1
    return done.stdout


def test_verify_notices_a_wrong_answer_file_and_rewrite_mends_it(project2, tmp_path):
    change(project2 / "hidden/01-mixed.out", "not found", "missing")
    assert "01-mixed" in failed_verify(project2)
    for command in ("handout", "gradescope"):
        assert wsgrade(command, "-a", project2, "--out", tmp_path / "out.zip").returncode == 1
        assert not (tmp_path / "out.zip").exists()
    assert wsgrade("verify", "-a", project2, "--rewrite").returncode == 0


def test_verify_notices_a_word_with_two_positions(project2):
    write(project2, {"hidden/twice.in": "CAT" + "X" * 94 + "CAT\nCAT\n"})
    assert "CAT has 2 positions in twice" in wsgrade("verify", "-a", project2, "--rewrite").stdout


def test_verify_notices_a_bug_that_no_case_catches(project2):
    bug = "def reverse_string(s):\n    return '' if s == 'QQ' else correct(s)"
    with (project2 / "bugs.toml").open("a") as bugs:
        bugs.write(f"[[bug]]\nfunction = 'reverse_string'\nhint = 'two Qs'\ncode = '''\n{bug}'''\n")
    change(project2 / "solution/wstests.py", '("A") == "A"', '("QQ") == "QQ"')
    assert "(reverse_string: two Qs) passes every case" in failed_verify(project2)


def test_another_solution_needs_no_tests_written_for_it(project2):
    write(project2 / "solution", {"wordsearch.py": submission(solution="walk")["wordsearch.py"]})
    assert wsgrade("verify", "-a", project2).returncode == 0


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
