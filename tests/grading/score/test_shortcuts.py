import shutil
import zipfile

import pytest

from support.doubling import work
from support.helpers import (
    ROOT,
    built_in,
    change,
    codes,
    finding,
    grade,
    scores,
    submission,
    write,
    wsgrade,
)
from support.mistakes import THOROUGH

WITH_LISTS = """\
def parse_word(words, index):
    return words.split()[index]

def reverse_string(string):
    return string[::-1]

def transpose_string(string, row_len):
    return "".join([string[column::row_len] for column in range(row_len)])

def find_word(puzzle, word):
    size = int(len(puzzle) ** 0.5)
    for n in range(size):
        row = puzzle[n * size :][:size]
        column = puzzle[n::size]
        if word in row:
            return f"{word}: (FORWARD) row: {n} column: {row.find(word)}"
        if word in row[::-1]:
            return f"{word}: (BACKWARD) row: {n} column: {size - 1 - row[::-1].find(word)}"
        if word in column:
            return f"{word}: (DOWN) row: {column.find(word)} column: {n}"
        if word in column[::-1]:
            return f"{word}: (UP) row: {size - 1 - column[::-1].find(word)} column: {n}"
    return f"{word}: word not found"

def main():
    puzzle = input().strip()
    for start in range(0, 100, 10):
        print(puzzle[start : start + 10])
    print()
    for word in input().split():
        print(find_word(puzzle, word))

if __name__ == "__main__":
    main()
"""


def test_skipping_the_exercise_forfeits_the_functions():
    result = grade({"wordsearch.py": WITH_LISTS, "wstests.py": THOROUGH})
    assert (result["score"], scores(result)["functions"], set(codes(result))) == (
        70,
        0,
        {"banned-construct"},
    )


def test_the_total_can_be_capped():
    assignment = built_in("wordsearch")
    capped = assignment._replace(fairness=assignment.fairness._replace(cap=40))
    assert grade({"wordsearch.py": WITH_LISTS, "wstests.py": THOROUGH}, capped)["score"] == 40
    assert grade(submission(), capped)["score"] == 100


@pytest.mark.parametrize(("statement", "functions"), [("x = 1, 2", 18.75), ("x = 'ab'[1:]", 12.5)])
def test_a_helper_counts_against_its_callers_but_one_tuple_is_charged_once(statement, functions):
    helper = ("def main():", f"def note():\n    {statement}\n\ndef main():")
    calls = [
        ("    count = 0", "    note()\n    count = 0"),
        ('    result = ""', '    note()\n    result = ""'),
    ]
    assert scores(grade(submission(helper, *calls)))["functions"] == functions


def test_public_answers_written_into_the_code_earn_nothing():
    assignment = built_in("wordsearch")
    lines = []
    for function in assignment.functions:
        lines.append(f"def {function.name}({', '.join(function.parameters)}):")
        for call in (call for call in function.calls if not call.hidden):
            test = " and ".join(
                f"{name} == {value!r}" for name, value in zip(function.parameters, call.args)
            )
            lines.append(f"    if {test}: return {call.returns!r}")
    lines.append("def main():\n    puzzle = input()")
    for case in (case for case in assignment.cases if not case.hidden):
        lines.append(
            f"    if puzzle.startswith({case.input[:10]!r}): print({case.expected!r}, end='')"
        )
    result = grade({"wordsearch.py": "\n".join([*lines, "main()"])})
    assert (scores(result)["output"], scores(result)["functions"]) == (0, 0)
    assert "hard-coded" in codes(result) and result["flags"] == ["hard-coded answers"]


def test_an_honest_program_that_passes_only_public_cases_is_not_flagged():
    starts = "".join((ROOT / f"tests_in/test{n}.in").read_text()[:3] + " " for n in (1, 2, 3))
    limited = (
        "    print()\n    for",
        f"    print()\n    assert puzzle[0] + puzzle[1] + puzzle[2] in {starts!r}\n    for",
    )
    example = (
        "def find_word(puzzle, word):",
        'def find_word(puzzle, word):\n    "GIT: (FORWARD) row: 1 column: 0"',
    )
    result = grade(submission(limited, example))
    assert codes(result) == ["crash"] and "flags" not in result


def test_a_row_with_a_fraction_is_a_wrong_value():
    result = grade(submission(("str(row)", "str(row / 1)")))
    assert codes(result) == ["wrong-answer"]
    assert "whole number" in finding(result, "wrong-answer")["title"]
    assert scores(result)["functions"] < 25


def test_under_a_cap_a_slip_that_costs_nothing_says_why():
    capped = built_in("wordsearch").setting(fairness={"cap": 40})
    result = grade({"wordsearch.py": WITH_LISTS, "wstests.py": THOROUGH + "assert ("}, capped)
    slip = finding(result, "syntax-error")
    assert (slip["points"], "caps your score" in slip["message"]) == (0, True)


def test_the_cap_is_shown_where_it_is_taken_and_the_handout_agrees(doubling, tmp_path):
    folder = shutil.copytree(doubling, tmp_path / "a")
    change(folder / "assignment.toml", "# cap = 70", "cap = 70")
    change(folder / "assignment.toml", "banned = []", 'banned = ["lists"]')
    change(folder / "assignment.toml", "# [manual]\n# points", "[manual]\npoints")
    said = wsgrade(
        "check", write(tmp_path / "ana", {"lab.py": work(10, "w") + "[1]\n"}), "-a", folder
    ).stdout
    assert "functions 100/100   the cap for breaking a ban -30" in said
    assert wsgrade("handout", "-a", folder, "--out", tmp_path / "h.zip").returncode == 0
    text = zipfile.ZipFile(tmp_path / "h.zip").read("handout.md").decode()
    assert "70 at most from the checks. The 10 points that are given by hand are added" in text
