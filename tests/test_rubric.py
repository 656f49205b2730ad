"""What each group of checks gives, and that one mistake is charged once."""

import pytest
from helpers import ROOT, check, codes, finding, grade, refusal, scores, submission, write, wsgrade
from mistakes import SOLUTIONS, THOROUGH

from grader.grading.model.result import rounded

FULL = {"output": 50, "functions": 25, "tests": 15, "rules": 10}
NO_GUARD = ('if __name__ == "__main__":\n    main()', "main()")


def graded(*edits, **options):
    return grade(submission(*edits, **options))


@pytest.mark.parametrize("name", ["wordsearch", "wordgrid", "wordframe"])
def test_the_model_solution_scores_100(name):
    model = (
        ROOT / "wordsearch.py" if name == "wordsearch" else ROOT / f"assignments/{name}/solution"
    )
    result = check(model, "-a", name)
    assert (result["format"], result["score"], result["max_score"]) == (1, 100, 100)
    assert result["findings"] == []
    assert all(entry["passed"] for entry in result["checks"])
    assert {entry["hidden"] for entry in result["checks"]} == {True, False}


def test_wording_that_is_also_in_the_function_and_the_tests_is_charged_once():
    result = graded((" column: ", " col: "), tests=THOROUGH.replace("column", "col"))
    assert (result["score"], codes(result)) == (90, ["wording"])


@pytest.mark.parametrize("ending", ["main()", "main()\nexit()", "import sys\nsys.exit(main())"])
def test_a_missing_guard_costs_only_its_rule(ending):
    assert scores(graded((NO_GUARD[0], ending))) == FULL | {"rules": 8.33}


@pytest.mark.parametrize("ending", ["exit()", "quit()", "import sys; sys.exit(1)"])
def test_a_closing_exit_costs_nothing(ending):
    result = graded(("\n    main()", f"\n    main()\n    {ending}"))
    assert (result["score"], result["findings"]) == (100, [])


@pytest.mark.parametrize("content", ["", "\n# to do\n"])
def test_an_empty_file_scores_nothing_even_with_good_tests(tmp_path, content):
    assert check(write(tmp_path, {"wordsearch.py": content, "wstests.py": THOROUGH}))["score"] == 0


def test_not_found_for_everything_earns_nothing():
    result = graded(("        if at != -1:", "        if False:"))
    assert scores(result)["output"] == 0
    assert not any(c["score"] for c in result["checks"] if c["name"].startswith("find_word"))


def test_an_object_that_equals_everything_fails():
    sly = (
        "class Sly(str):\n"
        "    def __eq__(self, other): return True\n"
        "\n"
        "def reverse_string(s): return Sly()\n"
    )
    result = graded(("def find_word", sly + "def find_word"), solution="walk")
    assert (scores(result)["functions"], codes(result)) == (18.75, ["wrong-type"])


def test_credit_is_by_the_word_and_any_true_position_is_right(tmp_path):
    grid = "CAT" + "X" * 87 + "TACXXXXDOG"
    rows = "".join(grid[i : i + 10] + "\n" for i in range(0, 100, 10))
    lines = "\nCAT: (BACKWARD) row: 9 column: 2\nDOG: (FORWARD) row: 9 column: 7\n"
    cases = write(tmp_path / "cases", {"a.in": f"{grid}\nCAT DOG\n", "a.out": rows + lines})
    result = check(write(tmp_path / "right", submission()), "--cases", cases)
    assert (result["score"], result["findings"]) == (100, [])
    assert not result["checks"][0]["passed"]  # diff would differ
    wrong = submission(("str(col)", "str(col % 7)"))
    assert scores(check(write(tmp_path / "wrong", wrong), "--cases", cases))["output"] == 20


def test_an_instructors_own_pairs_work_as_they_are_saved(tmp_path):
    data = (ROOT / "tests_in/test1.in").read_bytes().replace(b"\n", b"\r\n").rstrip()
    answer = b"\xef\xbb\xbf" + (ROOT / "tests_out/test1.out").read_bytes().replace(b"\n", b"\r\n")
    write(tmp_path, {"Test 1.IN": data, "test 1.out": answer, "._junk.in": b"\0"})
    result = check(ROOT / "wordsearch.py", "--cases", tmp_path)
    assert [c["name"] for c in result["checks"] if c["group"] == "output"] == ["Test 1"]
    assert result["score"] == 100


def test_a_fault_of_the_cases_is_never_a_grade(tmp_path):
    assert "no .in and .out pairs" in refusal("check", "wordsearch.py", "--cases", tmp_path)
    write(tmp_path, {"a.in": "ABCD\nAB\n"})
    assert "a.out" in refusal("check", "wordsearch.py", "--cases", tmp_path)
    write(tmp_path, {"a.out": "\n"})
    assert "a.out is empty" in refusal("check", "wordsearch.py", "--cases", tmp_path)
    assert "does not exist" in refusal("check", tmp_path / "nothing.py")


def test_full_shows_a_labelled_diff():
    report = wsgrade("check", "examples/nearly_right", "--full", "--quick").stdout
    assert "--- expected\n   +++ yours" in report
    assert "-VIM: (BACKWARD) row: 1 column: 4\n   +VIM: (BACKWARD) row: 1 column: 5" in report


BANNED = [
    "x = [1]", "x = [c for c in 'a']", "x = 1, 2", "x = ()", "a, b = 'ab'", "[a, b] = 'ab'",
    "for a, b in {'xy'}: pass", "def f(): return 1, 2", "def f(*rest): pass", "x = 'ab'[1:]",
    "x = 'a b'.split()", "x = str.partition('a', 'b')", "x = list('a')", "x = sorted('a')",
    "x = divmod(1, 1)", "for i, c in enumerate('a'): pass", "x = zip('a')",
    "x = 'a'.split", "split = words.split()", "if not words: list = list('a')",
    "x = f'{[1]}'", "import os", "from re import sub", "x = '%s %s' % (1, 2)",
]  # fmt: skip


@pytest.mark.parametrize("statement", BANNED)
def test_a_banned_construct_costs_one_rule_and_names_its_line(statement):
    result = graded(("    count = 0\n", f"    {statement}\n    count = 0\n"))
    [found] = result["findings"]
    assert (found["code"], found["file"], found["line"]) == ("banned-construct", "wordsearch.py", 5)
    forfeit = 0 if statement.startswith(("import", "from")) else 6.25
    assert scores(result) == FULL | {"rules": 8.33, "functions": 25 - forfeit}
    assert ("f-string" in found["message"]) == ("%s" in statement)


def test_the_bans_apply_to_the_tests_too():
    found = finding(graded(tests=THOROUGH + "x = [1]\n"), "banned-construct")
    assert (found["file"], found["line"]) == ("wstests.py", THOROUGH.count("\n") + 1)


def test_no_false_alarms():
    innocent = """
import math
from typing import Tuple
# a, b = [1, 2][0:1].split()
def zip(list: "list[str]" = "[1, 2]", pair: Tuple[int, int] = 0) -> None:
    tuple: Tuple[str, ...] = "a"
    print(list[0], tuple, "%s" % (list), (1 + 2), max(1, 2), isinstance(pair, slice), sep="")
    return zip
"""
    result = graded(("def main():", innocent.replace("return zip", "zip()") + "def main():"))
    assert (result["score"], result["findings"]) == (100, [])


def test_source_is_read_as_python_reads_it(tmp_path):
    windows = {
        name: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()
        for name, text in submission().items()
    }
    assert check(write(tmp_path, windows))["score"] == 100
    latin = b"# coding: latin-1\n# Jos\xe9\n" + SOLUTIONS["find"].encode()
    assert check(write(tmp_path, {"wordsearch.py": latin}))["score"] == 100
    result = check(write(tmp_path, {"wordsearch.py": SOLUTIONS["find"].encode("utf-16")}))
    assert "UTF-8" in finding(result, "syntax-error")["message"]


def test_a_half_rounds_up_however_it_was_summed():
    assert [rounded(48.125 + error) for error in (-1e-9, 0, 1e-9)] == [48.13] * 3


def test_a_split_of_the_students_own_is_allowed_but_the_method_is_not():
    own = ("def main():\n", "def split(text):\n    pass\n\ndef main():\n    split('a b')\n")
    assert graded(own)["findings"] == []
    assert codes(graded(own, ("    count = 0", "    count = len(words.split()) * 0"))) == [
        "banned-construct"
    ]


@pytest.mark.parametrize(
    ("old", "new", "warned"),
    [
        ("\n", "\r", False),
        (" ", "\xa0", False),
        ("TEST: word not found\n", "TEST: word not found\n\n", True),
        ("\n\n", "\n \n", True),
    ],
)
def test_a_case_that_an_editor_changed_grades_the_same_or_warns(tmp_path, old, new, warned):
    write(
        tmp_path,
        {
            f"t.{kind}": (ROOT / f"tests_{kind}/test1.{kind}").read_text().replace(old, new)
            for kind in ("in", "out")
        },
    )
    done = wsgrade("check", "examples/right", "--cases", tmp_path, "--quick")
    assert ("warning: line" in done.stderr, done.returncode) == (warned, int(warned))


def test_cases_for_another_puzzle_are_left_out():
    result = check("examples/right", "--cases", "tests_in")
    assert [c["name"] for c in result["checks"] if c["group"] == "output"] == [
        "test1",
        "test2",
        "test3",
    ]
    assert result["score"] == 100


def test_cases_may_be_numbered_and_a_stray_answer_is_skipped(tmp_path):
    given, expected = ((ROOT / f"tests_{kind}/test1.{kind}").read_text() for kind in ("in", "out"))
    write(tmp_path, {"puzzle0": given, "output0": expected, "old.out": "stray"})
    done = wsgrade("check", "examples/nearly_right", "--cases", tmp_path, "--quick")
    assert "old.out has no .in file" in done.stderr
    assert "wordsearch.py < puzzle0\n" in done.stdout


def test_a_crash_on_the_last_line_lists_the_checks_that_it_cost():
    result = graded(("\n    main()", "\n    main()\n    1 / 0"))
    assert (result["score"], len(finding(result, "crash")["checks"])) == (90, 16)
