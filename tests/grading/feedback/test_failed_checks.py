from grader.grading.model.check import Call

from support.helpers import codes, finding, grade
from support.mean_lab import MEAN, small_lab, with_calls
from support.mistakes import edited
from support.output_labs import graded_case


def test_not_asking_again_is_named_as_that(tmp_path):
    [found] = graded_case("no-second-prompt", tmp_path)["findings"]
    assert found["title"] == "Your program does not ask again"


def test_another_answer_in_words_is_not_wording(tmp_path):
    solution = "n = int(input())\nprint(n, 'is prime' if n in (2, 7) else 'is not prime')\n"
    assignment = small_lab(tmp_path, solution, "7\n", "8\n")
    assert codes(grade({"lab.py": edited(solution, ("(2, 7)", "(2,)"))}, assignment)) == [
        "wrong-answer"
    ]
    assert codes(grade({"lab.py": solution.replace("prime", "prme")}, assignment)) == ["wording"]


def test_an_extra_answer_is_no_debugging_print(tmp_path):
    solution = "for n in range(int(input())):\n    print('Step', n)\n"
    result = grade(
        {"lab.py": solution.replace("input())", "input()) + 1")},
        small_lab(tmp_path, solution, "2\n"),
    )
    assert codes(result) == ["wrong-answer"]


def test_the_dots_of_a_board_count(tmp_path):
    solution = "n = int(input())\nprint('.' * n + 'X' + '.' * (2 - n))\n"
    assert (
        grade({"lab.py": "print('X..')"}, small_lab(tmp_path, solution, "1\n", "2\n"))["score"] == 0
    )


def test_a_prompt_with_a_value_in_it_is_one_prompt(tmp_path):
    solution = "print('Sum:', sum(int(input(f'Score {i + 1}: ')) for i in range(2)))\n"
    result = grade(
        {"lab.py": edited(solution, ("f'Score {i + 1}: '", ""))},
        small_lab(tmp_path, solution, "1\n2\n"),
    )
    assert (result["score"], codes(result)) == (90, ["prompt"])


def test_two_ways_to_store_an_accent_are_told_apart(tmp_path):
    result = grade(
        {"lab.py": "print('Zu\u0308rich')"}, small_lab(tmp_path, "print('Z\xfcrich')", "")
    )
    assert result["score"] == 90
    assert "Zu\\u0308rich" in finding(result, "wording")["example"]


def test_a_wrong_number_is_not_blamed_on_its_type(mean):
    result = grade(
        {"lab.py": MEAN.replace("/", "//")}, with_calls(mean, Call([[1, 2]], 1.5), Call([[4]], 4.0))
    )
    assert codes(result) == ["wrong-answer"]
