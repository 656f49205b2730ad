import shutil

import pytest

from grader.authoring.folder import load
from grader.grading.score.rules import find_breaches
from grader.grading.score.shortcuts import forfeited

from support.helpers import change, codes, finding, grade, program_of, scores, submission
from support.library_lab import DOUBLE, made
from support.mistakes import THOROUGH, edited
from support.puzzles import graded_search
from support.small_labs import ASSERTED_LAB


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
def test_nothing_is_banned_until_the_instructor_says_so(asserts_lab, ban, statement):
    assignment = load(str(asserts_lab[0]))
    files = {
        "lab.py": edited(ASSERTED_LAB, ("    return n % 2", f"    {statement}\n    return n % 2"))
    }
    assert grade(files, assignment)["findings"] == []
    result = grade(files, assignment._replace(rules=assignment.rules._replace(banned=[ban])))
    assert 18 in finding(result, "banned-construct")["lines"]
    assert result["score"] < 100


def test_a_function_can_be_required_to_recurse(asserts_lab, tmp_path):
    folder = shutil.copytree(asserts_lab[0], tmp_path / "a")
    change(folder / "assignment.toml", "# required = { factorial", "required = { count_down")
    looping = ("[] if n == 0 else [n] + count_down(n - 1)", "list(range(n, 0, -1))")
    assert grade({"lab.py": ASSERTED_LAB}, folder)["score"] == 100
    result = grade({"lab.py": edited(ASSERTED_LAB, looping)}, folder)
    assert (result["score"], codes(result)) == (80, ["missing-construct"])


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


FULL = {"output": 50, "functions": 25, "tests": 15, "rules": 10}


NO_GUARD = ('if __name__ == "__main__":\n    main()', "main()")


@pytest.mark.parametrize("ending", ["main()", "main()\nexit()", "import sys\nsys.exit(main())"])
def test_a_missing_guard_costs_only_its_rule(ending):
    assert scores(graded_search((NO_GUARD[0], ending))) == FULL | {"rules": 8.33}


BANNED = [
    "x = [1]", "x = [c for c in 'a']", "x = 1, 2", "x = ()", "a, b = 'ab'", "[a, b] = 'ab'",
    "for a, b in {'xy'}: pass", "def f(): return 1, 2", "def f(*rest): pass", "x = 'ab'[1:]",
    "x = 'a b'.split()", "x = str.partition('a', 'b')", "x = list('a')", "x = sorted('a')",
    "x = divmod(1, 1)", "for i, c in enumerate('a'): pass", "x = zip('a')",
    "x = 'a'.split", "split = words.split()", "if not words: list = list('a')",
    "x = f'{[1]}'", "import os", "from re import sub", "x = '%s %s' % (1, 2)",
]  # fmt: skip


@pytest.mark.parametrize("statement", BANNED)
def test_a_banned_construct_breaks_one_rule_on_its_line(statement):
    program = program_of(submission(("    count = 0\n", f"    {statement}\n    count = 0\n")))
    breaches = find_breaches(program.assignment.rules, program, never_called=False)
    assert {(use.file, use.line) for use in breaches.uses} == {("wordsearch.py", 5)}
    assert len({use.rule for use in breaches.uses}) == 1
    assert ("percent" in [use.form for use in breaches.uses]) == ("%s" in statement)
    lost = [] if statement.startswith(("import", "from")) else ["parse_word"]
    assert list(forfeited(program.assignment, program, breaches)) == lost


@pytest.mark.parametrize("statement", ["x = [1]", "import os", "x = '%s %s' % (1, 2)"])
def test_a_banned_construct_costs_one_rule_and_names_its_line(statement):
    result = graded_search(("    count = 0\n", f"    {statement}\n    count = 0\n"))
    [found] = result["findings"]
    assert (found["code"], found["file"], found["line"]) == ("banned-construct", "wordsearch.py", 5)
    forfeit = 0 if statement.startswith(("import", "from")) else 6.25
    assert scores(result) == FULL | {"rules": 8.33, "functions": 25 - forfeit}
    assert ("f-string" in found["message"]) == ("%s" in statement)


def test_the_bans_apply_to_the_tests_too():
    found = finding(graded_search(tests=THOROUGH + "x = [1]\n"), "banned-construct")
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
    result = graded_search(("def main():", innocent.replace("return zip", "zip()") + "def main():"))
    assert (result["score"], result["findings"]) == (100, [])


def test_a_split_of_the_students_own_is_allowed_but_the_method_is_not():
    own = ("def main():\n", "def split(text):\n    pass\n\ndef main():\n    split('a b')\n")
    assert graded_search(own)["findings"] == []
    assert codes(graded_search(own, ("    count = 0", "    count = len(words.split()) * 0"))) == [
        "banned-construct"
    ]


def test_a_variable_with_a_functions_name_is_no_recursion(mean):
    program = "def total(xs):\n    mean = sum(xs)\n    return mean\n"
    program += "def mean(xs):\n    return total(xs) / len(xs)\n"
    assert grade({"lab.py": program}, mean.setting(rules={"banned": ["recursion"]}))["score"] == 100
