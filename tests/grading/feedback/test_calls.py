import re

import pytest

from support.drafts import draft, graded_draft
from support.helpers import codes, finding, grade, new
from support.repairs import TEAMS


@pytest.mark.slow
def test_with_no_proof_no_line_is_named_and_the_examples_own_calls_are_shown():
    findings = graded_draft("unused-variable")["findings"]
    assert {found["line"] for found in findings} <= {None, 12, 13}
    first = findings[0]
    assert "parse_word(" in first["calls"] and "gave ''" in first["calls"]
    assert re.search(r"you gave  (.*)", first["example"])[1] in first["calls"]


@pytest.mark.slow
def test_the_first_call_that_is_known_to_be_wrong_is_marked():
    found = finding(draft("flat-07"), "end-not-start")
    [marked] = [line for line in found["calls"].split("\n") if line.endswith("<- wrong")]
    assert marked.startswith("line 10: find_word(") and ".find('MIV') gave 12" in found["calls"]


def test_the_calls_that_are_shown_come_from_a_shown_check_alone(teams):
    unlike = "def total(xs):\n    return sum(xs)\n"
    unlike += "def how_many(goals, scores):\n    return total(scores) % goals * len(str(scores))\n"
    [found] = grade({"lab.py": TEAMS + unlike}, teams, search=True)["findings"]
    assert (found["line"], found["function"]) == (None, "how_many")
    assert found["calls"] == "line 31: total([1, 3, 5, 2]) gave 11"
    assert "how_many(3, [1, 3, 5, 2])" in found["example"]
    hidden_only = unlike.replace("return total", "return 2 if goals == 3 else goals**9 + total")
    [found] = grade({"lab.py": TEAMS + hidden_only}, teams, search=True)["findings"]
    assert found["hidden"] and "7, 1, 1" not in str(found)


@pytest.mark.parametrize("writing", ["print(square(n))", "sys.stdout.write(f'{square(n)}\\n')"])
def test_in_a_whole_run_the_calls_end_where_the_output_goes_wrong(writing, tmp_path):
    solution = "for _ in range(3):\n    n = int(input())\n    print(n * n)\n"
    new(tmp_path / "a", {"lab.py": solution, "a.in": "1\n5\n7\n", "b.in": "2\n3\n4\n"})
    wrong = "import sys\ndef square(n):\n    return hash(n)\n"
    wrong += f"for n in map(int, sys.stdin):\n    {writing}\n"
    [found] = grade({"lab.py": wrong}, tmp_path / "a")["findings"]
    assert (found["line"], found["calls"].split("\n")[-1]) == (None, "line 5: square(5) gave 5")


def test_the_call_that_crashed_is_listed_with_its_line_and_a_hidden_one_shows_nothing(tmp_path):
    solution = "def last(row):\n    i = len(row) - 1\n    return row[i]\n\nprint(last(input()))\n"
    new(tmp_path / "a", {"lab.py": solution, "a.in": "abcdefghij\n", "b.in": "secret\n"})
    [found] = grade({"lab.py": solution.replace(" - 1", "")}, tmp_path / "a")["findings"]
    assert "where row is 'abcdefghij' (10 characters) and i is 10" in found["example"]
    assert found["calls"] == "line 5: last('abcdefghij') crashed"
    hidden = grade({"lab.py": solution.replace("len(row) - 1", "9")}, tmp_path / "a")
    assert codes(hidden) == ["crash"] and "secret" not in str(hidden["findings"])
