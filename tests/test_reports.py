"""feedback/: each of cases/reports has a mistake that is easy to misreport."""

import re
import subprocess
import zipfile

import pytest
from helpers import BARE_PYTHON, ROOT, codes, files_in, finding, grade, new, write, wsgrade
from mistakes import SOLUTIONS, edited

CASES = ROOT / "tests/cases/reports"
CHANGE = files_in("examples/change/solution")


def graded(name, tmp_path, search=False):
    lab = "wordsearch"
    if (CASES / name / "solution").exists():
        lab = tmp_path / name
        assert wsgrade("new", lab, "--from", CASES / name / "solution").returncode == 0
    return grade(files_in(CASES / name / "student"), lab, search)


def places(result):
    found = (f for f in result["findings"] if f["file"] != "wstests.py")
    return [(f["code"], f["line"] or f["function"]) for f in found]


@pytest.mark.parametrize(
    ("name", "score", "expected"),
    [
        ("no-guard", 95, [("no-main-guard", 10)]),
        ("leftover-line", 95, [("no-main-guard", 4)]),
        ("left-out-name", 0, [("syntax-error", 1)]),
        ("own-name", 95, [("missing-function", 1)]),
        ("other-lab", 0, [("missing-file", "")]),
        (
            "main-prints-nothing",
            33.13,
            [("missing-word", "main"), ("prints-not-returns", "find_word")],
        ),
        ("wording-elsewhere", 68.75, [("wording", "locate"), ("wrong-type", "find_word")]),
        ("strip", 84.38, [("no-strip", 56)]),
        ("swapped-inputs", 35, [("wrong-order", "main"), ("prompt", 55)]),
        ("merge-markers", 28.75, [("syntax-error", 31)]),
    ],
)
def test_a_mistake_is_one_finding_in_its_own_place(name, score, expected, tmp_path):
    result = graded(name, tmp_path)
    assert (result["score"], places(result)) == (score, expected)
    if score == 95:
        assert set(result["progress"].values()) == {"works"}


def test_a_stray_print_is_not_charged_for_what_main_leaves_out(tmp_path):
    assert finding(graded("main-prints-nothing", tmp_path), "prints-not-returns")["points"] < 2


def test_each_missing_method_is_named_and_a_right_one_is_not_wrong(tmp_path):
    states = graded("two-missing-methods", tmp_path)["progress"]
    assert list(states.values()) == ["not written yet"] * 2 + ["fails through another function"]


def test_one_assert_is_not_said_to_follow_another(tmp_path):
    [found] = graded("independent-asserts", tmp_path)["findings"]
    assert found["example"] == "lab.sign(-2) returns 0, and should return -1"


def test_a_hidden_input_is_not_guessed_at(tmp_path):
    assert "goes wrong on" not in str(graded("repeated-character", tmp_path))


def test_a_function_that_breaks_a_ban_is_not_said_to_work(tmp_path):
    result = graded("percent", tmp_path)
    assert result["progress"]["find_word"] == "passes, but has a finding"


def test_a_crash_shows_the_values_on_its_line_and_no_advice(tmp_path):
    mean, spread = graded("hides-a-builtin", tmp_path)["findings"]
    assert mean["example"].endswith("where sum is 0 and marks is [2, 4]")
    assert "max has no value yet" in spread["example"]
    assert mean["advice"] == spread["advice"] == ""


def test_the_call_that_crashed_is_listed_with_its_line_and_a_hidden_one_shows_nothing(tmp_path):
    solution = "def last(row):\n    i = len(row) - 1\n    return row[i]\n\nprint(last(input()))\n"
    new(tmp_path / "a", {"lab.py": solution, "a.in": "abcdefghij\n", "b.in": "secret\n"})
    [found] = grade({"lab.py": solution.replace(" - 1", "")}, tmp_path / "a")["findings"]
    assert "where row is 'abcdefghij' (10 characters) and i is 10" in found["example"]
    assert found["calls"] == "line 5: last('abcdefghij') crashed"
    hidden = grade({"lab.py": solution.replace("len(row) - 1", "9")}, tmp_path / "a")
    assert codes(hidden) == ["crash"] and "secret" not in str(hidden["findings"])


def test_check_pyz_counts_checks_and_no_finding_is_a_title_alone(term, tmp_path):
    with zipfile.ZipFile(term / "handout.zip") as archive:
        archive.extractall(tmp_path)
    write(tmp_path, files_in(CASES / "bare-titles/student"))
    done = subprocess.run([*BARE_PYTHON, "check.pyz"], cwd=tmp_path, capture_output=True, text=True)
    assert re.match(r"Word search: \d+ of \d+ checks passed\n", done.stdout)
    findings = re.split(r"\n\n(?=\d+\. )", done.stdout)[1:]
    about_code = [text for text in findings if "-tests]" not in text]
    assert len(about_code) >= 6
    assert all("wordsearch.py, " in text and "\n     " in text for text in about_code)
    assert "Lost on" not in done.stdout and "(up to -" in done.stdout


def test_a_repair_has_no_edit_that_it_could_do_without():
    helper = "def place(row, col):\n    row = row + 1\n    col = col + 1\n"
    helper += '    return "row: " + str(row) + " column: " + str(col)\n\n\n'
    program = edited(
        SOLUTIONS["find"],
        ('") row: " + str(row) + " column: " + str(col)', '") " + place(row, col)'),
    )
    result = grade({"wordsearch.py": helper + program}, search=True)
    assert codes(result) == ["off-by-one", "missing-file"]
    assert result["findings"][0]["fix"].split("\n") == [
        "-    row = row + 1",
        "-    col = col + 1",
        "+    row = row",
        "+    col = col",
    ]


@pytest.fixture(scope="module")
def change(tmp_path_factory):
    folder = tmp_path_factory.mktemp("change") / "a"
    assert wsgrade("new", folder, "--from", ROOT / "examples/change/solution").returncode == 0
    return folder


def test_a_file_under_a_name_of_its_own_is_a_slip(change):
    main = CHANGE["change.py"].replace("from coins", "from AB_coins")
    for files in ({"change.py": main}, {"AB_change.py": main}, {"change.py": CHANGE["change.py"]}):
        result = grade(files | {"AB_coins.py": CHANGE["coins.py"]}, change, search=True)
        [found] = result["findings"]
        assert (result["score"], found["title"]) == (95, "AB_coins.py must be called coins.py")


def test_a_function_under_its_own_name_is_renamed_in_every_file_unless_it_is_another(change):
    files = {
        name: CHANGE[name].replace("to_cents", "pennies_in") for name in ("change.py", "coins.py")
    }
    assert grade(files, change)["score"] == 95
    unrelated = {"change.py": "print(1)\n", "coins.py": "def double(n):\n    return 2 * n\n"}
    assert not any(found["mended"] for found in grade(unrelated, change)["findings"])


def test_a_file_with_a_required_name_is_never_taken_for_another(change):
    result = grade({"coins.py": CHANGE["coins.py"]}, change, search=True)
    [found] = result["findings"]
    assert (result["score"], found["title"]) == (50, "change.py was not found")


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        ("coins.pdf", b"%PDF-1.7", "a PDF"),
        ("coins.py", b"%PDF-1.7", "a PDF"),
        ("my coins.ipynb", b'{"cells": []}', "a notebook"),
        ("coins.py - Shortcut.lnk", b"L\0\0\0\x01\x14\x02", "a shortcut"),
    ],
)
def test_what_stands_in_for_any_file_is_named_first(name, content, what, change):
    first = grade({"change.py": CHANGE["change.py"], name: content}, change)["findings"][0]
    assert first["title"] == "coins.py cannot be graded"
    assert f"{name} is {what}" in first["advice"]


OWN = files_in(CASES / "own-functions/solution")
JOINS_DIAGONALS = """
def on_a_diagonal(rows, word):
    cells = [(r, r - d) for d in range(-9, 10) for r in range(10) if 0 <= r - d < 10]
    cells.sort(key=lambda cell: {} * (cell[0] - cell[1]) * 100 + cell[0])
    at = "".join(rows[r][c] for r, c in cells).find(word)
    return cells[at] if at >= 0 else None
"""


@pytest.fixture(scope="module")
def own_functions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own") / "a"
    new(folder, OWN, "-a", "wordsearch", "--own-functions", "--seed", 7)
    assert wsgrade("verify", "-a", folder, "--rewrite").returncode == 0
    return folder


def test_students_may_design_their_own_functions(own_functions):
    files = {name: text.replace("make_rows", "rows_of") for name, text in OWN.items()}
    tests = "from funcs import *\n" + "".join(
        f"assert rows_of('{c}' * 100)[0] == '{c}' * 10\n"
        f"assert matches(['{c}' * 10], '{c}', 0, 0, 0, 1)\n"
        f"assert locate(['Z' * 10] * 10, '{c}') == '{c}: word not found'\n"
        for c in "ABC"
    )
    assert grade(files | {"funcs_tests.py": tests}, own_functions)["score"] == 100
    assert grade(files | {"funcs_tests.py": "assert 1\n"}, own_functions)["score"] == 85


def test_a_lab_may_leave_the_functions_to_students_who_then_need_one(tmp_path):
    new(
        tmp_path / "a",
        {"lab.py": "print(int(input()) * 2)\n", "a.in": "1\n", "b.in": "4\n"},
        "--own-functions",
    )
    assert wsgrade("handout", "-a", tmp_path / "a", "--out", tmp_path / "a.zip").returncode == 0
    result = grade(
        {"lab.py": "print(2 * int(input()))\n", "tests.py": "assert 1\n"}, tmp_path / "a"
    )
    assert (result["score"], result["max_score"], codes(result)) == (85, 100, ["too-few-tests"])


def test_findings_use_the_versions_own_name_for_a_direction(own_functions):
    files = OWN | {"funcs.py": edited(OWN["funcs.py"], (', ("DIAGONAL", 1, 1)', ""))}
    title = finding(grade(files, own_functions), "direction-missed")["title"]
    assert title.startswith("DIAGONAL words are never found")


@pytest.mark.parametrize("order", [1, -1])
def test_a_search_that_joins_the_diagonals_end_to_end_loses_points(order, own_functions):
    found = """    if cell := on_a_diagonal(rows, word):
        return f"{word}: (DIAGONAL) row: {cell[0]} column: {cell[1]}"
    return f"{word}: word not found"
"""
    funcs = edited(OWN["funcs.py"], ('    return f"{word}: word not found"\n', found))
    result = grade(OWN | {"funcs.py": funcs + JOINS_DIAGONALS.format(order)}, own_functions)
    assert result["groups"]["output"]["score"] < 75
