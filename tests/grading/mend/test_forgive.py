import ast
import json
import shutil
import subprocess

import pytest

from grader.grading.mend.forgive import Mender

from support.helpers import (
    change,
    codes,
    finding,
    grade,
    other_python,
    program_of,
    scores,
    submission,
    write,
    wsgrade,
)
from support.library_lab import RIGHT
from support.mean_lab import small_lab
from support.mistakes import SOLUTIONS, THOROUGH, edited


def test_a_slip_in_a_class_is_mended(library):
    result = grade(
        {"library.py": edited(RIGHT, ("class Film(Item):", "class Film(Item)"))}, library
    )
    assert (result["score"], codes(result)) == (95, ["syntax-error"])


PROGRAM = SOLUTIONS["find"]


NO_UP = ("range(4)", "range(3)")


COLON = ("def main():", "def main()")


UNUSED = "def unused(text):\n    if text == 'a':\n\n\ndef main():"


GUARD = "\n    main()"


# The edit, the finding's code and its line.
SLIPS = {
    "colon": (COLON, "syntax-error", 61),
    "every colon": ((":\n", "\n"), "syntax-error", 4),
    "stray space": (("    count = 0", "     count = 0"), "syntax-error", 5),
    "space short": (("    return word\n", "   return word\n"), "syntax-error", 12),
    "curly quotes": (('"FORWARD"', "\u201cFORWARD\u201d"), "syntax-error", 48),
    "no-break spaces": (("    count = 0", "\xa0\xa0\xa0\xa0count = 0"), "syntax-error", 5),
    "dash": (("len(text) - 1", "len(text) \u2013 1"), "syntax-error", 45),
    "tab": (("        if letter ==", "\t\tif letter =="), "syntax-error", 8),
    "inner bracket": (("range(len(string) - 1", "range(len(string - 1"), "syntax-error", 17),
    "last bracket": (("words, i)))", "words, i))"), "syntax-error", 70),
    "quote": (('": word not found"', '": word not found'), "syntax-error", 58),
    "= in a test": (("count == index", "count = index"), "syntax-error", 10),
    "else if": (("elif count", "else if count"), "syntax-error", 10),
    "&&": (("-1 and at", "-1 && at"), "syntax-error", 41),
    "++": (("count += 1", "count++"), "syntax-error", 9),
    "keyword": (("return backwards", "retrun backwards"), "syntax-error", 19),
    "python 2": (("    print()\n    for", '    print ""\n    for'), "syntax-error", 68),
    "stray text": (("def parse_word", "Project two, section 5\ndef parse_word"), "syntax-error", 4),
    "fence": (("def parse_word", "```python\ndef parse_word"), "syntax-error", 4),
    "entities": (("way >= 2", "way &gt;= 2"), "syntax-error", 36),
    "empty body": (("def main():", UNUSED), "syntax-error", 62),
    "auto-import": (("def parse_word", "from numpy import transpose\ndef parse_word"), (
        "bad-import"
    ), 4),
    "mian": ((GUARD, "\n    mian()"), "misspelt-name", 74),
    "raw_input": (("= input()", "= raw_input()"), "misspelt-name", 62),
    "method": (("puzzle = input().strip", "puzzle = input().stirp"), "misspelt-name", 62),
    "misspelt def": (("def reverse_string", "def revrse_string"), "misspelt-name", 15),
    "scratch guard": ((GUARD, '\n    print(reverse_string("abc"))'), "no-output", 74),
}  # fmt: skip


@pytest.mark.slow(quick=4)
@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_costs_five_points_and_hides_nothing(name):
    edit, code, line = SLIPS[name]
    result = grade(submission(NO_UP, edit))
    assert codes(result) == [code, "direction-missed"]
    slip = result["findings"][0]
    assert (slip["line"], slip["points"]) == (line, 5)
    assert "does not run as you handed it in" in slip["message"]
    assert "we graded" in slip["example"]
    assert result["score"] == pytest.approx(WITHOUT_UP - 5)


WITHOUT_UP = grade(submission(NO_UP))["score"]


def test_a_slip_keeps_its_own_cost_beside_a_mistake_that_is_proved():
    slip, mistake = grade(submission(NO_UP, COLON), search=True)["findings"]
    assert "range(4)" in mistake["fix"]
    assert (slip["points"], mistake["points"]) == (5, pytest.approx(100 - WITHOUT_UP))


@pytest.mark.parametrize("content", [b"# Jos\xe9\n" + PROGRAM.encode(), PROGRAM.encode("utf-16")])
def test_a_file_that_is_not_utf_8(content):
    result = grade({"wordsearch.py": content, "wstests.py": THOROUGH})
    assert (result["score"], result["findings"][0]["line"]) == (95, 1)
    assert "UTF-8" in finding(result, "syntax-error")["message"]


def test_an_import_of_the_one_other_file_under_a_wrong_name(tmp_path):
    functions, main = PROGRAM.split("def main():")
    files = {
        "funcs.py": functions,
        "wordsearch.py": f"from wordFuncs import *\ndef main():{main}",
        "wstests.py": THOROUGH.replace("wordsearch", "wordFuncs"),
    }
    result = json.loads(wsgrade("check", write(tmp_path, files), "--json").stdout)
    assert (result["score"], result["findings"][0]["line"]) == (95, 1)
    assert "Did you mean funcs?" in result["findings"][0]["message"]


def test_lines_after_a_mend_that_adds_one_keep_their_numbers():
    joined = ('    count = 0\n    word = ""', '    count = 0    word = ""')
    result = grade(submission(joined, ("    return backwards", "    return string[::-1]")))
    assert [found["line"] for found in result["findings"]] == [5, 18]


@pytest.mark.parametrize(
    "edit",
    [
        ("r * row_len + c", "r  row_len + c"),
        ("r * row_len + c", "r * row_len + "),
        ("    rows = len", "<<<<<<< HEAD\n    rows = 1\n=======\n>>>>>>> main\n    rows = len"),
    ],
)
def test_what_has_no_plain_reading_costs_only_its_function(edit):
    result = grade(submission(edit))
    lost = {
        c["name"].split()[0]
        for c in result["checks"]
        if c["group"] == "functions" and not c["passed"]
    }
    assert lost == {"transpose_string", "find_word"}
    assert codes(result) == ["syntax-error"]
    assert "left out transpose_string" in result["findings"][0]["message"]


def test_three_slips_are_mended_and_four_are_not():
    three = [COLON, SLIPS["stray space"][0], SLIPS["keyword"][0]]
    assert grade(submission(*three))["score"] == 85
    four = grade(submission(*three, SLIPS["&&"][0]))
    assert scores(four) | {"rules": 0} == {"output": 0, "functions": 6.25, "tests": 15, "rules": 0}


@pytest.mark.parametrize(
    "text", ["I could not finish this, sorry.\nPlease print it out\n", "def main()\n    pass\n"]
)
def test_prose_and_an_outline_earn_nothing(text):
    assert grade({"wordsearch.py": text})["score"] == 0


def test_mending_is_off_where_the_key_is_absent(term, tmp_path):
    folder = shutil.copytree(term / "p2", tmp_path / "p2")
    change(folder / "assignment.toml", "enabled = true", "")
    result = grade(submission(COLON), folder)
    assert result["score"] == 15
    report = wsgrade(
        "check", write(tmp_path / "work", submission(COLON)), "-a", folder, "--full"
    ).stdout
    assert "no lists" not in report


@pytest.mark.parametrize(
    ("edit", "code", "line", "score"),
    [
        (('("") == ""', '("" == ""'), "syntax-error", 9, 97),
        (("find_word(", "find_wrod("), "misspelt-name", 14, 97),
        (("from wordsearch", "from word_search"), "bad-import", 1, 97),
        (("\nassert", "\nassert ) ( ] ?\nassert"), "syntax-error", 5, 97),
    ],
)
def test_a_slip_in_the_tests_costs_only_their_points(edit, code, line, score):
    result = grade(submission(tests=edited(THOROUGH, edit)))
    [found] = result["findings"]
    assert (found["code"], found["file"], found["line"]) == (code, "wstests.py", line)
    assert result["score"] == scores(result)["tests"] + 85 == score


def with_check_pyz(term, folder, files):
    desk = write(shutil.copytree(term / "handout", folder / "desk"), files)
    command = [other_python("3.9"), "check.pyz", "--json"]
    return json.loads(subprocess.run(command, cwd=desk, capture_output=True).stdout)


@pytest.mark.needs_tools
def test_check_pyz_mends_and_charges_the_same(term, tmp_path):
    result = with_check_pyz(term, tmp_path, submission(SLIPS["inner bracket"][0], SLIPS["mian"][0]))
    assert result["max_score"] - result["score"] == pytest.approx(10)
    assert [found["line"] for found in result["findings"]] == [17, 74]


def test_code_for_a_newer_python_is_free():
    result = grade(submission(('word + ": word not found"', 'f"{word + ": "}word not found"')))
    assert (result["score"], result["findings"]) == (100, [])


@pytest.mark.needs_tools
def test_where_it_cannot_be_respelt_the_version_is_named(term, tmp_path):
    newer = (
        "    return backwards",
        "    match backwards:\n        case _:\n            return backwards",
    )
    assert (
        "newer Python"
        in with_check_pyz(term, tmp_path, submission(newer))["findings"][0]["message"]
    )


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"wordsearch.ipynb": "{}"}, "a notebook. Export"),
        ({"wordsearch.py": '{\n "cells": []}'}, "a notebook. Export"),
        ({"wordsearch.py": "{\\rtf1 def main"}, "a word processor's file"),
        ({"p2.zip": "damaged"}, "Hand in just your .py files"),
    ],
)
def test_a_file_that_cannot_be_graded_is_named_without_a_list_of_checks(tmp_path, files, words):
    report = wsgrade("check", write(tmp_path, files), "--full").stdout
    assert words in " ".join(report.split())
    assert len(report.splitlines()) < 10


def test_a_notebook_is_named_though_the_tests_are_python():
    [found] = grade({"WordSearch.ipynb": "{}", "notes.txt": "", "wstests.py": THOROUGH})["findings"]
    assert "WordSearch.ipynb is a notebook" in found["message"]


TILL = "import math\npaid, s = int(input()), 'abcd'\nn = int(len(s) ** 0.5)\n"


TILL += "print('Change:', paid - math.floor(n))\n"


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (("'Change:',", "'Change:'"), "comma"),
        (("0.5)", "0.5))"), "a closing bracket too many"),
        (("import math", "import math, numpy"), "an import that it never uses"),
    ],
)
def test_a_slip_costs_its_price_and_no_more(tmp_path, slip, words):
    result = grade({"lab.py": edited(TILL, slip)}, small_lab(tmp_path, TILL, "9\n", "5\n"))
    assert result["score"] == 95
    assert words in result["findings"][0]["title"]


@pytest.mark.parametrize("name", [name for name in SLIPS if SLIPS[name][1] == "syntax-error"])
def test_a_slip_of_syntax_is_found_on_its_line_and_undone(name):
    edit, _, line = SLIPS[name]
    mender = Mender(program_of(submission(edit)), {})
    assert mender.mend_syntax()
    assert [slip.lines[0] for slip in mender.slips] == [line]
    if name not in ("empty body", "python 2"):  # Those two stand for other code.
        assert ast.dump(mender.program.main.tree) == ast.dump(ast.parse(PROGRAM))
