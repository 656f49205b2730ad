import pytest

from support.helpers import ROOT, check, codes, finding, scores, submission, write
from support.mistakes import THOROUGH
from support.puzzles import graded_search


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
    result = graded_search((" column: ", " col: "), tests=THOROUGH.replace("column", "col"))
    assert (result["score"], codes(result)) == (90, ["wording"])


@pytest.mark.parametrize("ending", ["exit()", "quit()", "import sys; sys.exit(1)"])
def test_a_closing_exit_costs_nothing(ending):
    result = graded_search(("\n    main()", f"\n    main()\n    {ending}"))
    assert (result["score"], result["findings"]) == (100, [])


@pytest.mark.parametrize("content", ["", "\n# to do\n"])
def test_an_empty_file_scores_nothing_even_with_good_tests(tmp_path, content):
    assert check(write(tmp_path, {"wordsearch.py": content, "wstests.py": THOROUGH}))["score"] == 0


def test_not_found_for_everything_earns_nothing():
    result = graded_search(("        if at != -1:", "        if False:"))
    assert scores(result)["output"] == 0
    assert not any(c["score"] for c in result["checks"] if c["name"].startswith("find_word"))


def test_an_object_that_equals_everything_fails():
    sly = (
        "class Sly(str):\n"
        "    def __eq__(self, other): return True\n"
        "\n"
        "def reverse_string(s): return Sly()\n"
    )
    result = graded_search(("def find_word", sly + "def find_word"), solution="walk")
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


def test_a_crash_on_the_last_line_lists_the_checks_that_it_cost():
    result = graded_search(("\n    main()", "\n    main()\n    1 / 0"))
    assert (result["score"], len(finding(result, "crash")["checks"])) == (90, 16)
