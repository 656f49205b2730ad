"""Findings and grades that were once untrue."""

import pytest
from helpers import codes, files_in, finding, grade, new, wsgrade
from mistakes import edited

from grader.authoring.folder import load
from grader.grading.model.assignment import Function
from grader.grading.model.check import Call, Case


def lab(tmp_path, solution, *inputs, tests="", name="lab.py"):
    files = {name: solution} | {f"case{n}.in": text for n, text in enumerate(inputs)}
    new(tmp_path / "a", files | ({"tests.py": tests} if tests else {}))
    return load(str(tmp_path / "a"))


def test_another_answer_in_words_is_not_wording(tmp_path):
    solution = "n = int(input())\nprint(n, 'is prime' if n in (2, 7) else 'is not prime')\n"
    assignment = lab(tmp_path, solution, "7\n", "8\n")
    assert codes(grade({"lab.py": edited(solution, ("(2, 7)", "(2,)"))}, assignment)) == [
        "wrong-answer"
    ]
    assert codes(grade({"lab.py": solution.replace("prime", "prme")}, assignment)) == ["wording"]


def test_an_extra_answer_is_no_debugging_print(tmp_path):
    solution = "for n in range(int(input())):\n    print('Step', n)\n"
    result = grade(
        {"lab.py": solution.replace("input())", "input()) + 1")}, lab(tmp_path, solution, "2\n")
    )
    assert codes(result) == ["wrong-answer"]


def test_the_dots_of_a_board_count(tmp_path):
    solution = "n = int(input())\nprint('.' * n + 'X' + '.' * (2 - n))\n"
    assert grade({"lab.py": "print('X..')"}, lab(tmp_path, solution, "1\n", "2\n"))["score"] == 0


def test_a_prompt_with_a_value_in_it_is_one_prompt(tmp_path):
    solution = "print('Sum:', sum(int(input(f'Score {i + 1}: ')) for i in range(2)))\n"
    result = grade(
        {"lab.py": edited(solution, ("f'Score {i + 1}: '", ""))}, lab(tmp_path, solution, "1\n2\n")
    )
    assert (result["score"], codes(result)) == (90, ["prompt"])


def test_two_ways_to_store_an_accent_are_told_apart(tmp_path):
    result = grade({"lab.py": "print('Zu\u0308rich')"}, lab(tmp_path, "print('Z\xfcrich')", ""))
    assert result["score"] == 90
    assert "Zu\\u0308rich" in finding(result, "wording")["example"]


MEAN = "def mean(xs):\n    count = len(xs)\n    return sum(xs) / count\n"


@pytest.fixture(scope="module")
def mean(tmp_path_factory):
    return lab(
        tmp_path_factory.mktemp("mean"),
        MEAN,
        tests="assert mean([1, 2]) == 1.5\nassert mean([4]) == 4\n",
    )


def with_calls(assignment, *calls):
    return assignment._replace(
        suites={}, functions=[Function("mean", ["xs"], "", list(calls), 100)]
    )


def test_a_wrong_number_is_not_blamed_on_its_type(mean):
    result = grade(
        {"lab.py": MEAN.replace("/", "//")}, with_calls(mean, Call([[1, 2]], 1.5), Call([[4]], 4.0))
    )
    assert codes(result) == ["wrong-answer"]


def test_types_are_exact_all_the_way_down_and_a_long_string_is_whole(mean):
    exact = mean.setting(values={"exact_types": True})
    assert (
        grade(
            {"lab.py": "def mean(xs):\n    return [xs[0] / 1]\n"},
            with_calls(exact, Call([[2]], [2])),
        )["score"]
        == 0
    )
    long = with_calls(exact, Call([[20_000]], "a" * 20_000))
    programs = [f"def mean(xs):\n    return 'a' * (xs[0] + {more})\n" for more in (0, 1)]
    assert [grade({"lab.py": program}, long)["score"] for program in programs] == [100, 0]


@pytest.mark.parametrize(("letter", "count"), [("x", 600_000), ("\x01", 140_000)])
def test_a_very_long_output_is_not_mixed_up_with_the_next(tmp_path, letter, count):
    program = f"print('a' + {letter!r} * int(input()))\n"
    cases = [Case(f"case{n}", f"{n}\n", f"a{letter * n}\n", False) for n in (count, 2, 3)]
    roomy = lab(tmp_path, program, "1\n").setting(limits={"output_kb": 1000})
    assert grade({"lab.py": program}, roomy._replace(cases=cases))["score"] == 100


def test_a_crash_is_shown_as_well_as_its_cause(mean):
    [found] = grade({"lab.py": edited(MEAN, ("len(xs)", "0"))}, mean, search=True)["findings"]
    assert found["line"] == 2
    assert "the crash itself comes on line 3" in found["example"]


def test_an_unset_variable_is_named_on_its_own_line_however_long_the_function_has_run(mean):
    program = "def mean(xs):\n    for n in range(50):\n        rest = 0\n    total = 0\n"
    program += "    count += 1\n"
    [found] = grade({"lab.py": program}, mean)["findings"]
    assert (found["code"], found["line"]) == ("crash", 5)


def test_a_variable_with_a_functions_name_is_no_recursion(mean):
    program = "def total(xs):\n    mean = sum(xs)\n    return mean\n"
    program += "def mean(xs):\n    return total(xs) / len(xs)\n"
    assert grade({"lab.py": program}, mean.setting(rules={"banned": ["recursion"]}))["score"] == 100


def test_a_seed_may_be_given_by_name(mean):
    assert grade({"lab.py": f"import random\nrandom.seed(a=1)\n{MEAN}"}, mean)["score"] == 100


def test_a_program_called_greatest_is_no_file_of_tests(tmp_path):
    assert (
        grade({"greatest-1.py": "print(1)"}, lab(tmp_path, "print(1)", "", name="greatest.py"))[
            "score"
        ]
        == 100
    )


def test_a_helper_that_is_too_large_is_said_to_be(mean):
    files = {"lab.py": "from parts import *\n", "parts.py": MEAN + "#" * 216_000}
    files["lab.py"] += "LIMIT = 1\n"
    result = grade(files, mean._replace(files=["parts.py"]))
    assert "parts.py is past the limit of 200 KB" in result["findings"][0]["message"]


def test_a_string_with_a_line_that_starts_with_while_is_left_alone(tmp_path):
    solution = 'print("""Wait\nwhile we add:""")\nprint(int(input()) + 1)\n'
    [found] = grade(
        {"lab.py": solution.replace("+", "-")}, lab(tmp_path, solution, "4\n", "6\n"), search=True
    )["findings"]
    assert (found["line"], found["sure"]) == (3, True)


CHANGE = "import math\npaid, s = int(input()), 'abcd'\nn = int(len(s) ** 0.5)\n"
CHANGE += "print('Change:', paid - math.floor(n))\n"


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (("'Change:',", "'Change:'"), "comma"),
        (("0.5)", "0.5))"), "a closing bracket too many"),
        (("import math", "import math, numpy"), "an import that it never uses"),
    ],
)
def test_a_slip_costs_its_price_and_no_more(tmp_path, slip, words):
    result = grade({"lab.py": edited(CHANGE, slip)}, lab(tmp_path, CHANGE, "9\n", "5\n"))
    assert result["score"] == 95
    assert words in result["findings"][0]["title"]


def test_missing_code_gets_its_line():
    result = grade(files_in("examples/several_faults"), search=True)
    for code, lines in {"wraps-edge": [40], "row-column-swapped": range(44, 53)}.items():
        assert (finding(result, code)["line"] in lines, finding(result, code)["sure"]) == (
            True,
            True,
        )


def test_the_command_tells_its_version_and_each_help_ends_with_an_example():
    assert wsgrade("--version", process=True).stdout.startswith("wsgrade 0.")
    assert wsgrade("new", "--help", process=True).stdout.endswith(
        "wsgrade new lab3 --from my-lab3\n"
    )
